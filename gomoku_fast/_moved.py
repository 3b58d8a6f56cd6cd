"""A pickle names the module of each class. These modules are gone, and must stay loadable."""

import sys
from importlib import import_module
from types import ModuleType

_MOVED = {
    "gomoku_fast._core": "gomoku_fast._game",
    "gomoku_fast._core.errors": "gomoku_fast._runtime.errors",
    "gomoku_fast._core.stone": "gomoku_fast._game.stone",
    "gomoku_fast._outcomes": "gomoku_fast._counting.results",
}


class _MovedModule(ModuleType):
    """Stands in for a module, and loads its successor when a pickle asks for a class."""

    def __getattr__(self, name: str) -> object:
        if not name[:1].isupper():
            raise AttributeError(name)
        return getattr(import_module(_MOVED[self.__name__]), name)


sys.modules.update({name: _MovedModule(name) for name in _MOVED})
