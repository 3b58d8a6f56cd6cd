"""Imports point one way, in Python and in Cython."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]

# From the bottom up. A module may import its own layer and those below. A bare package name is
# the package's public face, and covers the modules that are not listed.
LAYERS = [
    ["gomoku_fast._launch", "gomoku_fast._moved", "gomoku_fast.__init__"],
    ["gomoku_fast.check_proof"],
    ["gomoku_fast._runtime"],
    ["gomoku_fast._game"],
    ["gomoku_fast._common"],
    ["gomoku_fast._counting"],
    ["gomoku_fast._patterns"],
    ["gomoku_fast._solving"],
    ["gomoku_fast._engine"],
    ["gomoku_fast._board", "gomoku_fast._move_stack"],
    ["gomoku_fast._records"],
    ["gomoku_fast.players"],
    ["gomoku_fast._statistics"],
    ["gomoku_fast"],
    ["nim._game"],
    ["nim._common"],
    ["nim._counting"],
    ["nim._public_game"],
    ["nim._solving"],
    ["nim._doctor"],
    ["nim"],
    ["gomoku_fast._terminal"],
    ["gomoku_fast._cli", "gomoku_fast._web", "gomoku_fast._pbrain", "gomoku_fast.__main__"],
    ["nim._competition"],
    ["nim._cli", "nim.__main__"],
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}
IMPORT = re.compile(r"^\s*(?:from|c?import) ((?:gomoku_fast|nim)\b[\w.]*+)(?! import _)", re.M)
SHARED = ("._runtime.", "._terminal.", "._launch", "._game.move_stack")


def height(module):
    parts = module.split(".")
    return HEIGHTS.get(".".join(parts[:2]), HEIGHTS[parts[0]])


def imports():
    """Every (importing module, imported module) within the project."""
    for base in (ROOT, ROOT / "csrc"):
        for path in [*base.glob("gomoku_fast/**/*.p*"), *base.glob("nim/**/*.p*")]:
            if path.suffix in (".py", ".pyx", ".pxd", ".pxi"):
                module = ".".join(path.relative_to(base).with_suffix("").parts)
                yield from ((module, name) for name in IMPORT.findall(path.read_text("utf-8")))


def test_no_module_imports_a_higher_layer():
    found = list(imports())
    assert ("gomoku_fast._board", "gomoku_fast._counting.count") in found
    upwards = {(source, target) for source, target in found if height(source) < height(target)}
    assert upwards == {("gomoku_fast.__init__", "gomoku_fast._public")}  # on first use


def test_gomoku_never_imports_nim():
    assert [pair for pair in imports() if (pair[0][:3], pair[1][:3]) == ("gom", "nim")] == []


def test_nim_and_the_terminal_take_nothing_of_gomoku_but_the_move_stack():
    takers = ("nim.", "gomoku_fast._terminal.")
    taken = {target for source, target in imports() if source.startswith(takers)}
    shared = tuple(f"gomoku_fast{name}" for name in SHARED)
    assert "gomoku_fast._game.move_stack" in taken
    assert [name for name in taken if not name.startswith(("nim", *shared))] == []
