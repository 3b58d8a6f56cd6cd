"""The state of a game, driven as a front end drives it, without any dialogue."""

import pytest
from click.testing import CliRunner

from gomoku_fast import Board, Stone
from gomoku_fast._cli.commands import play
from gomoku_fast._engine import engine
from gomoku_fast.players._game import Game, Phase, Thinking


def swap2(first="human", second="human"):
    return Game(Board(rule="standard"), first, second, Thinking(seed=1, nodes=100), swap2=True)


@pytest.mark.parametrize(
    ("choices", "actors", "black"),
    [
        ([Stone.BLACK], "1112", "second"),
        ([Stone.WHITE], "1112", "first"),
        ([None, Stone.BLACK], "1112221", "first"),
        ([None, Stone.WHITE], "1112221", "second"),
    ],
)
def test_a_swap2_opening_asks_the_right_player(choices, actors, black):
    game, choices, asked = swap2(), iter(choices), ""
    while game.phase is not Phase.MOVE:
        asked += "1" if game.actor is game.first else "2"
        if game.phase is Phase.CHOICE:
            game.choose(next(choices))
        else:
            game.play((0, game.board.move_count))
    assert (asked, game.undoable, game.board.turn) == (actors, 0, Stone.WHITE)
    assert game.seats[Stone.BLACK] is getattr(game, black)
    assert game.actor is game.seats[Stone.WHITE]


def test_a_request_at_the_wrong_phase_changes_nothing():
    game = swap2()
    for col in range(3):
        for request in (game.resign, game.undo, game.redo, game.let_computer_act):
            with pytest.raises(ValueError, match=r"not possible now|undo|redo"):
                request()
        game.play((0, col))
    with pytest.raises(ValueError, match="not possible now"):
        game.play((5, 5))
    game.choose(Stone.BLACK)
    game.resign()
    for request in (lambda: game.play((5, 5)), lambda: game.choose(None), lambda: game.hint(1)):
        with pytest.raises(ValueError, match=r"the game is over|not possible now"):
            request()
    assert (game.phase, game.board.move_count, game.undo()) == (Phase.OVER, 3, ())
    assert game.phase is Phase.MOVE


def test_two_computers_play_an_opening_and_a_rematch_changes_their_places():
    game = swap2("tactical", "random")
    while game.phase is not Phase.OVER:
        game.let_computer_act()
    assert game.seats[game.board.winner].name == "tactical"
    game.rematch(swapped=True)
    assert (game.actor.name, game.phase, game.board.moves) == ("random", Phase.OPENING, ())


@pytest.mark.parametrize(
    ("flags", "threads"), [("", None), ("--nodes 50", 1), ("--nodes 50 --threads 3", 3)]
)
def test_the_players_and_the_hints_of_a_game_get_its_threads(monkeypatch, flags, threads):
    asked = []
    monkeypatch.setattr(engine, "thread_count", lambda wanted: asked.append(wanted) or 1)
    words = f"-m 3 -n 3 -k 3 --black search --white expert {flags}".split()
    assert CliRunner().invoke(play.command, words).exit_code == 0
    assert asked == [threads] * 3
