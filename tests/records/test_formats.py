"""Every format, its rule, its result and its notes."""

import datetime
import json
import random
from pathlib import Path

import pytest

from gomoku_fast import Board, RecordError, load, save
from gomoku_fast._game.notation import cell_names
from gomoku_fast._records import FORMATS
from gomoku_fast._records.loading import MAX_DATABASE_SIZE, read_bytes, read_record
from gomoku_fast._records.record import Request, replayed_result
from tests.terminal.support import call

SAMPLES = Path(__file__).with_name("samples")
FOUR = {"rows": 6, "cols": 7, "in_a_row": 4, "gravity": True}
LIBRARY = (SAMPLES / "three-moves.lib").read_bytes()[:20]
DATABASE = """<?xml version="1.0"?><database>
<rules><rule id="1" name="RIF" category="1"/><rule id="2" name="Swap2" category="2"/></rules>
<players><player id="7" name="A &amp;" surname="B"/></players><games>
<game rule="1" black="7" bresult="0"><move>h8 i9</move></game>
<game rule="2" white="7" bresult="1"><move>a1</move></game></games></database>"""


def sample(name, **wanted):
    return read_record(SAMPLES / name, wanted)


def record_of(content, game=1, kind=None, **wanted):
    data = content.encode() if isinstance(content, str) else content
    return read_bytes(data, "", Request(wanted, game), kind)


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
        ("last-move-occupied.psq", {}, "h8 i8 j6", "move 4, on the occupied cell h8"),
        ("two-names.rec", {}, "k10 a20 l10", None),
        ("three-moves.lib", {}, "h8 i9 f8", None),
        ("one-game.rif", {}, "h8 i9 f8", "does not name the game's rule"),
        ("tags-and-swap.txt", {}, "h8 i9 f8 g7", "records 1-0"),
        ("game-per-line.txt", {}, "h8 i9 j8 g7 c3 d4 e3 d5", "--format games"),
        ("underscores.txt", {}, "h8 i9 g7 j8", None),
        ("label-first.lib", {}, "h8 i9 j8", None),
        ("label-at-end.lib", {}, "h8 i9", None),
        ("old-comment.lib", {}, "h8 i9 j8 k8", None),
        ("pass.lib", {}, "h8", "move 2 is a pass"),
        ("playok-two-games.txt", {}, "h8 i9 j8 g7 i8 f6", "records 1-0"),
        ("offsets-for-20x20.txt", {"rows": 20, "cols": 20}, "c17 e18 f18", "offsets"),
    ],
)
def test_the_moves_and_the_note(name, wanted, moves, note):
    record = sample(name, **wanted)
    assert cell_names(record.board.moves) == moves
    assert note in record.notes[0] if note else record.notes == []


@pytest.mark.parametrize(
    ("name", "rule", "result", "moves", "note"),
    [
        ("renju-black-overline.sgf", "renju", "white", 11, ""),
        ("renju-overline-result-only.sgf", "freestyle", "black", 11, "records a win for White"),
        ("standard-play-after-overline.sgf", "standard", "white", 12, ""),
        ("caro-blocked-five.psq", "caro", "unfinished", 10, ""),
        ("playok-after-overline.txt", "standard", "white", 12, "records 0-1"),
        ("renju-unclaimed-foul.sgf", "renju", "white", 9, "the file plays on"),
        ("rule-26.rif", "renju", "white", 9, ""),
    ],
)
def test_a_stated_rule_is_applied(name, rule, result, moves, note):
    record = sample(name)
    board = record.board
    assert (board.rule, replayed_result(board), board.move_count) == (rule, result, moves)
    assert note in record.notes[0] if note else record.notes == []


def test_a_puzzle_has_no_moves():
    puzzle = sample("set-up-stones.sgf").board.position
    assert (puzzle.black, puzzle.white, puzzle.turn.value) == (
        {(7, 7), (5, 9)},
        {(7, 8), (8, 6)},
        "black",
    )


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
        ("scores-from-zero.txt", FOUR, "columns count from 1"),
        ("offsets-for-20x20.txt", {}, "--board 20x20"),
        ("offsets-for-20x20.txt", {"rows": 15}, "is off the 15x15 board$"),
        ("digits.txt", {}, "add --gravity"),
    ],
)
def test_a_refusal_names_the_cause(name, wanted, cause):
    with pytest.raises(RecordError, match=cause):
        load(SAMPLES / name, **wanted)


def test_lists_with_a_game_on_each_line():
    path = SAMPLES / "openings-one-per-line.txt"
    games = [cell_names(load(path, game=game, format="openings").moves) for game in (1, 2)]
    assert games == ["h8 i7 j6", "c13 d12 e11 f9"]
    scored = record_of("4453 0\n\n445 -3\n", game=2)
    assert (cell_names(scored.board.moves), scored.games_in_file) == ("d1 d2 e1", 2)
    assert "a win for Black with best play" in scored.notes[0]
    assert "--format offsets" in record_of("6,6, 4,6").notes[0]
    assert cell_names(record_of("1,1, 2,1", kind="offsets").board.moves) == "i7 j7"
    assert cell_names(record_of("4 4\n1 3", **FOUR).board.moves) == "d1 d2 a1 c1"


def test_the_chosen_game_of_a_download_or_of_a_list():
    assert cell_names(load(SAMPLES / "playok-two-games.txt", game=2).moves) == "c3 d4 e3 d3"
    assert (
        cell_names(load(SAMPLES / "game-per-line.txt", game=2, format="games").moves)
        == "c3 d4 e3 d5"
    )
    download = (SAMPLES / "playok-two-games.txt").read_text()
    with pytest.raises(RecordError, match="line 17: move 4: c3 is already occupied"):
        record_of(download.replace("d3", "c3"), game=2)
    with pytest.raises(RecordError, match=r"h8 is already occupied; .* --format games"):
        record_of("h8 i9 j8\nh8 g7 f6")
    with pytest.raises(RecordError, match="line 2: this line has a column 0"):
        record_of("4453 1\n3302 -1")
    assert "--format games" in record_of("4453\n1122", **FOUR).notes[0]
    assert record_of("1. h8 i9 2. j8 g7\n3. c3 d4").notes == record_of("h8 i9\nj8 g7").notes == []


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("h8 r17", "--board"),
        ("8,8\n17,17", "--board"),
        ("(;B[rr])", "--board"),
        ("a8 a1 b8 b1 c8 c1 e8 d1 f8 o15 d8 e1", "--rule"),
    ],
)
def test_a_refusal_names_the_flag_that_helps(text, flag):
    with pytest.raises(RecordError, match=flag):
        record_of(text)
    assert record_of(text, rows=20, cols=20, rule="standard").board.move_count


def test_a_foul_ends_a_game_of_any_format():
    record = record_of("g8 a1 i8 a15 h7 o1 h9 o15 h8 b2 c3", rule="renju")
    assert (record.board.move_count, len(record.notes)) == (9, 1)
    done = call("gomoku", "show", "--load", SAMPLES / "renju-unclaimed-foul.sgf", "--ply", 8)
    assert "Unfinished: Black" in done.stdout


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("utf8-names.sgf", ("★Pro★", "René")),
        ("ca-gb2312.sgf", ("王明", "李华")),
        ("ca-latin1.sgf", ("Anaïs", "Kees")),
    ],
)
def test_names_in_utf8_or_in_the_declared_encoding(name, players):
    assert sample(name).players == players


def test_a_label_with_nodes_below_it_is_skipped_whole():
    label = b"\x57\x82" + b"\x11\x80" + b"\x12\x40" + b"\x13\x40"  # two children, one grandchild
    assert cell_names(record_of(LIBRARY + b"\x78\x00" + label + b"\x69\x40").board.moves) == "h8 i9"


def test_a_database_of_renju_net():
    first, second = (record_of(DATABASE, game) for game in (1, 2))
    assert (first.board.rule, first.result, first.players) == ("renju", "white", ("A & B", None))
    assert (second.board.rule, second.result, second.games_in_file) == ("standard", "black", 2)


def test_a_library_with_comments_and_labels():
    nodes = b"\x00\x00" + b"\x78\x08ab@\x00" + b"\x69\x81\x00\x01x\x00" + b"\x76\x40" + b"\x11\x40"
    record = record_of(LIBRARY + nodes)
    assert (cell_names(record.board.moves), len(record.notes)) == ("h8 i9 f8", 1)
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
    for content in files * (5 if kind is None else 1):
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
    done = call("gomoku", "show", "--load", path, "--json")
    assert [json.loads(done.stdout)[key] for key in ("result", "recorded_result")] == [
        "black",
        "white",
    ]
    said = call("gomoku", "show", "--load", path, "--rule", "renju")
    assert "White wins after 11 moves: Black's f8 is a forbidden overline." in said.stdout
    assert ("records a win for White" in said.stdout, said.stderr) == (True, "")
