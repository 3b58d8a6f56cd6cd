"""A board as an SVG picture. The page in the browser puts the same layers together by itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product
from typing import Protocol

from gomoku_fast._game.linked_board import LinkedBoard, rules_of, start_of
from gomoku_fast._game.notation import Cell, column_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import tr

STEP = 40  # from one cell to the next. The top left cell has its middle at (0, 0).

_LETTER = 7  # the width of a character in the caption
_SMALLEST, _LARGEST = 340, 900  # pixels on the longer side of a board
_LONGEST_SCORE = 9999
_RED, _INK = "#e0301e", "#1b1b1f"
_PAINTS = """
<linearGradient id="gomoku-wood" x2="1" y2="1"><stop stop-color="#efcd8e"/>
<stop offset="1" stop-color="#dcae63"/></linearGradient>
<radialGradient id="gomoku-slate" cx=".35" cy=".3" r=".6"><stop stop-color="#5c5e66"/>
<stop offset="1" stop-color="#131316"/></radialGradient>
<radialGradient id="gomoku-shell" cx=".35" cy=".3" r=".8"><stop offset=".3" stop-color="#fff"/>
<stop offset="1" stop-color="#d3d0c8"/></radialGradient>
<pattern id="gomoku-hole" x="20" y="20" width="40" height="40" patternUnits="userSpaceOnUse">
<circle cx="20" cy="20" r="16.5"/></pattern>"""
_SHADOW = '<circle cx="1" cy="1.5" r="18" opacity=".28"/>'
_DISC = '<circle r="18" fill="{}"/><circle r="12" fill="none" stroke="{}" stroke-width="1.5"/>'
_PIECES = {  # Black's and White's
    "stone": (
        f'{_SHADOW}<circle r="18" fill="url(#gomoku-slate)"/>',
        f'{_SHADOW}<circle r="18" fill="url(#gomoku-shell)"/>',
    ),
    "disc": (_DISC.format("#d92d20", "#ab1d13"), _DISC.format("#ffcf24", "#dfa400")),
    "cross": (
        f'<path d="M-9-9L9 9M9-9L-9 9" stroke="{_INK}" stroke-width="4.5" stroke-linecap="round"/>',
        '<g fill="none"><circle r="10.5" stroke="#8a6428" stroke-width="5.2"/>'
        '<circle r="10.5" stroke="#fff" stroke-width="4.2"/></g>',
    ),
}
_VERDICT_COLOURS = {"win": "#15803d", "loss": "#a31d3b", "draw": "#556070"}


class Judged(Protocol):
    """What a picture reads of an engine's Candidate."""

    @property
    def move(self) -> Cell: ...
    @property
    def score(self) -> int: ...
    @property
    def proved(self) -> str | None: ...
    @property
    def length(self) -> int | None: ...


class Picture:
    """The layers of one board: stones on intersections, discs in a frame, or crosses."""

    def __init__(self, board: LinkedBoard) -> None:
        self._board, rows, cols = board, board.rows, board.cols
        self.look = "disc" if board.gravity else "cross" if rows == cols == 3 else "stone"
        self.margin = min(10 + max(rows, cols), 26)  # around the cells, for the coordinates
        edge = STEP // 2 + self.margin
        self.box = -edge, -edge, STEP * cols + 2 * self.margin, STEP * rows + 2 * self.margin

    def ground(self) -> str:
        """What lies under the stones."""
        pieces = zip(Stone, _PIECES[self.look], strict=True)
        shapes = "".join(f'<g id="{self._id(side)}">{shape}</g>' for side, shape in pieces)
        paints = f"<defs>{_PAINTS}{shapes}</defs>"
        if self.look == "disc":
            return paints + self._plate('class="holes" fill="#f1f4fa"', inset=2)
        wood = self._plate('fill="url(#gomoku-wood)"')
        return paints + wood + self._grid() + self._coordinates("#5b4216")

    def stones(self) -> str:
        """All stones, in the order of play."""
        return "".join(self.piece(cell, self._board[cell]) for _, cell in self._numbered())

    def piece(self, cell: Cell, side: Stone | None) -> str:
        """One stone."""
        x, y = self._centre(cell)
        return f'<use href="#{self._id(side)}" x="{x}" y="{y}"/>' if side else ""

    def cover(self, numbers: bool = False) -> str:
        """What lies over the stones: the frame, forbidden points, a winning line, the last move."""
        board, frame = self._board, self._frame() if self.look == "disc" else ""
        parts = [frame, *self._forbidden(), self._winning_line(numbers)]
        for number, cell in self._numbered():
            is_last = 0 < number == board.move_count
            if numbers and number > 0:
                parts.append(self._number(cell, number, board[cell], is_last))
            elif is_last and not board.winning_cells:
                colour = self._ink(board[cell]) if self.look == "disc" else _RED
                size = 1.6 if self.look == "cross" else 4
                parts.append(self._at(cell, f'<circle r="{size}" fill="{colour}"/>'))
        return "".join(parts)

    def marks(self, candidates: Iterable[Judged]) -> str:
        """A tile for each candidate: solid if it is proved, and pale and dashed for a guess."""
        return "".join(self._at(each.move, self._mark(each)) for each in candidates)

    def line(self, moves: Sequence[Cell]) -> str:
        """Moves that may follow, as numbered stones."""
        sides = cycle((self._board.turn, self._board.turn.opponent))
        return "".join(
            f'<g opacity=".62">{self.piece(cell, side)}</g>{self._number(cell, number, side)}'
            for number, (cell, side) in enumerate(zip(moves, sides, strict=False), 1)
        )

    def ring(self, cell: Cell, colour: str = "#12a150") -> str:
        """A ring around a cell. A green one is for a better move."""
        pen = f'stroke="{colour}" stroke-width="{self.margin / 7:.1f}"'
        return self._at(cell, f'<circle r="18" fill="none" {pen}/>')

    def shade(self, cell: Cell, depth: float, label: str) -> str:
        """A tile that is the darker the greater its `depth`, from 0 to 1."""
        fill, ink = f"hsl(265,65%,{95 - 62 * depth:.0f}%)", "#fff" if depth > 0.52 else _INK
        size = 50 / max(5, len(label))
        return self._at(cell, self._tile(f'fill="{fill}"', _text(0, 0, label, size, ink)))

    def _id(self, side: Stone | None) -> str:
        """The name of a piece's shape. Pictures that share a page give a name the same meaning."""
        return f"gomoku-{self.look}-{side and side.value}"

    def _centre(self, cell: Cell) -> tuple[int, int]:
        """The (x, y) of the middle of a cell."""
        return STEP * cell[1], STEP * (self._board.rows - 1 - cell[0])

    def _at(self, cell: Cell, shapes: str) -> str:
        """Shapes that were drawn around (0, 0), moved to a cell."""
        return '<g transform="translate({} {})">{}</g>'.format(*self._centre(cell), shapes)

    def _numbered(self) -> Iterable[tuple[int, Cell]]:
        """The stones with the numbers of their moves. Those of set-up stones are below 1."""
        black, white, _ = start_of(self._board)
        return enumerate([*sorted(black | white), *self._board.moves], 1 - len(black | white))

    def _plate(self, paint: str, inset: int = 0) -> str:
        """A rectangle as large as the board."""
        x, y, width, height = self.box
        size = f'width="{width - 2 * inset}" height="{height - 2 * inset}"'
        return f'<rect x="{x + inset}" y="{y + inset}" {size} rx="{self.margin // 3}" {paint}/>'

    def _grid(self) -> str:
        """The lines through the cells with their star points, or those between the cells."""
        rows, cols = self._board.rows, self._board.cols
        if self.look == "cross":
            lines = "M-16 20H96M-16 60H96M20-16V96M60-16V96"
            return f'<path d="{lines}" stroke="#7a5a24" stroke-linecap="round"/>'
        across = (f"M0 {STEP * row}h{STEP * (cols - 1)}" for row in range(rows))
        down = (f"M{STEP * col} 0v{STEP * (rows - 1)}" for col in range(cols))
        stars = [*product((3, rows - 4), (3, cols - 4))] if min(rows, cols) > 10 else []
        stars += [(rows // 2, cols // 2)] * (rows * cols % 2)
        dots = "".join(self._at(star, '<circle r="3" fill="#6b4e1c"/>') for star in stars)
        pen = f'stroke="#6b4e1c" stroke-width="{self.margin / 24:.1f}" stroke-linecap="square"'
        return f'<path d="{"".join([*across, *down])}" {pen}/>{dots}'

    def _frame(self) -> str:
        """The frame that discs fall into."""
        rows, cols = self._board.rows, self._board.cols
        name, solid = f"gomoku-holes-{rows}x{cols}", self._plate('fill="#fff"')
        size = f'width="{STEP * cols}" height="{STEP * rows}"'
        holes = f'<rect x="-20" y="-20" {size} fill="url(#gomoku-hole)"/>'
        frame = self._plate(f'fill="#1d56c9" mask="url(#{name})"')
        return f'<mask id="{name}">{solid}{holes}</mask>{frame}{self._coordinates("#dbe6ff")}'

    def _coordinates(self, ink: str) -> str:
        """The numbers of the rows on the left, and the letters of the columns below."""
        rows, away, size = self._board.rows, STEP // 2 + self.margin * 0.4, self.margin * 0.48
        left = (_text(-away, STEP * (rows - n), str(n), size, ink) for n in range(1, rows + 1))
        below = (
            _text(STEP * col, STEP * (rows - 1) + away, column_name(col), size, ink)
            for col in range(self._board.cols)
        )
        return f"<g>{''.join([*left, *below])}</g>"

    def _forbidden(self) -> Iterator[str]:
        """A cross on each point that renju forbids the side to move."""
        cross = f'<path d="M-7-7L7 7M7-7L-7 7" stroke="{_RED}" stroke-width="3.5"/>'
        return (self._at(cell, cross) for cell in fouls(self._board))

    def _winning_line(self, numbers: bool) -> str:
        """A stroke through a winning line, or rings if that would hide its numbers."""
        cells, colour = sorted(self._board.winning_cells), "#fff" if self.look == "disc" else _RED
        if numbers or not cells:
            return "".join(self.ring(cell, colour) for cell in cells)
        path = "M{} {}L{} {}".format(*self._centre(cells[0]), *self._centre(cells[-1]))
        pen = f'stroke="{colour}" stroke-width="{self.margin // 5}" stroke-linecap="round"'
        return f'<path d="{path}" {pen}/>'

    def _ink(self, side: Stone | None) -> str:
        """A colour that can be read on a side's stone."""
        return "#fff" if side is Stone.BLACK else _INK

    def _number(self, cell: Cell, number: int, side: Stone | None, is_last: bool = False) -> str:
        """The number of a move, on its stone or beside its cross."""
        if self.look == "cross":
            return self._at(cell, _text(15, 15, str(number), 6, _INK, "bold"))
        ink = "#f5493a" if is_last and self.look == "stone" else self._ink(side)
        return self._at(
            cell, _text(0, 0, str(number), min(16, 44 // len(str(number))), ink, "bold")
        )

    def _tile(self, paint: str, text: str) -> str:
        """A rounded square, which cannot be taken for a stone, with its text."""
        tile = f'<rect x="-17" y="-17" width="34" height="34" rx="8" {paint}/>{text}'
        return tile if self.look == "stone" else f'<g transform="scale(.74)">{tile}</g>'

    def _mark(self, candidate: Judged) -> str:
        """The tile of one candidate."""
        score, length = candidate.score, candidate.length
        verdict = "win" if score > 0 else "loss" if score else "draw"
        word = {"win": tr("win"), "loss": tr("loss"), "draw": tr("draw")}[verdict]
        if not candidate.proved:
            text = f"{score:+}" if abs(score) <= _LONGEST_SCORE else f"{word}?"
            paint = 'fill="#e3eeff" stroke="#1d56c9" stroke-width="1.5" stroke-dasharray="4 2.5"'
            return self._tile(paint, _text(0, 0, text, min(12, 42 / len(text)), "#123a8c", "bold"))
        text = _text(0, 0, word, min(11, 50 / len(word)), "#fff", "bold")
        if length and score:
            moves = str((length - self._board.stone_count + 1) // 2)  # of the winner
            text = _text(0, -8, word, 8.5, "#fff") + _text(0, 5, moves, 15, "#fff", "bold")
        return self._tile(f'fill="{_VERDICT_COLOURS[verdict]}" stroke="#fff"', text)


def fouls(board: LinkedBoard) -> dict[Cell, str]:
    """What is wrong with each point that renju forbids the side to move."""
    if rules_of(board).rule != "renju" or board.turn is not Stone.BLACK:
        return {}
    return {move: foul for move in board.legal_moves() if (foul := board._foul_at(*move))}


def in_colours_of(board: LinkedBoard, text: str) -> str:
    """A sentence about Black and White, beside a picture whose discs may be red and yellow."""
    names = {tr("Black"): tr("Red"), tr("White"): tr("Yellow")} if board.gravity else {}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def draw_svg(board: LinkedBoard, numbers: bool = False, candidates: Iterable[Judged] = ()) -> str:
    """The board with its coordinates, over its rules and its state. `numbers` numbers the moves."""
    picture, captions = Picture(board), (str(board.rules), in_colours_of(board, _state(board)))
    left, top, width, height = picture.box
    zoom = min(max(0.8, _SMALLEST / max(width, height)), _LARGEST / max(width, height))
    floor = round(zoom * height) + 16
    size = max(round(zoom * width), _LETTER * max(map(len, captions))) + 16, floor + 40
    layers = picture.ground(), picture.stones(), picture.cover(numbers), picture.marks(candidates)
    lines = (_text(8, floor + 8 + 18 * n, text, 13, _INK) for n, text in enumerate(captions))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
        'role="img" font-family="sans-serif"><rect width="{0}" height="{1}" fill="#faf6ec"/>'
    ).format(*size) + (
        f'<g transform="translate(8 8) scale({zoom:.4g}) translate({-left} {-top})" '
        f'text-anchor="middle">{"".join(layers)}</g>{"".join(lines)}</svg>'
    )


def _state(board: LinkedBoard) -> str:
    """Who has won, or whose turn it is."""
    if board.winner is not None:
        return tr("{winner} has won.", winner=board.winner.label)
    if board.is_over:
        return tr("It is a draw") + "."
    return tr("{side} is to move.", side=board.turn.label)


def _text(x: float, y: float, text: str, size: float, ink: str, weight: str = "normal") -> str:
    """Text whose middle is at the height `y`, and which is never read as markup."""
    from html import escape  # not needed for --help

    look = f'font-size="{size:.3g}" font-weight="{weight}" fill="{ink}"'
    return f'<text x="{x:g}" y="{y:g}" dy=".35em" {look}>{escape(text)}</text>'
