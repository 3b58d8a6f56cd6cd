"""The count of games by merging equal positions, which works under any rule."""

from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.positions.merging import Merging, games_by_winner
from gomoku_fast._counting.results import Endings, endings_by_winner
from gomoku_fast._game.linked_board import LinkedBoard


class PositionsJob(Job):
    """One part, on one thread."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._merging = Merging(board, setting, board.empty_count)
        self.parts = [()]

    def run(self, part: Part) -> list[int]:
        """The draws, and then Black's and White's wins on each further move."""
        return games_by_winner(self._merging.run(self._advance))

    def _advance(self, share: float) -> None:
        """Note how far the part is."""
        self.running_share = share

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """The one part holds all games."""
        return endings_by_winner(self.board, results[()])

    def seconds(self, rough: bool = False) -> float:
        """From the expected number of positions."""
        return self._merging.seconds

    def memory(self) -> int:
        """The widest layer."""
        return int(self._merging.memory)
