# Who wins, for every sorted set of piles up to a bound, once each player may add 3 or nothing.
#
# A player is then one of 8 Sides (a ban, and ADD_LEFT), so one word holds a set's 64 verdicts:
# bit 8 * mine + theirs says that I win. A set has two such words, both for the player who has
# just moved there: PASSED if the turn went to the other, and AGAIN on an extra turn.
#
# Sets are numbered so that taking stones always leads to a lower number. Adding leads upwards, but
# spends an add. So the first sweep settles the verdicts with no add left, over the largest shape,
# and each further sweep those with one more add left, over the next smaller shape. A sweep also
# writes verdicts with too many adds left, which nothing valid ever reads.

cdef enum:
    PASSED, AGAIN

cdef enum:
    SIDES = 8
    ROW = BAN | ADD_LEFT  # the bits of a Side that number its byte
    SETS_PER_CHECK = 4096


cdef struct SideChange:  # how one move changes the mover's Side
    int shift  # of the byte for the Side after the move
    uint64_t sources  # the lowest bit of the byte of each Side that may make it


cdef inline Side side_of_row(int row) noexcept nogil:
    return new_side(row & BAN, row & ADD_LEFT, MOST)


cdef inline int bit_of(Side mine, Side theirs) noexcept nogil:
    return SIDES * (mine & ROW) + (theirs & ROW)


cdef bint is_tabled(Status status) noexcept nogil:
    """Whether each player may add 3 stones, or never again."""
    return (mover_of(status) == side_of_row(mover_of(status) & ROW)
            and waiter_of(status) == side_of_row(waiter_of(status) & ROW))


cdef inline uint64_t transposed(uint64_t word) noexcept nogil:
    """Swap the two players: the 8x8 transposition of Warren's Hacker's Delight."""
    cdef uint64_t moved = (word ^ word >> 7) & 0x00AA00AA00AA00AAULL
    word ^= moved ^ moved << 7
    moved = (word ^ word >> 14) & 0x0000CCCC0000CCCCULL
    word ^= moved ^ moved << 14
    moved = (word ^ word >> 28) & 0x00000000F0F0F0F0ULL
    return word ^ moved ^ moved << 28


cdef inline uint64_t before_move(const SideChange* changes, uint64_t wins_after) noexcept nogil:
    """The verdicts that a move wins, from those of the sets it leads to."""
    return ((wins_after >> changes[0].shift & 255) * changes[0].sources
            | (wins_after >> changes[1].shift & 255) * changes[1].sources)


cdef void plan_changes(WinnerTable table) noexcept:
    """Ask the rules what each move does to each Side."""
    cdef int change, row
    cdef SideChange* effect
    for change in range(-MOST, MOST + 1):
        for row in range(SIDES):
            if is_legal(new_status(side_of_row(row), 0, 0), MOST, change):
                effect = &table.changes[change + MOST][row & ADD_LEFT != 0]
                effect.shift = bit_of(side_after(table.rule_set, side_of_row(row), change), 0)
                effect.sources |= 1ULL << bit_of(row, 0)


cdef uint64_t with_skips(uint64_t word, uint64_t wins, int64_t largest) noexcept nogil:
    """`word`, with the verdict of each mover who is skipped read from `wins`."""
    cdef Status status
    cdef uint64_t verdict
    for bit in range(SIDES * SIDES):
        status = new_status(side_of_row(bit // SIDES), side_of_row(bit % SIDES), 0)
        if is_stuck(status, largest):
            status = after_skips(status, largest)
            verdict = (wins >> bit_of(mover_of(status), waiter_of(status)) & 1) ^ player_of(status)
            word = word & ~(1ULL << bit) | verdict << bit
    return word


@cython.final
@cython.internal
cdef class WinnerTable:
    """The filled table for `shapes`, whose sets must number fewer than TOO_MANY_SETS."""

    cdef list shapes  # per number of adds made from the start: the largest sorted piles
    cdef int rule_set
    cdef int width  # piles in a set
    cdef int stride  # words per set; AGAIN is left out without the extra turn
    cdef SideChange[2 * MOST + 1][2] changes  # by change + MOST, and by the mover's ADD_LEFT
    cdef Arena memory
    cdef uint64_t* words
    cdef int64_t** ranks  # a set's number is the sum of ranks[place][size] over its piles

    def __cinit__(self, list shapes not None, int rule_set, Control control not None):
        self.shapes, self.rule_set, self.width = shapes, rule_set, len(shapes[0])
        self.stride = 2 if rule_set & EXTRA_TURN else 1
        plan_changes(self)
        self.number_sets(control)
        self.fill(control)

    cdef void number_sets(self, Control control):
        """Allocate the words, and number the sets in the order of their largest piles first.

        ranks[place][size] counts the ways to fill the places up to `place` with less than `size`.
        """
        cdef list bounds = self.shapes[len(self.shapes) - 1]
        self.memory = Arena(control)
        self.words = <uint64_t*>self.memory.array(count_sets(bounds), 8 * self.stride)
        self.ranks = <int64_t**>self.memory.array(self.width, sizeof(int64_t*))
        cdef int64_t size, bound, bound_below = 0
        cdef Watch watch = new_watch(control, SETS_PER_CHECK)
        for place in range(self.width):
            bound = bounds[place]
            self.ranks[place] = column = <int64_t*>self.memory.array(bound + 2, 8)
            with nogil:
                for size in range(bound + 1):
                    column[size + 1] = column[size] + (
                        self.ranks[place - 1][min(size, bound_below) + 1] if place else 1)
                    if interrupted(&watch, 1):
                        poll(control)
            bound_below = bound

    cdef void fill(self, Control control):
        """Sweep each shape, the largest first."""
        cdef uint32_t* bounds = <uint32_t*>self.memory.array(self.width, 4)
        cdef bint adding = False
        for shape in reversed(self.shapes):
            piles = <uint32_t*>self.memory.array(self.width, 4)
            for place in range(self.width):
                bounds[place] = shape[place]
            with nogil:
                self.sweep(piles, bounds, adding, control)
            adding = True

    cdef int sweep(self, uint32_t* piles, const uint32_t* bounds, bint adding,
                   Control control) except -1 nogil:
        """Judge all sets within `bounds` in order, from empty `piles`."""
        cdef int64_t rank = 0, done = 0
        cdef int place, last = self.width - 1
        self.words[PASSED] = self.words[self.stride - 1] = ~0ULL  # I took the last stone
        while True:
            place = 0
            while piles[place] == bounds[place] or (
                    place < last and piles[place] == piles[place + 1]):
                if place == last:
                    return 0
                rank -= self.ranks[place][piles[place]]
                piles[place] = 0
                place += 1
            rank += self.ranks[place][piles[place] + 1] - self.ranks[place][piles[place]]
            piles[place] += 1
            self.judge(piles, rank, adding)
            done += 1
            if done % SETS_PER_CHECK == 0:
                report_work(&control.signals, SETS_PER_CHECK)
                poll(control)

    cdef void judge(self, const uint32_t* piles, int64_t rank, bint adding) noexcept nogil:
        """Write the words of one set."""
        cdef uint64_t taking = self.wins_by_taking(piles, rank)
        cdef uint64_t wins = taking | (self.wins_by_adding(piles, rank) if adding else 0)
        cdef int64_t largest = piles[self.width - 1]
        if largest < MOST:
            taking, wins = with_skips(taking, wins, largest), with_skips(wins, wins, largest)
        self.words[self.stride * rank + PASSED] = transposed(~wins)
        if self.stride > AGAIN:
            self.words[self.stride * rank + AGAIN] = taking

    cdef uint64_t wins_by_taking(self, const uint32_t* piles, int64_t rank) noexcept nogil:
        """The verdicts that some take wins. A pile shrinks stone by stone, sliding left."""
        cdef uint64_t[MOST + 1] after = [0, 0, 0, 0]
        cdef uint64_t wins = 0
        cdef int64_t child, size
        cdef int first = 0, place, stones
        while first < self.width:
            child, place, size = rank, first, piles[first]
            for stones in range(1, min(size, <int64_t>MOST) + 1):
                while place > 0 and piles[place - 1] >= size:
                    place -= 1
                child -= self.ranks[place][size] - self.ranks[place][size - 1]
                size -= 1
                after[stones] |= self.words[self.stride * child + moves_again(self.rule_set, size)]
            first = end_of_run(piles, self.width, first)
        for stones in range(1, MOST + 1):
            wins |= before_move(self.changes[MOST - stones], after[stones])
        return wins

    cdef uint64_t wins_by_adding(self, const uint32_t* piles, int64_t rank) noexcept nogil:
        """The verdicts that some add wins. All amounts leave the same Side, so share an effect."""
        cdef uint64_t after = 0
        cdef int64_t child, size
        cdef int end = 0, place
        while end < self.width:
            end = end_of_run(piles, self.width, end)
            child, place = rank, end - 1
            for size in range(piles[end - 1], <int64_t>piles[end - 1] + MOST):
                while place + 1 < self.width and piles[place + 1] <= size:
                    place += 1
                child += self.ranks[place][size + 1] - self.ranks[place][size]
                after |= self.words[self.stride * child + PASSED]
        return before_move(self.changes[MOST + 1], after)

    cdef int64_t rank_of(self, const uint32_t* piles) noexcept nogil:
        """The number of a set."""
        cdef int64_t rank = 0
        for place in range(self.width):
            rank += self.ranks[place][piles[place]]
        return rank

    cdef bint mover_wins(self, int64_t rank, Status status) noexcept nogil:
        """The verdict for a Status that is_tabled."""
        cdef const uint64_t* words = self.words + self.stride * rank
        if status & EXTRA:
            return words[AGAIN] >> bit_of(mover_of(status), waiter_of(status)) & 1
        return not words[PASSED] >> bit_of(waiter_of(status), mover_of(status)) & 1
