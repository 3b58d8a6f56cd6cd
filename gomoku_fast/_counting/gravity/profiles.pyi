from typing import Self, final

from gomoku_fast._runtime.control import Control

__pyx_capi__: dict[str, object]  # its function is for other extensions only

@final
class Merger:
    def __new__(cls, control: Control) -> Self: ...
