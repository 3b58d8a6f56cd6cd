"""The piles as columns of stones over their counts."""

from collections.abc import Sequence

_TALLEST = 20  # rows; a taller pile is drawn with a break
_LINE_WIDTH = 79
_LABELS = ("stones", "pile")
_MARGIN = max(map(len, _LABELS))


def draw_piles(piles: Sequence[int]) -> str:
    """The piles, numbered from 1, in as many bands as a terminal's width needs."""
    width = len(str(max(*piles, len(piles)))) + 2
    most_per_band = (_LINE_WIDTH - _MARGIN) // width
    bands = -(-len(piles) // most_per_band)
    per_band = -(-len(piles) // bands)
    tallest = max(4, _TALLEST // bands - 2) if bands > 1 else _TALLEST
    return "\n\n".join(
        _draw_band(piles, range(first, min(first + per_band, len(piles))), width, tallest)
        for first in range(0, len(piles), per_band)
    )


def _draw_band(piles: Sequence[int], shown: range, width: int, tallest: int) -> str:
    """Some piles side by side."""
    sizes = [piles[pile] for pile in shown]
    rows = [
        ("", [_symbol(size, level, tallest) for size in sizes])
        for level in range(min(max(sizes), tallest), 0, -1)
    ]
    rows.append((_LABELS[0], [str(size) for size in sizes]))
    if len(piles) > 1:
        rows.append((_LABELS[1], [str(pile + 1) for pile in shown]))
    return "\n".join(
        (label.ljust(_MARGIN) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        for label, cells in rows
    )


def _symbol(size: int, level: int, tallest: int) -> str:
    """A stone, nothing, or the break that stands for the stones left out."""
    if size > tallest and level == tallest - 1:
        return ":"
    return "o" if level <= size else ""
