from typing import Self, final

from gomoku_fast._core.automaton import Automaton
from gomoku_fast._core.control import Control

@final
class Plan:
    def __new__(cls, control: Control, mover: Automaton, opponent: Automaton) -> Self: ...
    def extend(self) -> int: ...
    @property
    def widths(self) -> list[int]: ...
