from typing import Self, final

from gomoku_fast._counting.sweep.automaton import Automaton
from gomoku_fast._runtime.control import Control

@final
class Plan:
    def __new__(cls, control: Control, mover: Automaton, opponent: Automaton) -> Self: ...
    def extend(self) -> int: ...
    @property
    def widths(self) -> list[int]: ...
