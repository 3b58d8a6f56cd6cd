"""How long random play takes to win, board by board; its graph, and a simulation's histogram."""

import bisect
import io
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from gomoku_fast._board import Board
from gomoku_fast._runtime.extras import load_extra
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._statistics import SPREAD
from gomoku_fast._statistics.chances import Chances, chances_within
from gomoku_fast._statistics.simulation import Simulation, simulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The metadata to leave out, so that one seed gives one file.
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_MARKERS = "os^Dv"  # tell the lines apart without colour
_FEWEST_SHOWN = 0.01  # expected games, for a length that no game had


@dataclass(frozen=True)
class WinLengths:
    """The won games among random ones on one board."""

    rows: int
    cols: int
    in_a_row: int
    won: int
    mean: float
    shorter: int
    longer: int
    exact_mean: float | None  # None where the board was not counted


def win_lengths(
    sizes: Sequence[tuple[int, int]],
    lines: Sequence[int],
    games: int,
    *,
    gravity: bool = False,
    exact_seconds: float = 0,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[WinLengths]:
    """Play `games` on each of the rising `sizes` with each line length; skip those never won.

    Boards are also counted exactly, from small to large, until one needs over `exact_seconds`.
    """
    boards = [(*size, line) for line in lines for size in sizes if max(size) >= line]
    report, done, work = reporter(progress), 0, sum(rows * cols for rows, cols, _ in boards)
    points, countable = [], dict.fromkeys(lines, True)
    for rows, cols, line in boards:

        def advance(share: float, start: int = done, size: int = rows * cols) -> None:
            report((start + share * size) / work)

        board = Board(rows, cols, line, gravity)
        exact = chances_within(board, exact_seconds, threads) if countable[line] else None
        countable[line] = exact is not None
        played = simulate(board, games, seed=seed, threads=threads, progress=advance)
        wins = [row.black_wins + row.white_wins for row in played.by_length]
        if any(wins):
            points.append(_summary(board, wins, exact))
        done += rows * cols
    return points


def _summary(board: Board, wins: list[int], exact: Chances | None) -> WinLengths:
    """The mean and the spread of a tally of won games by length."""
    running = list(itertools.accumulate(wins))
    won = running[-1]
    mean = sum(length * games for length, games in enumerate(wins)) / won
    shorter, longer = (bisect.bisect_left(running, share * won) for share in SPREAD)
    exact_mean = None if exact is None else _mean_of_wins(exact)
    return WinLengths(
        board.rows, board.cols, board.in_a_row, won, mean, shorter, longer, exact_mean
    )


def _mean_of_wins(exact: Chances) -> float:
    """The exact mean length of a won random game, on a board where some are won."""
    return float((exact.mean_length - exact.draws * exact.by_length[-1].length) / (1 - exact.draws))


def require_matplotlib() -> None:
    """Raise OutsideFailure, saying how to get it, unless matplotlib loads."""
    load_extra(
        "matplotlib.figure",
        tr('the graph needs matplotlib; in the project\'s folder, run: pip install ".[plot]"'),
    )


def draw_graph(points: Sequence[WinLengths], games: int, gravity: bool, kind: str) -> bytes:
    """The graph as the bytes of a file of one of the PICTURE_FORMATS."""
    title = tr("How long random play takes to win")
    if gravity:
        title = tr("How long random play takes to win under gravity")
    both = phrase("{title}\nMean length of the won games, of {games:,} played on each board")
    axes = _new_axes(tr(both, title=title, games=games))
    axes.set_ylabel(tr("Moves, of both players"))
    legend = _draw_points(axes, points, _place_sizes(axes, points))
    bands = tr(
        "Each band holds the middle {spread:.0%} of the won games", spread=SPREAD[1] - SPREAD[0]
    )
    axes.legend(legend.values(), legend.keys(), title=bands, loc="upper left", alignment="left")
    return _as_file(axes, kind)


def draw_histogram(result: Simulation, exact: Chances | None, title: str, kind: str) -> bytes:
    """The games by length and outcome, under the numbers that the `exact` chances expect."""
    axes = _new_axes(title)
    axes.set(xlabel=tr("Moves, of both players"), ylabel=tr("Games"))
    expected = [float(row.chance * result.games) for row in exact.by_length] if exact else []
    shown = [row.length for row in result.by_length if row.games]
    shown += [length for length, games in enumerate(expected) if games > _FEWEST_SHOWN]
    lengths = range(min(shown), max(shown) + 1)
    rows, edges = result.by_length[lengths.start : lengths.stop], [*lengths, lengths.stop]
    below = [0] * len(rows)
    for label, colour, games in (
        (tr("Black wins"), "#4c5c68", [row.black_wins for row in rows]),
        (tr("White wins"), "#a9cce3", [row.white_wins for row in rows]),
        (tr("Draws"), "#e9b44c", [row.draws for row in rows]),
    ):
        top = [low + more for low, more in zip(below, games, strict=True)]
        axes.stairs(
            top, [z - 0.5 for z in edges], baseline=below, fill=True, fc=colour, label=label
        )
        below = top
    if exact:
        curve = expected[lengths.start : lengths.stop]
        axes.plot(
            lengths, curve, "o-", color="#c0392b", ms=4, label=tr("expected from the exact chances")
        )
    axes.figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return _as_file(axes, kind)


def _new_axes(title: str) -> "Axes":
    """Empty axes on a figure of their own, with whole numbers along the bottom."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    axes = Figure(figsize=(8, 5), dpi=130, layout="constrained").add_subplot()
    axes.set_title(title)
    axes.xaxis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5], integer=True, min_n_ticks=1))
    axes.grid(alpha=0.25)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _as_file(axes: "Axes", kind: str) -> bytes:
    """The finished figure, in one of the PICTURE_FORMATS."""
    from matplotlib import rc_context

    axes.set_ylim(bottom=0)
    picture, figure = io.BytesIO(), cast("Figure", axes.figure)
    with rc_context({"svg.hashsalt": "gomoku-fast"}):
        figure.savefig(picture, format=kind, metadata=_UNDATED.get(kind))
    return picture.getvalue()


def _place_sizes(axes: "Axes", points: Sequence[WinLengths]) -> dict[tuple[int, int], int]:
    """Label the bottom axis, and say where each size goes: a square at its side, others in turn."""
    sizes = sorted({(point.rows, point.cols) for point in points}, key=lambda s: (math.prod(s), s))
    if all(rows == cols for rows, cols in sizes):
        axes.set_xlabel(tr("Board size n (n rows and n columns)"))
        return {size: size[0] for size in sizes}
    axes.set_xlabel(tr("Board (rows x columns), in the order of the number of cells"))
    labels = [f"{rows}x{cols}" for rows, cols in sizes]
    axes.set_xticks(range(len(sizes)), labels, rotation=90 if len(sizes) > 12 else 0)
    return {size: place for place, size in enumerate(sizes)}


def _draw_points(
    axes: "Axes", points: Sequence[WinLengths], places: dict[tuple[int, int], int]
) -> dict[str, Any]:
    """A line and a band for each line length, and a ring at each exact value: the legend."""
    markers, legend = itertools.cycle(_MARKERS), dict[str, Any]()
    for in_a_row, group in itertools.groupby(points[::-1], lambda point: point.in_a_row):
        rows = [(places[p.rows, p.cols], p.mean, p.shorter, p.longer) for p in group]
        along, means, shorter, longer = zip(*rows, strict=True)
        (line,) = axes.plot(along, means, marker=next(markers), ms=4)
        # A band on a single size has no width, so it shows through its outline.
        outline = 8 if len(rows) == 1 else 0
        band = axes.fill_between(
            along, shorter, longer, color=line.get_color(), alpha=0.15, lw=outline
        )
        legend[tr("{in_a_row} in a row", in_a_row=in_a_row)] = band, line
    if exact := [(places[p.rows, p.cols], p.exact_mean) for p in points if p.exact_mean]:
        along, means = zip(*exact, strict=True)
        (legend[tr("exact mean")],) = axes.plot(along, means, "o", ms=9, mfc="none", mec="black")
    return legend
