# Piles in ascending order. Neither the winner nor the number of games depends on their places.
from libc.stdint cimport uint32_t


cdef inline int resize_pile(uint32_t* piles, int count, int index, uint32_t size) noexcept nogil:
    """Give one pile a new size, keep the order, and return where that pile is now."""
    while index > 0 and piles[index - 1] > size:
        piles[index] = piles[index - 1]
        index -= 1
    while index + 1 < count and piles[index + 1] < size:
        piles[index] = piles[index + 1]
        index += 1
    piles[index] = size
    return index


cdef inline int end_of_run(const uint32_t* piles, int count, int index) noexcept nogil:
    """The first place after `index` that holds a larger pile, or `count`."""
    cdef int end = index + 1
    while end < count and piles[end] == piles[index]:
        end += 1
    return end
