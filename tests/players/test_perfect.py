"""The players that use the solver: expert, the levels under gravity, perfect and its book."""

import pickle
import random
from collections import Counter

import pytest

from gomoku_fast import (
    Board,
    BudgetExceeded,
    OutsideFailure,
    Position,
    Stone,
    best_line,
    solve,
    solve_moves,
)
from gomoku_fast._engine import book
from gomoku_fast._game.symmetry import symmetries
from gomoku_fast._solving.solver import Solver
from gomoku_fast.players import Advice, PerfectPlayer, SearchPlayer, _perfect, make_player
from gomoku_fast.players._game import Game, Thinking
from tests.players.games import board_after, perfect_result, play_out
from tests.solving.positions import calm_position

CONNECT_FOUR = (6, 7, 4, True)
RULES = Board(*CONNECT_FOUR).rules
LINES, STRATEGY = (
    [line.split() for line in (book.FOLDER / f"{name}.txt").read_text().splitlines()[1:]]
    for name in ("connect-four", "gomoku")
)


@pytest.mark.parametrize("limit", [{"nodes": 3_000_000}, {"move_time": 60}])
def test_the_search_player_finds_the_only_win_of_connect_four(limit):
    board = board_after("d f e d d d d e e", *CONNECT_FOUR)
    assert SearchPlayer(**limit).advise(board) == Advice((0, 1), "white")


def test_the_solver_gets_no_time_to_play_on_an_open_full_board(monkeypatch):
    monkeypatch.setattr(Solver, "attempt", None)
    board = board_after("h8 h9")
    assert SearchPlayer(nodes=100).choose(board) in board.legal_moves()
    with pytest.raises(TypeError):
        SearchPlayer(nodes=100).choose(board_after("d4", 7, 7, 5))


@pytest.mark.parametrize(("rules", "result"), [((6, 6, 5), "draw"), ((4, 30, 5), "draw")], ids=str)
def test_the_search_player_proves_what_only_the_solver_can(rules, result):
    assert SearchPlayer(move_time=60).advise(Board(*rules)).proved == result


@pytest.mark.parametrize("rules", [{"gravity": True}, {"rule": "standard"}, {}], ids=str)
def test_nodes_leave_no_say_to_the_clock(rules):
    board = Board(5, 6, 4, **rules)
    board.play_text("c1 d1 c2 d2 e1 c3")
    hurried, calm = (SearchPlayer(nodes=20_000, move_time=time) for time in (1e-9, 60))
    assert hurried.advise(board) == calm.advise(board)


@pytest.mark.parametrize("gravity", [False, True])
def test_perfect_keeps_the_result(gravity):
    rng, results = random.Random(1), Counter()
    for seed in range(40):
        board, known = calm_position(rng, 4, 4, rng.choice([3, 4]), gravity, 8), {}
        if board.empty_count <= 10:
            result = perfect_result(board, known)
            board.play(*PerfectPlayer(seed).choose(board))
            assert perfect_result(board, known) == result, board
            results[result] += 1
    assert len(results) == 3


def test_perfect_wins_soonest_and_loses_latest():
    rng = random.Random(2)
    for _ in range(10):
        board = calm_position(rng, *CONNECT_FOUR, 20)
        solved = solve_moves(board)
        endings = {each.move: (each.result, each.length) for each in solved.moves}
        assert endings[make_player("perfect").choose(board)] == endings[solved.best_move], board


@pytest.mark.match
def test_perfect_wins_connect_four():
    player = pickle.loads(pickle.dumps(make_player("perfect", seed=1)))
    assert play_out(Board(*CONNECT_FOUR), player, make_player("casual", seed=1)) == "black"


@pytest.mark.parametrize(
    "board", [board_after("h8"), board_after("a1 h8"), Board(70, 70), Board(rule="renju")], ids=repr
)
def test_perfect_refuses_what_it_cannot_solve(board, monkeypatch):
    monkeypatch.setattr(_perfect, "_HASTY_SECONDS", 0.01)
    with pytest.raises(BudgetExceeded, match=r"perfect player cannot solve this game \(\d+x"):
        PerfectPlayer().choose(board)


@pytest.mark.match
def test_club_is_above_casual_under_gravity():
    score = 0
    for seed in range(6):
        club, casual = make_player("club", seed=seed), make_player("casual", seed=seed)
        sides = [(club, casual), (casual, club)][seed % 2]
        result = play_out(board_after("abc"[seed // 2] + " g", *CONNECT_FOUR), *sides)
        score += {"draw": 0, ("black", "white")[seed % 2]: 1}.get(result, -1)
    assert score >= 3


def test_the_book_has_the_published_values_of_the_first_moves():
    results = [book.look_up(board_after(column, *CONNECT_FOUR)).result for column in "abcdefg"]
    assert results == ["white", "white", "draw", "black", "draw", "white", "white"]


def test_the_book_agrees_with_itself_one_move_on():
    for columns, result, best, _ in LINES:
        board = book.board_after(columns + best, RULES)
        if board.move_count <= 4:
            assert book.look_up(board).result == result, columns
            mirrored = book.board_after("".join(str(8 - col - 1) for _, col in board.moves), RULES)
            assert book.look_up(mirrored).result == result, columns


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "result", "best", "length"), LINES[20::60])
def test_the_book_agrees_with_the_solver(columns, result, best, length):
    board = board_after(" ".join(columns + best), *CONNECT_FOUR)
    assert solve(board, memory="1G").result == result
    if length != "-":
        assert len(columns) + len(best_line(book.board_after(columns, RULES), memory="1G")) == int(
            length
        )


@pytest.mark.parametrize("board", [Board(*CONNECT_FOUR), Board()], ids=repr)
def test_solve_never_reads_the_book(board):
    with pytest.raises(BudgetExceeded, match="time limit"):
        solve(board, time_limit=0.05)


def test_the_strategy_answers_every_first_defence():
    board = board_after("h8")
    for defence in board.legal_moves():
        board.play(*defence)
        assert book.look_up(board).result == "black"
        board.undo()
    assert (book.FOLDER / "gomoku.txt").stat().st_size <= 1_000_000


def test_the_strategy_turns_with_the_board():
    for moves, _, best, _ in STRATEGY[::10]:
        *before, move = book.board_after(moves + best, Board().rules).moves
        expected = position_after([*before, move]).canonical()
        for symmetry in symmetries(Board().rules):
            images = [symmetry.image(each, Board().rules) for each in before]
            answer = book.look_up(Board.from_position(position_after(images))).move
            assert position_after([*images, answer]).canonical() == expected


def position_after(moves):
    turn = Stone.WHITE if len(moves) % 2 else Stone.BLACK
    return Position(Board().rules, frozenset(moves[::2]), frozenset(moves[1::2]), turn)


@pytest.mark.slow
@pytest.mark.parametrize(("moves", "result", "best", "length"), STRATEGY[:-120:-10])
def test_the_strategy_agrees_with_the_solver(moves, result, best, length):
    assert solve(book.board_after(moves + best, Board().rules), memory="2G").result == result


@pytest.mark.match
@pytest.mark.parametrize("opponent", ["random", "club"])
def test_perfect_wins_gomoku_as_black(opponent):
    assert (
        play_out(Board(), make_player("perfect", seed=1), make_player(opponent, seed=1)) == "black"
    )


def test_perfect_is_seated_at_gomoku_only_as_black(monkeypatch):
    monkeypatch.setattr(_perfect, "_HASTY_SECONDS", 0.01)
    game = Game(board_after("h8"), "perfect", "human", Thinking())
    for refused in (
        lambda: game.rematch(swapped=True),
        lambda: game.load(Board(), swap2=True),
        lambda: Game(Board(), "human", "perfect", Thinking()),
    ):
        with pytest.raises(BudgetExceeded, match="let it play Black"):
            refused()
    assert (game.first.name, game.board.moves) == ("perfect", ((7, 7),))


def test_a_book_of_another_format_is_refused(tmp_path, monkeypatch):
    (tmp_path / "gomoku.txt").write_text(book.HEADING.replace("format 2", "format 3"))
    monkeypatch.setattr(book, "FOLDER", tmp_path)
    with pytest.raises(OutsideFailure, match="unknown format"):
        book._read(Board().rules)
