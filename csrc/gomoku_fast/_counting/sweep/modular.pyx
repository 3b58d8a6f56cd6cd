"""Primes with roots of unity, and the way back from a polynomial's values to its coefficients."""
from gomoku_fast._runtime.control cimport Buffer, Control


cdef bint passes_strong_test(uint64_t number, uint64_t base) noexcept:
    """Miller and Rabin's test of an odd number, to one base."""
    cdef uint64_t exponent = number - 1
    while exponent % 2 == 0:
        exponent //= 2
    cdef uint64_t value = power(base, exponent, number)
    if value == 1:
        return True
    while value != number - 1 and 2 * exponent < number - 1:
        value, exponent = value * value % number, 2 * exponent
    return value == number - 1


def prime_below(unsigned int limit, unsigned int order):
    """The largest prime below `limit` that is 1 modulo the even `order`."""
    cdef uint64_t number = (limit - 2) // order * order + 1 if order else 0
    while number > order and number > 61:
        # These three bases decide every number below 2**32 (Jaeschke, 1993).
        if (passes_strong_test(number, 2) and passes_strong_test(number, 7)
                and passes_strong_test(number, 61)):
            return number
        number -= order
    raise ValueError("there is no such prime")


def root_of_unity(unsigned int prime, unsigned int order):
    """A number whose powers repeat after exactly `order` steps; `order` divides prime - 1."""
    cdef uint64_t base, root, value, steps
    for base in range(2, prime * <uint64_t>(order > 0)):
        root = value = power(base, (prime - 1) // order, prime)
        steps = 1
        while value != 1 and steps <= order:
            value, steps = value * root % prime, steps + 1
        if steps == order:
            return root
    raise ValueError("there is no such root")


cdef void solve_newton(uint64_t* values, uint64_t* inverses, int count,
                       uint64_t prime) noexcept nogil:
    """Turn the values at the nodes 1, 4, 9, ... into coefficients, by divided differences."""
    cdef int level, index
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
                list known not None, int first):
    """The coefficients from number `first` on, one for each of the `values` at 1, 4, 9, ...

    `known` holds all coefficients of the polynomial modulo `prime`, with 0 for those sought.
    """
    cdef int index, term, count = len(values), terms = len(known)
    cdef Buffer memory = Buffer(control, 8 * (3 * count + terms))
    cdef uint64_t* rest = <uint64_t*>memory.data
    cdef uint64_t* coefficients = rest + count
    cdef uint64_t node, part
    for term in range(terms):
        coefficients[term] = known[term]
    for index in range(count):
        rest[index] = values[index]
    with nogil:
        for index in range(count):
            node, part = (index + 1) * (index + 1), 0
            for term in range(terms - 1, -1, -1):
                part = (part * node + coefficients[term]) % prime
            rest[index] = ((rest[index] + prime - part)
                           * inverse(power(node, first, prime), prime) % prime)
        solve_newton(rest, coefficients + terms, count, prime)
    return [rest[index] for index in range(count)]


def free_weight_vanishes(unsigned int prime, unsigned int root, int turns, int most_s):
    """Whether 1 + s z + s / z is 0 at some point, so that the sweep could not divide by it."""
    cdef uint64_t cosine
    cdef int turn
    for turn in range(1, 2 * turns, 2):
        cosine = power(root, turn, prime) + power(root, 4 * turns - turn, prime)
        if prime - inverse(cosine, prime) <= <uint64_t>most_s:
            return True
    return False
