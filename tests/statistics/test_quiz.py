"""`gomoku quiz` and `gomoku check`, on C++ programs that really have the mistakes."""

import csv
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from gomoku_fast._records.answers import read_answers
from tests.terminal.support import call

RIGHT = Path(__file__).with_name("student.cpp").read_text()
BOUNDS = "if (i < 0 || i >= m || j < 0 || j >= n) return 0;"
BROKEN = [  # what is replaced, by what, and a word of the diagnosis
    ("d < 4", "d < 3", "diagonal"),
    ("d < 4", "d < 2", "diagonal"),
    ("dj[] = {1, 0, 1, -1}", "dj[] = {1, 0, -1, -1}", "diagonal"),
    ("+ run(i, j, -di[d]", "+ (d < 3) * run(i, j, -di[d]", "diagonal"),
    (">= h) return true", "== h) return true", "longer"),
    (BOUNDS, "if (i * n + j < 0 || i * n + j >= m * n) return 0;", "wraps"),
    (BOUNDS, "i = (i + 9 * m) % m, j = (j + 9 * n) % n;", "wraps"),
    (BOUNDS, "if (i < 0 || i >= m || j < 0 || i * n + j >= m * n) return 0;", "wraps"),
    (">> m >> n", ">> n >> m", "exchanged"),
    (">> i >> j", ">> j >> i", "exchanged"),
    ("i >= m || j < 0 || j >= n", "i >= n || j < 0 || j >= m", "exchanged"),
    ("return board[i * n + j]", "return board[i * m + j]", "exchanged"),
    ("games += 1;\n    else", "games += 0;\n", "goes on"),
    ("games += 1;\n    else", "games += 1;\n", "goes on"),
    ("if (empty == 0) return 1;", "", "draws"),
    ("games += 1;", "games += 1 + (empty == 1);", "last cell"),
    ("games += 1;", "games += empty > 1;", "last cell"),
]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Runs program 0, which is right, or one of BROKEN. They share a compilation, which is slow."""
    if not (compiler := shutil.which(os.environ.get("CXX", "c++"))):
        pytest.skip("needs a C++ compiler")
    sources = [RIGHT, *(RIGHT.replace(old, new) for old, new, _ in BROKEN)]
    parts = [f"namespace s{n} {{ {source} }}" for n, source in enumerate(sources)]
    calls = ", ".join(f"s{n}::answer" for n in range(len(sources)))
    main = f"int main(int, char** a) {{ int (*all[])() = {{{calls}}}; return all[atoi(a[1])](); }}"
    program = tmp_path_factory.mktemp("class") / "students"
    whole = "\n".join(["#include <cstdlib>", "#include <iostream>", *parts, main])
    subprocess.run([compiler, "-x", "c++", "-", "-o", program], input=whole, text=True, check=True)
    return lambda number, quiz: subprocess.check_output(
        [program, str(number)], input=quiz, text=True
    )


def graded(folder, seed, sheets):
    for number, sheet in enumerate(sheets):
        (folder / f"{number:02}.txt").write_text(sheet)
    return json.loads(call("gomoku", "check", "--seed", seed, "*.txt", "--json", cwd=folder).stdout)


def right_answers(seed=1):
    asked = json.loads(call("gomoku", "quiz", "--seed", seed, "--json").stdout)["questions"]
    return [question["games"] for question in asked]


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 30))]
)
def test_each_broken_program_gets_its_own_diagnosis(programs, seed, tmp_path):
    quiz = call("gomoku", "quiz", "--seed", seed).stdout
    sheets = [programs(number, quiz) for number in range(1 + len(BROKEN))]
    right, *wrong = graded(tmp_path, seed, sheets)["files"]
    assert sheets[0].split() == right_answers(seed)
    assert (right["right"], right["questions"], right["diagnosis"]) == (15, 15, None)
    for row, (_, change, word) in zip(wrong, BROKEN, strict=True):
        assert row["right"] < 15, change
        assert word in (row["diagnosis"] or ""), change


def test_a_seed_keeps_its_questions_for_ever():
    quiz = call("gomoku", "quiz", "--seed", 7).stdout
    assert hashlib.sha256(quiz.encode()).hexdigest()[:16] == "a9b0c0997ce91aa2"


def test_a_quiz_without_a_seed_names_the_one_it_took():
    done = call("gomoku", "quiz")
    assert call("gomoku", "quiz", "--seed", done.stderr.split()[-1][:-2]).stdout == done.stdout


def test_a_damaged_question_number_costs_no_mark(tmp_path):
    sheet = "".join(f"{n or 'n/a'},{games}\n" for n, games in enumerate(right_answers()))
    assert graded(tmp_path, 1, [sheet])["files"][0]["right"] == 15


def test_no_mistake_is_invented(tmp_path):
    right = right_answers()
    sheets = [["1"] * 15, [*right[:-1], "7"], [str(int(n) + 1) for n in right], right[:9]]
    sheets.insert(0, [right[0], "nan", *right[2:]])
    rows = graded(tmp_path, 1, map("\n".join, sheets))["files"]
    assert [row["right"] for row in rows] == [14, 0, 14, 0, 9]
    assert [row["diagnosis"] for row in rows] == [None] * 4 + ["the number of answers is 9, not 15"]


@pytest.mark.parametrize(
    "data",
    [
        b"1200\n34",
        b"Opgave 4\r\n\r\n1.200\r\n34\r\n\r\n",
        b"Question 1: 1,200\nQuestion 2: 34\n",
        b"# by Ann\n1. 1200\n2. 34\n",
        b'answers\n"1200";\n34.0;\n',
        b"1.200e+03\nCounting...\n34",
        b"1,1200\n2,34\n",
        b"question,answer,remark\n1,1200,sure\n2,34,\n",
        b"answer;question\n1 200;1\n34;2\n",
        b'"1","1,200"\n"2","34"\n',
        b"1.0, 1200.0\n2.0, 34.0\n",
        b"1200.000000\n34.000000\n",
        b"1 200\n34\n",
        b"1200 games\t0.02\n34 games\t0.01\n",
        b"Opgave 4\n0) 1200\n1) 34\n",
        b"0 1 2\n2 2 1\n1200\n1 1 0\n0 0 2\n34\n",
        b"Question 1: games = 1200\nQuestion 2: games = 34\n",
        "vervolg = 1200\nvervolg = 34\n".encode("utf-16"),
    ],
)
def test_answers_as_students_write_them(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert read_answers(tmp_path / "a.txt", 2) == [1200, 34]


@pytest.mark.parametrize(
    ("sheet", "error"),
    [
        ("n;games;ms\n1;1200;9\n2;34;7\n", "line 2: more than one column could hold the answers"),
        ("1200 9\n34 7\n", "line 1: more than one column could hold the answers"),
        ("question,answer\n1,\n2,\n", "the file has no answers"),
        ("", "the file has no answers"),
    ],
)
def test_an_unclear_sheet_gets_an_error_and_not_a_mark(tmp_path, sheet, error):
    [row] = graded(tmp_path, 1, [sheet])["files"]
    assert row["error"].startswith(error)


def test_names_stay_text_and_a_missing_file_stops_nothing(tmp_path):
    for name in ("=1+1", "007", "a;@b"):
        (tmp_path / name).write_text("\n".join(right_answers()))
    done = call("gomoku", "check", "--seed", 1, "no", "=1+1", "007", "a;@b", "--csv", cwd=tmp_path)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["file"] for row in rows] == ["no", "'=1+1", "'007", "a;'@b"]
    assert [row["right"] for row in rows] == ["0", "15", "15", "15"]
    assert (done.returncode, rows[0]["error"]) == (2, "No such file or directory")
