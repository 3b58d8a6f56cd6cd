"""The exercise's graph, drawn by matplotlib."""

import io
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._statistics.lengths import SPREAD, WinLengths

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Per format, the metadata to leave out, so that one seed gives one file.
FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_MARKERS = "os^Dv"  # tell the lines apart without colour


def require_matplotlib() -> None:
    """Raise OutsideFailure, saying how to get it, unless matplotlib is there."""
    try:
        import matplotlib.figure  # noqa: F401
    except ImportError as error:
        raise OutsideFailure(
            'the graph needs matplotlib; in the project\'s folder, run: pip install ".[plot]"'
        ) from error


def draw_graph(points: Sequence[WinLengths], games: int, gravity: bool, kind: str) -> bytes:
    """The graph as the bytes of a file of one of the FORMATS."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(8, 5), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    _draw_points(axes, points)
    title = "How long random play takes to win" + " under gravity" * gravity
    axes.set_title(f"{title}\nMean length of the won games, of {games:,} played on each board")
    axes.set(xlabel="Board size n (n rows and n columns)", ylabel="Moves, of both players")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5], integer=True, min_n_ticks=1))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left")
    picture = io.BytesIO()
    with rc_context({"svg.hashsalt": "gomoku-fast"}):
        figure.savefig(picture, format=kind, metadata=FORMATS[kind])
    return picture.getvalue()


def _draw_points(axes: "Axes", points: Sequence[WinLengths]) -> None:
    """A line and a band for each line length, and a ring at each exact value."""
    markers = itertools.cycle(_MARKERS)
    for in_a_row, group in itertools.groupby(points[::-1], lambda point: point.in_a_row):
        rows = [(point.side, point.mean, point.shorter, point.longer) for point in group]
        sides, means, shorter, longer = zip(*rows, strict=True)
        (line,) = axes.plot(sides, means, marker=next(markers), ms=4, label=f"{in_a_row} in a row")
        # A band on a single size has no width, so it shows through its outline.
        outline = 8 if len(rows) == 1 else 0
        axes.fill_between(sides, shorter, longer, color=line.get_color(), alpha=0.15, lw=outline)
    band = f"middle {SPREAD[1] - SPREAD[0]:.0%} of the won games"
    axes.fill_between([], [], [], color="grey", alpha=0.25, lw=0, label=band)
    if exact := [(point.side, point.exact_mean) for point in points if point.exact_mean]:
        sides, means = zip(*exact, strict=True)
        axes.plot(sides, means, "o", ms=9, mfc="none", mec="black", label="exact mean")
