# Runs a plan, to evaluate the polynomial P(x, y) = sum of F(a, b) x^a y^b.
#
# Pair number n stands for s = n // turns + 1 and z = root ** (2 * (n % turns) + 1), where the
# root has order 4 * turns. Its two points are (s z, s / z) and (s / z, s z).
#
# The plan leaves the weight f = 1 + x + y of the free cells out. So a line that forces n more cells
# to the mover weighs -(x / f) ** n, and the result is multiplied by f for every cell.

# The paths that this processor can run, slowest first.
VECTOR_PATHS = ("portable", "avx2", "avx512")[:best_vector_path() + 1]
PAIRS_IN_A_PASS = PAIRS
SLOT_BYTES = 4 * LANES

cdef enum:
    POLL_OPERATIONS = 1 << 16


cdef struct OperationRun:
    const Operation* first
    size_t count


cdef struct Pairs:  # those of one pass
    uint64_t z[2][PAIRS]  # z, and 1 / z
    uint64_t x[2][PAIRS]  # x, and y
    uint64_t free[PAIRS]


cdef inline uint64_t power(uint64_t base, uint64_t exponent, uint64_t prime) noexcept nogil:
    """base ** exponent % prime."""
    cdef uint64_t result = 1
    base %= prime
    while exponent:
        if exponent & 1:
            result = result * base % prime
        base = base * base % prime
        exponent >>= 1
    return result


cdef inline uint64_t inverse(uint64_t value, uint64_t prime) noexcept nogil:
    """1 / value, by Fermat's little theorem."""
    return power(value, prime - 2, prime)


cdef void raise_all(uint64_t* results, const uint64_t* bases, uint64_t exponent,
                    uint64_t prime) noexcept nogil:
    """Multiply a result for each pair by a power; side by side, the divisions overlap."""
    cdef uint64_t squares[PAIRS]
    for pair in range(PAIRS):
        squares[pair] = bases[pair]
    while exponent:
        for pair in range(PAIRS if exponent & 1 else 0):
            results[pair] = results[pair] * squares[pair] % prime
        exponent >>= 1
        for pair in range(PAIRS if exponent else 0):
            squares[pair] = squares[pair] * squares[pair] % prime


cdef void invert_all(uint64_t* results, const uint64_t* values, uint64_t prime) noexcept nogil:
    """The inverse of a value for each pair, from one inversion of their product."""
    cdef uint64_t product = 1
    for pair in range(PAIRS):
        results[pair], product = product, product * values[pair] % prime
    product = inverse(product, prime)
    for pair in range(PAIRS - 1, -1, -1):
        results[pair], product = results[pair] * product % prime, product * values[pair] % prime


@cython.final
cdef class Evaluator:
    """The slots for a plan. One thread uses it at a time.

    `cells` has how many cells are free, fixed to the mover and fixed to the opponent.
    """

    cdef Control control
    cdef Plan plan  # keeps the operations alive
    cdef Machine machine
    cdef OperationRun* stretches
    cdef size_t stretch_count
    cdef Arena memory
    cdef uint64_t cells[3]
    cdef Watch watch
    cdef int path

    def __cinit__(self, Control control not None, Plan plan not None, tuple cells, str path):
        cdef Buffer stretch
        cdef size_t index, weights = 2 * (plan.most_forced + 1)
        self.control, self.plan, self.path = control, plan, VECTOR_PATHS.index(path)
        self.cells, self.watch = cells, new_watch(control, POLL_OPERATIONS)
        self.stretch_count = len(plan.stretches)
        self.memory = Arena(control)
        self.machine.values = <uint32_t*>self.memory.array(plan.slots, SLOT_BYTES)
        self.machine.weights = <uint32_t*>self.memory.array(2 * weights, SLOT_BYTES)
        self.stretches = <OperationRun*>self.memory.array(self.stretch_count, sizeof(OperationRun))
        for index, stretch in enumerate(plan.stretches):
            self.stretches[index] = OperationRun(<Operation*>stretch.data,
                                                 stretch.size // sizeof(Operation) - LOOK_AHEAD)
        for index in range(<size_t>LANES):
            self.machine.values[index] = 1

    cdef void set_weights(self, const Pairs* pairs) noexcept nogil:
        """Fill in the weights of the lines for one pass."""
        cdef uint64_t inverses[PAIRS]
        cdef uint64_t ratios[LANES]
        cdef uint64_t powers[LANES]
        cdef uint64_t prime = self.machine.prime
        cdef uint32_t* opponent  # has the same weights in the other half
        invert_all(inverses, pairs.free, prime)
        for lane in range(LANES):
            ratios[lane] = pairs.x[lane // PAIRS][lane % PAIRS] * inverses[lane % PAIRS] % prime
            powers[lane] = prime - 1
        for forced in range(1, self.plan.most_forced + 1):
            mover = self.machine.weights + 4 * LANES * forced
            opponent = mover + 2 * LANES
            for lane in range(LANES):
                powers[lane] = powers[lane] * ratios[lane] % prime
                mover[lane] = opponent[lane ^ PAIRS] = <uint32_t>powers[lane]
                mover[LANES + lane] = <uint32_t>((powers[lane] << 32) // prime)
                opponent[LANES + (lane ^ PAIRS)] = mover[LANES + lane]

    cdef int run_plan(self) except -1 nogil:
        """One pass."""
        cdef size_t index, count
        for index in range(self.stretch_count):
            left = self.stretches[index]
            while left.count:
                count = min(left.count, <size_t>POLL_OPERATIONS)
                run_operations(self.path, self.machine, left.first, count)
                left = OperationRun(left.first + count, left.count - count)
                if interrupted(&self.watch, count):
                    poll(self.control)
        return 0

    cdef void read_result(self, const Pairs* pairs, int side, uint64_t* values) noexcept nogil:
        """P at the first or the second point of each pair."""
        for pair in range(PAIRS):
            values[pair] = self.machine.values[PAIRS * <size_t>(self.plan.result ^ side) + pair]
        raise_all(values, pairs.free, self.cells[0], self.machine.prime)
        raise_all(values, pairs.x[side], self.cells[1], self.machine.prime)
        raise_all(values, pairs.x[1 - side], self.cells[2], self.machine.prime)

    cdef int add_pass(self, const uint64_t* circle, size_t turns, size_t first, size_t count,
                      uint64_t* sums) except -1 nogil:
        """Add `count` pairs, from number `first` on, to the sums that begin with its s."""
        cdef uint64_t values[PAIRS]
        cdef uint64_t prime = self.machine.prime
        cdef Pairs pairs
        cdef size_t pair, number, side
        for pair in range(<size_t>PAIRS):
            number = first + min(pair, count - 1)
            pairs.z[0][pair] = circle[number % turns]
            pairs.z[1][pair] = circle[2 * turns - 1 - number % turns]
            for side in range(2):
                pairs.x[side][pair] = (number // turns + 1) * pairs.z[side][pair] % prime
            pairs.free[pair] = (1 + pairs.x[0][pair] + pairs.x[1][pair]) % prime
        self.set_weights(&pairs)
        self.run_plan()
        for side in range(2):
            self.read_result(&pairs, side, values)
            for pair in range(count):
                row = sums + 3 * ((first + pair) // turns - first // turns)
                row[0] += values[pair]
                row[1] += values[pair] * pairs.z[1 - side][pair] % prime
                row[2] += values[pair] * pairs.z[side][pair] % prime
        return 0

    def sums(self, unsigned int prime, unsigned int root, int turns, int start, int stop):
        """For each s among the pairs `start` to `stop` - 1: the sums of P, P / z and P z."""
        if not (prime > 2 and turns > 0 and 0 <= start < stop):
            raise ValueError("these are no pairs")
        cdef int index, first, count = 3 * ((stop - 1) // turns - start // turns + 1)
        cdef Arena memory = Arena(self.control)
        cdef uint64_t* sums = <uint64_t*>memory.array(count, 8)
        cdef uint64_t* circle = <uint64_t*>memory.array(2 * turns, 8)  # the odd powers of the root
        self.machine.prime, circle[0] = prime, root
        with nogil:
            for index in range(1, 2 * turns):
                circle[index] = circle[index - 1] * root % prime * root % prime
            for index in range((stop - start + PAIRS - 1) // PAIRS):
                first = start + index * PAIRS
                self.add_pass(circle, turns, first, min(stop - first, PAIRS),
                              sums + 3 * (first // turns - start // turns))
                if interrupted(&self.watch, PAIRS):
                    poll(self.control)
        return [sums[index] % prime for index in range(count)]


cdef void solve_newton(uint64_t* values, uint64_t* inverses, int count,
                       uint64_t prime) noexcept nogil:
    """Turn the values at the nodes 1, 4, 9, ... into coefficients, by divided differences."""
    for index in range(1, 2 * count):
        inverses[index] = 1 if index == 1 else (
            (prime - prime // index) * inverses[prime % index] % prime)
    for level in range(1, count):
        for index in range(count - 1, level - 1, -1):  # a*a - b*b = (a - b) * (a + b)
            values[index] = ((values[index] + prime - values[index - 1]) * inverses[level] % prime
                             * inverses[2 * index + 2 - level] % prime)
    for level in range(count - 1, 0, -1):
        for index in range(level - 1, count - 1):
            values[index] = (values[index] + (prime - level * level) * values[index + 1]) % prime


def interpolate(Control control not None, unsigned int prime, list values not None,
                list known not None, int first, uint64_t points, int odd):
    """The coefficients from number `first` on, one for each of the `values` at 1, 4, 9, ...

    The value at s * s comes multiplied by the `points` of a ring, and by s if it is `odd`.
    `known` holds all coefficients of the polynomial modulo `prime`, with 0 for those sought.
    """
    cdef int index, term, count = len(values), terms = len(known)
    cdef Arena memory = Arena(control)
    cdef uint64_t* rest = as_words(memory, values, 1)
    cdef uint64_t* coefficients = as_words(memory, known, 1)
    cdef uint64_t* inverses = <uint64_t*>memory.array(2 * count, 8)
    cdef uint64_t node, part, factor
    with nogil:
        for index in range(count):
            node, part = (index + 1) * (index + 1), 0
            for term in range(terms - 1, -1, -1):
                part = (part * node + coefficients[term]) % prime
            factor = points * (index + 1 if odd else 1)
            rest[index] = ((rest[index] + prime - part * factor % prime)
                           * inverse(power(node, first, prime) * factor, prime) % prime)
        solve_newton(rest, inverses, count, prime)
    return [rest[index] for index in range(count)]


def free_weight_vanishes(unsigned int prime, unsigned int root, int turns, int most_s):
    """Whether 1 + s z + s / z is 0 at some point, so that the sweep could not divide by it."""
    cdef uint64_t cosine
    for turn in range(1, 2 * turns, 2):
        cosine = power(root, turn, prime) + power(root, 4 * turns - turn, prime)
        if prime - inverse(cosine, prime) <= <uint64_t>most_s:
            return True
    return False
