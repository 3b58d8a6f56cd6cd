"""Every release's programs and files keep working. Add a folder to stored/; never change one."""

import json
import pickle
from pathlib import Path

import pytest

from gomoku_fast import Board, load
from tests.commands import run
from tests.compatibility import surface

RELEASES = sorted(path for path in Path(__file__).with_name("stored").iterdir() if path.is_dir())
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
BY_NAME = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")
# Of an AnalysedMove
ADDED_FIELDS = ", score=None, best_score=None, refutation=(), doubtful=False, best_line=()"

OPEN_CALLABLES = """
import json, pickle, pkgutil, sys
for name, stored in json.load(open(sys.argv[1])).items():
    try:
        opened = pickle.loads(bytes.fromhex(stored))
    except Exception as error:
        opened = error
    if opened != pkgutil.resolve_name(name):
        print(name, "opens as", opened)
"""

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def stored(release, name):
    return json.loads((release / f"{name}.json").read_text())


def takes_every_call(old, new):
    """Whether each call that the old parameters took means the same to the new ones."""
    named = {name: default for name, kind, default in new if kind in BY_NAME}
    for place, (name, kind, default) in enumerate(old):
        if kind in BY_POSITION and (place >= len(new) or new[place][1] not in BY_POSITION):
            return False
        if kind == "POSITIONAL_OR_KEYWORD" and new[place][0] != name:
            return False
        if kind in BY_NAME and (name not in named or default not in (None, named[name])):
            return False
    required = [name for name, kind, default in new if default is None and "VAR" not in kind]
    return len(required) <= sum(default is None and "VAR" not in kind for _, kind, default in old)


def test_names_and_signatures(release):
    now, then = surface.signatures(), stored(release, "signatures")
    assert sorted(then.keys() - now.keys()) == []
    del then["gomoku_fast.Stone"]  # Python writes an enum's constructor, and has changed it
    assert [n for n, old in then.items() if old and not takes_every_call(old, now[n] or [])] == []


def test_the_arguments_of_a_board(release):
    """A compiled class has no signature to read."""
    for board in (Board(6, 7, 4, True), Board(rows=6, cols=7, in_a_row=4, gravity=True)):
        assert (board.rows, board.cols, board.in_a_row, board.gravity) == (6, 7, 4, True)
    assert repr(Board()) == "<Board 15x15, 5 in a row: empty>"


@pytest.mark.parametrize("kind", ["flags", "base_classes"])
def test_flags_and_base_classes(release, kind):
    now = getattr(surface, kind)()
    then = stored(release, kind)
    assert [(n, word) for n, words in then.items() for word in words if word not in now[n]] == []


def test_json_fields(release):
    for command, fields in stored(release, "json_fields").items():
        assert set(fields) <= set(surface.json_fields(command)), command


def test_saved_games_open_whole(release):
    games = stored(release, "games")
    assert {path.name: repr(load(path)) for path in release.glob("*.sgf")} == games != {}


def test_pickles_open_whole(release):
    for case in stored(release, "pickles").values():
        value = pickle.loads(bytes.fromhex(case["pickle"]))
        assert type(value).__name__ == case["type"]
        if case["repr"] is not None:
            assert repr(value).replace(ADDED_FIELDS, "") == case["repr"]
        elif hasattr(value, "choose"):
            assert value.choose(Board(3, 3, 3)) in Board(3, 3, 3).legal_moves()
        elif case["type"] == "Batch":
            assert value.step([0])[0].sum() == 1
        else:
            value.step(0)
            assert value.agent_selection == "player_0"


def test_pickled_functions_and_methods_open(release):
    """In a new process, since a loaded module can take the place of a function with its name."""
    done = run("python", "-c", OPEN_CALLABLES, release / "callables.json")
    assert (done.stdout, done.stderr) == ("", "")


def test_every_public_type_has_a_pickle(release):
    classes = {name.split(".")[-1] for name in stored(release, "signatures")}
    types = {k.__name__ for k in surface.public_names().values() if isinstance(k, type)} & classes
    without = types - {case["type"] for case in stored(release, "pickles").values()}
    assert without == {"Player", "DrNim"}  # a protocol, and a cache that refuses to be pickled


@pytest.mark.parametrize("kind", ["Stone", "LengthCount", "IllegalMove", "Take", "Game"])
def test_a_pickle_opens_before_anything_is_imported(release, kind):
    case = next(case for case in stored(release, "pickles").values() if case["type"] == kind)
    script = "import pickle; print(repr(pickle.loads(bytes.fromhex(input()))))"
    assert run("python", "-c", script, typed=case["pickle"]).stdout.strip() == case["repr"]
