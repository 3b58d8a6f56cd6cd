from collections.abc import Callable
from typing import final

from gomoku_fast._runtime.control import Control

@final
class Numbering: ...

def on_threads(control: Control, work: Callable[[int], None], threads: int) -> None: ...
