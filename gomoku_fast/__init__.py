"""Gomoku on any board: play it, and count its games exactly."""

# The names in _public.py load on first use, so that the commands can guard against Ctrl-C first,
# and so that NIM does not load Gomoku.
from gomoku_fast import _moved as _moved

__version__ = "1.2.0"

TYPE_CHECKING = False  # without the time that `typing` takes to load
if TYPE_CHECKING:
    from gomoku_fast._public import *  # noqa: F403
    from gomoku_fast._public import __all__ as __all__
else:

    def __getattr__(name: str) -> object:
        """Load the public names."""
        if name == "__all__" or not name.startswith("_"):
            from gomoku_fast import _public

            globals().update({each: vars(_public)[each] for each in ["__all__", *_public.__all__]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        """The public names, for completion."""
        return [*__getattr__("__all__"), "__version__", "players"]
