# Threads that always report their end, even when memory has run out.
#
# A threading.Thread that finds no memory for its first Python frame dies unheard, and its start()
# waits for ever. These threads begin in compiled code, and report without allocating.
from _thread import allocate_lock, start_new_thread


@cython.final
cdef class Crew:
    """Runs `work(0)` to `work(size - 1)`, each on a thread. The GIL guards the fields."""

    cdef readonly list results
    cdef Py_ssize_t running
    cdef object work
    cdef object first_failure
    cdef object bell  # a lock that a thread releases as it ends

    def __cinit__(self, work, Py_ssize_t size):
        self.work, self.results = work, [None] * size
        self.bell = allocate_lock()
        self.bell.acquire()

    def start(self):
        """Start the threads; the system refuses one when it has no room for the stack."""
        for number in range(len(self.results)):
            try:
                start_new_thread(self._run, (number,))
            except RuntimeError as error:
                raise MemoryError(limit_met("thread")) from error
            self.running += 1

    def _run(self, Py_ssize_t number):
        """The whole life of one thread."""
        try:
            self.results[number] = self.work(number)
        except BaseException as error:
            if self.first_failure is None:
                self.first_failure = error
        finally:
            self.running -= 1
            if self.bell.locked():
                self.bell.release()

    def wait(self, seconds):
        """Wait up to `seconds` for a thread to end. Raise the first failure; True if all ended."""
        if self.running > 0:
            self.bell.acquire(True, seconds)
        if self.first_failure is not None:
            raise self.first_failure
        return self.running <= 0

    def join(self):
        """Wait until all threads have ended."""
        while self.running > 0:
            self.bell.acquire()
        self.first_failure = None  # its traceback would hold the job's buffers in a cycle
