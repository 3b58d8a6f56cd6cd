"""The forecast under gravity. Its sizes are the same on any machine, unlike its time."""

import pytest

from gomoku_fast import Board
from gomoku_fast._counting.gravity.probe import Probe, work
from gomoku_fast._counting.job import Setting
from gomoku_fast._runtime.control import Control


def probed_work(rules, **options):
    probe = Probe(Board(*rules, True), Setting(Control(3600, 8 << 30), **options))
    return work(probe.take_layers().sizes)


@pytest.mark.parametrize("rules", [(4, 6, 4), (5, 6, 3), (3, 8, 4)])
def test_the_predicted_memory_is_near_the_real_peak(rules):
    control = Control()
    probe = Probe(Board(*rules, True), Setting(control))
    layers = probe.take_layers()
    assert not layers.is_finished
    assert layers.advance_until(lambda: False)
    assert probe.memory / 1.5 < control.memory_peak < probe.memory * 1.5


def test_a_long_count_gets_a_longer_probe_unless_a_player_waits():
    assert probed_work((4, 7, 4)) > 1.5 * probed_work((4, 7, 4), is_hurried=True)


def test_a_count_that_is_far_too_long_gets_the_shortest_probe():
    assert probed_work((6, 7, 4)) == probed_work((6, 7, 4), is_hurried=True)


def test_the_memory_of_a_wide_board_is_foreseen():
    """4x7 peaks at 680 MB."""
    assert 500e6 < Probe(Board(4, 7, 4, True), Setting(Control())).memory < 900e6
