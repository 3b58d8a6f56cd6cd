"""Games by length and outcome, as counts and simulations both report them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LengthCount:
    """The games of one length, which includes the moves already made."""

    length: int
    black_wins: int
    white_wins: int
    draws: int

    @property
    def games(self) -> int:
        """All games of this length."""
        return self.black_wins + self.white_wins + self.draws
