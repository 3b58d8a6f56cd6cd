"""The board as the protocol has it: the engine's stones and the opponent's, in no fixed order."""

from dataclasses import dataclass, field, replace
from typing import Self

from gomoku_fast.players._engine import LARGEST_SIDE
from gomoku_fast.players._scene import Cell, Scene

OWN, OPPONENT = 1, 2
IN_A_ROW = 5


@dataclass(frozen=True)
class Stones:
    """Whose stone is on each point x,y. The point 0,0 is top left."""

    width: int
    height: int
    owners: dict[tuple[int, int], int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sides = (self.width, self.height)
        if min(sides) < 1 or not IN_A_ROW <= max(sides) <= LARGEST_SIDE:
            raise ValueError(
                f"size {self.width}x{self.height} is not supported: "
                f"the longer side must be {IN_A_ROW} to {LARGEST_SIDE}, the other at least 1"
            )

    def emptied(self) -> Self:
        """A board of the same size without stones."""
        return replace(self, owners={})

    def copy(self) -> Self:
        """An independent board with the same stones."""
        return replace(self, owners=dict(self.owners))

    def add(self, x: int, y: int, owner: int) -> None:
        """Put a stone on an empty point."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise ValueError(f"{x},{y} is off the {self.width}x{self.height} board")
        if (x, y) in self.owners:
            raise ValueError(f"{x},{y} is already occupied")
        if owner not in (OWN, OPPONENT):
            raise ValueError(f"the stone on {x},{y} must be 1 (the engine's) or 2, not {owner}")
        self.owners[x, y] = owner

    def remove(self, x: int, y: int) -> None:
        """Take a stone away."""
        if self.owners.pop((x, y), None) is None:
            raise ValueError(f"there is no stone on {x},{y}")

    def scene(self) -> Scene:
        """The position with the engine to move, as Black: the rules are the same for both."""
        own, opponent = (
            [(self.height - 1 - y, x) for (x, y), owner in self.owners.items() if owner == side]
            for side in (OWN, OPPONENT)
        )
        return Scene(self.height, self.width, IN_A_ROW, False, (own, opponent), 0)

    def point(self, cell: Cell) -> tuple[int, int]:
        """The x,y of a (row, col) in the scene."""
        return cell[1], self.height - 1 - cell[0]
