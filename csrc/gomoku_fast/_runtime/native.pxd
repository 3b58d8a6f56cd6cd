# The declarations of native.h.
from libc.stdint cimport int64_t, uint64_t


cdef extern from "gomoku_fast/_runtime/native.h" nogil:
    int64_t atomic_read(int64_t* source)
    void atomic_write(int64_t* target, int64_t value)
    int64_t atomic_add(int64_t* target, int64_t amount)  # returns the old value
    int64_t atomic_swap(int64_t* target, int64_t value)  # returns the old value
    int bit_count(uint64_t word)
    int lowest_bit(uint64_t word)  # the word must not be 0
    int highest_bit(uint64_t word)  # the word must not be 0
    void prefetch(const void* address)
    double clock_seconds()
    void* block_allocate(size_t size)
    void block_free(void* block, size_t size)
    void trim_heap()
    void poison(void* address, size_t size)  # does nothing without AddressSanitizer
    const size_t MAPPED_FROM  # smaller blocks are on the heap
