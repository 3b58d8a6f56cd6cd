# The pattern board: a packed position that knows what a stone on each empty cell would make, and
# keeps that up to date move by move. A cell is numbered row * cols + col.
#
# The shapes have the names of five in a row, but only the stones still missing count: a "four"
# lacks one stone, a "three" two, a "two" three. A shape is open if one more stone can advance two
# of its lines at once, so that an open four has two winning cells.
cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from gomoku_fast._common.packed cimport NO_CELL, PACKED_CELLS, PACKED_SIDE, WORDS, Packed, is_empty
from gomoku_fast._game.cells cimport Grid
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Arena, Buffer
from gomoku_fast._runtime.rng cimport scramble

cdef enum:
    DEAD = 0  # no line fits here any more
    ONE = 1  # followed by two grades of open one
    TWO = 4
    OPEN_TWO = 5  # followed by two wider grades
    THREE = 8
    OPEN_THREE = 9  # followed by one wider grade
    FOUR = 11
    OPEN_FOUR = 12
    FIVE = 13
    SHAPES = 14
    FOUL = 14  # of Black under renju: too long a line, or two fours on this one axis
    WIDEST_TABLED = 5  # with a wider reach, shapes are classified as they occur

# What a cell's four shapes amount to. Each is a bit number in a byte of threats.
cdef enum:
    WINS = 0  # completes a line
    FORKS = 1  # leaves two winning cells
    FORCES = 2  # leaves at least one winning cell
    TWO_THREES = 3  # makes two open threes
    FOUR_THREE = 4  # makes a four and an open three
    THREATS = 5  # the kinds above have a bonus
    PRESSES = 5  # makes a four, and something to go on with
    NEARNESS = 6  # two bits: 3 for a four or more, 2 for a three, 1 for a two; also if forbidden

# Scores, from the top down; a loss is the negative of a win. 200 is a factor e in the odds.
#     WIN - ply                 a line seems to be complete by that ply, whatever the defence
#     below DECIDED             an opinion; 0 is also the score of a draw
# No score is a proof: only the solver makes those.
cdef enum:
    WIN = 29000
    DECIDED = 28000
    STRONGEST_OPINION = 5000
    OPEN = 32000  # in place of a score: the position has to be searched

cdef enum:
    MAX_PLY = 160
    CELL_BITS = 12  # a ranked move is its rank above its cell
    CELL_MASK = 4095
    SPOTS = (PACKED_SIDE + 9) * (PACKED_SIDE + 4)  # the cells, with a margin of one ARM


cdef extern from "gomoku_fast/_patterns/nnue.h" nogil:
    enum:
        HALF, CHANNELS, HIDDEN_UNITS
        ARM  # cells that the network sees on either side of a cell
        ARMS  # of any length
        NO_PATTERN  # a row of the table so low that its cell has no channels

    ctypedef struct Embedding:
        int16_t channels[CHANNELS]

    ctypedef struct NetworkHead:  # the layers after the pooling
        pass

    ctypedef struct Star:  # what a cell sees along its four axes
        uint16_t patterns[4]


# One colour's prospects on one cell. Its code holds the four shapes, in four bits each.
cdef struct Crossing:
    int16_t moving  # its value when that colour is to move, in 1600ths of the log odds of winning
    int16_t waiting  # its value when the other colour is
    int8_t attack  # how much that colour wants to play here, in eighths of a log probability
    int8_t defence  # how much the other colour does
    uint16_t may_be_foul  # the shapes are those of a forbidden move; the rules have the last word


cdef struct PatternTables:
    Crossing* crossings[2]  # by colour, and the same but under renju; see crossing_of()
    uint8_t* threats[2]  # likewise, by code
    uint8_t* shapes  # both colours' shapes by the cells around; NULL beyond WIDEST_TABLED
    int rule
    int length  # of a line
    int reach  # how far along an axis a stone can change a shape
    int bonus[2][THREATS]  # for having a kind of threat at all, when moving and when waiting


cdef struct AccumulatorPly:  # the position after some moves
    int32_t pooled[CHANNELS]
    float hidden[HIDDEN_UNITS]
    int value  # or OPEN, if that and the hidden layers are not worked out yet
    int cell  # of the next move


# What the network sees of a board. It catches up only when asked, as many positions need no view.
cdef struct Accumulator:
    const Embedding* table  # NULL if the network does not suit the rules
    const NetworkHead* head
    int ply
    int strides[4]  # from spot to spot along each axis
    AccumulatorPly levels[MAX_PLY + 1]
    Star stars[SPOTS]
    uint8_t is_empty[SPOTS]


cdef struct BoardTotals:
    int lead[2]  # per colour: its value on all cells when it is to move, less the other's
    int threats[2]  # per colour: the kinds of threat that it has anywhere
    uint64_t key  # a hash of the stones and the turn


# What a cell held before a move changed it.
cdef struct CellChange:
    uint32_t codes
    uint16_t cell
    uint8_t black_threats
    uint8_t white_threats


# What it takes to undo a move.
cdef struct MadeMove:
    BoardTotals totals
    CellChange* changes
    int cell


cdef struct PatternBoard:
    Packed packed
    Grid* linked  # NULL under freestyle; otherwise the same stones, to ask the rules about
    PatternTables tables
    BoardTotals totals
    uint64_t salt  # makes the keys differ between rules and between seeds
    int cells
    int empties
    int ply  # moves made since the board was set up
    CellChange* changes  # the top of a stack with room for MAX_PLY moves
    MadeMove steps[MAX_PLY]
    uint64_t inside[WORDS]  # the bits of each word that are on the board
    uint32_t codes[PACKED_CELLS]  # Black's code in the low half, White's above; 0 when occupied
    uint8_t threats[2][PACKED_CELLS]  # copied from the tables, so that they can be scanned
    uint8_t row_of[PACKED_CELLS]
    uint8_t col_of[PACKED_CELLS]
    Accumulator nnue


cdef struct MoveList:
    int* moves  # room for every cell of the board, and one more
    int count


cdef struct VcfSearch:  # for a victory by continuous fours
    int nodes_left
    bint is_for_proof  # it ends in fours and not in two open threes, and looks for fouls
    int line[MAX_PLY]  # by ply, the fours that lead up to the fork


@cython.final
cdef class Patterns:
    cdef PatternTables tables  # never written after construction, so threads share them
    cdef Buffer memory  # holds the tables


@cython.final
cdef class Network:
    cdef Buffer memory
    cdef Embedding* table  # a second half is the first half of that with the colours swapped
    cdef NetworkHead* head


@cython.final
cdef class PatternPosition:
    cdef PatternBoard* board
    cdef Arena memory  # holds the board and its stack of changes
    cdef Patterns patterns  # holds the tables that the board points at
    cdef Network network  # holds those of the accumulator
    cdef LinkedBoard linked  # holds the board's linked cells


cdef void put(PatternBoard* board, int cell) noexcept nogil
cdef void pass_turn(PatternBoard* board) noexcept nogil
cdef void take_back(PatternBoard* board) noexcept nogil
cdef bint is_foul(PatternBoard* board, int cell) noexcept nogil
cdef int find_threats(PatternBoard* board, int colour, int threat, int* found,
                      int most) noexcept nogil

# In moves.pxi
cdef int winning_cells(PatternBoard* board, int colour, int* found) noexcept nogil
cdef int find_vcf(PatternBoard* board, VcfSearch* vcf, int last, int fours_left) noexcept nogil
cdef int settle(PatternBoard* board, int* block) noexcept nogil
cdef int list_blocks(PatternBoard* board, int* found) noexcept nogil
cdef void list_moves(PatternBoard* board, MoveList* found, int radius) noexcept nogil
cdef void list_sensible(PatternBoard* board, MoveList* found, int radius) noexcept nogil
cdef void sort_moves(PatternBoard* board, MoveList* found, uint64_t seed, int noise) noexcept nogil

# In nnue.pxi
cdef int evaluate(PatternBoard* board) noexcept nogil
cdef void rank_by_policy(PatternBoard* board, int* cells, int count) noexcept nogil


cdef inline int mover(PatternBoard* board) noexcept nogil:
    """The colour to move."""
    return board.packed.turn


cdef inline int code_of(PatternBoard* board, int colour, int cell) noexcept nogil:
    """The four shapes that `colour` would make on a cell."""
    return (board.codes[cell] >> 16 * colour) & 0xFFFF


cdef inline int shape_of(PatternBoard* board, int colour, int cell, int axis) noexcept nogil:
    """The shape that `colour` would make along one axis."""
    return (code_of(board, colour, cell) >> 4 * axis) & 15


cdef inline bint has_any(PatternBoard* board, int colour, int threat) noexcept nogil:
    """Whether `colour` has this kind of threat on some cell."""
    return (board.totals.threats[colour] >> threat) & 1


cdef inline bint has_threat(PatternBoard* board, int colour, int cell, int threat) noexcept nogil:
    """Whether `colour` has this kind of threat on a cell."""
    return (board.threats[colour][cell] >> threat) & 1


cdef inline int nearness(PatternBoard* board, int colour, int cell) noexcept nogil:
    """How near `colour` comes to a line with a stone on a cell, from 0 to 3."""
    return board.threats[colour][cell] >> NEARNESS


cdef inline Crossing* crossing_of(Crossing* crossings, size_t code) noexcept nogil:
    """A code's entry. Without the skew, the common codes would crowd into a few cache sets."""
    return &crossings[code + (code >> 9) * 8 + (code >> 12) * 8]


cdef inline bint may_be_foul(PatternBoard* board, int cell) noexcept nogil:
    """Whether the mover's shapes on a cell are those of a forbidden move."""
    return board.linked != NULL and crossing_of(board.tables.crossings[mover(board)],
                                                code_of(board, mover(board), cell)).may_be_foul


cdef inline bint builds_on(PatternBoard* board, int cell, int last, int shape) noexcept nogil:
    """Whether the mover makes such a shape on `cell` in line with `last`, if that is a cell."""
    if last == NO_CELL:
        return True
    cdef int up = board.row_of[cell] - board.row_of[last]
    cdef int right = board.col_of[cell] - board.col_of[last]
    cdef int axis = 0 if up == 0 else 1 if right == 0 else 2 if up == right else 3
    if axis == 3 and up != -right or max(up, -up, right, -right) >= board.packed.in_a_row:
        return False
    return shape_of(board, mover(board), cell, axis) >= shape


cdef inline bint is_threatened(PatternBoard* board) noexcept nogil:
    """Whether the opponent would win with a fork if it were to move."""
    return not board.packed.gravity and has_any(board, mover(board) ^ 1, FORKS)


cdef inline bint is_playable(PatternBoard* board, int cell) noexcept nogil:
    """Whether a stone can go on a cell of the board now."""
    if board.packed.gravity:
        return board.packed.heights[board.col_of[cell]] == board.row_of[cell]
    return is_empty(&board.packed, board.row_of[cell], board.col_of[cell])


cdef inline uint64_t stone_key(PatternBoard* board, int colour, int cell) noexcept nogil:
    """What a stone adds to the key."""
    return scramble(board.salt + 2 * cell + colour) << 1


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
