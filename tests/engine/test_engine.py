"""The engine: its candidates, its reports, its tables and its manners."""

import copy
import math
import pickle
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from gomoku_fast import Board, BudgetExceeded, Engine, Limit, Position, solve, solve_moves
from gomoku_fast._engine.evaluation import PROVED_SCORE
from gomoku_fast._game.rules import RULE_NAMES
from tests import commands
from tests.players.games import board_after, perfect_result

CONNECT_FOUR = (6, 7, 4, True)
QUIET = "h8 h9 j10 i9 g9 i7"
FOREVER = Limit(math.inf)


def unfinished(rng, moves, *size, **rules):
    while True:
        board = Board(*size, **rules)
        while board.move_count < moves and not board.is_over:
            board.play_random(rng)
        if not board.is_over:
            return board


def after(board, *moves):
    game = board.copy()
    for move in moves:
        game.play(*move)
    return game


def check_candidates(board, found, top, result_of):
    """All that holds for any evaluation, with `result_of` as the judge of what it calls proved."""
    moves, scores = zip(*((each.move, each.score) for each in found.candidates), strict=True)
    assert len(set(moves)) == len(moves) == min(top or math.inf, len(board.legal_moves()))
    assert list(scores) == sorted(scores, reverse=True)
    assert found.proved in (None, result_of(board)), board
    assert found.proved in (None, found.candidates[0].proved), board
    for each in found.candidates:
        end = after(board, *each.line)
        assert each.line[0] == each.move
        assert (abs(each.score) >= PROVED_SCORE) == (each.proved in ("black", "white")), board
        if each.proved:
            assert each.proved == result_of(after(board, each.move)) == result_of(end), board
            assert end.stone_count <= (each.length or math.inf), board


@pytest.mark.parametrize("rule", RULE_NAMES)
@pytest.mark.parametrize("nodes", [1, 40, 20_000])
def test_all_that_is_called_proved_agrees_with_minimax(rule, nodes):
    rng, engine, proofs = random.Random(nodes), Engine(), Counter()
    for _ in range(25):
        size = (2, 9, 5) if rule == "renju" else (3, 5, rng.choice([3, 4]), rng.random() < 0.5)
        board, known = unfinished(rng, size[0] * size[1] - 7, *size, rule=rule), {}
        top = rng.choice([1, 3, None])
        found = engine.analyse(board, Limit(nodes=nodes), top)
        check_candidates(board, found, top, lambda game: perfect_result(game, known))  # noqa: B023
        proofs.update(each.proved for each in found.candidates)
    assert proofs[None] == 0 < proofs["draw"]


@pytest.mark.parametrize(
    "rules", [(4, 4, 3), (5, 5, 4), (6, 6, 4), (4, 5, 4, True), (5, 5, 4, True)], ids=str
)
@pytest.mark.parametrize("nodes", [20, 1000, 50_000])
def test_proofs_on_a_small_budget_agree_with_a_fresh_solver(rules, nodes):
    rng, engine, proofs = random.Random(nodes), Engine(), 0
    for _ in range(8):
        board, top = unfinished(rng, rng.randrange(7, 12), *rules), rng.choice([1, 3, None])
        reports = []
        engine.analyse(board, Limit(nodes=nodes), top, reports.append)
        for found in reports[:1] + reports[-2:]:
            check_candidates(board, found, top, lambda game: solve(game).result)
        proofs += sum(each.proved is not None for each in reports[-1].candidates)
    assert proofs


@pytest.mark.parametrize("top", [1, 3, None])
def test_under_gravity_the_best_moves_are_those_with_the_best_exact_lengths(top):
    rng, engine = random.Random(2), Engine()
    for _ in range(6):
        board = unfinished(rng, 18, *CONNECT_FOUR)
        endings = {each.move: (each.result, each.length) for each in solve_moves(board).moves}
        signs = {board.turn.value: 1, "draw": 0, board.turn.opponent.value: -1}
        best = sorted(endings.values(), key=lambda end: -signs[end[0]] * (100 - end[1]))[:top]
        found = engine.analyse(board, Limit(nodes=10**8), top).candidates
        assert [(each.proved, each.length) for each in found] == best, board
        assert [endings[each.move] for each in found] == best, board


def test_the_book_gives_every_first_move_of_connect_four_without_the_solver():
    found = Engine().analyse(Board(*CONNECT_FOUR), Limit(nodes=1), top=None)
    by_column = sorted(found.candidates, key=lambda each: each.move)
    # As published by Pascal Pons's solver: -2, -1, 0, 1, 0, -1 and -2.
    assert [each.length for each in by_column] == [40, 42, 42, 41, 42, 42, 40]
    assert [each.proved[0] for each in by_column] == list("wwdbdww")
    assert (found.proved, found.candidates[0].move) == ("black", (0, 3))
    assert Engine(book=False).analyse(Board(*CONNECT_FOUR), Limit(nodes=100)).proved is None


@pytest.mark.parametrize("top", [1, 4, None])
@pytest.mark.parametrize("moves", ["", QUIET, "a1 h8 a2 h9 a3 o15 a4"])
def test_there_are_as_many_candidates_as_were_asked_for(moves, top):
    board = board_after(moves)
    found = Engine().analyse(board, Limit(nodes=20_000), top)
    check_candidates(board, found, top, lambda game: "black")
    assert len(found.candidates[0].line) > 1
    assert 0 < found.depth < found.nodes <= 20_000


def test_the_search_goes_on_after_the_solver_has_given_up():
    found = Engine(book=False).analyse(Board(*CONNECT_FOUR), Limit(nodes=150_000))
    assert (found.proved, found.nodes) == (None, 150_000)


def test_a_proved_win_comes_with_its_line_to_the_end():
    board = board_after("h8 h9 g7 i9 g9 g8 f7 i7")
    [best] = Engine().analyse(board, Limit(nodes=10**6), top=1).candidates
    end = after(board, *best.line)
    assert (best.proved, end.winner.value) == ("black", "black")
    assert board.stone_count + 5 < end.stone_count <= best.length


def test_the_other_moves_are_searched_on_after_a_proof():
    found = Engine().analyse(board_after("h8 i9 h9 h10 j8 i8 i7 g9"), Limit(nodes=100_000), top=5)
    assert (found.proved, found.candidates[-1].proved, found.nodes) == ("black", None, 100_000)


def test_a_finished_game_has_a_result_and_no_candidates():
    for size in (3, 70):
        found = Engine().analyse(board_after("a1", size, size, 1))
        assert (found.candidates, found.proved) == ((), "black")


def test_a_board_that_is_too_large_gets_one_candidate():
    board, reports = board_after("a1 z9 b1 z20 c1 z30 d1 z40", 70, 70), []
    found = Engine().analyse(board.position, report=reports.append)
    assert [(each.move, each.proved, each.length) for each in found.candidates] == [
        ((0, 4), "black", 9)
    ]
    assert reports == [found]


def test_with_nodes_a_new_engine_repeats_and_a_seed_varies_it():
    def found(engine):
        return engine.analyse(board_after(QUIET), Limit(nodes=5000))

    used = Engine(seed=1)
    first = found(used)
    twins = Engine(seed=1), copy.copy(used), pickle.loads(pickle.dumps(used))
    assert [found(twin) for twin in twins] == [first] * 3
    assert found(Engine()) == found(Engine()) != first
    assert pickle.loads(pickle.dumps(first)) == first


def test_the_table_of_the_search_is_kept():
    engine, board = Engine(), board_after(QUIET)
    depths = [engine.analyse(board, Limit(nodes=20_000), top=1).depth for _ in range(5)]
    assert depths[-1] > depths[0]


@pytest.mark.parametrize(
    ("moves", "rules"),
    [("", (4, 6, 4, True)), ("c3 c4", (5, 6, 4)), ("a1", (9, 8, 3, True))],
    ids=str,
)
def test_the_table_of_the_solver_is_kept(moves, rules):
    engine, board = Engine(), board_after(moves, *rules)
    assert engine.solve(board).result == solve(board).result
    first = engine._control.work_done
    assert engine.solve(board.position).result == solve(board).result
    assert engine._control.work_done < first / 5


@pytest.mark.parametrize("rule", ["freestyle", "standard"])
def test_kept_proofs_tell_rules_and_turns_apart(rule):
    engine, results = Engine(), set()
    for length, turn in [*product((3, 4), ("black", "white"))] * 2:
        position = Position.parse("..../.xo./....", in_a_row=length, rule=rule, turn=turn)
        assert engine.solve(position).result == solve(position).result, position
        results.add(solve(position).result)
    assert results == {"black", "white", "draw"}


def test_reports_come_on_the_callers_thread_and_end_with_the_answer():
    reports, threads = [], set()

    def report(found):
        reports.append(found)
        threads.add(threading.current_thread())

    found = Engine().analyse(board_after(QUIET), Limit(nodes=150_000), report=report)
    depths = [each.depth for each in reports]
    assert (reports[-1], threads) == (found, {threading.current_thread()})
    assert sorted(depths) == depths
    assert set(depths) == set(range(1, found.depth + 1))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("moves", "rules"), [(QUIET, ()), ("d", (7, 8, 4, True))], ids=str)
def test_another_thread_can_stop_it_and_it_goes_on_afterwards(moves, rules, threads):
    engine, board, is_deep = Engine(threads=threads), board_after(moves, *rules), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(
            engine.analyse, board, FOREVER, 3, lambda f: f.depth > 3 and is_deep.set()
        )
        assert is_deep.wait(60)
        assert engine.is_busy
        engine.stop()
        found = future.result(60)
    assert (len(found.candidates), found.depth > 3, engine.is_busy) == (3, True, False)
    assert engine.analyse(board, Limit(nodes=3000)).nodes == 3000


def test_a_stopped_solve_is_refused():
    engine = Engine()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(engine.solve, Board(8, 8), time_limit=None)
        while not future.done():
            engine.stop()
        with pytest.raises(BudgetExceeded, match="was stopped"):
            future.result()
    with pytest.raises(BudgetExceeded, match="time limit"):
        engine.solve(Board(8, 8), time_limit=0.01)


def test_threads_share_the_table_of_the_search_and_prove_the_same():
    board = board_after("h8 h9 g7 i9 g9 g8 f7 i7")
    assert Engine(threads=3).analyse(board, Limit(nodes=10**7), top=1).proved == "black"
    found = Engine(threads=3).analyse(board_after(QUIET), Limit(nodes=150_000))
    assert (len(found.candidates), found.proved, found.nodes <= 150_000) == (3, None, True)


@pytest.mark.parametrize("threads", [1, 2])
def test_it_thinks_on_after_the_solver_has_had_its_turn(threads):
    began = time.monotonic()
    found = Engine(threads=threads, book=False).analyse(Board(), Limit(1.5), top=1)
    assert found.proved is None
    assert time.monotonic() - began >= 1.4


def test_threads_that_share_an_engine_take_turns():
    engine, boards = Engine(), [Board(3, 3, 3), Board(3, 4, 3), Board(4, 4, 4, True)] * 4
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda board: engine.analyse(board, Limit(nodes=10**5)).proved, boards)
    assert list(found) == ["draw", "black", "draw"] * 4


def test_another_thread_may_move_on_the_board_meanwhile():
    board = board_after("c3 c4", 5, 6, 4)

    def report(_):
        while not board.is_over:
            board.play_random()

    assert Engine().analyse(board, Limit(nodes=10**6), report=report).proved == "black"


def test_a_failing_report_ends_the_question_but_not_the_engine():
    engine, board = Engine(), board_after(QUIET)
    with pytest.raises(RuntimeError, match="another question"):
        engine.analyse(board, FOREVER, report=lambda _: engine.solve(board))
    assert engine.solve(Board(3, 3, 3)).result == "draw"


@pytest.mark.process_memory
def test_the_tables_stay_within_the_budget():
    job = """
engine = Engine(memory="60M")
for rules in (6, 7, 4, True), (8, 8, 5):
    with suppress(BudgetExceeded):
        engine.solve(Board(*rules), time_limit=0.4)
    assert len(engine.analyse(Board(64, 64), Limit(100, 20_000)).candidates) == 3
assert psutil.Process().memory_info().rss < 60 << 20
"""
    set_up = "from gomoku_fast import *; from contextlib import suppress; import psutil"
    assert 8 << 20 < commands.memory_growth(set_up, job) < 40 << 20


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("seconds", lambda: Limit(0)),
        ("nodes", lambda: Limit(nodes=1.5)),
        ("threads", lambda: Engine(threads=0)),
        ("memory", lambda: Engine("lots")),
        ("limit", lambda: Engine().analyse(Board(), 1.0)),
        ("top", lambda: Engine().analyse(Board(), top=0)),
        ("report", lambda: Engine().analyse(Board(), report=3)),
        ("board", lambda: Engine().analyse("h8")),
        ("time_limit", lambda: Engine().solve(Board(), time_limit=-1)),
    ],
)
def test_a_bad_argument_is_named(name, call):
    with pytest.raises(ValueError, match=name):
        call()
