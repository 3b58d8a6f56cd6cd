"""The piles as an SVG picture."""

from collections.abc import Iterator
from html import escape

from nim._game.moves import Add, Move, Take

_STEP = 18  # pixels from one stone to the next
_TALLEST = 20  # stones; a taller pile is drawn with a break
_PILES_PER_BAND, _MOST_PILES = 12, 48
_LEFT, _LINE, _LETTER = 60, 20, 8  # pixels: of the labels, of a line of text, of a character
_STONE, _ADDED = 'fill="#37474f"', 'fill="#e07b00"'
_TAKEN = 'fill="none" stroke="#e07b00" stroke-dasharray="3 2"'


def draw_svg(piles: tuple[int, ...], captions: list[str], last: Move | None = None) -> str:
    """The piles under some lines of text. The stones of the `last` move stand out."""
    shown = piles[:_MOST_PILES]
    if shown != piles:
        captions = [*captions, f"These are the first {len(shown)} of {len(piles):,} piles."]
    parts = [_text(10, _LINE * line, text, "start") for line, text in enumerate(captions, 1)]
    column = max(2 * _STEP, _LETTER * (len(str(max(shown))) + 1))
    floor = _LINE * len(captions)
    for first in range(0, len(shown), _PILES_PER_BAND):
        band = range(first, min(first + _PILES_PER_BAND, len(shown)))
        stacks = {pile: _stack(piles[pile], last, pile) for pile in band}
        floor += _STEP * (max(map(len, stacks.values())) + 1)
        parts += _band(piles, stacks, column, floor)
        floor += 2 * _LINE
    width = 20 + max(
        _LEFT + column * min(len(shown), _PILES_PER_BAND), _LETTER * max(map(len, captions))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{floor + 10}" '
        f'viewBox="0 0 {width} {floor + 10}" role="img" font-family="sans-serif" font-size="13">'
        f'<rect width="{width}" height="{floor + 10}" fill="#faf6ec"/>{"".join(parts)}</svg>'
    )


def _stack(size: int, last: Move | None, pile: int) -> list[str | None]:
    """The look of each stone of a pile from the bottom up, with None for a break."""
    moved = last.stones if last and last.pile == pile else 0
    kept = size - moved if isinstance(last, Add) else size
    runs = ((_STONE, kept), (_TAKEN if isinstance(last, Take) else _ADDED, moved))
    looks = [look for look, stones in runs for _ in range(min(stones, _TALLEST))]
    return [*looks] if kept + moved <= _TALLEST else [*looks[:8], None, *looks[9 - _TALLEST :]]


def _band(
    piles: tuple[int, ...], stacks: dict[int, list[str | None]], column: int, floor: int
) -> Iterator[str]:
    """Some piles side by side, standing on `floor`, over their sizes and numbers."""
    yield _text(10, floor + _LINE, "stones", "start")
    yield _text(10, floor + 2 * _LINE, "pile", "start")
    for place, (pile, stack) in enumerate(stacks.items()):
        x = _LEFT + column * place + column // 2
        for level, look in enumerate(stack):
            y = floor - _STEP * level - _STEP // 2
            yield f'<circle cx="{x}" cy="{y}" r="8" {look}/>' if look else _text(x, y + 4, ":")
        yield _text(x, floor + _LINE, str(piles[pile]))
        yield _text(x, floor + 2 * _LINE, str(pile + 1))


def _text(x: int, y: int, text: str, anchor: str = "middle") -> str:
    """A line of text, which is never read as markup."""
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
