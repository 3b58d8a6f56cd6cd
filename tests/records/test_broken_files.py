"""A file that we cannot use gets its name, the place and the cause."""

import pickle
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gomoku_fast import RecordError, load
from gomoku_fast._records.histogram import read_histogram
from gomoku_fast._records.loading import MAX_FILE_SIZE, read_bytes
from gomoku_fast._records.record import Request

BROKEN = [
    ("(;SZ[15]\n;B[hh]\n;W[hh])", 3, "move 2: h8 is already occupied"),
    ("(;B[hh];W[])", 1, "move 2: this move is a pass"),
    ("(;SZ[19];B[tt])", 1, "move 1: this move is a pass"),
    ("(;PL[B];W[hh])", 1, "move 1: White moves, but it is Black's turn"),
    ("(;B[hh];B[ii])", 1, "move 2: Black moves"),
    ("(;B[hh]PL[B])", 1, "PL gives the turn"),
    ("(;XK[1];B[aa];W[bb])", 1, "move 2: the game is over, since Black won on move 1: a15"),
    ("(;XG[1];B[aa])", 1, "would float"),
    ("(;W[cc];AB[aa][bb])", 1, "only before the first move"),
    ("(;AB[aa][bb])", 1, "give the turn"),
    ("(;AB[aa]\nAW[zz])", 2, "AW[zz] is off"),
    ("(;B[pa])", 1, "B[pa] is off the 15x15 board"),
    ("(;B[h8])", 1, "'h8' is not a cell"),
    ("(;B[hh][ii])", 1, "is not a cell"),
    ("(;B[é\u212a])", 1, "is not a cell"),
    ("(;GM[1])", 1, "GM[1] is Go"),
    ("(;XV[4])", 1, "a later release"),
    ("(;SZ[53])", 1, "SZ must be a size from 1 to 52"),
    ("(;SZ[0:3])", 1, "SZ must be"),
    (f"(;SZ[{'9' * 5000}])", 1, "SZ must be"),
    ("(;SZ[9]\nSZ[8])", 2, "SZ is given twice"),
    ("(;XK[0])", 1, "XK must be a whole number of at least 1"),
    ("(;XK[²])", 1, "XK must be"),
    ("(;XG[2])", 1, "XG must be 0 or 1"),
    ("(;B[hh]\n;W[ii]\n", 2, "ends before the game's closing )"),
    ("(;B[hh];W[ii", 1, "column 9: a [ is never closed"),
    ("(;[hh])", 1, "has no property name"),
    ("(;B[hh]\n  oops;W[ii])", 2, "column 3: expected a property such as B[hh], not 'oops'"),
    ("(;B[hh](W[ii]))", 1, "a variation must start with (;"),
    ("(;B[hh](;W[ii]);B[aa])", 1, "a variation must start with (;"),
    ("(;B[hh]);W[ii])", 1, "outside any game"),
    ("()", 1, "not SGF"),
    ("(;" * 100_000, 1, "nested more than 3,000 deep"),
    ("Piskvorky 15x15\n8,8,0\n\n8,8,0\n1,1,0\n", 4, "move 2: h8 is already occupied"),
    ("Piskvorky 15x10\n1,11,0\n", 2, "move 1: '1,11' is off the 10x15 board"),
    ("Piskvorky 15x15\n-1,0,0\n", 2, "is off the"),
    (f"Piskvorky 15x15\n{'9' * 5000},1\n", 2, "is off the"),
    ("\nPiskvorky big\n", 2, "the header has no size"),
    ("Piskvorky 99999x99999\n", 1, "must be at most 1000"),
    ("h8\ni9 ?? j10\n", 2, "move 3: '??' is not a move"),
    ("h8\np1", 2, "move 2: p1 is off the board"),
    ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a/>', None, "has entities"),
    ("<database>" + "<a>" * 200, None, "deeply nested"),
    ("(;" + "C[]" * 100_001 + ")", 1, "more than 100,000 properties"),
    ("(;SZ[52]AB" + "[aa:ZZ]" * 40 + ")", 1, "more than 100,000 cells"),
    ("# only a comment", None, "holds no moves"),
    (" \n", None, "is empty"),
    ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "not in a known format"),
    ("h8" + " " * MAX_FILE_SIZE, None, "larger than 4 MiB"),
]


@pytest.mark.parametrize(("text", "line", "cause"), BROKEN, ids=[case[2] for case in BROKEN])
def test_name_place_and_cause(read, tmp_path, text, line, cause):
    with pytest.raises(RecordError) as caught:
        read(text)
    error, path = caught.value, str(tmp_path / "game")
    assert (error.path, error.line) == (path, line)
    assert cause in error.reason
    assert str(error).startswith(f"{path}, line {line}: " if line else f"{path}: ")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_bytes_that_are_no_text(read):
    with pytest.raises(RecordError, match="not in a known format"):
        read(bytes(range(256)) + b"\0")


def test_a_psq_without_its_header_is_not_taken_for_rows_and_columns(read):
    with pytest.raises(RecordError, match="starts with a header"):
        read("8,9\n7,7\n", "game.PSQ")


@pytest.mark.parametrize(
    ("option", "conflict"),
    [
        ({"rows": 7}, "has 6 rows, but you asked for 7 rows"),
        ({"cols": 6}, "has 7 columns, but you asked for 6 columns"),
        ({"in_a_row": 5}, "has 4 in a row, but you asked for 5 in a row"),
        ({"gravity": True}, "has no gravity, but you asked for gravity"),
    ],
)
def test_an_option_may_not_contradict_the_file(read, option, conflict):
    with pytest.raises(RecordError, match=conflict):
        read("(;SZ[7:6]XK[4]XG[0])", **option)


@pytest.mark.parametrize("option", [{"game": 0}, {"rows": 2.5}, {"cols": 0}, {"gravity": "no"}])
def test_a_bad_option_is_not_blamed_on_the_file(read, option):
    with pytest.raises(ValueError, match=f"^{next(iter(option))} must be"):
        read("h8", **option)


def test_a_path_is_needed(tmp_path):
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "missing")
    with pytest.raises(TypeError):
        load(0)  # open() would take it for standard input


PIECES = ["(;", ")", ";", "B[", "W[", "SZ[", "XK[", "]", "\\", "aa", "h8", "3", ",", "\n", "\x1b"]
PIECES += ["Piskvorky 3x3\n", "\x95", "\xff\xfe", "\0", " "]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=15))
def test_any_bytes_give_a_game_or_a_printable_error(pieces):
    try:
        said = read_bytes("".join(pieces).encode("latin-1"), "", Request({})).notes
    except RecordError as error:
        said = [str(error)]
    assert all(text.isprintable() for text in said)


SIZE = 1 << 17
FLOODS = {
    "dots": ("", ".", {}),
    "rows": ("", "..\n", {}),
    "diagrams": ("", "./.\n", {}),
    "moves": ("", "h8", {}),
    "columns": ("", "4", {"gravity": True}),
    "column letters": ("", "d", {"gravity": True}),
    "numbers": ("", "11 ", {}),
    "psq": ("Piskvorky 15x15\n", "1,1\n", {}),
    "psq files": ("", "Piskvorky\n", {}),
    "scores": ("", "445 1\n", {}),
    "rif": ("<database>", "<a/>", {}),
    "rif moves": ("<database><games><game><move>", "h8\n", {}),
}


@pytest.mark.parametrize("name", FLOODS)
def test_memory_is_in_proportion_to_the_file(name):
    start, piece, wanted = FLOODS[name]
    peaks = []
    for size in (100, SIZE):  # the first loads the modules
        data = (start + piece * (size // len(piece))).encode()
        tracemalloc.start()
        with suppress(RecordError):
            read_bytes(data, "", Request(wanted))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 20 * SIZE


def test_long_runs_are_read_in_one_pass(read, tmp_path):
    """Work that grew with the square of these files would take hours."""
    assert read("(;C[" + "\u3000" * 1_000_000 + "];B[hh])").move_count == 1
    headings = ",".join(["length", "games", *["x"] * 20_000, "(" * 80_000])
    (tmp_path / "h.csv").write_text("\n".join([headings, *(f"{z},1" for z in range(20_000))]))
    assert read_histogram(tmp_path / "h.csv").games.total() == 20_000
