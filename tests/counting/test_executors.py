"""Parts on executors."""

import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from gomoku_fast import Board, OutsideFailure, count
from gomoku_fast._counting import remote
from gomoku_fast._counting.count import plan_job
from gomoku_fast._counting.job import Setting
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.control import Control

CASES = [((5, 5, 4), "sweep"), ((4, 4, 4, True), "gravity"), ((2, 5, 3), "recursive")]


def process_pool(workers, **options):
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), **options)


@pytest.mark.parametrize("make_pool", [ThreadPoolExecutor, process_pool])
def test_any_executor_gives_the_same_count(make_pool):
    with make_pool(2) as pool:
        for rules, method in CASES:
            board = Board(*rules)
            board.play(0, 1)
            assert count(board, method=method, executor=pool) == count(board, method=method)


def test_a_broken_executor_is_an_outside_failure():
    dying = process_pool(1, initializer=os._exit, initargs=(1,))
    with dying as pool, pytest.raises(OutsideFailure):
        count(Board(4, 4, 3), executor=pool)


@pytest.fixture
def plans(monkeypatch):
    """The rules of each job that a worker plans. This process stands in for the worker."""

    def plan(board, *rest):
        made.append(board.in_a_row)
        return plan_job(board, *rest)

    made = []
    monkeypatch.setattr(remote, "plan_job", plan)
    monkeypatch.setattr(remote, "_kept", {})
    return made


def sent_off(in_a_row):
    """A job, and its task as a worker receives it."""
    job = plan_job(Board(2, 4, in_a_row), "recursive", Setting(Control(), needs_parts=True))
    return job, pickle.loads(pickle.dumps(remote.PortableTask(job, "recursive", None, 1)))


def test_a_worker_with_another_version_refuses(monkeypatch):
    job, task = sent_off(2)
    monkeypatch.setattr(remote, "__version__", "0.9")
    with pytest.raises(OutsideFailure, match="another version"):
        task(job.parts[0])


def test_two_counts_on_one_worker_are_planned_once_each(plans):
    counts = [sent_off(2), sent_off(3)]
    for job, task in counts * 3:
        assert task(job.parts[0]) == job.run(job.parts[0])
    assert plans == [2, 3]


def test_an_idle_plan_gives_way_to_a_count_that_needs_its_memory(plans, monkeypatch):
    def room_for_one(*limits):
        return Control(memory=0) if remote._kept else new_control(*limits)

    monkeypatch.setattr(remote, "new_control", room_for_one)
    for job, task in (sent_off(2), sent_off(3)):
        assert task(job.parts[0]) == job.run(job.parts[0])
    assert plans == [2, 3, 3]
