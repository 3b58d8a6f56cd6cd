"""A board as an SVG picture."""

from collections.abc import Iterator

from gomoku_fast._game.linked_board import LinkedBoard, start_of
from gomoku_fast._game.notation import Cell, column_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import tr

_STEP = 32  # the side of a cell, and of the margin
_LETTER = 7  # the width of a character in the caption
_LARGEST = 900  # pixels a side; a larger picture is scaled down
_INK = {Stone.BLACK: "#1c1c1c", Stone.WHITE: "#fdfdfd"}
_MARK = "#d62718"


def draw_svg(board: LinkedBoard, numbers: bool = False) -> str:
    """The board with its coordinates, over its rules and its state. `numbers` numbers the moves."""
    captions = (str(board.rules), _state(board))
    width = max(_STEP * (board.cols + 2), _STEP * 2 + _LETTER * max(map(len, captions)))
    floor = _STEP * (board.rows + 1)
    height = floor + 2 * _STEP + 12
    parts = [*_grid(board), *_stones(board, numbers)]
    for line, caption in enumerate(captions):
        parts.append(_text(_STEP, floor + 42 + 18 * line, caption, 'text-anchor="start"'))
    scale = min(1, _LARGEST / max(width, height))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{scale * width:.0f}" '
        f'height="{scale * height:.0f}" viewBox="0 0 {width} {height}" role="img" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
        f'<rect width="{width}" height="{height}" fill="#faf6ec"/>{"".join(parts)}</svg>'
    )


def _state(board: LinkedBoard) -> str:
    """Who has won, or whose turn it is."""
    if board.winner is not None:
        return tr("{winner} has won.", winner=board.winner.label)
    if board.is_over:
        return tr("It is a draw") + "."
    return tr("{side} is to move.", side=board.turn.label)


def _centre(board: LinkedBoard, cell: Cell) -> tuple[int, int]:
    """The (x, y) of the middle of a cell, which may lie in the margin."""
    return _STEP * (cell[1] + 1) + _STEP // 2, _STEP * (board.rows - cell[0]) + _STEP // 2


def _grid(board: LinkedBoard) -> Iterator[str]:
    """The empty cells, with the letters of the columns and the numbers of the rows."""
    width, height = _STEP * board.cols, _STEP * board.rows
    yield f'<rect x="{_STEP}" y="{_STEP}" width="{width}" height="{height}" fill="#e6c587"/>'
    lines = [f"M{_STEP} {_STEP * (row + 1)}h{width}" for row in range(board.rows + 1)]
    lines += [f"M{_STEP * (col + 1)} {_STEP}v{height}" for col in range(board.cols + 1)]
    yield f'<path d="{"".join(lines)}" stroke="#8a6d3b" fill="none"/>'
    for row in range(board.rows):
        yield _text(*_centre(board, (row, -1)), str(row + 1))
    for col in range(board.cols):
        yield _text(*_centre(board, (-1, col)), column_name(col))


def _stones(board: LinkedBoard, numbers: bool) -> Iterator[str]:
    """The stones. A winning line has red rims, and the last move a red dot or number."""
    (black, white, _), moves, winning = start_of(board), board.moves, set(board.winning_cells)
    for number, cell in enumerate([*sorted(black | white), *moves], 1 - len(black) - len(white)):
        stone, (x, y) = board[cell], _centre(board, cell)
        assert stone is not None
        rim = f'stroke="{_MARK}" stroke-width="3"' if cell in winning else 'stroke="#1c1c1c"'
        yield f'<circle cx="{x}" cy="{y}" r="13" fill="{_INK[stone]}" {rim}/>'
        is_last = 0 < number == len(moves)
        if numbers and number > 0:
            colour = "#ff5a4a" if is_last else _INK[stone.opponent]
            size = min(13, 36 // len(str(number)))
            yield _text(x, y, str(number), f'fill="{colour}" font-size="{size}" font-weight="bold"')
        elif is_last:
            yield f'<circle cx="{x}" cy="{y}" r="4" fill="{_MARK}"/>'


def _text(x: int, y: int, text: str, look: str = "") -> str:
    """Text that is centred on a point, and never read as markup."""
    from html import escape  # not needed for --help

    return f'<text x="{x}" y="{y + 4}" {look}>{escape(text)}</text>'
