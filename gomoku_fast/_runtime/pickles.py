"""The versioned state that our classes put in a pickle."""

from typing import Any, ClassVar

from gomoku_fast._runtime.checks import brief


def unpack_state(state: object, kind: str, version: int, fields: int) -> tuple[Any, ...]:
    """The fields of a state `(version, *fields)`; ValueError if it is damaged or too new."""
    if not isinstance(state, tuple) or not state:
        raise ValueError(f"this pickle of a {kind} is damaged")
    if state[0] != version:
        raise ValueError(
            f"this pickle of a {kind} has format {brief(state[0])}, and this version of "
            f"gomoku-fast reads format {version}; upgrade to open it"
        )
    if len(state) != fields + 1:
        raise ValueError(f"this pickle of a {kind} is damaged")
    return state[1:]


class Versioned:
    """A frozen dataclass that pickles as the arguments of its constructor, which checks them."""

    __match_args__: ClassVar[tuple[str, ...]]  # the names of the fields

    def __getstate__(self) -> tuple[Any, ...]:
        return 1, *(getattr(self, name) for name in self.__match_args__)

    def __setstate__(self, state: object) -> None:
        kind: Any = type(self)
        kind.__init__(self, *unpack_state(state, kind.__name__, 1, len(self.__match_args__)))
