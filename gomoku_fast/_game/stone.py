"""The two colours."""

from enum import Enum


class Stone(Enum):
    """A stone's colour. Black moves first."""

    BLACK = "black"
    WHITE = "white"

    @property
    def opponent(self) -> "Stone":
        """The other colour."""
        return Stone.WHITE if self is Stone.BLACK else Stone.BLACK
