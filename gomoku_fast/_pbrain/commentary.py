"""The MESSAGE lines that tell a manager how a search is going."""

import time
from collections.abc import Callable

from gomoku_fast._engine.evaluation import Candidate, Evaluation
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.position import Position
from gomoku_fast._pbrain.points import point_of

_PAUSE = 0.1  # seconds between two reports; a quicker move gets none
_LONGEST_LINE = 12  # moves


class Commentary:
    """Piskvork puts these lines in its log. Yixin-Board also marks the best move on its board."""

    def __init__(self, position: Position, is_yixin: bool, say: Callable[[str], object]) -> None:
        self._position, self._is_yixin, self._say = position, is_yixin, say
        self._next_report = time.monotonic() + _PAUSE
        self._told: Evaluation | None = None

    def follow(self, found: Evaluation) -> None:
        """Report an evaluation, unless the last report was just now."""
        if time.monotonic() >= self._next_report:
            self.finish(found, always=True)

    def finish(self, found: Evaluation, always: bool) -> None:
        """Report the last evaluation, `always` or else if there have been reports before."""
        if found != self._told and (always or self._told):
            self._told, self._next_report = found, time.monotonic() + _PAUSE
            for rank, each in enumerate(found.candidates, 1):
                self._say(f"MESSAGE {self._about(found, rank, each)}")
            if self._is_yixin:
                best = found.candidates[0]
                self._say(
                    "MESSAGE REALTIME BEST {},{}".format(*point_of(self._position, best.move))
                )
                self._say(f"MESSAGE REALTIME VAL {best.score}")
                self._say(f"MESSAGE REALTIME PV {self._line(best)}")

    def _about(self, found: Evaluation, rank: int, candidate: Candidate) -> str:
        """Such as "depth 9, nodes 4021, candidate 1, score 35, line 7,7 8,8"."""
        verdict = ""
        if candidate.proved:
            outcome = "win" if candidate.score > 0 else "loss" if candidate.score else "draw"
            verdict = f" (proved {outcome})"
        return (
            f"depth {found.depth}, nodes {found.nodes}, candidate {rank}, "
            f"score {candidate.score}{verdict}, line {self._line(candidate)}"
        )

    def _line(self, candidate: Candidate) -> str:
        """The expected play, as the manager's board names its points."""
        return " ".join(map(self._name, candidate.line[:_LONGEST_LINE]))

    def _name(self, cell: Cell) -> str:
        """To Yixin-Board, x is the row from the top and y the column."""
        x, y = point_of(self._position, cell)
        return cell_name(self._position.rules.cols - 1 - x, y) if self._is_yixin else f"{x},{y}"
