# Line patterns for any line length: what a stone on an empty cell would make.
#
# The names are those of five in a row, but only the stones still missing count: a "four" lacks
# one stone, a "three" two, a "two" three. A shape is open if one more stone can advance two of
# its lines at once, so that an open four has two winning cells.
cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer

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

# What a cell's four shapes amount to. Each is a bit number in Crossing.threats.
cdef enum:
    WINS = 0  # completes a line
    FORKS = 1  # leaves two winning cells
    FORCES = 2  # leaves at least one winning cell
    TWO_THREES = 3  # makes two open threes
    FOUR_THREE = 4  # makes a four and an open three
    THREATS = 5  # the kinds above have a bonus
    PRESSES = 5  # makes a four, and something to go on with


# One colour's prospects on one cell. Its code holds the four shapes, in four bits each.
cdef struct Crossing:
    int16_t moving  # its worth when that colour is to move, in 1600ths of the log odds of winning
    int16_t waiting  # its worth when the other colour is
    int8_t attack  # how much that colour wants to play here, in eighths of a log probability
    int8_t defence  # how much the other colour does
    uint8_t threats
    uint8_t may_be_foul  # the shapes are those of a forbidden move; the rules have the last word


cdef struct Tables:
    Crossing* crossings[2]  # by colour, and the same but under renju; see crossing_of()
    uint8_t* shapes  # both colours' shapes by the cells around; NULL beyond WIDEST_TABLED
    int rule
    int length  # of a line
    int reach  # how far along an axis a stone can change a shape
    int bonus[2][THREATS]  # for having a kind of threat at all, when moving and when waiting


@cython.final
cdef class Patterns:
    cdef Tables tables  # never written after construction, so threads share them
    cdef Buffer memory  # holds the tables


cdef inline Crossing* crossing_of(Crossing* crossings, size_t code) noexcept nogil:
    """A code's entry. Without the skew, the common codes would crowd into a few cache sets."""
    return &crossings[code + (code >> 9) * 8 + (code >> 12) * 8]


cdef int classify(Tables* tables, int colour, uint64_t usable, uint64_t theirs,
                  int place) noexcept nogil
