"""What is kept of a game between two bots."""

from dataclasses import dataclass

from nim._game.notation import read_rules
from nim._public_game import Game


@dataclass(frozen=True)
class GameRecord:
    """`forfeit` is why the loser lost before the last stone was taken, or None.

    If the other bot then failed too, `opponent_forfeit` says how, and there is no `winner`.
    """

    first: str
    second: str
    piles: tuple[int, ...]
    rules: list[str]
    moves: list[str]
    winner: str | None
    loser: str
    forfeit: str | None
    opponent_forfeit: str | None = None

    def __post_init__(self) -> None:
        texts = [self.first, self.second, self.loser, *self.rules, *self.moves]
        if not all(isinstance(text, str) for text in texts):  # it may come from a file
            raise ValueError("names, rules and moves must be text")
        object.__setattr__(self, "piles", tuple(self.piles))

    def start(self) -> Game:
        """The game before its first move."""
        return Game(self.piles, read_rules(self.rules))

    def forfeits(self) -> dict[str, str]:
        """The reason, for each bot that failed."""
        opponent = self.second if self.loser == self.first else self.first
        reasons = ((self.loser, self.forfeit), (opponent, self.opponent_forfeit))
        return {bot: reason for bot, reason in reasons if reason}
