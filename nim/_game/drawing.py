"""The piles as columns of stones over their counts."""

from collections.abc import Sequence

from gomoku_fast._runtime.language import tr

_TALLEST = 20  # rows; a taller pile is drawn with a break
_FEW_ROWS, _SIDE_BY_SIDE = 4, 5  # in a low drawing: the rows of a pile, and the stones in each
_LINE_WIDTH = 79
_MARGIN = 6  # characters for the label of a row


def draw_piles(piles: Sequence[int]) -> str:
    """The piles, numbered from 1, in as many bands as a terminal's width needs."""
    bands = _bands(piles, 1)
    tallest = max(_FEW_ROWS, _TALLEST // len(bands) - 2) if len(bands) > 1 else _TALLEST
    return "\n\n".join(_draw_band(piles, band, 1, tallest) for band in bands)


def draw_low(piles: Sequence[int], start: Sequence[int]) -> str:
    """For a short screen. If `start` had tall piles, their stones lie side by side all game."""
    widths = range(_SIDE_BY_SIDE if max(start) > _FEW_ROWS else 1, 0, -1)
    across = next((stones for stones in widths if len(_bands(start, stones)) == 1), 1)
    bands = _bands(piles, across)
    tallest = _FEW_ROWS if len(bands) <= 2 else 0  # many piles leave room only for their counts
    return "\n".join(_draw_band(piles, band, across, tallest) for band in bands)


def _column_width(piles: Sequence[int], across: int) -> int:
    """The characters for one pile that has `across` stones in a row."""
    return max(across, len(str(max(*piles, len(piles))))) + 2


def _bands(piles: Sequence[int], across: int) -> list[range]:
    """The piles in as few equal groups as fit a line."""
    most_per_band = (_LINE_WIDTH - _MARGIN) // _column_width(piles, across)
    bands = -(-len(piles) // most_per_band)
    per_band = -(-len(piles) // bands)
    return [range(len(piles))[first : first + per_band] for first in range(0, len(piles), per_band)]


def _draw_band(piles: Sequence[int], shown: range, across: int, tallest: int) -> str:
    """Some piles side by side."""
    sizes, width = [piles[pile] for pile in shown], _column_width(piles, across)
    rows = [
        ("", [_stones(size, level, across, tallest) for size in sizes])
        for level in range(min(-(-max(sizes) // across), tallest), 0, -1)
    ]
    rows.append((tr("stones"), [str(size) for size in sizes]))
    if len(piles) > 1:
        rows.append((tr("pile"), [str(pile + 1) for pile in shown]))
    return "\n".join(
        (label.ljust(_MARGIN) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        for label, cells in rows
    )


def _stones(size: int, level: int, across: int, tallest: int) -> str:
    """One row of a pile: its stones, or the break that stands for those left out."""
    if size > tallest * across and level == tallest - 1:
        return ":" * across
    return "o" * max(0, min(across, size - (level - 1) * across))
