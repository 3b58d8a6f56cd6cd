"""Working memory that is reused from one profile to the next."""
cimport cython


@cython.final
cdef class Scratch:
    """A buffer that grows on demand."""

    def __cinit__(self, Control control not None):
        self.memory = Buffer(control, 0)

    cdef void* room(self, size_t size) except NULL nogil:
        """At least `size` bytes, with any content. What it gave before is no longer valid."""
        if self.memory.size < size or self.memory.data == NULL:
            with gil:
                self.memory.release()
                self.memory = Buffer(self.memory.control, size + size // 4)
        return self.memory.data
