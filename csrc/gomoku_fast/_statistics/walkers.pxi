# One unbiased estimate of the number of games under any rules, by sequential Monte Carlo.
#
# A game tree has 1 + sum(legal moves - 1) leaves, summed over its unfinished nodes. A population
# of walkers samples the nodes of each depth. A walker takes only moves that do not win, and
# multiplies its weight by how many there were; now and then the population is drawn anew by weight.
#
# With gravity a column is taken in proportion to its room, as the games that fill the
# board do, and the walker's `log_paths` makes up for that preference.
cdef enum:
    MOST_GROWTH = 16  # of the population, towards the last moves
    CHECKS_PER_POLL = 1 << 15  # line checks between two looks at the stop flag


cdef struct Walker:
    double log_weight  # what it is drawn by; -INFINITY once it has only winning moves
    double log_paths  # the move sequences that it stands for
    Spot* moves  # its moves, and without gravity the empty cells after them


cdef struct Walk:
    Stones* stones
    Watch watch
    Rng rng
    LogSum games
    int* room  # the empty cells of each column, for the walker that is on the board
    int* tickets  # per column, the room of all columns up to it whose next move does not win
    int empty  # cells, at the start
    int mover
    int rows
    int cols
    bint gravity
    int probes  # the most empty cells that a walker examines for one move


cdef bint step_freely(Walk* walk, Walker* walker, int made) noexcept nogil:
    """Choose a move that does not win, without gravity; False if none was found."""
    cdef Spot* cells = walker.moves + made
    cdef int left = walk.empty - made, probes = min(left, walk.probes)
    cdef int colour = (walk.mover + made) & 1, safe = 0, number, other
    cdef Spot spot
    add_term(&walk.games, walker.log_paths, left - 1)
    for number in range(probes if probes < left else 0):
        other = number + random_below(&walk.rng, left - number)
        cells[number], cells[other] = cells[other], cells[number]
    for number in range(probes):  # gathers the safe cells in front, without a branch
        spot = cells[number]
        cells[number] = cells[safe]
        cells[safe] = spot
        safe += not ends_game(walk.stones, colour, spot)
    if safe == 0:
        return False
    other = random_below(&walk.rng, safe)
    cells[0], cells[other] = cells[other], cells[0]
    walker.log_paths += log(<double>left * safe / probes)
    walker.log_weight = walker.log_paths
    return True


cdef bint step_falling(Walk* walk, Walker* walker, int made) noexcept nogil:
    """Choose a move that does not win, under gravity; False if there is none."""
    cdef int colour = (walk.mover + made) & 1, legal = 0, tickets = 0, col, drawn, chosen = 0
    for col in range(walk.cols):
        if walk.room[col]:
            legal += 1
            tickets += walk.room[col] * (
                not ends_game(walk.stones, colour, spot_at(walk.rows - walk.room[col], col)))
        walk.tickets[col] = tickets
    add_term(&walk.games, walker.log_paths, legal - 1)
    if tickets == 0:
        return False
    drawn = random_below(&walk.rng, tickets)
    for col in range(walk.cols):
        chosen += walk.tickets[col] <= drawn
    walker.moves[made] = spot_at(walk.rows - walk.room[chosen], chosen)
    walker.log_weight += log(tickets)
    walker.log_paths += log(<double>tickets / walk.room[chosen])
    return True


cdef void advance(Walk* walk, Walker* walker, int start, int end) noexcept nogil:
    """Set up a walker's first `start` moves, go on to `end` moves, and clear the board again."""
    cdef int made = 0
    while made < end:
        if made >= start and (
                interrupted(&walk.watch, walk.cols if walk.gravity else walk.probes)
                or not (step_falling(walk, walker, made) if walk.gravity
                        else step_freely(walk, walker, made))):
            walker.log_weight = -INFINITY
            break
        put(walk.stones, (walk.mover + made) & 1, walker.moves[made])
        if walk.gravity:
            walk.room[col_of(walker.moves[made])] -= 1
        made += 1
    lift_all(walk.stones, walk.mover, walker.moves, made)
    interrupted(&walk.watch, made)


cdef bint refill(Walk* walk, Walker* parents, int count, Walker* children, int wanted,
                 int cells) noexcept nogil:
    """Draw `wanted` children by weight, evenly spaced; False if no parent is left."""
    cdef double most = -INFINITY, total = 0, reached = 0, offset = random_share(&walk.rng)
    cdef int parent, last = -1, child
    for parent in range(count):
        most = max(most, parents[parent].log_weight)
    for parent in range(count):
        if parents[parent].log_weight > -INFINITY:
            total += exp(parents[parent].log_weight - most)
            last = parent
    if last < 0:
        return False
    cdef double spacing = total / wanted, log_weight = most + log(spacing)
    parent = -1
    for child in range(wanted):
        while parent < last and reached <= (child + offset) * spacing:
            parent += 1
            reached += exp(parents[parent].log_weight - most)
        children[child].log_weight = log_weight
        children[child].log_paths = (
            log_weight + (parents[parent].log_paths - parents[parent].log_weight))
        memcpy(children[child].moves, parents[parent].moves, cells * sizeof(Spot))
    return True


@cython.final
cdef class Walkers(Estimator):
    """The walkers of one thread."""

    cdef ScratchBoard scratch
    cdef Walker* generations[2]
    cdef Walk walk
    cdef int walkers  # at the first move
    cdef int stride  # moves between two refills

    def __cinit__(self, LinkedBoard board not None, walkers, probes, stride,
                  Control control not None):
        cdef ScratchBoard scratch = ScratchBoard(board, control)
        self.scratch, self.control = scratch, control
        self.walkers = whole_number("walkers", walkers, 1, 1 << 24)
        self.stride = whole_number("stride", stride, 1, 1 << 24)
        self.walk.probes = whole_number("probes", probes, 1, 1 << 24)
        self.walk.stones, self.walk.watch = &scratch.stones, new_watch(control, CHECKS_PER_POLL)
        self.walk.empty, self.walk.mover = scratch.empty, scratch.mover
        self.walk.rows, self.walk.cols = scratch.rows, scratch.cols
        self.walk.gravity = scratch.gravity
        self.allocate(self.size_at(1))

    cdef int allocate(self, int64_t size) except -1:
        """Make room for two generations of `size` walkers."""
        cdef int64_t number, cells = self.walk.empty
        cdef Arena arena = self.scratch.arena
        cdef Spot* moves
        self.walk.room = <int*>arena.array(self.walk.cols, sizeof(int))
        self.walk.tickets = <int*>arena.array(self.walk.cols, sizeof(int))
        for generation in range(2):
            self.generations[generation] = <Walker*>arena.array(size, sizeof(Walker))
            moves = <Spot*>arena.array(size * cells, sizeof(Spot))
            for number in range(size):
                self.generations[generation][number].moves = moves + number * cells
        return 0

    cdef int size_at(self, int left) noexcept nogil:
        """The walkers for `left` empty cells: more at the end, where each sees few cells."""
        cdef double growth = 1 if self.walk.gravity else sqrt(<double>self.walk.probes / left)
        return <int>ceil(self.walkers * min(max(growth, 1.0), <double>MOST_GROWTH))

    cdef LogSum run(self, Rng rng) noexcept nogil:
        """Take the population from the start to the last move but one."""
        cdef Walk* walk = &self.walk
        cdef Walker root = Walker(0, 0, self.scratch.spots)
        cdef Walker* walkers = &root
        cdef Walker* children
        cdef int count = 1, made = 0, stage = 0, wanted, end, number
        walk.rng, walk.games = rng, LogSum(0, 1)
        while made < walk.empty - 1 and not interrupted(&walk.watch, 0):
            # Stages shrink near the end, where weights drift apart fastest.
            end = made + min(self.stride, 1 + (walk.empty - made) // 8)
            children, wanted = self.generations[stage & 1], self.size_at(walk.empty - made)
            if not refill(walk, walkers, count, children, wanted,
                          made if walk.gravity else walk.empty):
                break
            walkers, count = children, wanted
            for number in range(count):
                if interrupted(&walk.watch, 0):
                    break
                if walk.gravity:
                    memcpy(walk.room, self.scratch.room, walk.cols * sizeof(int))
                advance(walk, &walkers[number], made, end)
            made, stage = end, stage + 1
        return walk.games
