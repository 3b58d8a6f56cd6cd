# The exercise's stack (stapel) of integer pairs. Both games keep their history on it.
from libc.stdint cimport int64_t


cdef struct Pair:
    int64_t first
    int64_t second


cdef class PairStack:
    cdef Pair* pairs  # bottom first; owned; NULL while nothing was ever pushed
    cdef Py_ssize_t size  # pairs in use
    cdef Py_ssize_t capacity  # pairs allocated

    cdef int reserve(self, Py_ssize_t extra) except -1
    cdef int push_pair(self, int64_t first, int64_t second) except -1
    cdef Pair pop_pair(self) noexcept
    cdef tuple as_tuple(self)
