# Arithmetic modulo a prime below 2**31.
from libc.stdint cimport uint64_t


cdef inline uint64_t power(uint64_t base, uint64_t exponent, uint64_t prime) noexcept nogil:
    """base ** exponent % prime."""
    cdef uint64_t result = 1
    base %= prime
    while exponent:
        if exponent & 1:
            result = result * base % prime
        base = base * base % prime
        exponent >>= 1
    return result


cdef inline uint64_t inverse(uint64_t value, uint64_t prime) noexcept nogil:
    """1 / value, by Fermat's little theorem."""
    return power(value, prime - 2, prime)
