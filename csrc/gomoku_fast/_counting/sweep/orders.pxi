# What the choice of an order of the lines needs: a sample of a layer's states, annealing, and a
# bound on the stones of one colour.

cdef enum:
    CELL_POINTS = 5
    SPREAD = 1  # each cell gets up to so many points more or less, so that attempts differ
    LINE_POINTS = 2  # or in every other attempt twice that, which suits a game under way
    SCORES = 4096  # no higher one is told apart
    DEGREES_SAMPLED = 16
    NEVER = 1 << 15  # above any number of cells

cdef double COUNTLESS = 1e100
cdef double GROWTH = 0.1  # of the cost's logarithm, for the points of one line
cdef double DEGREE_POWER = 1.5  # the cost grows by this power of the lines that are still to come
cdef double NOISE = 1.5  # of the cost, in the first round


cdef struct Frontier:  # a mask has one bit for each cell, and a branch has a mask for each colour
    uint64_t* lines
    uint64_t* tails
    const uint8_t* colours
    uint64_t* met  # the numbers of the earlier tails that meet the current one
    int met_count
    int words


cdef inline bint covers(const uint64_t* mask, const uint64_t* part, int words) noexcept nogil:
    """Whether `mask` has all bits of `part`."""
    cdef uint64_t missing = 0
    for word in range(words):
        missing |= part[word] & ~mask[word]
    return missing == 0


cdef inline bint meets(const uint64_t* first, const uint64_t* second, int words) noexcept nogil:
    """Whether two masks have a bit in common."""
    cdef uint64_t common = 0
    for word in range(words):
        common |= first[word] & second[word]
    return common != 0


cdef inline bint take(const Frontier* cut, int line, int colour, const uint64_t* branch,
                      uint64_t* child) noexcept nogil:
    """Whether a branch may take a line in a colour; if so, `child` is the result."""
    cdef int index, words = cut.words
    cdef const uint64_t* own = branch + colour * words
    if (not cut.colours[line] >> colour & 1 or covers(own, cut.tails + line * words, words)
            or meets(branch + (1 - colour) * words, cut.lines + line * words, words)):
        return False
    for index in range(words):
        child[colour * words + index] = own[index] | cut.lines[line * words + index]
        child[(1 - colour) * words + index] = branch[(1 - colour) * words + index]
    for index in range(cut.met_count - 1, -1, -1):  # the latest are the likeliest
        tail = cut.tails + cut.met[index] * words
        if (covers(child + colour * words, tail, words) and not covers(own, tail, words)
                and cut.colours[cut.met[index]] >> colour & 1):
            return False
    return True


cdef int grow(Frontier* cut, int line, const uint64_t* branches, int count,
              uint64_t* children) noexcept nogil:
    """Write the children of all branches for one more line, and return their number."""
    cdef int index, colour, made = 0, size = 2 * cut.words
    cut.met_count = 0
    for index in range(line):
        cut.met[cut.met_count] = index
        cut.met_count += meets(cut.tails + index * cut.words, cut.tails + line * cut.words,
                               cut.words)
    for index in range(count):
        memcpy(children + made * size, branches + index * size, 8 * size)
        made += 1
        for colour in range(2):
            made += take(cut, line, colour, branches + index * size, children + made * size)
    return made


cdef (double, int) count_leaves(Frontier* cut, int first, int stop, uint64_t* branches,
                                uint64_t* children, int most) noexcept nogil:
    """The estimate for the lines `first` to `stop` - 1, and how many `branches` it ends with."""
    cdef int line, index, made, count = 1, size = 2 * cut.words
    cdef Rng rng = seeded_rng(0, stop)
    cdef double stride, weight = 1
    for line in range(first, stop):
        made = grow(cut, line, branches, count, children)
        count = min(made, most)
        stride = <double>made / count
        weight = min(weight * stride, COUNTLESS)
        for index in range(count):
            memcpy(branches + index * size,
                   children + min(<int>((index + random_share(&rng)) * stride), made - 1) * size,
                   8 * size)
    return weight * count, count


cdef int degree_of(const Frontier* cut, int first, int stop, const uint64_t* branch) noexcept nogil:
    """The free cells of a branch on those of the lines `first` to `stop` - 1 that it can take."""
    cdef int word, line, colour, degree = 0, words = cut.words
    cdef uint64_t* cells = cut.met
    memset(cells, 0, 8 * words)
    for line in range(first, stop):
        for colour in range(2):
            if cut.colours[line] >> colour & 1 and not meets(branch + (1 - colour) * words,
                                                             cut.lines + line * words, words):
                for word in range(words):
                    cells[word] |= cut.lines[line * words + word]
    for word in range(words):
        degree += bit_count(cells[word] & ~(branch[word] | branch[words + word]))
    return degree


def sample_layer(Control control not None, frontier, before, after, int branches):
    """About how many states lie between two sets of lines, and the mean degree of their values.

    Each line is (its mask, its colours). A state is a union of the tails that the lines `before`
    have in the frontier. Going through those lines, a tree reaches each union once if no choice may
    fill a tail that was passed over. Its leaves are counted by following a few hundred branches,
    each of which stands for ever more.
    """
    inner = [line for line in after if line[0] & frontier == line[0]]
    opened = [line for line in before if line[0] & frontier]
    opened.sort(key=lambda line: (line[0] & frontier).bit_count())
    cdef list lines = inner + opened + after
    cdef int first = len(inner), stop = first + len(opened), count = len(lines)
    cdef Arena memory = Arena(control)
    cdef Frontier cut
    cut.words = max([mask for mask, _ in lines], default=1).bit_length() // 64 + 1
    cdef bytes colours = bytes([each for _, each in lines])
    cut.colours, cut.met = colours, <uint64_t*>memory.array(count + cut.words, 8)
    cut.lines = as_words(memory, [mask for mask, _ in lines], cut.words)
    cut.tails = as_words(memory, [mask & frontier for mask, _ in lines], cut.words)
    cdef uint64_t* parents = <uint64_t*>memory.array(branches, 16 * cut.words)
    cdef uint64_t* children = <uint64_t*>memory.array(3 * branches, 16 * cut.words)
    cdef double width, degrees = 0
    cdef int leaves, leaf
    with nogil:
        width, leaves = count_leaves(&cut, first, stop, parents, children, branches)
        for leaf in range(DEGREES_SAMPLED):
            branch = parents + 2 * cut.words * ((2 * leaf + 1) * leaves // (2 * DEGREES_SAMPLED))
            degrees += degree_of(&cut, stop, count, branch)
    control.check()
    return width, degrees / DEGREES_SAMPLED


cdef void put_words(uint64_t* array, list numbers, size_t words):
    """Write some numbers in a row, each in so many words."""
    cdef size_t place, word
    for place, number in enumerate(numbers):
        for word in range(words):
            array[place * words + word] = PyLong_AsUnsignedLongLongMask(number)
            number >>= 64


cdef uint64_t* as_words(Arena memory, list numbers, size_t words) except NULL:
    """The same in a new array."""
    cdef uint64_t* array = <uint64_t*>memory.array(len(numbers), 8 * words)
    put_words(array, numbers, words)
    return array


cdef struct Span:  # of a cell; the cuts are those between the lines that do not move
    int enters  # the first cut after its first line; 0 if it has none
    int leaves  # and after its last
    bint is_moved  # it is a cell of the line that moves


cdef struct Annealing:
    int* places  # the number of the line at each place
    int* starts  # for each line, where its cells begin in `members`
    int* members
    Span* cells
    int* points  # for each cell
    int* late  # for each cut, its score if the line that moves comes after it
    int* early  # and if it comes before it
    int* degree_points  # for each cut, and for the end
    double* costs  # for each score
    int count
    int cell_count
    int line_points


cdef void place_cells(Annealing order, int moved) noexcept nogil:
    """Find out where each cell enters and leaves the frontier."""
    memset(order.cells, 0, order.cell_count * sizeof(Span))
    for member in range(order.starts[moved], order.starts[moved + 1]):
        order.cells[order.members[member]].is_moved = True
    for cut in range(1, order.count):
        for member in range(order.starts[order.places[cut - 1]],
                            order.starts[order.places[cut - 1] + 1]):
            cell = &order.cells[order.members[member]]
            cell.enters, cell.leaves = cut if cell.enters == 0 else cell.enters, cut


cdef inline void score_line(Annealing order, int line, int cut) noexcept nogil:
    """Note the changes of score for a line that has just come before this cut."""
    cdef int member, closes = cut
    cdef bint meets_moved = False
    for member in range(order.starts[line], order.starts[line + 1]):
        closes = max(closes, order.cells[order.members[member]].leaves)
        meets_moved |= order.cells[order.members[member]].is_moved
    order.early[cut] += order.line_points
    order.early[closes] -= order.line_points
    order.late[cut] += order.line_points * (cut > 0)
    order.late[closes] -= order.line_points * (not meets_moved)


cdef double score_cuts(Annealing order, int moved) noexcept nogil:
    """Fill in the scores of all cuts, and return the cost if the moved line comes first."""
    cdef int index, late = 0, early = 0
    cdef double cost = 0
    memset(order.late, 0, order.count * sizeof(int))
    memset(order.early, 0, order.count * sizeof(int))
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
        order.late[index] = min(late + order.degree_points[index], SCORES - 1)
        order.early[index] = min(early + order.degree_points[index + 1], SCORES - 1)
        cost += order.costs[order.early[index]]
    return cost


cdef void move_line(Annealing order, Rng* rng, double noise) noexcept nogil:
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


def anneal(Control control not None, list lines not None, int rounds, int seed):
    """The same lines in a better order: one line after another moves to its best place.

    A layer grows with the cells of the frontier and with the earlier lines that reach into it, and
    its polynomials with the lines to come. A cut scores points for all three, and costs an
    exponential of its score; the weights are a fit to real layers. Noise, which dies down, lets a
    line take a place that is a little worse.
    """
    cdef int index, count = len(lines), cells = max(map(max, lines)) + 1
    cdef int line_points = LINE_POINTS << seed % 2
    cdef double growth = GROWTH / line_points
    degrees = [round(DEGREE_POWER * log(count - index + 8) / growth) for index in range(count + 1)]
    cdef Arena memory = Arena(control)
    cdef Rng rng = seeded_rng(seed, 0)
    cdef Annealing order = Annealing(
        as_ints(memory, range(count)), as_ints(memory, accumulate(map(len, lines), initial=0)),
        as_ints(memory, chain(*lines)), <Span*>memory.array(cells, sizeof(Span)),
        as_ints(memory, [0] * cells), as_ints(memory, [0] * count), as_ints(memory, [0] * count),
        as_ints(memory, degrees), <double*>memory.array(SCORES, sizeof(double)), count, cells,
        line_points)
    with nogil:
        for index in range(cells):
            order.points[index] = CELL_POINTS - SPREAD + random_below(&rng, 2 * SPREAD + 1)
        for index in range(SCORES):
            order.costs[index] = exp(growth * index)
        for index in range(rounds * count):
            move_line(order, &rng, NOISE * (1 - <double>index / (rounds * count)) ** 2)
            poll(control)
    return [lines[order.places[index]] for index in range(count)]


cdef int* as_ints(Arena memory, numbers) except NULL:
    """An array with these numbers."""
    cdef list listed = list(numbers)
    cdef int* array = <int*>memory.array(len(listed), sizeof(int))
    for place, number in enumerate(listed):
        array[place] = number
    return array


cdef void enter(uint16_t* gaps, size_t size, size_t bit) noexcept nogil:
    """Let one more cell be a gap or not."""
    for block in range(size // bit // 2):
        for index in range(2 * block * bit, (2 * block + 1) * bit):
            gaps[index + bit] = gaps[index] + 1


cdef void leave(uint16_t* gaps, size_t size, size_t bit) noexcept nogil:
    """Forget whether a cell is a gap."""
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
    """The fewest cells that a colour must leave, in order to have no line.

    It follows an order of the lines, with a table over all choices of gaps among the cells in hand.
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
