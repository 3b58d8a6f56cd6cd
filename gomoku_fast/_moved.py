"""A pickle names the module of a class or function. If that has moved, its old name must load."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_MOVED = {
    "gomoku_fast._core": "gomoku_fast._game",
    "gomoku_fast._core.errors": "gomoku_fast._runtime.errors",
    "gomoku_fast._core.linked_board": "gomoku_fast._game.linked_board",
    "gomoku_fast._core.move_stack": "gomoku_fast._game.move_stack",
    "gomoku_fast._core.stone": "gomoku_fast._game.stone",
    "gomoku_fast._outcomes": "gomoku_fast._counting.results",
    "nim._core.state": "nim._game.state",
}
_NIM = ("_core", "_core.moves", "_core.position", "_doctor", "_game", "_solving")


def _moved_class(successor: str, name: str) -> object:
    """A class that a pickle asks for. Only now is its module loaded."""
    if not name[:1].isupper():
        raise AttributeError(name)
    return getattr(import_module(successor), name)


def _old_module(name: str) -> dict[str, object]:
    """The names of an old module. One that still exists must be loaded."""
    return vars(sys.modules.setdefault(name, ModuleType(name)))


def keep_nim_loadable(public: dict[str, object]) -> None:
    """Give NIM's old modules its public names, which win over a submodule such as `solve`."""
    for name in _NIM:
        _old_module(f"nim.{name}").update(public)


for _old, _successor in _MOVED.items():
    _old_module(_old)["__getattr__"] = partial(_moved_class, _successor)
