# The orders in which whole bags can be built.


@cython.final
cdef class Pages:
    """The memory for a slice's rows. To use it again is much faster than to get it anew, so the
    `spare` buffers of earlier slices come first.

    The first word of a page links it to the next free page, or to the next of its block.
    """

    cdef Control control
    cdef list buffers, spare
    cdef uint64_t* free
    cdef size_t words, count

    def __cinit__(self, Control control, size_t longest_row, list spare not None):
        self.control, self.buffers, self.spare = control, [], spare
        self.words = LINE + ROWS_IN_A_PAGE * longest_row

    cdef int grow(self) except -1:
        """Cut one more buffer into pages."""
        cdef Buffer buffer
        try:
            buffer = self.spare.pop()
        except IndexError:
            buffer = Buffer(self.control, 8 * self.words * (1 + self.count // 8))
        for page in range(buffer.size // (8 * self.words)):
            start = <uint64_t*>buffer.data + page * self.words
            self.give_back(<uint64_t*>memset(start, 0, 8 * LINE))
            self.count += 1
        self.buffers += [buffer] if self.free else []
        return 0

    cdef uint64_t* take(self) except NULL nogil:
        """A free page."""
        while self.free == NULL:
            with gil:
                self.grow()
        taken, self.free = self.free, (<uint64_t**>self.free)[0]
        return taken

    cdef void give_back(self, uint64_t* page) noexcept nogil:
        """Make a page free."""
        (<uint64_t**>page)[0], self.free = self.free, page


@cython.final
@cython.no_gc
cdef class Block:
    """The whole bags that one kind of the left half makes with one kind of the right: a row for
    each left bag, and a place in it for each right bag. An entry is the number of orders in which
    two players who take turns can build those towers.

    Entries are written in digits, each with a row of its own, and a left bag has as many as it
    needs. A word can take the sum of a digit for each column. The word before a row is 0.
    """

    cdef Kind left, right
    cdef Pages pages
    cdef Buffer memory
    cdef uint64_t** rows  # by left bag and digit, or NULL
    cdef uint64_t* page  # the last that it took
    cdef size_t used  # words of that

    def __cinit__(self, Control control, Pages pages not None, Kind left not None,
                  Kind right not None):
        self.left, self.right, self.pages, self.used = left, right, pages, pages.words
        self.memory = Buffer(control, left.count * DIGITS * sizeof(uint64_t*))
        self.rows = <uint64_t**>self.memory.data

    def __dealloc__(self):
        while self.page != NULL:
            page, self.page = self.page, (<uint64_t**>self.page)[0]
            self.pages.give_back(page)

    cdef uint64_t* new_row(self, size_t bag, int digit) except NULL nogil:
        """Room for one digit of a left bag."""
        if self.used + self.right.stride > self.pages.words:
            page = self.pages.take()
            (<uint64_t**>page)[0], self.page, self.used = self.page, page, LINE
        self.rows[DIGITS * bag + digit] = self.page + self.used
        self.used += self.right.stride
        return self.rows[DIGITS * bag + digit]

    cdef int fill(self, size_t bag, int colour, Block left_source, Block right_source,
                  const Kernels* kernels) except -1 nogil:
        """The last stone is the top of a left tower, or of a right one."""
        cdef const uint32_t* places = self.left.sources[colour] + WIDTH * bag
        cdef uint64_t* rows[WIDTH]
        cdef uint64_t* lower = NULL
        cdef bint carries = False
        cdef int digit, column, count
        for digit in range(DIGITS - 1):
            count = 0
            for column in range(WIDTH):
                rows[count] = row_in(left_source, places[column], digit)
                count += rows[count] != NULL
            source = row_in(right_source, bag + 1, digit)
            if count == 0 and source == NULL and not carries:
                break
            row = self.new_row(bag, digit)
            gather(row, self.right, colour, source, rows, count)
            carries, lower = kernels.add_rows(row, rows, count, lower, self.right.stride) != 0, row
        return 0


cdef void gather(uint64_t* row, Kind right, int colour, const uint64_t* source, uint64_t** later,
                 int count) noexcept nogil:
    """Begin each entry with the orders that end on a right tower. Meanwhile, fetch the rows that
    will be added `later`, and what follows the `source`, which is mostly the next one."""
    cdef const uint32_t* places = right.sources[colour]
    cdef size_t size = right.stride, line
    cdef int place
    if source == NULL:
        memset(row, 0, 8 * size)
        return
    source -= 1
    for line in range(size // LINE):
        prefetch(source + size + LINE * line)
        for other in range(count):
            prefetch(later[other] + LINE * line)
        for place in range(LINE):
            row[place] = (source[places[0]] + source[places[1]]
                          + source[places[2]] + source[places[3]])
            places += WIDTH
        row += LINE


cdef inline uint64_t* row_in(Block block, size_t place, int digit) noexcept nogil:
    """One digit for the left bag before `place`, or NULL if there is none."""
    return NULL if block is None or place == 0 else block.rows[DIGITS * (place - 1) + digit]
