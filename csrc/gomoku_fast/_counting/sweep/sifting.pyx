"""Improves an order of the lines by annealing: one line after another moves to its best place.

The cost of an order is the sum over its cuts of a product, with a factor for each cell of the
frontier. Noise, which dies down, lets a line take a place that is a little worse.
"""
from libc.string cimport memmove

from gomoku_fast._runtime.control cimport Buffer, Control, poll
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, seeded_rng

cdef double NOISE = 0.1  # of the cost, in the first round
cdef double LEAST_FACTOR = 1.45, MOST_FACTOR = 1.85


cdef struct Cell:
    double factor
    int lines
    int seen  # lines before the current cut, without the one that moves
    bint is_moved  # it is a cell of that line


cdef struct Order:
    int* places  # the number of the line at each place
    int* starts  # for each line, where its cells begin in `members`
    int* members
    Cell* cells
    double* late  # for each cut, its cost if the line that moves comes after it
    double* early  # and if it comes before it
    int count


cdef inline double cross(const Cell* cell, int seen) noexcept nogil:
    """What a cut's cost is multiplied by when one more line of a cell comes before it."""
    return (cell.factor if seen == 0 else 1) / (cell.factor if seen == cell.lines - 1 else 1)


cdef double price_cuts(Order* order, int moved) noexcept nogil:
    """Fill in the costs of the cuts between the other lines, and return the sum of `early`."""
    cdef double late = 1, early = 1, total
    cdef int cut, member, line
    cdef Cell* cell
    for member in range(order.starts[order.count]):
        order.cells[order.members[member]].seen = order.cells[order.members[member]].is_moved = 0
    for member in range(order.starts[moved], order.starts[moved + 1]):
        order.cells[order.members[member]].is_moved = True
        early *= cross(&order.cells[order.members[member]], 0)
    order.late[0], order.early[0], total = late, early, early
    for cut in range(1, order.count):
        line = order.places[cut - 1]
        for member in range(order.starts[line], order.starts[line + 1]):
            cell = &order.cells[order.members[member]]
            if cell.seen == 0 or cell.seen >= cell.lines - 2:
                late *= cross(cell, cell.seen)
                early *= cross(cell, cell.seen + cell.is_moved)
            cell.seen += 1
        order.late[cut], order.early[cut] = late, early
        total += early
    return total


cdef void move_line(Order* order, Rng* rng, double noise) noexcept nogil:
    """Take a random line out, and put it back where the cost is least."""
    cdef int cut, place = random_below(rng, order.count), moved = order.places[place]
    memmove(order.places + place, order.places + place + 1, (order.count - 1 - place) * sizeof(int))
    cdef double noisy, cost = price_cuts(order, moved), least = 0
    for cut in range(order.count):
        cost += order.late[cut]
        noisy = cost * (1 + noise * random_share(rng))
        if cut == 0 or noisy < least:
            least, place = noisy, cut
        cost -= order.early[cut]
    memmove(order.places + place + 1, order.places + place, (order.count - 1 - place) * sizeof(int))
    order.places[place] = moved


def sift(Control control not None, list lines not None, int rounds, int seed):
    """The same lines in a better order. The seed also draws the cells' factors."""
    cdef list members = [cell for line in lines for cell in line]
    cdef int index, count = len(lines), cells = max(members) + 1
    cdef Buffer memory = Buffer(control, cells * sizeof(Cell) + 2 * count * sizeof(double)
                                + (2 * count + 1 + len(members)) * sizeof(int))
    cdef Rng rng = seeded_rng(seed, 0)
    cdef Order order
    order.count, order.cells = count, <Cell*>memory.data
    order.late = <double*>(order.cells + cells)
    order.early, order.places = order.late + count, <int*>(order.late + 2 * count)
    order.starts, order.members = order.places + count, order.places + 2 * count + 1
    for index in range(count):
        order.places[index] = index
        order.starts[index + 1] = order.starts[index] + len(lines[index])
    for index in range(len(members)):
        order.members[index] = members[index]
        order.cells[order.members[index]].lines += 1
    for index in range(cells):
        order.cells[index].factor = LEAST_FACTOR + (MOST_FACTOR - LEAST_FACTOR) * random_share(&rng)
    with nogil:
        for index in range(rounds * count):
            move_line(&order, &rng, NOISE * (1 - <double>index / (rounds * count)) ** 2)
            poll(control)
    return [lines[order.places[index]] for index in range(count)]
