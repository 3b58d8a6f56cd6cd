"""Every format, its rule, its result and its notes."""

import datetime
import json
import random
from pathlib import Path

import pytest

from gomoku_fast import Board, Position, RecordError, load, save
from gomoku_fast._cli.display import moves_text
from gomoku_fast._records.loading import FORMATS, MAX_DATABASE_SIZE, read_bytes, read_record
from gomoku_fast._records.record import replayed_result
from tests.commands import run

SAMPLES = Path(__file__).with_name("samples")
FOUR = {"rows": 6, "cols": 7, "in_a_row": 4, "gravity": True}
LIBRARY = (SAMPLES / "three-moves.lib").read_bytes()[:20]
DATABASE = """<?xml version="1.0"?><database>
<rules><rule id="1" name="RIF"/><rule id="2" name="Gomoku - Swap2"/></rules>
<players><player id="7" name="A &amp;" surname="B"/></players><games>
<game rule="1" black="7" bresult="0"><move>h8 i9</move></game>
<game rule="2" white="7" bresult="1"><move>a1</move></game></games></database>"""


def sample(name, **wanted):
    return read_record(SAMPLES / name, wanted)


def record_of(content, game=1, kind=None, **wanted):
    return read_bytes(
        content.encode() if isinstance(content, str) else content, "", wanted, game, kind
    )


@pytest.mark.parametrize(
    ("name", "wanted", "moves", "note"),
    [
        ("pairs.txt", {"rows": 4, "cols": 4}, "a1 b2 a3", None),
        ("digits.txt", FOUR, "d1 d2 e1 c1", None),
        ("digits-apart.txt", FOUR, "d1 d2 e1 c1", None),
        ("gravity-two-columns.txt", FOUR, "d1", "write a d"),
        ("openings-one-per-line.txt", {}, "h8 i9 j10 c3 d4 e5 f7", "--format openings"),
        ("offset-opening.txt", {}, "h8 i9 f8", "offsets from the centre"),
        ("gm1-renju.sgf", {"rule": "renju"}, "h8 i9 i7", None),
        ("white-starts.sgf", {}, "h8 i8 j6", None),
        ("last-move-occupied.psq", {}, "h8 i8 j6", "move 4 is onto the occupied cell h8"),
        ("two-names.rec", {}, "k10 a20 l10", None),
        ("three-moves.lib", {}, "h8 i9 f8", None),
        ("one-game.rif", {}, "h8 i9 f8", "does not name the game's rule"),
        ("tags-and-swap.txt", {}, "h8 i9 f8 g7", "records 1-0"),
    ],
)
def test_the_moves_and_the_note(name, wanted, moves, note):
    record = sample(name, **wanted)
    assert moves_text(record.board) == moves
    assert note in record.notes[0] if note else record.notes == []


@pytest.mark.parametrize(
    ("name", "rule", "result", "moves", "note"),
    [
        ("renju-black-overline.sgf", "renju", "white", 11, ""),
        ("renju-overline-result-only.sgf", "freestyle", "black", 11, "records a win for White"),
        ("standard-play-after-overline.sgf", "standard", "white", 12, ""),
        ("caro-blocked-five.psq", "caro", "unfinished", 10, ""),
    ],
)
def test_a_stated_rule_is_applied(name, rule, result, moves, note):
    record = sample(name)
    board = record.board
    assert (board.rule, replayed_result(board), board.move_count) == (rule, result, moves)
    assert note in record.notes[0] if note else record.notes == []


def test_positions_without_moves():
    assert sample("diagram.txt", in_a_row=3).board.position == Position.parse(
        "..x/.o./x..", in_a_row=3
    )
    puzzle = sample("set-up-stones.sgf").board.position
    assert (puzzle.black, puzzle.white, puzzle.turn.value) == (
        {(7, 7), (5, 9)},
        {(7, 8), (8, 6)},
        "black",
    )
    board = Board(**FOUR)
    board.play_text("4453")
    assert record_of(str(board), **FOUR).board.position == board.position


@pytest.mark.parametrize(
    ("name", "wanted", "cause"),
    [
        ("opening-in-private-properties.sgf", {}, "QPR and QSLW"),
        ("bracket-in-name.sgf", {}, r"write that bracket as \\]"),
        ("gm1-renju.sgf", {}, "--rule"),
        ("three-moves.pos", {}, "not in a known format.* SGF, .psq, .rec"),
        (
            "caro-blocked-five.psq",
            {"rule": "renju"},
            "has the caro rule, but you asked for the renju",
        ),
        ("white-starts.sgf", {"turn": "black"}, "White to move"),
    ],
)
def test_a_refusal_names_the_cause(name, wanted, cause):
    with pytest.raises(RecordError, match=cause):
        load(SAMPLES / name, **wanted)


def test_lists_with_a_game_on_each_line():
    path = SAMPLES / "openings-one-per-line.txt"
    games = [moves_text(load(path, game=game, format="openings")) for game in (1, 2)]
    assert games == ["h8 i7 j6", "c13 d12 e11 f9"]
    scored = record_of("4453 0\n\n445 -3\n", game=2)
    assert (moves_text(scored.board), scored.games_in_file) == ("d1 d2 e1", 2)
    assert "a win for Black with best play" in scored.notes[0]
    assert "--format offsets" in record_of("6,6, 4,6").notes[0]
    assert moves_text(record_of("1,1, 2,1", kind="offsets").board) == "i7 j7"
    assert moves_text(record_of("4 4\n1 3", **FOUR).board) == "d1 d2 a1 c1"


def test_a_database_of_renju_net():
    first, second = (record_of(DATABASE, game) for game in (1, 2))
    assert (first.board.rule, first.result, first.players) == ("renju", "white", ("A & B", None))
    assert (second.board.rule, second.result, second.games_in_file) == ("standard", "black", 2)


def test_a_library_with_comments_and_labels():
    nodes = b"\x00\x00" + b"\x78\x08ab@\x00" + b"\x69\x81\x00\x01x\x00" + b"\x76\x40" + b"\x11\x40"
    record = record_of(LIBRARY + nodes)
    assert (moves_text(record.board), len(record.notes)) == ("h8 i9 f8", 1)
    with pytest.raises(RecordError, match="ends before"):
        record_of(LIBRARY + nodes[:-4])


def test_a_database_may_be_large_but_has_a_limit(tmp_path):
    path = tmp_path / "big.lib"
    with path.open("wb") as file:
        file.write((SAMPLES / "three-moves.lib").read_bytes())
        file.truncate(24 << 20)
        file.flush()
        assert load(path).move_count == 3
        file.truncate(MAX_DATABASE_SIZE + 1)
    with pytest.raises(RecordError, match="larger than 128 MiB"):
        load(path)


@pytest.mark.parametrize("kind", [None, *FORMATS])
def test_any_damage_gives_a_game_or_a_printable_error(kind):
    rng = random.Random(str(kind))
    files = [
        DATABASE.encode(),
        b"4453 1",
        *(path.read_bytes() for path in sorted(SAMPLES.iterdir())),
    ]
    for content in files * (8 if kind is None else 2):
        data = bytearray(content)
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.choice([*content, *b"\0\n-0,9"]).to_bytes()
        try:
            said = record_of(bytes(data), kind=kind, **rng.choice([{}, FOUR])).notes
        except RecordError as error:
            said = [str(error)]
        assert all(text.isprintable() for text in said)


@pytest.mark.parametrize("name", ["plain", "];B[aa]\\", "Noé]", "黑方 [club]", "😀", "é;B["])
def test_a_saved_game_carries_its_rule_players_date_and_result(tmp_path, name):
    board, path = Board(rule="caro"), tmp_path / "game.sgf"
    board.play_text("h8 i9")
    save(board, path, black=name, white="search", date=datetime.date(2026, 1, 2), resigned="black")
    record = read_record(path, {})
    assert (record.board.position, record.players) == (board.position, (name, "search"))
    assert (record.date, record.result) == ("2026-01-02", "white")
    assert "XV[2]" in path.read_text("utf-8")


def test_show_gives_the_recorded_result_beside_its_own():
    path = SAMPLES / "renju-overline-result-only.sgf"
    done = run("gomoku", "show", "--load", path, "--json")
    assert [json.loads(done.stdout)[key] for key in ("result", "recorded_result")] == [
        "black",
        "white",
    ]
    said = run("gomoku", "show", "--load", path, "--rule", "renju")
    assert "White wins after 11 moves: Black's f8 is a forbidden overline." in said.stdout
    assert ("records a win for White" in said.stdout, said.stderr) == (True, "")
