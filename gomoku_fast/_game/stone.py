"""The two colours."""

from enum import Enum

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr


class Stone(Enum):
    """A stone's colour. Black moves first."""

    BLACK = "black"
    WHITE = "white"

    __hash__ = object.__hash__  # Enum's own is written in Python, which slows small counts

    @property
    def opponent(self) -> "Stone":
        """The other colour."""
        return Stone.WHITE if self is Stone.BLACK else Stone.BLACK

    @property
    def label(self) -> str:
        """The colour's name in a sentence, in the chosen language."""
        return tr("Black") if self is Stone.BLACK else tr("White")

    @property
    def symbol(self) -> str:
        """The letter that a drawing has for this colour."""
        return "X" if self is Stone.BLACK else "O"


def as_stone(name: str, value: object) -> Stone:
    """A Stone, or the one called "black" or "white"."""
    try:
        return Stone(value.lower() if isinstance(value, str) else value)
    except ValueError:
        raise ValueError(
            tr("{name} must be black or white, not {typed}", name=name, typed=brief(value))
        ) from None
