"""Lists of sizes on the command line, such as 3-9,15,6x7."""

import re

from gomoku_fast._game.rules import MAX_SIDE
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

_RANGE = re.compile(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?")
_RECTANGLE = re.compile(r"([0-9]{1,9})[xX]([0-9]{1,9})")


def read_numbers(text: str) -> list[int]:
    """The sorted numbers in a list such as "3-9,15,19"."""
    numbers: set[int] = set()
    for item in text.replace(",", " ").split() or [text]:
        if not (ends := _RANGE.fullmatch(item)):
            raise ValueError(
                tr("{item} is not a number, or a range such as 5-19", item=brief(item))
            )
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if not 1 <= first <= last <= MAX_SIDE:
            problem = phrase("{item} must lie from 1 to {max_side}, the lowest first")
            raise ValueError(tr(problem, item=item, max_side=MAX_SIDE))
        numbers.update(range(first, last + 1))
    return sorted(numbers)


def number_or_list(text: str) -> int | list[int]:
    """One whole number of any size, or else as `read_numbers`."""
    try:
        return int(text)
    except ValueError:
        return read_numbers(text)


def read_sizes(text: str) -> list[tuple[int, int]]:
    """The (rows, cols) in a list such as "3-9,6x7", from small to large."""
    sizes: set[tuple[int, int]] = set()
    for item in text.replace(",", " ").split() or [text]:
        if not (size := _RECTANGLE.fullmatch(item)):
            sizes.update((side, side) for side in read_numbers(item))
        elif all(1 <= int(side) <= MAX_SIDE for side in size.groups()):
            sizes.add((int(size[1]), int(size[2])))
        else:
            problem = phrase("the sides of {item} must lie from 1 to {max_side}")
            raise ValueError(tr(problem, item=item, max_side=MAX_SIDE))
    return sorted(sizes, key=lambda size: (size[0] * size[1], size))
