# Exact numbers of any size: arrays of 64-bit limbs, the lowest first.
from libc.stdint cimport uint32_t, uint64_t


cdef inline void add_multiple(uint64_t* total, const uint64_t* number, size_t limbs,
                              uint32_t factor) noexcept nogil:
    """total += factor * number. `total` has at least as many limbs, and the result must fit."""
    cdef uint64_t word, low, carry = 0
    cdef size_t limb
    for limb in range(limbs):
        word = number[limb]
        low = word * factor + carry
        total[limb] += low
        carry = (low < carry) + (total[limb] < low)
        if factor > 1:  # the product's upper limb, by halves: some compilers lack 128-bit integers
            carry += ((word >> 32) * factor + ((word & 0xFFFFFFFFU) * factor >> 32)) >> 32
    while carry:
        total[limbs] += carry
        carry = total[limbs] < carry
        limbs += 1


cdef inline object as_integer(const uint64_t* number, size_t limbs):
    """The number as a Python int, whatever the machine's byte order."""
    cdef size_t limb
    return int.from_bytes(
        b"".join([(<object>number[limb]).to_bytes(8, "little") for limb in range(limbs)]), "little")
