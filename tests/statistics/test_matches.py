"""Matches, their ratings, and the games that a simulation keeps."""

import json
import math
import pickle

import numpy
import pytest

from gomoku_fast import Board, Position, Stone, simulate
from gomoku_fast._statistics.matches import rating
from tests.statistics.support import position
from tests.terminal.support import call


class FirstCell:
    def __init__(self):
        self.turns = []

    def choose(self, board):
        self.turns.append(board.turn)
        return board.legal_moves()[0]


@pytest.mark.parametrize(
    ("board", "games", "black"),
    [
        (Board(), 700, "random"),
        (position(4, 5, 3, True, "a a"), 200, "random"),
        (Board(2, 2, 3), 5, "random"),
        (Board(7, 7, rule="renju"), 100, "random"),
        (Board(2, 70, 3), 20, "random"),
        (position(1, 2, 1, False, "a1"), 3, "random"),
        (Board(5, 4, 4), 20, "tactical"),
    ],
)
def test_kept_games_are_the_games_that_were_tallied(board, games, black):
    kept, again = (
        simulate(board, games, black=black, seed=1, keep=True, threads=n) for n in (1, 3)
    )
    assert kept == simulate(board, games, black=black, seed=1)
    assert numpy.array_equal(kept.moves, again.moves)
    assert list(numpy.bincount(kept.lengths)) == numpy.trim_zeros(
        [r.games for r in kept.by_length], "b"
    )
    for moves, length, winner in zip(kept.moves, kept.lengths, kept.winners, strict=True):
        game = Board.from_position(board.start)
        for cell in moves[:length].tolist():
            game.play(divmod(cell, board.cols))
        assert game.is_over
        assert game.winner is (None, Stone.BLACK, Stone.WHITE)[winner]
        assert set(moves[length:]) <= {-1}


def test_saving_loses_no_file(tmp_path):
    (file := tmp_path / "games.txt").write_text("mine")
    with pytest.raises(FileExistsError):
        simulate(Board(1, 1, 1), 2, save=file)
    with pytest.raises(ValueError, match="lists of moves"):
        simulate(
            Board(1, 3, 3),
            2,
            save=file,
            overwrite=True,
            openings=[Position.parse("x..", in_a_row=3)],
        )
    with pytest.raises(ValueError, match=r"endings: \.txt"):
        simulate(Board(1, 1, 1), 2, save=tmp_path / "games.sgf")
    assert file.read_text() == "mine"
    simulate(Board(1, 1, 1), 2, save=file, overwrite=True)
    assert file.read_bytes() == b"a1\na1\n"


@pytest.mark.parametrize(
    ("results", "scores"),  # the score, and the ends of Wilson's interval
    [
        ((81, 182, 0), (81 / 263, 0.2553, 0.3662)),
        ((0, 20, 0), (0, 0, 0.1611)),
        ((1, 1, 0), (0.5, 0.0945, 0.9055)),
    ],
)
def test_the_elo_is_that_of_the_score(results, scores):
    found = rating(*results)
    ends = [1 / (1 + 10 ** (-elo / 400)) for elo in (found.elo, found.elo_low, found.elo_high)]
    assert ends == pytest.approx(scores, abs=1e-4)
    assert rating(results[1], results[0], 0).elo_high == pytest.approx(-found.elo_low)
    assert rating(3, 1, 2).elo == rating(4, 2, 0).elo


def test_colours_alternate_and_the_rating_is_the_first_players():
    own = FirstCell()
    result = simulate(Board(1, 1, 1), 4, black=own, alternate=True)
    assert (own.turns, result.black_wins) == ([Stone.BLACK] * 2, 4)
    assert (result.rating.wins, result.rating.losses, result.rating.elo) == (2, 2, 0)
    result = simulate(Board(), 6, white="tactical", alternate=True, seed=1)
    assert (result.rating.losses, result.rating.elo) == (6, -math.inf)
    assert pickle.loads(pickle.dumps(result)) == result


def test_each_opening_is_played_with_both_colours():
    board, openings = Board(9, 9, 4), ["a1", position(9, 9, 4, False, "b1")]
    games = simulate(board, 6, alternate=True, openings=openings, random_moves=3, seed=1, keep=True)
    starts = [tuple(moves[:4]) for moves in games.moves]
    assert [start[0] for start in starts] == [0, 0, 1, 1, 0, 0]
    assert starts[::2] == starts[1::2]
    assert len(set(starts)) == 3
    assert all(1 <= n <= 7 for start in starts for cell in start[1:] for n in divmod(cell, 9))


def test_random_moves_leave_the_game_to_the_players():
    own = FirstCell()
    simulate(Board(3, 3, 3), 20, black=own, white=own, random_moves=99)
    assert len(own.turns) >= 20


@pytest.mark.parametrize("openings", [[], "a1", [Board(4, 4, 3)], ["z9"], 3])
def test_openings_that_do_not_fit_are_refused(openings):
    with pytest.raises(ValueError, match=r"opening|z9"):
        simulate(Board(3, 3, 3), 2, openings=openings)


def test_the_command_rates_a_match_from_a_file_of_openings(tmp_path):
    (file := tmp_path / "openings").write_text("h8 i9\nh8h9\n")
    match = ("gomoku", "simulate", "--black", "tactical", "--alternate", "--openings", file)
    said = call(*match, "--games", 4, "--seed", 1).stdout
    assert said.endswith("4 won, 0 lost, 0 drawn\nDifference in Elo: +7 or more (95% interval)\n")
    rated = json.loads(call(*match, "--games", 4, "--seed", 1, "--json").stdout)["rating"]
    assert (rated["wins"], rated["elo"], round(rated["elo_low"])) == (4, None, 7)
    file.write_text("h8\nh8 h8\n")
    assert "'h8 h8': move 2: h8 is already occupied" in call(*match).stderr
