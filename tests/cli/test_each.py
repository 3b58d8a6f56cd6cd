"""Many positions at once: --each, and ranges of sizes."""

import csv
import json
import random

import pytest

from gomoku_fast import Board, simulate, solve
from tests.commands import memory_growth, press_ctrl_c, start
from tests.models.gomoku import random_position
from tests.terminal.support import call

SMALL = ("--board", "tic-tac-toe")


def each(tmp_path, data, *command):
    (tmp_path / "lines").write_bytes(data.encode() if isinstance(data, str) else data)
    return call("gomoku", *command, "--each", tmp_path / "lines")


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    "command",
    [
        "count --by-move",
        "estimate --runs 4 --seed 1",
        "solve --all --line",
        "hint --nodes 99",
        "show",
    ],
)
def test_each_line_gets_the_answer_of_the_single_command(tmp_path, command):
    lines = {"b2 a1": "--moves", "x.o/.x./...": "--position", "a1b1a2b2a3": "--moves"}
    done = each(tmp_path, "\n".join(lines), *command.split(), *SMALL)
    assert done.returncode == 0
    for row, (line, flag) in zip(rows(done), lines.items(), strict=True):
        alone = call("gomoku", *command.split(), *SMALL, flag, line, "--json").stdout
        assert row == row | json.loads(alone) | {"input": line}
    table = each(tmp_path, "\n".join(lines), *command.split(), *SMALL, "--csv").stdout
    for cells, row in zip(csv.DictReader(table.splitlines()), rows(done), strict=True):
        assert cells.keys() - row.keys() == {"note", "error"}
        assert all(cells[k] == str(row[k]) for k in cells if isinstance(row.get(k), str | int))


def test_the_order_is_kept_on_any_number_of_threads(tmp_path):
    rng = random.Random(1)
    boards = [random_position(rng, 6, 7, 4, True, empty=rng.randrange(9, 27)) for _ in range(200)]
    text = "\n".join("".join(str(col + 1) for _, col in board.moves) for board in boards)
    one, five = (
        each(tmp_path, text, "solve", "--board", "connect-four", "--threads", n) for n in (1, 5)
    )
    assert one.stdout == five.stdout
    assert [row["result"] for row in rows(one)] == [solve(board).result for board in boards]


@pytest.mark.parametrize(("bad", "status"), [("", 3), ("h8 h8\n", 2)])
def test_a_bad_or_hard_line_stops_nothing(tmp_path, bad, status):
    done = each(tmp_path, f"{bad}h8\na1 b1 a2 b2 a3 b3 a4 b4\n", "solve", "--time-limit", 0.2)
    *errors, last = rows(done)
    assert (done.returncode, last["result"]) == (status, "black")
    assert errors[-1]["error"] == "the time limit of 0.2 s ran out"
    assert not bad or errors[0]["error"] == "move 2: h8 is already occupied"


@pytest.mark.parametrize(
    "data",
    [
        b"d d e\r\n\r\nc\r\n\r\n",
        b"# openings\r445\r3",
        b'\xef\xbb\xbf"1. d1 d2 2. e1";\n;\nC1 # why not\n',
        "d1,d2,e1\r\nc1\r\n".encode("utf-16"),
        "445 -1\n3\n".encode("utf-16-le"),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    done = each(tmp_path, data, "show", "--board", "connect-four")
    assert [row["moves"] for row in rows(done)] == [["d1", "d2", "e1"], ["c1"]]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#VERW!"])
def test_a_failed_formula_of_a_spreadsheet_is_no_comment(tmp_path, error):
    done = each(tmp_path, f"h8\n{error}\nh8,{error},i9\n#NOTE!\n####\ni9 #WOW!\n", "show")
    assert [row.get("moves") for row in rows(done)] == [["h8"], None, None, ["i9"]]
    assert all(error[:2] in row["error"] for row in rows(done)[1:3])
    for flags in [], ["--format", "games", "--game", 2]:
        done = call("gomoku", "show", "--load", tmp_path / "lines", *flags)
        assert (done.returncode, "line 2" in done.stderr) == (2, True)


def test_a_line_that_has_two_readings_gets_a_note(tmp_path):
    [row] = rows(each(tmp_path, "1 4", "show", "--board", "connect-four"))
    assert (row["moves"], "write a d" in row["note"]) == (["d1"], True)


def test_it_gets_that_note_after_other_moves_and_as_an_opening_too(tmp_path):
    [row] = rows(each(tmp_path, "1 4", "show", "--board", "connect-four", "--moves", "a"))
    assert (row["moves"], "write a d" in row["note"]) == (["a1", "d1"], True)
    done = call("gomoku", "simulate", "--board", "connect-four", "--openings", tmp_path / "lines")
    assert (done.returncode, "write a d" in done.stderr) == (0, True)


def test_an_empty_diagram_gives_every_line_its_board(tmp_path):
    empty = ".../.../... 3x3, 3 in a row, white to move"
    numbered, outside = rows(each(tmp_path, "1. a1\nh8", "show", "--position", empty))
    assert numbered["position"] == ".../.../o.. 3x3, 3 in a row, black to move"
    assert "off the board" in outside["error"]


def test_each_line_of_solve_saves_its_own_checkpoint(tmp_path):
    lines = "a1 b1 a2 b2 a3 b3 a4 b4\nh8 a1 i8 a15 h9 o1"
    assert each(tmp_path, lines, "solve", "--checkpoint", tmp_path / "saved").returncode == 0
    assert len(list(tmp_path.glob("saved/*/*.proofs"))) == 2


def test_csv_resumes_the_checkpoint_of_a_single_count(tmp_path):
    command = ("gomoku", "count", "--board", "4x4", "-k", 4, "--checkpoint", tmp_path)
    assert call(*command).returncode == 0
    [row] = csv.DictReader(call(*command, "--dry-run", "--csv").stdout.splitlines())
    assert row["parts_done"] == row["parts"]


def test_lines_go_on_from_the_other_flags(tmp_path):
    done = each(tmp_path, "a1 c3\nx../.../...", "show", *SMALL, "--moves", "b2", "--ply", 2)
    assert (rows(done)[0]["moves"], "error" in rows(done)[1]) == (["b2", "a1"], True)


@pytest.mark.parametrize("black", ["random", "tactical"])
def test_it_reads_the_games_that_simulate_saves(tmp_path, black):
    flags, file = ("--board", "3x11", "-k", 4), tmp_path / "games.txt"
    command = ("gomoku", "simulate", *flags, "--moves", "k3", "--black", black, "--save", file)
    assert call(*command, "--games", 50, "--seed", 1).returncode == 0
    assert "exists already" in call(*command).stderr
    (board := Board(3, 11, 4)).play_text("k3")
    kept = simulate(board, 50, black=black, seed=1, keep=True)
    shown = rows(call("gomoku", "show", *flags, "--each", file))
    assert [len(row["moves"]) for row in shown] == list(kept.lengths)
    assert [row["result"] for row in shown] == [("draw", "black", "white")[w] for w in kept.winners]


def test_a_pipe_gets_each_answer_at_once_and_keeps_it_after_ctrl_c():
    with start("gomoku", "solve", "--each", "-", "--lang", "nl", "--threads", 1) as child:
        try:
            print("h8 h8", file=child.stdin, flush=True)
            assert json.loads(child.stdout.readline())["error"].endswith("already occupied")
            print("a1 b1 a2 b2 a3 b3 a4 b4\nh8", file=child.stdin, flush=True)
            assert json.loads(child.stdout.readline())["best_move"] == "a5"
            press_ctrl_c(child)
            assert (child.wait(60), child.stdout.read()) == (130, "")
        finally:
            child.kill()


@pytest.mark.slow
@pytest.mark.process_memory
def test_memory_does_not_grow_with_the_lines(tmp_path):
    for name, lines in (("few", 10_000), ("many", 200_000)):
        (tmp_path / name).write_text("a1 b1 a2 b2 a3 b3 a4 b4\n" * lines)
    set_up = "import os, contextlib; from gomoku_fast._cli.main import gomoku\n"
    job = "with contextlib.redirect_stdout(open(os.devnull, 'w')):\n"
    job += " gomoku(['show', '--each', {!r}], standalone_mode=False)"
    few, many = (job.format(str(tmp_path / name)) for name in ("few", "many"))
    assert memory_growth(set_up + few, many) < 5_000_000


def test_ranges_give_a_line_for_each_board():
    done = call("gomoku", "count", "-m", 3, "-n", "2-3", "-k", "3,5", "--json")
    table = [(row["rows"], row["cols"], row["in_a_row"], row["games"]) for row in rows(done)]
    assert table[1:] == [(3, 2, 5, "720"), (3, 3, 3, "255168"), (3, 3, 5, "362880")]
    done = call("gomoku", "count", "--sizes", "3,100", "-k", 3, "--csv")
    assert done.stdout.splitlines()[1].startswith("3,3,3,255168,131184,77904,46080,")
    assert (done.returncode, done.stdout.splitlines()[2][:11]) == (3, "100,100,3,,")


def test_each_board_of_a_table_resumes_from_its_own_checkpoint(tmp_path):
    table = ("gomoku", "count", "--sizes", "4,4x5", "-k", 4, "--checkpoint", tmp_path / "parts")
    assert call(*table).stderr == ""
    assert [r["parts"] == r["parts_done"] > 0 for r in rows(call(*table, "--dry-run"))] == [
        True
    ] * 2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("count -n 8-3", "the lowest first"),
        ("count --board 3x3 -n 3-4", "--board has 3 columns"),
        ("count --sizes 3 -n 4", "--sizes has 3 columns"),
        ("count -n 3-4 --each lines", "not both"),
        ("show --each lines --output a.svg", "--output is for a single position"),
        ("show --each missing", "No such file"),
        ("solve --json --csv", "not both"),
        ("simulate --openings lines", "lines: the file holds no moves"),
    ],
)
def test_flags_that_cannot_work(tmp_path, command, cause):
    (tmp_path / "lines").touch()
    done = call("gomoku", *command.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)
