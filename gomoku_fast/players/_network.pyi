from typing import Self, final

from typing_extensions import Buffer

__pyx_capi__: dict[str, object]

HEAD_NUMBERS: int

@final
class Network:
    def __new__(cls, head: Buffer, halves: Buffer) -> Self: ...
