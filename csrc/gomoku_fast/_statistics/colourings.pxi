# One unbiased estimate of the number of games under freestyle without gravity.
#
# There every order of a line-free position's stones reaches it. So with v open cells there are
#     v + the sum over 2 <= e < v of v! (e - 1) / e! * P(e)
# games, where P(e) is the chance that a random colouring which leaves e of them empty has no line.
#
# A sample draws e, fills an urn with its stones and empties, and colours the open cells row by row
# from that urn. It holds only the run that each ray (row, column or diagonal) ends in. For one ray
# alone, the chance of staying without a line is exact and cheap. Those chances bend the odds of
# each draw, and the sample's weight makes up for it. Now and then the samples are drawn anew by
# weight. This is sequential Monte Carlo: poor odds would cost accuracy, but cause no bias.
cdef extern from "gomoku_fast/_statistics/colour_cell.h" nogil:
    enum: RAYS, SHORT_TABLE, MOST_LANES

    ctypedef struct CellDraw:
        const float* odds
        int32_t* after[2]
        int32_t* runs[RAYS]
        int32_t** urn
        float* weights
        int width, samples
        uint32_t draw, step

    void colour_cell(int lanes, CellDraw cell)

cdef enum:
    STAGE = 16  # cells between two resamplings
    HALVINGS = 8  # in the search for the usual number of empties

# The direction in which each ray's earlier cells lie, when colouring by columns and by rows.
cdef int[2][4] BEHIND = [[4, 5, 6, 7], [6, 5, 4, 3]]


cdef int longest_run(Cell* cell, int behind, int colour, int in_a_row) noexcept nogil:
    """How many of the open cells just `behind` this one may share its `colour`; -1 if it wins."""
    cdef int length = 1 + run_length(cell, behind ^ AXES, colour), coloured = 0
    cell = cell.neighbours[behind]
    while length < in_a_row:
        if cell == NULL or cell.stone == colour ^ 1:
            return in_a_row
        coloured += cell.stone == EMPTY
        length += 1
        cell = cell.neighbours[behind]
    return coloured - 1


@cython.final
cdef class Colourings(Estimator):
    """The samples of one thread, of which it colours at most `lanes` at a time."""

    cdef Arena arena
    cdef LinkedBoard board
    cdef CellDraw draw
    cdef readonly int lanes
    cdef int count  # of the open cells
    cdef Cell** cells  # the open cells, in the order in which they are coloured
    cdef bint by_rows  # or else by columns, if those are shorter
    cdef int slots  # for the runs of the rays that cross the edge of the coloured part
    cdef int longest  # run that is no line
    cdef float* odds  # the tables of CellDraw, cell after cell
    cdef double* chances  # [slot][run]: that the rest of a ray stays without a line
    cdef double* shares  # [e]: the share of the samples that leave at most e cells empty
    cdef double[3] worth  # [colour]: the factor that each such cell in the urn gives the chance
    cdef double log_scale  # from the samples' mean weight to games
    cdef int32_t** fields  # [field][sample]: the run in each slot, and then the urn
    cdef int32_t* dropped  # the samples that a resampling replaces,
    cdef int32_t* copied  # and those that it copies to their places

    def __cinit__(self, LinkedBoard board not None, samples, Control control not None, lanes=16):
        self.board, self.control, self.arena = private_board(board), control, Arena(control)
        cdef Grid* grid = &self.board.grid
        cdef int place, run
        self.by_rows, self.slots = grid.cols <= grid.rows, 3 * min(grid.rows, grid.cols) + 1
        self.draw.samples = (whole_number("samples", samples, 1, 1 << 24) + 15) & ~15
        self.longest = grid.in_a_row - 1
        self.draw.width = max(2 * self.longest + 1, <int>SHORT_TABLE)
        self.lanes = min(lanes, MOST_LANES) if self.draw.width == SHORT_TABLE else 1
        self.allocate(grid.empty_count, self.draw.width, self.draw.samples)
        for place in range(grid.rows * grid.cols):
            self.cells[self.count] = (grid.cells + place if self.by_rows
                                      else cell_at(grid, place % grid.rows, place // grid.rows))
            self.count += self.cells[self.count].stone == EMPTY
        for run in range(2 * self.longest + 1):
            self.draw.after[0][run] = min(self.run_of(run, 0) + 1, self.longest)
            self.draw.after[1][run] = min(self.run_of(run, 1) + 1, self.longest) + self.longest
        if self.count < 3:
            raise ValueError("colourings need at least three open cells")
        with nogil:
            self.aim()

    cdef int allocate(self, size_t cells, size_t width, size_t samples) except -1:
        """Make room for all arrays."""
        self.cells = <Cell**>self.arena.array(cells + 1, sizeof(Cell*))
        self.odds = <float*>self.arena.array(cells * RAYS * 3 * width, sizeof(float))
        self.chances = <double*>self.arena.array((self.slots + 1) * width, sizeof(double))
        self.shares = <double*>self.arena.array(cells, sizeof(double))
        self.fields = <int32_t**>self.arena.array(self.slots + 3, sizeof(int32_t*))
        for field in range(self.slots + 3):
            self.fields[field] = <int32_t*>self.arena.array(samples, sizeof(int32_t))
        self.draw.urn = self.fields + self.slots
        for colour in range(2):
            self.draw.after[colour] = <int32_t*>self.arena.array(width, sizeof(int32_t))
        self.draw.weights = <float*>self.arena.array(samples, sizeof(float))
        self.dropped = <int32_t*>self.arena.array(samples, sizeof(int32_t))
        self.copied = <int32_t*>self.arena.array(samples + 1, sizeof(int32_t))
        return 0

    cdef int run_of(self, int run, int colour) noexcept nogil:
        """The stones of `colour` in a run."""
        return run - colour * self.longest if (run > self.longest) == colour else 0

    cdef int slot(self, Cell* cell, int ray) noexcept nogil:
        """Where a sample keeps the run of a ray. One that ends leaves its slot to a new one."""
        cdef int major = cell.row if self.by_rows else cell.col, minor = cell.row + cell.col - major
        cdef int side = self.slots // 3
        return (ray - 1) * side + (minor + (side + ray - 2) * major) % side if ray else 3 * side

    cdef double fill_odds(self, double empties, double lead) noexcept nogil:
        """Expect so many `empties`, and Black to `lead`. Returns the rays' joint log chance."""
        cdef int width = self.draw.width, place, ray, run, colour, behind
        cdef double stones = (self.count - empties) / 2, total = 0
        cdef double* before = self.chances + self.slots * width
        cdef double[3] later = [0, 0, 1]  # the chance after each colour, beside that after an empty
        cdef int[2] most
        for place in range(self.slots * width):
            self.chances[place] = 1
        for place in reversed(range(self.count)):
            for ray in range(RAYS):
                behind = BEHIND[self.by_rows][ray]
                for colour in range(2):
                    most[colour] = longest_run(self.cells[place], behind, colour, self.longest + 1)
                chances = self.chances + self.slot(self.cells[place], ray) * width
                odds = self.odds + (place * RAYS + ray) * 3 * width
                for run in range(2 * self.longest + 1):
                    for colour in range(2):
                        later[colour] = (chances[self.draw.after[colour][run]]
                                         if self.run_of(run, colour) <= most[colour] else 0)
                    before[run] = (stones * ((1 + lead) * later[0] + (1 - lead) * later[1])
                                   + empties) / self.count
                    for colour in range(3):  # a cell's first table also turns the urn into odds
                        odds[colour * width + run] = later[colour] / before[run] / (
                            1 if ray else (self.count - place) * self.worth[colour])
                total += log(before[0])
                for run in range(2 * self.longest + 1):
                    chances[run] = before[run] / before[0]
        return total

    cdef void aim(self) noexcept nogil:
        """Find the empties that most games leave, and what each kind of cell is worth there."""
        cdef double low = 2, high = self.count, usual = 2, reached = 0, gain
        cdef double log_factorial = 0  # not by lgamma, which writes a global on every thread
        cdef LogSum total = LogSum(-INFINITY, 0)
        cdef int left
        self.worth[0] = self.worth[1] = 1
        for _ in range(HALVINGS):
            usual = sqrt(low * high)
            self.worth[EMPTY] = usual - 1.5  # the factor by which (e - 1) / e! falls there, roughly
            if must_stop(&self.control.signals):
                break
            gain = exp(2 * (self.fill_odds(usual, 0) - self.fill_odds(usual - 0.5, 0)))
            low, high = (usual, high) if gain > self.worth[EMPTY] else (low, usual)
        gain = (self.fill_odds(usual, 0.01) - self.fill_odds(usual, -0.01)) / (self.count - usual)
        self.worth[0], self.worth[1] = exp(gain / 0.02), exp(-gain / 0.02)
        for left in range(2, self.count):
            log_factorial += log(left)
            self.shares[left] = (log(left - 1) - log_factorial + left * log(self.worth[EMPTY])
                                 + (self.count - left) % 2 * log(self.worth[self.board.grid.turn]))
            add_term(&total, self.shares[left], 1)
        for left in range(2, self.count):
            reached += exp(self.shares[left] - total.scale) / total.amount
            self.shares[left] = reached
        log_factorial += log(self.count)
        self.log_scale = log_factorial + total.scale + log(total.amount) + self.fill_odds(usual, 0)

    cdef void fill_urns(self, double offset) noexcept nogil:
        """Start the samples, with their numbers of empties evenly spread over `shares`."""
        cdef int samples = self.draw.samples, mover = self.board.grid.turn, left = 2, sample
        for sample in range(self.slots):
            memset(self.fields[sample], 0, samples * sizeof(int32_t))
        for sample in range(samples):
            while left + 1 < self.count and self.shares[left] * samples <= sample + offset:
                left += 1
            self.draw.urn[mover][sample] = (self.count - left + 1) >> 1
            self.draw.urn[mover ^ 1][sample] = (self.count - left) >> 1
            self.draw.urn[EMPTY][sample], self.draw.weights[sample] = left, 1

    cdef double resample(self, double reached) noexcept nogil:
        """Draw the samples anew by weight, evenly spaced and in place. Returns the mean weight."""
        cdef int samples = self.draw.samples, drops = 0, copies = 0, before = 0, upto, sample, copy
        cdef double mean = 0
        weights, dropped, copied = self.draw.weights, self.dropped, self.copied
        for sample in range(samples):
            mean += weights[sample]
        mean /= samples
        if not 0 < mean < INFINITY:
            return 0
        for sample in range(samples):  # a branch on how often it is drawn would be unpredictable
            reached += weights[sample] * (1 / mean)
            upto = min(<int>reached, samples)
            weights[sample] = upto > before
            dropped[drops] = copied[copies] = copied[copies + 1] = sample
            for copy in range(2, upto - before - 1):
                copied[copies + copy] = sample
            drops += upto == before
            copies += upto - before - (upto > before)
            before = upto
        for copy in range(copies):
            weights[dropped[copy]] = 1
        for values in self.fields[:self.slots + 3]:
            for copy in range(copies):
                values[dropped[copy]] = values[copied[copy]]
        return mean

    cdef LogSum run(self, Rng rng) noexcept nogil:
        """Colour every cell. The last resampling follows the last cell."""
        cdef CellDraw draw = self.draw
        cdef LogSum games = LogSum(0, self.count)
        cdef double log_rest = self.log_scale
        cdef int place, ray
        self.fill_urns(random_share(&rng))
        for place in range(self.count):
            draw.odds = self.odds + place * RAYS * 3 * draw.width
            for ray in range(RAYS):
                draw.runs[ray] = self.fields[self.slot(self.cells[place], ray)]
            draw.draw, draw.step = random_word(&rng), random_word(&rng)
            colour_cell(self.lanes, draw)
            if (self.count - 1 - place) % STAGE == 0:
                log_rest += log(self.resample(random_share(&rng)))
                if log_rest == -INFINITY or must_stop(&self.control.signals):
                    return games
        add_term(&games, log_rest, 1)
        return games
