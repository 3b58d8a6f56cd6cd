"""Estimates how many states a layer has, without making them.

A state is a union of the tails that the open lines have in the frontier. Going through those
lines, a tree reaches each union once if no choice may fill a tail that was passed over. Its leaves
are counted by following a few hundred branches, each of which stands for ever more.
"""
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.rng cimport Rng, random_share, seeded_rng

cdef double COUNTLESS = 1e100


cdef struct Cut:  # a mask has one bit for each cell, and a branch has a mask for each colour
    uint64_t* lines
    uint64_t* tails
    const uint8_t* colours
    uint64_t* met  # the numbers of the earlier tails that meet the current one
    int met_count
    int words


cdef inline bint covers(const uint64_t* mask, const uint64_t* part, int words) noexcept nogil:
    """Whether `mask` has all bits of `part`."""
    cdef uint64_t missing = 0
    cdef int word
    for word in range(words):
        missing |= part[word] & ~mask[word]
    return missing == 0


cdef inline bint meets(const uint64_t* first, const uint64_t* second, int words) noexcept nogil:
    """Whether two masks have a bit in common."""
    cdef uint64_t common = 0
    cdef int word
    for word in range(words):
        common |= first[word] & second[word]
    return common != 0


cdef inline bint take(const Cut* cut, int line, int colour, const uint64_t* branch,
                      uint64_t* child) noexcept nogil:
    """Whether a branch may take a line in a colour; if so, `child` is the result."""
    cdef int index, words = cut.words
    cdef const uint64_t* own = branch + colour * words
    cdef const uint64_t* tail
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


cdef int grow(Cut* cut, int line, const uint64_t* branches, int count,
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


cdef double count_leaves(Cut* cut, int first, int stop, uint64_t* branches,
                         int most) noexcept nogil:
    """The estimate for the lines `first` to `stop` - 1, from `most` branches at a time."""
    cdef int line, index, made, count = 1, size = 2 * cut.words
    cdef uint64_t* children = branches + most * size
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
    return weight * count


def sample_width(Control control not None, frontier, list inner not None, list opened not None,
                 int branches):
    """About how many states there are. A line is (its mask, its colours).

    The `opened` lines come before the cut, and the `inner` ones after it, inside the frontier.
    """
    cdef list lines = inner + opened
    cdef int first = len(inner), count = len(lines), index
    cdef Cut cut
    cut.words = max([mask for mask, _ in lines], default=1).bit_length() // 64 + 1
    cdef bytes colours = bytes([each for _, each in lines])
    cdef bytes masks = b"".join([mask.to_bytes(8 * cut.words, "little") for mask, _ in lines])
    cdef bytes within = frontier.to_bytes(8 * cut.words, "little")
    cdef Buffer memory = Buffer(control, 8 * (count + cut.words * (2 * count + 8 * branches + 1)))
    cut.colours, cut.met = colours, <uint64_t*>memory.data
    cut.lines, cut.tails = cut.met + count, cut.met + count + count * cut.words
    memcpy(cut.lines, <char*>masks, len(masks))
    memcpy(cut.tails + count * cut.words, <char*>within, len(within))
    for index in range(count * cut.words):
        cut.tails[index] = cut.lines[index] & cut.tails[count * cut.words + index % cut.words]
    cdef double width
    with nogil:
        width = count_leaves(&cut, first, count, cut.tails + (count + 1) * cut.words, branches)
    control.check()
    return width
