# Which moves are worth trying, and in what order.
from libc.stdint cimport uint64_t

from gomoku_fast._engines.packed cimport PACKED_SIDE, run_starts
from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast.players._field cimport (
    Field, Ray, code_of, empty_nearby, find_threats, has_any, has_threat, is_foul, line_through,
    mover, shape_of,
)
from gomoku_fast.players._patterns cimport FORCES, FORKS, FOUR, crossing_of

cdef enum:
    EVERYWHERE = PACKED_SIDE  # as a radius
    CELL_BITS = 12  # a ranked move is its rank above its cell
    CELL_MASK = 4095
    MOST_FORKS = 8  # looking at fewer than all can only leave more defences to try


cdef struct MoveList:
    int* moves  # room for every cell of the board, and one more
    int count
    bint complete  # no move that was left out is better than the best one listed


cdef inline int appeal(Field* field, int cell) noexcept nogil:
    """How likely a move is to be the best, in eighths of a log probability."""
    cdef int own = mover(field)
    return (crossing_of(field.tables.crossings[own], code_of(field, own, cell)).attack
            + crossing_of(field.tables.crossings[own ^ 1], code_of(field, own ^ 1, cell)).defence)


cdef inline int fork_cells(Field* field, int colour, int fork, int* found) noexcept nogil:
    """List the cells on which one stone spoils a fork, and count them.

    Those are the fork's own cell and, if it would leave just two winning cells, either of them.
    """
    cdef int axis, place, count = 1, length = field.packed.in_a_row
    cdef uint64_t stones, pending
    cdef Ray line
    found[0] = fork
    for axis in range(4):
        if shape_of(field, colour, fork, axis) < FOUR:
            continue
        line = line_through(field, fork, axis)
        stones = (line.usable[colour] & ~line.usable[colour ^ 1]) | (<uint64_t>1) << line.place
        pending = empty_nearby(&line, length - 1) & ~stones
        while pending:
            place = lowest_bit(pending)
            pending &= pending - 1
            if run_starts(stones | (<uint64_t>1) << place, length):
                if count == 3:
                    return 1
                found[count] = fork + (place - line.place) * line.stride
                count += 1
    return count


cdef inline int keep_shared(int* cells, int count, int* others, int other_count) noexcept nogil:
    """Drop the cells that are not among the others, and count the rest."""
    cdef int number, other, kept = 0
    for number in range(count):
        for other in range(other_count):
            if cells[number] == others[other]:
                cells[kept] = cells[number]
                kept += 1
                break
    return kept


cdef inline int list_blocks(Field* field, int* found) noexcept nogil:
    """List the cells, three at most, that spoil all the opponent's forks. It must have one."""
    cdef int other = mover(field) ^ 1, number
    cdef int[MOST_FORKS] forks
    cdef int[3] spoilers
    cdef int count = 0
    for number in range(find_threats(field, other, FORKS, forks, MOST_FORKS)):
        if number == 0:
            count = fork_cells(field, other, forks[0], found)
        else:
            count = keep_shared(found, count, spoilers,
                                fork_cells(field, other, forks[number], spoilers))
    return count


cdef inline void list_defences(Field* field, MoveList* found) noexcept nogil:
    """The only answers to a fork that is about to be played: a block, or a four of our own."""
    cdef int own = mover(field), number
    cdef int[3] blocks
    found.count, found.complete = find_threats(field, own, FORCES, found.moves, field.cells), True
    for number in range(list_blocks(field, blocks)):
        if not has_threat(field, own, blocks[number], FORCES):
            found.moves[found.count] = blocks[number]
            found.count += 1


cdef inline uint64_t near_stones(Field* field, int row, int radius) noexcept nogil:
    """The bits of a row that are at most `radius` rows and columns from a stone."""
    cdef uint64_t near = 0
    cdef int other, _
    if radius >= EVERYWHERE:
        return ~near
    for other in range(max(0, row - radius), min(field.packed.rows, row + radius + 1)):
        near |= field.packed.words[0][other] | field.packed.words[1][other]
    for _ in range(radius):
        near |= near << 1 | near >> 1
    return near


cdef inline void list_nearby(Field* field, MoveList* found, int radius) noexcept nogil:
    """The empty cells near the stones, but for those on nobody's line.

    Without gravity an extra stone never hurts, so such a cell is no better than any other.
    """
    cdef int row, cell, count = 0
    cdef uint64_t empty, near, left_out = 0
    for row in range(field.packed.rows):
        empty = field.inside[row] & ~(field.packed.words[0][row] | field.packed.words[1][row])
        near = empty & near_stones(field, row, radius)
        left_out |= empty ^ near
        while near:
            cell = row * field.packed.cols + lowest_bit(near)
            near &= near - 1
            found.moves[count] = cell
            count += field.codes[cell] != 0
    found.count, found.complete = count, left_out == 0


cdef inline void list_drops(Field* field, MoveList* found) noexcept nogil:
    """Under gravity, every legal move."""
    cdef int col
    found.count, found.complete = 0, True
    for col in range(field.packed.cols):
        if field.packed.heights[col] < field.packed.rows:
            found.moves[found.count] = field.packed.heights[col] * field.packed.cols + col
            found.count += 1


cdef inline bint is_threatened(Field* field) noexcept nogil:
    """Whether the opponent would win with a fork if it were to move."""
    return not field.packed.gravity and has_any(field, mover(field) ^ 1, FORKS)


cdef inline void drop_fouls(Field* field, MoveList* found) noexcept nogil:
    """Take the forbidden moves off a list."""
    cdef int number, cell, kept = 0
    for number in range(found.count):
        cell = found.moves[kept] = found.moves[number]
        kept += not is_foul(field, cell)
    found.count = kept


cdef inline void list_moves(Field* field, MoveList* found, int radius) noexcept nogil:
    """The moves to try where nobody can complete a line at once."""
    if field.packed.gravity:
        list_drops(field, found)
    elif is_threatened(field):
        list_defences(field, found)
    else:
        list_nearby(field, found, radius)
    if field.linked != NULL:
        drop_fouls(field, found)


cdef inline int ranked(int cell, int rank) noexcept nogil:
    """A move that sorts by its rank."""
    return rank * (1 << CELL_BITS) + cell


cdef inline int take_best(MoveList* found) noexcept nogil:
    """Remove and return the highest of the ranked moves. There must be one."""
    cdef int number, where = 0, best = found.moves[0]
    for number in range(1, found.count):
        if found.moves[number] > best:
            where, best = number, found.moves[number]
    found.count -= 1
    found.moves[where] = found.moves[found.count]
    return best
