"""The fewest cells that a colour must leave, in order to have no line."""
from libc.stdint cimport uint16_t

from gomoku_fast._runtime.control cimport Buffer, Control

cdef enum:
    NEVER = 1 << 15  # above any number of cells


cdef void enter(uint16_t* gaps, size_t size, size_t bit) noexcept nogil:
    """Let one more cell be a gap or not."""
    cdef size_t block, index
    for block in range(size // bit // 2):
        for index in range(2 * block * bit, (2 * block + 1) * bit):
            gaps[index + bit] = gaps[index] + 1


cdef void leave(uint16_t* gaps, size_t size, size_t bit) noexcept nogil:
    """Forget whether a cell is a gap."""
    cdef size_t block, index
    for block in range(size // bit // 2):
        for index in range(2 * block * bit, (2 * block + 1) * bit):
            gaps[index] = min(gaps[index], gaps[index + bit])


cdef void forbid(uint16_t* gaps, size_t size, size_t line) noexcept nogil:
    """Strike out every choice that has no gap in a line."""
    cdef size_t index = 0
    while index < size:
        gaps[index] = NEVER
        index = ((index | line) + 1) & ~line


def fewest_gaps(Control control not None, list order not None, int most_cells):
    """Along an order of the lines, with a table over all choices of gaps among the cells in hand.

    At most `most_cells` are in hand at once: those of the frontier and of one line.
    """
    cdef size_t mask, size = (<size_t>1) << most_cells
    cdef Buffer memory = Buffer(control, size * sizeof(uint16_t))
    cdef uint16_t* gaps = <uint16_t*>memory.data
    last = {cell: line for line in order for cell in line}
    bits, free_bits = {}, [1 << bit for bit in range(most_cells)]
    for line in order:
        control.check()
        for cell in line:
            if cell not in bits:
                bits[cell] = free_bits.pop()
                enter(gaps, size, bits[cell])
        mask = sum([bits[cell] for cell in line])
        with nogil:
            forbid(gaps, size, mask)
        for cell in line:
            if last[cell] is line:
                leave(gaps, size, bits[cell])
                free_bits.append(bits.pop(cell))
    return gaps[0]
