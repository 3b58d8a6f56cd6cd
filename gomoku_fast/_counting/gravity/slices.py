"""Cuts a count under gravity into slices, by fixing the colours that a few cells will get.

The other colour may not play on such a cell, and loses its lines through it. Games in which the
cell is filled are in just one of its two slices. Those that leave it empty are in both, and are
credited to the slice that gives it to the mover.
"""

from collections import Counter
from itertools import groupby, product
from typing import TypeAlias

from gomoku_fast._counting.gravity.frame import Frame
from gomoku_fast._counting.gravity.line_states import LineSet
from gomoku_fast._counting.lines import Line, lines_of
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

Slice: TypeAlias = tuple[int, ...]
"""For each fixed cell, 2 * its number + its colour: 0 for the mover, and 1 for the opponent."""

MOST_FIXED = 20  # cells


class Slicer:
    """A position's empty cells and lines, and its slices."""

    def __init__(self, board: LinkedBoard, merges_mirrors: bool = True) -> None:
        self.cells, *self.lines = lines_of(board)
        self.columns = [
            [cell for cell, _ in column]
            for _, column in groupby(enumerate(self.cells), lambda item: item[1][1])
        ]
        self._itself = list(range(len(self.cells)))
        self._mirror = (merges_mirrors and self._mirror_cells(board.cols)) or self._itself
        self.order, self.depths = self._cells_to_fix()

    def _mirror_cells(self, cols: int) -> list[int] | None:
        """Each cell's mirror image, if mirroring changes neither the cells nor the lines."""
        numbers = {cell: number for number, cell in enumerate(self.cells)}
        mirror = [numbers.get((row, cols - 1 - col), -1) for row, col in self.cells]
        if -1 in mirror:
            return None
        same = all(sorted(_image(line, mirror) for line in each) == each for each in self.lines)
        return mirror if same else None

    def _cells_to_fix(self) -> tuple[list[int], list[int]]:
        """The cells with the most lines, and how many can be taken without parting mirror images.

        A low cell is better than a high one, which is still empty in much of the work.
        """
        lines = Counter(cell for each in self.lines for line in each for cell in line)
        worth = {
            cell: lines[cell] * (3 * len(column) - 2 * height)
            for column in self.columns
            for height, cell in enumerate(column)
        }
        order: dict[int, None] = {}
        depths = {0: None}
        for cell in sorted(worth, key=lambda cell: (-worth[cell], cell)):
            order |= dict.fromkeys([cell, self._mirror[cell]])
            depths[len(order)] = None
            if len(order) >= MOST_FIXED:
                break
        return list(order), list(depths)

    @property
    def is_symmetric(self) -> bool:
        """Whether mirror images are merged."""
        return self._mirror != self._itself

    def image(self, name: Slice) -> Slice:
        """The mirror image of a slice."""
        colours = dict(divmod(number, 2) for number in name)
        return tuple(2 * cell + colours[self._mirror[cell]] for cell in colours)

    def image_places(self, name: Slice) -> list[int]:
        """For each fixed cell of a slice, the place of its mirror image among them."""
        cells = [number // 2 for number in name]
        return [cells.index(self._mirror[cell]) for cell in cells]

    def cut(self, name: Slice, depth: int) -> dict[Slice, bool]:
        """The slices of a slice that fix `depth` cells, each with whether it stands for its mirror
        image too."""
        choices = ((2 * cell, 2 * cell + 1) for cell in self.order[len(name) : depth])
        names = [(*name, *more) for more in product(*choices)]
        if self.image(name) != name:
            return dict.fromkeys(names, False)
        return {each: each != self.image(each) for each in names if each <= self.image(each)}

    def frame(self, name: Slice, control: Control) -> Frame:
        """The native form of a slice."""
        barred = {number // 2: 1 - number % 2 for number in name}
        mirror = self._mirror if self.image(name) == name else self._itself
        lowest = {column[0] for column in self.columns}
        line_sets = []
        for colour, every in enumerate(self.lines):
            lost = {cell for cell in barred if barred[cell] == colour}
            lines = [line for line in every if lost.isdisjoint(line)]
            numbers = {line: number for number, line in enumerate(lines)}
            images = [numbers[_image(line, mirror)] for line in lines]
            line_sets.append(LineSet(control, len(mirror), lines, images))
        cells = [(mirror[cell], cell in lowest, barred.get(cell, -1)) for cell in self._itself]
        return Frame(control, cells, *line_sets)


def _image(line: Line, mirror: list[int]) -> Line:
    """The mirror image of a line."""
    return tuple(sorted(mirror[cell] for cell in line))
