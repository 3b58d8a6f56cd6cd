# Decides the Maker-Breaker game, in which the defender only blocks.
#
# A defender who holds there holds in the real game, where lines of their own can only end it sooner
# and in their favour. A win for the attacker there proves nothing about the real game.
#
# Every result comes with a relevance zone: the side that succeeds would still do so if all empty
# cells outside the zone were given to the opponent. So once a move fails, every move outside the
# zone of its refutation fails too, and the union of these zones is a zone for the whole position.
#
# A position has at most 64 cells, each a bit. The rules that simplify it come first.
cdef enum:
    GRAPH_CELLS = 64
    GRAPH_LINES = 256


cdef struct Hyperedge:  # a live line
    uint64_t missing  # its empty cells
    uint64_t taken  # the cells that the attacker took since the numbering was made
    int size  # of `missing`


cdef struct Hypergraph:
    int count
    Hyperedge edges[GRAPH_LINES]
    # The rest is set by summarise().
    uint64_t cells  # the empty cells on live lines; taking any other cell is a pass
    uint64_t taken
    uint64_t potential
    uint64_t weight[GRAPH_CELLS]  # of the lines through a cell
    uint64_t common[GRAPH_CELLS]  # the cells that are on all lines through a cell


cdef inline uint64_t bit(int cell) noexcept nogil:
    """The set of one cell."""
    return (<uint64_t>1) << cell


cdef inline void keep_lines(Hypergraph* source, Hypergraph* target, uint64_t cells,
                            bint touching) noexcept nogil:
    """Copy the lines that touch `cells`, or those that do not. The graphs may be the same."""
    cdef int index, count = 0
    for index in range(source.count):
        target.edges[count] = source.edges[index]
        count += (source.edges[index].missing & cells != 0) == touching
    target.count = count


cdef inline void add_edge(Hypergraph* graph, Hyperedge edge, int rivals) noexcept nogil:
    """Add a line, unless it contains one of the first `rivals` lines.

    Then it is redundant: the attacker cannot complete it without completing the smaller one.
    """
    cdef int index
    for index in range(rivals):
        if graph.edges[index].missing & ~edge.missing == 0:
            return
    graph.edges[graph.count] = edge
    graph.count += 1


cdef inline void take(Hypergraph* source, Hypergraph* target, int cell) noexcept nogil:
    """The position after the attacker's move, without the lines that it makes redundant."""
    cdef int index, shortened
    keep_lines(source, target, bit(cell), True)
    shortened = target.count
    for index in range(shortened):
        target.edges[index].missing ^= bit(cell)
        target.edges[index].taken |= bit(cell)
        target.edges[index].size -= 1
    for index in range(source.count):
        if not source.edges[index].missing & bit(cell):
            add_edge(target, source.edges[index], shortened)


cdef inline void summarise(Hypergraph* graph) noexcept nogil:
    """Work out the fields that follow from the lines."""
    cdef uint64_t cells = 0, taken = 0, potential = 0, missing, rest, weight
    cdef int index, cell
    for cell in range(GRAPH_CELLS):
        graph.weight[cell], graph.common[cell] = 0, ~(<uint64_t>0)
    for index in range(graph.count):
        rest = missing = graph.edges[index].missing
        weight = line_weight(graph.edges[index].size)
        cells |= missing
        taken |= graph.edges[index].taken
        potential += weight
        while rest:
            cell = lowest_bit(rest)
            rest &= rest - 1
            graph.weight[cell] += weight
            graph.common[cell] &= missing
    graph.cells, graph.taken, graph.potential = cells, taken, potential


cdef inline uint64_t dominated(Hypergraph* graph) noexcept nogil:
    """The cells whose lines all pass through one other cell too.

    That other cell is at least as good for either side: take it instead, and play on with the
    two cells swapped. After remove_pairs no two cells dominate each other, so some cell remains.
    """
    cdef uint64_t rest = graph.cells, found = 0
    cdef int cell
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        found |= <uint64_t>(graph.common[cell] != bit(cell)) << cell
    return found


cdef inline uint64_t twin_cells(Hypergraph* graph) noexcept nogil:
    """Disjoint pairs of cells that lie on exactly the same lines."""
    cdef uint64_t rest = dominated(graph), found = 0, others
    cdef int cell
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        others = graph.common[cell] & rest
        while others and not graph.common[lowest_bit(others)] & bit(cell):
            others &= others - 1
        if others:
            found |= bit(cell) | bit(lowest_bit(others))
            rest &= ~graph.common[cell]
    return found


cdef inline uint64_t remove_pairs(Hypergraph* graph) noexcept nogil:
    """Summarise the graph, less the lines that a pairing covers for free; returns the paired cells.

    The defender answers one twin with the other, which blocks all their lines. No other line
    has these cells, so the rest of the game is as it was, with the same side to move.
    """
    cdef uint64_t paired = 0, twins
    while True:
        summarise(graph)
        twins = twin_cells(graph)
        if not twins:
            return paired
        paired |= twins
        keep_lines(graph, graph, twins, False)


cdef inline int heaviest(Hypergraph* graph, uint64_t cells) noexcept nogil:
    """The one of `cells`, which is not empty, whose lines weigh most."""
    cdef int best = lowest_bit(cells), cell
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        if graph.weight[cell] > graph.weight[best]:
            best = cell
    return best


cdef inline uint64_t first_component(Hypergraph* graph) noexcept nogil:
    """The cells that a chain of lines connects to the first line."""
    cdef uint64_t reached = graph.edges[0].missing, before = 0
    cdef int index
    while reached != before and reached != graph.cells:
        before = reached
        for index in range(graph.count):
            reached |= graph.edges[index].missing if graph.edges[index].missing & reached else 0
    return reached


# A pairing: disjoint pairs of cells, such that every line has a whole pair. The defender answers
# one cell of a pair with the other, and so blocks every line, whoever moves first.
#
# Lines with two or more cells in common form a group, which needs one pair of those cells. That
# leaves a bipartite matching. Other groupings are not tried, so a failure proves nothing.


cdef enum:
    MAX_PAIRS = 32


cdef struct Pairing:
    int groups
    uint64_t shared[MAX_PAIRS]  # the cells that all lines of a group have
    uint64_t matched  # the cells that are in a pair
    uint64_t visited  # by the current augmenting path
    uint8_t group_of[GRAPH_CELLS]  # for the matched cells


cdef inline bint form_groups(Pairing* pairing, Hypergraph* graph) noexcept nogil:
    """Put each line in the first group that it fits; false if there are too many groups."""
    cdef int index, group
    cdef uint64_t common
    pairing.groups = 0
    for index in range(graph.count):
        for group in range(pairing.groups):
            common = pairing.shared[group] & graph.edges[index].missing
            if common & (common - 1):
                pairing.shared[group] = common
                break
        else:
            if pairing.groups == MAX_PAIRS:
                return False
            pairing.shared[pairing.groups] = graph.edges[index].missing
            pairing.groups += 1
    return True


cdef inline bint augment(Pairing* pairing, int group) noexcept nogil:
    """Find the group one more cell: a free one, or one whose group can find another."""
    cdef uint64_t free = pairing.shared[group] & ~pairing.matched
    cdef uint64_t options = pairing.shared[group] & ~pairing.visited
    cdef int cell
    if free:
        cell = lowest_bit(free)
        pairing.matched |= bit(cell)
        pairing.group_of[cell] = group
        return True
    pairing.visited |= options
    while options:
        cell = lowest_bit(options)
        options &= options - 1
        if pairing.group_of[cell] != group and augment(pairing, pairing.group_of[cell]):
            pairing.group_of[cell] = group
            return True
    return False


cdef inline uint64_t paired_cells(Hypergraph* graph) noexcept nogil:
    """The cells of a pairing for a graph that has lines, or 0 if none was found."""
    cdef Pairing pairing
    cdef int slot
    if not form_groups(&pairing, graph):
        return 0
    pairing.matched = 0
    for slot in range(2 * pairing.groups):
        pairing.visited = 0
        if not augment(&pairing, slot // 2):
            return 0
    return pairing.matched


cdef inline void favour_groups(Hypergraph* graph) noexcept nogil:
    """Add weight to the cells that block a whole group, and so bring a pairing nearer.

    The weights then serve only to order moves.
    """
    cdef Pairing pairing
    cdef int group
    cdef uint64_t rest
    if form_groups(&pairing, graph):
        for group in range(pairing.groups):
            rest = pairing.shared[group]
            while rest:
                graph.weight[lowest_bit(rest)] += line_weight(3)
                rest &= rest - 1


# The search. Its `graph` is one of the levels, and it overwrites that and those after it.
cdef enum:
    SYMMETRIES = 7  # of a square, besides the identity
    BREAKER_KEY_WORDS = 3
    BREAKER_EXTRA_WORDS = 1  # the zone


cdef struct CellNumbering:
    uint64_t tag  # tells this numbering from all others in the table
    int symmetries  # candidates: each permutes the cells, and is checked on the lines before use
    int8_t images[SYMMETRIES][GRAPH_CELLS]


cdef struct Breaker:
    ProofSlots* slots
    Effort* effort
    CellNumbering* numbering
    int reply  # the move of the last defender_moves() that held; NO_CELL if any move does
    Hypergraph* levels  # the first is the position to decide


cdef enum:
    SYMMETRIC_LEVELS = 5  # deeper positions are too seldom symmetric to repay the check
    QUICK_DEFENCES = 4  # moves that are tried for a pairing before any is searched
    ZONE_WORD = HEADER_WORDS + BREAKER_KEY_WORDS


cdef uint64_t image_of(int8_t* image, uint64_t cells) noexcept nogil:
    """Where a permutation takes these cells."""
    cdef uint64_t moved = 0
    while cells:
        moved |= bit(image[lowest_bit(cells)])
        cells &= cells - 1
    return moved


cdef bint preserves(int8_t* image, Hypergraph* graph) noexcept nogil:
    """Whether a permutation takes every line to a line."""
    cdef int index, other
    cdef uint64_t moved
    for index in range(graph.count):
        moved = image_of(image, graph.edges[index].missing)
        for other in range(graph.count):
            if graph.edges[other].missing == moved:
                break
        else:
            return False
    return True


cdef int symmetries_of(Breaker* search, Hypergraph* graph, int8_t** found) noexcept nogil:
    """List the symmetries of a position near the root; returns their number."""
    cdef int index, count = 0
    if graph - search.levels < SYMMETRIC_LEVELS:
        for index in range(search.numbering.symmetries):
            found[count] = search.numbering.images[index]
            count += preserves(found[count], graph)
    return count


cdef inline uint64_t evident_win(Hypergraph* graph) noexcept nogil:
    """The zone of a win for the attacker on move: one cell to go, or a double threat. Else 0."""
    cdef uint64_t seen = 0, missing
    cdef int index, other
    for index in range(graph.count):
        missing = graph.edges[index].missing
        if graph.edges[index].size == 1:
            return missing
        if graph.edges[index].size == 2:
            for other in range(index if missing & seen else 0):
                if graph.edges[other].size == 2 and graph.edges[other].missing & missing:
                    if graph.edges[other].missing != missing:
                        return missing | graph.edges[other].missing
            seen |= missing
    return 0


cdef inline uint64_t free_threat(Hypergraph* graph) noexcept nogil:
    """A cell that threatens to win on a cell with no other line, or 0.

    The attacker need try nothing else. The forced answer blocks only that line, which the
    defender could have blocked anyway by pairing its two cells.
    """
    cdef int index, low, high
    cdef uint64_t missing
    for index in range(graph.count):
        if graph.edges[index].size == 2:
            missing = graph.edges[index].missing
            low, high = lowest_bit(missing), lowest_bit(missing & (missing - 1))
            if graph.common[low] == missing:
                return bit(high)
            if graph.common[high] == missing:
                return bit(low)
    return 0


cdef Outcome try_attacks(Breaker* search, Hypergraph* graph, uint64_t* zone) noexcept nogil:
    """Try the attacker's moves, less the dominated, the mirrored and those outside a zone."""
    cdef int8_t* images[SYMMETRIES]
    cdef int symmetries = symmetries_of(search, graph, images), cell, index
    cdef uint64_t free = free_threat(graph), worthwhile = free or ~dominated(graph)
    cdef uint64_t unrefuted = graph.cells, refutation = 0, mirrored
    cdef Outcome outcome
    zone[0] = free
    while unrefuted & worthwhile:
        cell = heaviest(graph, unrefuted & worthwhile)
        take(graph, graph + 1, cell)
        outcome = defender_moves(search, graph + 1, &refutation)
        if outcome != DEFENDER_HOLDS:
            zone[0] = refutation | bit(cell)
            return outcome
        zone[0] |= refutation
        unrefuted &= refutation
        for index in range(symmetries):
            mirrored = image_of(images[index], refutation)
            zone[0] |= mirrored
            unrefuted &= mirrored
    while unrefuted and not free:  # a move stays dominated only while its better is empty
        zone[0] |= graph.common[lowest_bit(unrefuted)]
        unrefuted &= unrefuted - 1
    return DEFENDER_HOLDS


cdef Outcome try_components(Breaker* search, Hypergraph* graph, uint64_t* zone) noexcept nogil:
    """Decide parts without a common cell one by one: the defender answers within the part."""
    cdef uint64_t part = first_component(graph), first_zone = 0
    cdef Outcome outcome
    if part == graph.cells:
        return try_attacks(search, graph, zone)
    keep_lines(graph, graph + 1, part, True)
    outcome = attacker_moves(search, graph + 1, zone)
    if outcome == DEFENDER_HOLDS:
        first_zone = zone[0]
        keep_lines(graph, graph + 1, part, False)
        outcome = attacker_moves(search, graph + 1, zone)
        zone[0] |= first_zone if outcome == DEFENDER_HOLDS else 0
    return outcome


cdef Outcome recall_or_search(Breaker* search, Hypergraph* graph, uint64_t* zone) noexcept nogil:
    """Decide a summarised position with the attacker on move.

    The key is exact: the lines that lie within `cells` and `taken` are the graph's own lines,
    and perhaps some that are redundant beside them.
    """
    cdef uint64_t[BREAKER_KEY_WORDS] key = [graph.cells, graph.taken, search.numbering.tag]
    cdef uint64_t hashed = scramble(key[0] ^ scramble(key[1] ^ scramble(key[2])))
    cdef uint64_t* entry = find(search.slots, hashed, key)
    cdef int64_t start = search.effort.spent
    cdef Outcome outcome
    if entry != NULL:
        zone[0] = entry[ZONE_WORD]
        return <Outcome>value_of(entry)
    outcome = try_components(search, graph, zone)
    if outcome != UNKNOWN:
        store(search.slots, hashed, key, outcome, search.effort.spent - start)[ZONE_WORD] = zone[0]
    return outcome


cdef Outcome attacker_moves(Breaker* search, Hypergraph* graph, uint64_t* zone) noexcept nogil:
    """Decide a position with the attacker on move."""
    cdef uint64_t paired
    cdef Outcome outcome = DEFENDER_HOLDS
    if not spend(search.effort, 1):
        return UNKNOWN
    zone[0] = evident_win(graph)
    if zone[0]:
        return ATTACKER_WINS
    paired = remove_pairs(graph)
    zone[0] = paired_cells(graph)
    if graph.count and not zone[0]:
        zone[0] = graph.cells
        if not is_low(graph.potential + graph.weight[heaviest(graph, graph.cells)]):
            outcome = recall_or_search(search, graph, zone)
    if outcome == DEFENDER_HOLDS:
        zone[0] |= paired
    return outcome


cdef Outcome try_defences(Breaker* search, Hypergraph* graph, uint64_t moves,
                          uint64_t* zone) noexcept nogil:
    """Try the defender's `moves`, less those outside a zone."""
    cdef uint64_t refutation = 0
    cdef int cell
    cdef Outcome outcome
    while moves:
        cell = heaviest(graph, moves) if moves & (moves - 1) else lowest_bit(moves)
        keep_lines(graph, graph + 1, bit(cell), False)
        outcome = attacker_moves(search, graph + 1, &refutation)
        if outcome != ATTACKER_WINS:
            zone[0], search.reply = refutation | bit(cell), cell
            return outcome
        zone[0] |= refutation
        moves &= refutation
    return ATTACKER_WINS


cdef bint pairs_after_one(Breaker* search, Hypergraph* graph, uint64_t moves,
                          uint64_t* zone) noexcept nogil:
    """Whether one of the heaviest `moves` leaves a pairing."""
    cdef uint64_t paired
    cdef int cell
    for _ in range(QUICK_DEFENCES):
        cell = heaviest(graph, moves)
        keep_lines(graph, graph + 1, bit(cell), False)
        paired = paired_cells(graph + 1)
        if paired:
            zone[0], search.reply = paired | bit(cell), cell
            return True
        moves ^= bit(cell)
        if not moves:
            break
    return False


cdef Outcome defender_moves(Breaker* search, Hypergraph* graph, uint64_t* zone) noexcept nogil:
    """Decide a position with the defender on move."""
    cdef uint64_t paired, moves
    cdef Outcome outcome = DEFENDER_HOLDS
    cdef int index
    for index in range(graph.count):
        if graph.edges[index].size == 1:  # any other move loses at once
            zone[0] = graph.edges[index].missing
            return try_defences(search, graph, zone[0], zone)
    paired = remove_pairs(graph)
    zone[0], search.reply = 0, NO_CELL
    if graph.count:
        moves = graph.cells & ~dominated(graph)
        if not is_low(graph.potential):  # else the heaviest cell is sure to hold
            favour_groups(graph)
        if not pairs_after_one(search, graph, moves, zone):
            outcome = try_defences(search, graph, moves, zone)
    if outcome == DEFENDER_HOLDS:
        zone[0] |= paired
    return outcome
