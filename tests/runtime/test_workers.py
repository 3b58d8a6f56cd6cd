"""The thread runner."""

import gc
import threading
import time
from contextlib import suppress

import pytest

from gomoku_fast._runtime.control import Buffer, Control
from gomoku_fast._runtime.workers import in_background, run_workers


def test_no_ticket_is_given_twice():
    control = Control()
    taken = run_workers(control, lambda _: [control.take_ticket() for _ in range(500)], 4)
    assert sorted(ticket for tickets in taken for ticket in tickets) == list(range(2000))


def test_the_first_failure_stops_the_others_and_is_raised():
    control, ended = Control(), []

    def work(number):
        if number == 0:
            raise KeyError("first")
        while not control.must_stop:
            time.sleep(0.001)
        ended.append(number)
        control.check()

    with pytest.raises(KeyError, match="first"):
        run_workers(control, work, 3)
    assert sorted(ended) == [1, 2]


def test_a_failure_during_a_tick_is_raised():
    ticking, failing = threading.Event(), threading.Event()

    def work(_):
        ticking.wait()
        failing.set()
        raise KeyError("late")

    with pytest.raises(KeyError, match="late"):
        run_workers(Control(), work, tick=lambda: (ticking.set(), failing.wait()))


def test_a_job_started_by_a_worker_stops_with_the_outer_job():
    outer, inner = Control(), Control()

    def work_until_stopped(_):
        outer.stop()
        while not inner.must_stop:
            time.sleep(0.001)
        return "stopped"

    assert run_workers(outer, lambda _: run_workers(inner, work_until_stopped)) == [["stopped"]]


def test_a_deadline_that_passes_under_nested_workers_can_be_moved_again():
    control = Control(time_limit=0)
    run_workers(control, lambda _: run_workers(control, lambda _: None, 2))
    assert control.must_stop
    control.seconds_left = 60
    assert not control.must_stop


def test_a_failed_job_frees_its_buffers_without_the_garbage_collector():
    control = Control()

    def work(_):
        raise KeyError(Buffer(control, 1000))

    gc.disable()
    try:
        with suppress(KeyError):
            run_workers(control, work, 3)
        assert (control.memory_used, control.memory_peak > 0) == (0, True)
    finally:
        gc.enable()


def test_background_threads_end_with_the_block_even_if_it_fails():
    control, ended = Control(), []

    def work(number):
        while not control.must_stop:
            time.sleep(0.001)
        ended.append(number)

    with pytest.raises(KeyError), in_background(control, work, 2):
        raise KeyError
    assert sorted(ended) == [0, 1]
