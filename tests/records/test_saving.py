"""Saving keeps the whole game, and never damages another file."""

import datetime
import errno
import os
import random
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gomoku_fast import Board, RecordError, load, save
from gomoku_fast._game.rules import RULE_NAMES
from gomoku_fast._records.loading import read_record
from gomoku_fast._records.saving import save_annotated

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


def failing(code):
    def fail(*arguments):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.sgf"


@pytest.mark.parametrize(
    "rules",
    [(15, 15, 5), (6, 7, 4, True), (1, 1, 1), (3, 3, 9), (20, 20, 21), (27, 2, 3), (52, 52, 53)],
)
def test_round_trip(path, rules):
    board, rng = Board(*rules), random.Random(0)
    save(board, path)
    assert repr(load(path)) == repr(board)
    while not board.is_over:
        board.play_random(rng)
    save(board, path, overwrite=True)
    assert repr(load(path)) == repr(board)
    assert os.listdir(path.parent) == [path.name]


def test_the_format(path):
    board = Board(2, 3, 2, gravity=True)
    board.play_text("a c a")
    save(board, path, white="a]b", date=datetime.date(2026, 1, 2))
    assert path.read_bytes() == (
        b"(;FF[4]GM[4]CA[UTF-8]SZ[3:2]RU[0]XV[1]XK[2]XG[1]\n"
        b"PW[a\\]b]DT[2026-01-02]RE[B+]\n;B[ab];W[cb];B[aa])\n"
    )


def test_a_board_beyond_sgf(path):
    with pytest.raises(RecordError, match="up to 52 a side, not 3x53"):
        save(Board(3, 53), path)
    assert not path.exists()


@pytest.mark.parametrize("hard_links", [True, False])
def test_no_file_is_replaced_unasked(path, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    save(Board(4, 4), path)
    with pytest.raises(FileExistsError) as caught:
        save(Board(5, 5), path)
    assert caught.value.filename == str(path)
    assert load(path).rows == 4
    assert os.listdir(path.parent) == [path.name]


def test_a_full_disk_leaves_the_old_file(path, monkeypatch):
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(OSError, match=r"game\.sgf"):
        save(Board(), path, overwrite=True)
    assert path.read_text() == "old"
    assert os.listdir(path.parent) == [path.name]


@posix_only
def test_replacing_keeps_a_link_and_the_mode(path):
    path.write_text("old")
    path.chmod(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    save(Board(4, 4), link, overwrite=True)
    assert link.is_symlink()
    assert (load(path).rows, path.stat().st_mode & 0o777) == (4, 0o600)


@posix_only
def test_only_regular_files_are_replaced(path):
    os.mkfifo(path)
    with pytest.raises(OSError, match="not a regular file"):
        save(Board(), path, overwrite=True)
    with pytest.raises(IsADirectoryError):
        save(Board(), path.parent, overwrite=True)


def test_wrong_arguments(path):
    with pytest.raises(TypeError, match="board must be a Board"):
        save(path, Board())
    with pytest.raises(TypeError, match="overwrite must be True or False"):
        save(Board(), path, overwrite="no")


def test_comments_stay_text(tmp_path):
    board, path = Board(), tmp_path / "game.sgf"
    board.play_text("h8 i9")
    save(board, path, comments={0: "é", 1: "é];W[aa])\\", 2: "two\r\nlines"})
    assert load(path).moves == board.moves
    assert ";B[hh]C[é\\];W\\[aa\\])\\\\];W[ig]C[two\nlines])" in path.read_text("utf-8")


@pytest.mark.parametrize("comments", [{1: "no such move"}, {"0": "text"}, {0: 3}, ["text"]])
def test_bad_comments_are_refused(tmp_path, comments):
    with pytest.raises(ValueError, match="comment"):
        save(Board(), tmp_path / "game.sgf", comments=comments)


def is_visible(char):
    return not "\ud800" <= char <= "\udfff" and char not in "\ufeff\u200b"


TEXTS = st.lists(
    st.one_of(
        st.sampled_from("[]\\;()BWC \né★黑"),
        st.integers(1, 0x1FFFF).map(chr).filter(is_visible),
    )
).map("".join)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(TEXTS, TEXTS, TEXTS, st.integers(0, 2))
@example("ÖÖ", "search", "CA[GBK]\nPiskvorky 9x9", 0)
def test_any_names_and_comments_come_back(tmp_path_factory, black, white, comment, number):
    board, path = Board(), tmp_path_factory.getbasetemp() / "any.sgf"
    board.play_text("h8 i9")
    save(board, path, overwrite=True, black=black, white=white, comments={number: comment})
    record, lines = read_record(path, {}), "\n".join(comment.splitlines()).strip()
    assert record.board.moves == board.moves
    assert record.players == tuple(" ".join(name.split()) or None for name in (black, white))
    assert record.comments == ({number: [lines]} if lines else {})


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_a_rule_comes_back_and_a_release_without_it_refuses_the_file(path, rule):
    save(Board(rule=rule), path)
    assert load(path).rule == rule
    assert f"XV[{ {'freestyle': 1, 'free-caro': 3}.get(rule, 2) }]" in path.read_text()


def test_an_annotated_game_keeps_what_its_file_said(path):
    record = read_record(Path(__file__).with_name("samples") / "dated-resigned.sgf", {})
    save_annotated(record, path, {}, overwrite=False)
    assert "PB[a]PW[b]DT[2021.11.04 18:40:20]RE[W+R]" in path.read_text()
    path.write_text("(;EV[a\\]b]C[start];C[one\\\n!]B[hh];W[ig]C[two];C[more])")
    for _ in range(2):
        save_annotated(read_record(path, {}), path, {0: "new", 1: "bad"}, overwrite=True)
    again = read_record(path, {})
    assert again.comments == {0: ["start\n\nnew"], 1: ["one!\n\nbad"], 2: ["two\n\nmore"]}
    assert again.details == {"EV": "a]b"}


def test_an_annotated_list_keeps_its_result_and_the_comments_on_its_moves(path):
    path.write_text("h8 # centre\ni9 # too far\n0-1")
    record = read_record(path, {})
    record.board.undo()
    save_annotated(record, path, {}, overwrite=True)
    again = read_record(path, {})
    assert (again.result, again.comments) == ("white", {1: ["centre"]})
