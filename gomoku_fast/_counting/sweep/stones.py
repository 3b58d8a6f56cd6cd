"""A bound on the stones of one colour. The lower it is, the fewer points the sweep needs."""

from gomoku_fast._counting.lines import Line
from gomoku_fast._counting.sweep.gaps import fewest_gaps
from gomoku_fast._counting.sweep.orders import by_cells, frontier_sizes
from gomoku_fast._counting.sweep.problem import MOVER, OPPONENT, Problem
from gomoku_fast._runtime.control import Control

_SHORT = 3  # cells; longer lines leave so few gaps that the exact number gains little
_MANY_LINES = 30
_MOST_IN_HAND = 22  # cells


def most_stones(problem: Problem, control: Control) -> int:
    """No colouring without a line has more stones of either colour."""
    colours = [MOVER] if problem.is_even else [MOVER, OPPONENT]
    return len(problem.cells) - min(_gaps(problem, colour, control) for colour in colours)


def _gaps(problem: Problem, colour: int, control: Control) -> int:
    """The cells that a colour must leave: exactly if that is cheap, and otherwise at least."""
    lines = problem.lines_for(colour)
    if len(lines) > _MANY_LINES and max(map(len, lines)) <= _SHORT:
        orders = sorted(lines), by_cells(lines, problem.cells)
        widest, order = min((max(frontier_sizes(order)), order) for order in orders)
        if widest + _SHORT <= _MOST_IN_HAND:
            return fewest_gaps(control, order, widest + _SHORT)
    return _disjoint_lines(lines)


def _disjoint_lines(lines: list[Line]) -> int:
    """How many lines without a common cell a greedy choice finds."""
    used: set[int] = set()
    found = 0
    for line in sorted(lines, key=lambda line: (len(line), line[-1])):
        if used.isdisjoint(line):
            used.update(line)
            found += 1
    return found
