"""What both games need to run: errors, checks, budgets, threads, files and an exact hash table."""

from importlib.util import find_spec

if find_spec("gomoku_fast._runtime.control") is None:
    raise ImportError(
        f"gomoku_fast was imported from a source folder that is not compiled ({__path__[0]}). "
        "Run `make build` in the checkout, or, if you installed it with pip, "
        "start Python in another folder."
    )
