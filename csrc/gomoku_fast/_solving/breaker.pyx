"""Decides the Maker-Breaker game, in which the defender only blocks.

A defender who holds there holds in the real game, where lines of their own can only end it sooner
and in their favour. A win for the attacker there proves nothing about the real game.

Every result comes with a relevance zone: the side that succeeds would still do so if all empty
cells outside the zone were given to the opponent. So once a move fails, every move outside the
zone of its refutation fails too, and the union of these zones is a zone for the whole position.
"""
from libc.stdint cimport int64_t

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, spend
from gomoku_fast._solving.hypergraph cimport (
    bit, dominated, first_component, heaviest, keep_lines, remove_pairs, take,
)
from gomoku_fast._solving.lines cimport is_low
from gomoku_fast._solving.pairing cimport favour_groups, paired_cells
from gomoku_fast._solving.table cimport HEADER_WORDS, find, store, value_of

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


cdef bint preserves(int8_t* image, Graph* graph) noexcept nogil:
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


cdef int symmetries_of(Breaker* search, Graph* graph, int8_t** found) noexcept nogil:
    """List the symmetries of a position near the root; returns their number."""
    cdef int index, count = 0
    if graph - search.levels < SYMMETRIC_LEVELS:
        for index in range(search.numbering.symmetries):
            found[count] = search.numbering.images[index]
            count += preserves(found[count], graph)
    return count


cdef inline uint64_t evident_win(Graph* graph) noexcept nogil:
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


cdef inline uint64_t free_threat(Graph* graph) noexcept nogil:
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


cdef Outcome try_attacks(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil:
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


cdef Outcome try_components(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil:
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


cdef Outcome recall_or_search(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil:
    """Decide a surveyed position with the attacker on move.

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


cdef Outcome attacker_moves(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil:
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


cdef Outcome try_defences(Breaker* search, Graph* graph, uint64_t moves,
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


cdef bint pairs_after_one(Breaker* search, Graph* graph, uint64_t moves,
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


cdef Outcome defender_moves(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil:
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
