"""Self-play in the library."""

import dataclasses
import threading

import pytest

from gomoku_fast import Board, IllegalMove, simulate
from tests.commands import memory_growth
from tests.models.gomoku import Model
from tests.statistics.support import assert_fits, endings, model_chances, position


class FirstCell:
    """A user's player, and a careless one: it leaves its move on the board."""

    def __init__(self):
        self.threads = set()

    def choose(self, board):
        self.threads.add(threading.current_thread())
        move = board.legal_moves()[0]
        board.play(*move)
        return move


@pytest.mark.parametrize(
    "rules",
    [
        (3, 3, 3),
        (3, 3, 3, False, "b2"),
        (2, 4, 3),
        (4, 2, 2),
        (1, 1, 1),
        (2, 2, 10**30),
        (3, 4, 3, True),
        (4, 3, 3, True, "a a a a b"),
    ],
)
def test_random_games_end_as_the_model_says(rules):
    board = position(*rules)
    assert_fits(simulate(board, 200_000, seed=0), model_chances(Model.of(board)))


@pytest.mark.parametrize(("rules", "mean"), [((15, 15, 5), 109.0), ((6, 7, 4, True), 21.31)])
def test_mean_lengths_agree_with_those_of_rgcompiler(rules, mean):
    assert simulate(Board(*rules), 200_000, seed=1).mean_length == pytest.approx(mean, rel=0.003)


@pytest.mark.parametrize("gravity", [False, True])
def test_the_linked_board_carries_on_where_the_packed_one_stops(gravity):
    packed, linked = (simulate(Board(4, n, 4, gravity), 20_000, seed=1) for n in (64, 65))
    assert linked.mean_length / packed.mean_length == pytest.approx(1.01, abs=0.02)


def test_the_totals_follow_from_a_row_for_every_length():
    result = simulate(Board(4, 4, 4), 12_345, seed=3)
    rows = result.by_length
    assert [row.length for row in rows] == list(range(17))
    assert sum(row.games for row in rows) == result.games == 12_345
    assert sum(row.black_wins for row in rows) == result.black_wins
    assert sum(row.white_wins for row in rows) == result.white_wins
    assert rows[16].draws == result.draws > 0
    assert result.mean_length == sum(row.length * row.games for row in rows) / 12_345
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.games = 0


@pytest.mark.parametrize(
    ("rules", "games", "sides"),
    [
        ((15, 15, 5), 5000, {}),
        ((6, 7, 4, True), 20_000, {}),
        ((70, 70, 5), 200, {}),
        ((4, 4, 3), 30, {"black": "tactical"}),
        ((4, 4, 4), 6, {"white": "search", "nodes": 200}),
    ],
)
def test_one_seed_gives_one_result_on_any_number_of_threads(rules, games, sides):
    results = {simulate(Board(*rules), games, seed=0, threads=n, **sides) for n in (1, 2, 5)}
    assert len(results) == 1
    assert sum(row.games for row in results.pop().by_length) == games


def test_other_seeds_and_no_seed_give_other_games():
    assert len({simulate(Board(), 500, seed=s) for s in (0, 1, -1, 2**64, None, None)}) == 6


def test_named_players_vary_from_game_to_game():
    assert len(endings(simulate(Board(6, 6, 4), 20, black="tactical", seed=1))) > 1


@pytest.mark.parametrize(
    ("rules", "ending"),
    [((3, 3, 3, False, "a1 b1 a2 b2 a3"), (5, "black")), ((1, 2, 2, False, "a1 b1"), (2, "draw"))],
)
def test_a_finished_game_is_every_game(rules, ending):
    assert endings(simulate(position(*rules), 7)) == {ending: 7}


def test_own_players_run_on_the_callers_thread_and_cannot_spoil_the_game():
    board, player = Board(3, 3, 3), FirstCell()
    assert endings(simulate(board, 4, black=player, white=player, threads=3)) == {(7, "black"): 4}
    assert player.threads == {threading.current_thread()}
    assert board.moves == ()


@pytest.mark.parametrize(("move", "cause"), [((9, 9), "board"), (None, "pair"), ("a1", "pair")])
def test_a_bad_move_names_its_player(move, cause):
    player = FirstCell()
    player.choose = lambda board: move
    with pytest.raises(IllegalMove, match=f"move 2: White's player chose .*{cause}"):
        simulate(Board(3, 3, 3), 1, white=player)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games"),
        ({"games": 2.5}, "games"),
        ({"games": 10**30}, "games"),
        ({"board": "15x15"}, "board"),
        ({"black": "human"}, "human"),
        ({"white": FirstCell}, "white"),
        ({"threads": 0}, "threads"),
        ({"seed": "1"}, "seed"),
        ({"nodes": 0}, "nodes"),
        ({"move_time": -1}, "move_time"),
        ({"progress": 1}, "progress"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        simulate(**{"board": Board(), "games": 1, **arguments})


def test_a_board_that_was_never_set_up_is_refused():
    with pytest.raises(TypeError, match="never set up"):
        simulate(Board.__new__(Board), 1)


@pytest.mark.parametrize("black", ["random", "tactical"])
def test_progress_rises_to_one_and_can_end_the_job(black):
    shares = []
    simulate(Board(3, 3, 3), 20, black=black, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        simulate(Board(), 10**15, black=black, progress=lambda share: 1 / 0)


@pytest.mark.process_memory
def test_memory_does_not_grow_with_the_games():
    games = "g.simulate(g.Board(3, 3, 3), {}, threads=2)"
    growth = memory_growth("import gomoku_fast as g;" + games.format(1), games.format(4_000_000))
    assert growth < 2_000_000  # half a byte a game
