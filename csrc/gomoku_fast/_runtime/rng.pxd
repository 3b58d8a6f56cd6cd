# Seeded random numbers for native loops: SplitMix64 (Steele, Lea and Flood, 2014).
from libc.stdint cimport uint32_t, uint64_t


cdef struct Rng:
    uint64_t state


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A bijection in which every input bit changes about half of the output. Also a hash."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline Rng seeded_rng(uint64_t seed, uint64_t stream) noexcept nogil:
    """The generator for one numbered piece of a seeded job, whichever thread runs it."""
    return Rng(scramble(scramble(seed + 0x9E3779B97F4A7C15ULL) + stream))


cdef inline uint64_t random_word(Rng* rng) noexcept nogil:
    """64 random bits."""
    rng.state += 0x9E3779B97F4A7C15ULL
    return scramble(rng.state)


cdef inline uint32_t random_below(Rng* rng, uint32_t limit) noexcept nogil:
    """Exactly uniform on 0 .. limit - 1, by Lemire's multiply-and-reject method."""
    cdef uint64_t product = (random_word(rng) >> 32) * limit
    while <uint32_t>product < limit and <uint32_t>product < (0 - limit) % limit:
        product = (random_word(rng) >> 32) * limit
    return <uint32_t>(product >> 32)


cdef inline double random_share(Rng* rng) noexcept nogil:
    """Uniform from 0 up to, but never, 1."""
    return (random_word(rng) >> 11) / 9007199254740992.0
