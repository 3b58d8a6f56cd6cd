"""A pickle names the module of each class. Where a class has moved, its old name must load."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

_GOMOKU = {
    "gomoku_fast._core": "gomoku_fast._game",
    "gomoku_fast._core.errors": "gomoku_fast._runtime.errors",
    "gomoku_fast._core.stone": "gomoku_fast._game.stone",
    "gomoku_fast._outcomes": "gomoku_fast._counting.results",
}
_NIM = ("_core", "_core.moves", "_core.position", "_doctor", "_game", "_solving")
NIM = {f"nim.{name}": "nim" for name in _NIM}  # that package hands them to keep_loadable


def _moved_class(successor: str, name: str) -> object:
    """A class that a pickle asks for. Only now is its module loaded."""
    if not name[:1].isupper():
        raise AttributeError(name)
    return getattr(import_module(successor), name)


def keep_loadable(moved: dict[str, str]) -> None:
    """Let each old module give its successor's classes. One that still exists must be loaded."""
    for old, successor in moved.items():
        module = sys.modules.setdefault(old, ModuleType(old))
        vars(module)["__getattr__"] = partial(_moved_class, successor)


keep_loadable(_GOMOKU)
