"""Sliced counts under gravity agree with whole ones, and with the recursion."""

import random

import pytest

from gomoku_fast import Board, BudgetExceeded, count, forecast
from gomoku_fast._counting.checkpoint import Checkpoint
from gomoku_fast._counting.gravity.job import GravityJob
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.results import game_count
from gomoku_fast._runtime.control import Control
from tests.counting.test_agreement import open_position
from tests.models.gomoku import random_position, random_set_up


def job_for(board, threads=1, cut_to=0):
    """A job that cuts until so many cells are fixed."""
    job = GravityJob(board, Setting(Control(), threads))
    job._expected.depth = cut_to
    return job


def parts_of(job, depth):
    slicer = job._slicer
    depth = max(each for each in slicer.depths if each <= depth)
    return {part: job.run(part) for part in slicer.cut((), slicer.order[:depth])}


def sliced(board, depth, threads=1):
    job = job_for(board, threads)
    return game_count(job.combine(parts_of(job, depth)), "").by_length


def run_within(memory, board, threads=1):
    """The whole count in a budget that the forecast did not know of, and its Control."""
    job = job_for(board, threads)
    job.setting = Setting(Control(None, memory), threads)
    return job.run(()), job.setting.control


@pytest.mark.parametrize("make", [random_position, random_set_up])
@pytest.mark.parametrize("seed", range(25))
def test_slices_agree_with_the_recursion(seed, make):
    rng = random.Random(seed)
    board = open_position(
        lambda: make(rng, rng.randint(2, 7), rng.randint(2, 5), rng.randint(2, 5), True, empty=11)
    )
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
    whole = count(board, method="gravity", route=1).by_length
    assert [sliced(board, depth, threads=2) for depth in (1, 2, 4)] == [whole] * 3


@pytest.mark.parametrize(("rules", "depth"), [((3, 5, 3), 3), ((4, 4, 3), 2)])
def test_a_part_has_one_result_however_it_is_cut(rules, depth):
    board = Board(*rules, True)
    assert parts_of(job_for(board, cut_to=6), depth) == parts_of(job_for(board), depth)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_slice_that_runs_out_of_memory_is_cut(threads):
    whole, roomy = run_within(None, Board(5, 4, 4, True), threads)
    in_pieces, tight = run_within(roomy.memory_peak * 2 // 3, Board(5, 4, 4, True), threads)
    assert (in_pieces, tight.memory_used) == (whole, 0)


def test_a_budget_that_no_slice_fits_is_refused():
    with pytest.raises(BudgetExceeded, match="more memory than its budget"):
        run_within(5000, Board(4, 4, 4, True))
    with pytest.raises(BudgetExceeded, match="even the smallest parts"):
        GravityJob(Board(3, 9, 4, True), Setting(Control(None, 1_000_000)))


def test_slices_that_disagree_where_their_cell_is_empty_are_not_added_up():
    job = job_for(Board(4, 4, 3, True))
    results = parts_of(job, 2)
    next(iter(results.values()))[-1] += 1
    with pytest.raises(ArithmeticError, match="contradict"):
        job.combine(results)


def test_states_and_ways_of_several_words():
    """Up to 78 lines are open at once. The first release, with other code, gave these numbers."""
    result = count(Board(80, 2, 40, gravity=True))
    assert result.black_wins == 2718724943088406612382451906
    assert result.games == 92045125813734237931381989424699460050457084894


def test_a_checkpoint_keeps_slices_that_the_budget_would_not_ask_for(tmp_path):
    board = Board(4, 4, 4, gravity=True)
    results = parts_of(job_for(board), 4)
    saved = Checkpoint(tmp_path, board.position, "gravity", 0)
    saved.load(list(results))
    saved.save(*max(results.items()))
    plan = forecast(board, checkpoint=tmp_path)
    assert (plan.parts, plan.parts_done) == (len(results), 1)
    assert plan.parts > forecast(board, checkpoint=tmp_path / "other").parts
    assert count(board, checkpoint=tmp_path) == count(board)
