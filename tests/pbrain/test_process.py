"""pbrain-gomoku-fast as a manager runs it."""

import pytest

from gomoku_fast import Board
from gomoku_fast.players import TacticalPlayer
from tests import commands

LONG_SEARCH = "START 20\nINFO timeout_turn 1000000\nTURN 0,0\n"


def ask(engine, text):
    engine.stdin.write(text + "\r\n")
    engine.stdin.flush()
    while (reply := engine.stdout.readline()).startswith("MESSAGE"):
        pass
    return reply


def test_a_whole_game_with_every_reply_flushed():
    board, opponent = Board(), TacticalPlayer(1)
    with commands.start("pbrain") as engine:
        assert ask(engine, "INFO timeout_turn 25\nSTART 15") == "OK\n"
        request = "BEGIN"
        while not board.is_over:
            x, y = map(int, ask(engine, request).split(","))
            board.play(y, x)
            if not board.is_over:
                y, x = opponent.choose(board)
                board.play(y, x)
                request = f"TURN {x},{y}"
        assert ask(engine, "END") == ""
        assert engine.wait(60) == 0


@pytest.mark.parametrize("ending", ["END\nABOUT\n", ""])
def test_end_or_end_of_input_cuts_a_search_short(ending):
    done = commands.run("pbrain", typed=LONG_SEARCH + ending)
    replies = [line for line in done.stdout.splitlines() if not line.startswith("MESSAGE")]
    assert (done.returncode, done.stderr, len(replies)) == (0, "", 2)


def test_there_is_no_banner_and_replies_are_ascii():
    assert commands.run("pbrain").stdout == ""
    assert commands.run("pbrain", typed="zé\n").stdout == "UNKNOWN command 'z\\xe9'\n"


def test_ctrl_c_exits_with_130():
    with commands.start("pbrain") as engine:
        assert ask(engine, LONG_SEARCH) == "OK\n"
        commands.press_ctrl_c(engine)
        assert (engine.wait(60), engine.stderr.read()) == (130, "")


def test_a_manager_that_stops_listening_is_left_in_silence():
    with commands.start("pbrain") as engine:
        engine.stdout.close()
        engine.stdin.write("ABOUT\n")
        engine.stdin.flush()
        assert (engine.wait(60), engine.stderr.read()) == (0, "")


def test_the_command_line():
    assert "Example:" in commands.run("pbrain", "--help").stdout
    assert commands.run("pbrain", "--version").stdout.startswith("pbrain-gomoku-fast, version")
    assert commands.run("pbrain", "--fast").returncode == 2


def test_nothing_is_printed_after_end():
    with commands.start("pbrain") as engine:
        assert ask(engine, LONG_SEARCH) == "OK\n"
        assert (ask(engine, "END"), engine.wait(60)) == ("", 0)


def test_yxstop_gets_the_move_at_once_and_the_engine_goes_on():
    with commands.start("pbrain") as engine:
        assert ask(engine, LONG_SEARCH) == "OK\n"
        assert "," in ask(engine, "yxstop")
        assert ask(engine, "RESTART") == "OK\n"


def test_a_long_search_is_reported_as_it_goes():
    with commands.start("pbrain") as engine:
        assert ask(engine, LONG_SEARCH) == "OK\n"
        first, second = (engine.stdout.readline().split() for _ in range(2))
        assert first[:2] == second[:2] == ["MESSAGE", "depth"]
        assert int(first[4].strip(",")) < int(second[4].strip(","))
        assert "," in ask(engine, "yxstop")


def test_the_engine_exits_after_refusing_a_rule():
    with commands.start("pbrain") as engine:
        assert ask(engine, "START 15\nINFO rule 2\nBEGIN") == "OK\n"
        assert engine.stdout.readline().startswith("ERROR rule 2")
        assert engine.wait(60) == 2
