"""Sliced counts under gravity agree with whole ones, and with the recursion."""

import random

import pytest

from gomoku_fast import Board, BudgetExceeded, count, forecast
from gomoku_fast._counting.checkpoint import Checkpoint
from gomoku_fast._counting.gravity.slices import Slicer
from gomoku_fast._counting.gravity.walk import Walk
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.methods import plan_job
from gomoku_fast._counting.results import game_count, tally_endings
from gomoku_fast._runtime.control import Control
from tests.models.gomoku import random_position, random_set_up


def parts_of(walk, depth):
    depth = max(each for each in walk.slicer.depths if each <= depth)
    return {part: walk.run(part) for part in walk.slicer.cut((), depth)}


def sliced(board, depth, threads=1):
    walk = Walk(Slicer(board), Setting(Control(), threads))
    return game_count(tally_endings(board, walk.tally(parts_of(walk, depth))), "").by_length


@pytest.mark.parametrize("make", [random_position, random_set_up])
@pytest.mark.parametrize("seed", range(25))
def test_slices_agree_with_the_recursion(seed, make):
    rng = random.Random(seed)
    board = make(rng, rng.randint(2, 7), rng.randint(2, 5), rng.randint(2, 5), True, empty=11)
    if not board.is_over:
        expected = count(board, method="recursive").by_length
        assert sliced(board, 0) == sliced(board, rng.randint(1, 5)) == expected


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ((3, 5, 3), ""),
        ((4, 4, 3), ""),
        ((5, 5, 4), "c c c c b a d e"),
        ((5, 5, 4), "a b b c d c c d e a"),
    ],
)
def test_slices_of_any_depth_agree_with_a_count_that_merges_no_mirror_images(rules, moves):
    board = Board(*rules, gravity=True)
    board.play_text(moves)
    whole = count(board, route=1).by_length
    assert [sliced(board, depth, threads=2) for depth in (1, 2, 4)] == [whole] * 3


def test_a_part_has_one_result_however_it_is_cut():
    slicer, setting = Slicer(Board(3, 5, 3, True)), Setting(Control())
    assert parts_of(Walk(slicer, setting, depth=6), 3) == parts_of(Walk(slicer, setting), 3)
    slicer = Slicer(Board(4, 4, 3, True))
    assert parts_of(Walk(slicer, setting, depth=6), 2) == parts_of(Walk(slicer, setting), 2)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_slice_that_runs_out_of_memory_is_cut(threads):
    slicer, roomy = Slicer(Board(5, 4, 4, True)), Control()
    whole = Walk(slicer, Setting(roomy, threads)).run(())
    tight = Control(None, roomy.memory_peak * 2 // 3)
    assert Walk(slicer, Setting(tight, threads)).run(()) == whole
    assert tight.memory_used == 0


def test_a_budget_that_no_slice_fits_is_refused():
    with pytest.raises(BudgetExceeded, match="even the smallest parts"):
        Walk(Slicer(Board(4, 4, 4, True)), Setting(Control(None, 5000))).run(())
    with pytest.raises(BudgetExceeded, match="even the smallest parts"):
        plan_job(Board(3, 9, 4, True), "gravity", Setting(Control(None, 1_000_000)))


def test_slices_that_disagree_where_their_cell_is_empty_are_not_added_up():
    walk = Walk(Slicer(Board(4, 4, 3, True)), Setting(Control()))
    results = parts_of(walk, 2)
    next(iter(results.values()))[-1] += 1
    with pytest.raises(ArithmeticError, match="contradict"):
        walk.tally(results)


def test_states_and_ways_of_several_words():
    """Up to 78 lines are open at once. The first release, with other code, gave these numbers."""
    result = count(Board(80, 2, 40, gravity=True))
    assert result.black_wins == 2718724943088406612382451906
    assert result.games == 92045125813734237931381989424699460050457084894


def test_a_checkpoint_keeps_slices_that_the_budget_would_not_ask_for(tmp_path):
    board = Board(4, 4, 4, gravity=True)
    results = parts_of(Walk(Slicer(board), Setting(Control())), 4)
    saved = Checkpoint(tmp_path, board.position, "gravity", 0)
    saved.load(list(results))
    saved.save(*max(results.items()))
    plan = forecast(board, checkpoint=tmp_path)
    assert (plan.parts, plan.parts_done) == (len(results), 1)
    assert plan.parts > forecast(board, checkpoint=tmp_path / "other").parts
    assert count(board, checkpoint=tmp_path) == count(board)
