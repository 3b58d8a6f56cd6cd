"""Improves an order of the lines by annealing: one line after another moves to its best place.

A layer grows with the cells of the frontier, and with the earlier lines that reach into it. A cut
scores points for both, and costs an exponential of its score; the weights are a fit to sampled
layers. Noise, which dies down, lets a line take a place that is a little worse.
"""
from libc.math cimport exp
from libc.string cimport memmove, memset

from gomoku_fast._runtime.control cimport Buffer, Control, poll
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, seeded_rng

cdef enum:
    CELL_POINTS = 7
    SPREAD = 3  # each cell gets up to so many points more or less, so that attempts differ
    LINE_POINTS = 2
    SCORES = 4096  # no higher one is told apart

cdef double GROWTH = 0.05  # of the cost's logarithm, for each point
cdef double NOISE = 0.5  # of the cost, in the first round


cdef struct Cell:  # the cuts are those between the lines that do not move
    int enters  # the first cut after its first line; 0 if it has none
    int leaves  # and after its last
    bint is_moved  # it is a cell of the line that moves


cdef struct Order:
    int* places  # the number of the line at each place
    int* starts  # for each line, where its cells begin in `members`
    int* members
    Cell* cells
    int* points  # for each cell
    int* late  # for each cut, its score if the line that moves comes after it
    int* early  # and if it comes before it
    double* costs  # for each score
    int count
    int cell_count


cdef void place_cells(Order order, int moved) noexcept nogil:
    """Find out where each cell enters and leaves the frontier."""
    cdef int cut, member
    cdef Cell* cell
    memset(order.cells, 0, order.cell_count * sizeof(Cell))
    for member in range(order.starts[moved], order.starts[moved + 1]):
        order.cells[order.members[member]].is_moved = True
    for cut in range(1, order.count):
        for member in range(order.starts[order.places[cut - 1]],
                            order.starts[order.places[cut - 1] + 1]):
            cell = &order.cells[order.members[member]]
            cell.enters, cell.leaves = cut if cell.enters == 0 else cell.enters, cut


cdef inline void score_line(Order order, int line, int cut) noexcept nogil:
    """Note the changes of score for a line that has just come before this cut."""
    cdef int member, closes = cut
    cdef bint meets_moved = False
    for member in range(order.starts[line], order.starts[line + 1]):
        closes = max(closes, order.cells[order.members[member]].leaves)
        meets_moved |= order.cells[order.members[member]].is_moved
    order.early[cut] += LINE_POINTS
    order.early[closes] -= LINE_POINTS
    order.late[cut] += LINE_POINTS * (cut > 0)
    order.late[closes] -= LINE_POINTS * (not meets_moved)


cdef double score_cuts(Order order, int moved) noexcept nogil:
    """Fill in the scores of all cuts, and return the cost if the moved line comes first."""
    cdef int index, late = 0, early = 0
    cdef double cost = 0
    cdef Cell cell
    memset(order.late, 0, 2 * order.count * sizeof(int))
    for index in range(order.cell_count):
        cell = order.cells[index]
        order.early[0 if cell.is_moved else cell.enters] += order.points[index]
        order.early[cell.leaves] -= order.points[index]
        order.late[cell.enters] += order.points[index]
        order.late[cell.leaves] -= order.points[index] * (not cell.is_moved or cell.leaves == 0)
    for index in range(order.count):
        score_line(order, order.places[index - 1] if index else moved, index)
    for index in range(order.count):
        late, early = late + order.late[index], early + order.early[index]
        order.late[index], order.early[index] = min(late, SCORES - 1), min(early, SCORES - 1)
        cost += order.costs[order.early[index]]
    return cost


cdef void move_line(Order order, Rng* rng, double noise) noexcept nogil:
    """Take a random line out, and put it back where the cost is least."""
    cdef int cut, place = random_below(rng, order.count), moved = order.places[place]
    memmove(order.places + place, order.places + place + 1, (order.count - 1 - place) * sizeof(int))
    place_cells(order, moved)
    cdef double noisy, cost = score_cuts(order, moved), least = 0
    for cut in range(order.count):
        cost += order.costs[order.late[cut]]
        noisy = cost * (1 + noise * random_share(rng))
        if cut == 0 or noisy < least:
            least, place = noisy, cut
        cost -= order.costs[order.early[cut]]
    memmove(order.places + place + 1, order.places + place, (order.count - 1 - place) * sizeof(int))
    order.places[place] = moved


def sift(Control control not None, list lines not None, int rounds, int seed):
    """The same lines in a better order."""
    cdef list members = [cell for line in lines for cell in line]
    cdef int index, count = len(lines), cells = max(members) + 1
    cdef Buffer memory = Buffer(control, SCORES * sizeof(double) + cells * sizeof(Cell)
                                + (4 * count + 1 + len(members) + cells) * sizeof(int))
    cdef Rng rng = seeded_rng(seed, 0)
    cdef Order order
    order.count, order.cell_count, order.costs = count, cells, <double*>memory.data
    order.cells = <Cell*>(order.costs + SCORES)
    order.late = <int*>(order.cells + cells)
    order.early, order.places = order.late + count, order.late + 2 * count
    order.starts, order.members = order.places + count, order.places + 2 * count + 1
    for index in range(count):
        order.places[index] = index
        order.starts[index + 1] = order.starts[index] + len(lines[index])
    for index in range(len(members)):
        order.members[index] = members[index]
    order.points = order.members + len(members)
    with nogil:
        for index in range(cells):
            order.points[index] = CELL_POINTS - SPREAD + random_below(&rng, 2 * SPREAD + 1)
        for index in range(SCORES):
            order.costs[index] = exp(GROWTH * index)
        for index in range(rounds * count):
            move_line(order, &rng, NOISE * (1 - <double>index / (rounds * count)) ** 2)
            poll(control)
    return [lines[order.places[index]] for index in range(count)]
