"""Counts the first layers under gravity, and predicts from them the time and memory of all."""

import math
import time
from collections.abc import Sequence

from gomoku_fast._counting.gravity.growth import later_layers
from gomoku_fast._counting.gravity.layers import BYTES_PER_SOURCE, Layers
from gomoku_fast._counting.job import Setting
from gomoku_fast._game.linked_board import LinkedBoard

MOST_SPLITS = 8  # first moves

# Work is counted in seconds of one thread on a nominal machine.
_WORK_PER_STATE = 8e-8
_WORK_PER_PROFILE = 4e-5  # spent in Python, so threads do not share it
_LEAST_WORK, _MOST_WORK = 0.4, 25.0
_PROBED_SHARE = 0.1  # of the predicted work, or of the time limit if that is less
_WORST_EXCESS = 3  # of the shortest probe's prediction over the real sizes
_HOPELESS_PROFILES = 10**15  # then one layer is probe enough
_LEAST_BYTES_PER_STATE = 19
_SETTLED_SHARE = 0.85  # of the probe's bytes a state: scratch tables weigh less in wider layers


def work(sizes: Sequence[tuple[float, float]], threads: int = 1) -> float:
    """The nominal seconds that layers of these (profiles, states) take."""
    return sum(p * _WORK_PER_PROFILE + s * _WORK_PER_STATE / threads for p, s in sizes)


class Probe:
    """`sizes` has all layers, counted or predicted. `memory` is the peak of a count in one go."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        self._setting = setting
        layers = Layers(board, setting)
        self._rooms = [len(column) for column in layers.columns]
        self._is_symmetric = layers.is_symmetric
        self._clock: list[float] = []  # when each layer was complete
        self._peak = 0  # bytes, up to the last complete layer
        fits = layers.advance_until(lambda: self._is_enough(layers))
        self._layers = layers if fits and not setting.needs_parts else None
        self.sizes = self._all_sizes(layers)
        self.memory = self._widest(self.sizes, self._bytes_per_state(layers))
        self.seconds = self._work_with_splits(self.sizes, self.memory) * self._pace(layers)

    def take_layers(self) -> Layers | None:
        """The layers counted so far, once, for a count that carries on from them."""
        layers, self._layers = self._layers, None
        return layers

    def _is_enough(self, layers: Layers) -> bool:
        """Note what the layers have cost, and say whether to stop: a longer count gets more."""
        self._clock.append(time.perf_counter())
        self._peak = self._setting.control.memory_peak
        if math.prod(room + 1 for room in self._rooms) > _HOPELESS_PROFILES:
            return len(layers.sizes) > 1
        if work(layers.sizes) <= _LEAST_WORK:
            return False
        sizes, limit = self._all_sizes(layers), self._setting.control.time_limit
        if self._setting.is_hurried or not self._setting.runs_here or self._is_far_too_long(sizes):
            return True
        has_its_share = work(layers.sizes) > _PROBED_SHARE * min(work(sizes), limit)
        return has_its_share or work(sizes[: len(layers.sizes) + 1]) > _MOST_WORK

    def _is_far_too_long(self, sizes: Sequence[tuple[float, float]]) -> bool:
        """Whether no longer probe could bring the prediction within the time limit."""
        least = [(profiles, states / _WORST_EXCESS) for profiles, states in sizes]
        memory = self._widest(least, _LEAST_BYTES_PER_STATE)
        return self._work_with_splits(least, memory) > self._setting.control.time_limit

    def _work_with_splits(self, sizes: Sequence[tuple[float, float]], memory: float) -> float:
        """A split about halves the memory, but the first one loses a symmetry that did so too."""
        excess = memory / max(1, self._setting.control.memory_limit)
        splits = max(
            math.ceil(math.log2(excess)) + (excess > 1 and self._is_symmetric),
            self._setting.needs_parts,
        )
        growth = math.pow(max(1.0, len(self._rooms) / 2), min(splits, MOST_SPLITS))
        return work(sizes, self._setting.threads) * growth

    def _all_sizes(self, layers: Layers) -> list[tuple[float, float]]:
        """The (profiles, states) of the counted layers, and of the predicted ones after them."""
        later = [] if layers.is_finished else later_layers(layers.sizes, self._rooms)
        return [*layers.sizes, *later]

    def _pace(self, layers: Layers) -> float:
        """Real seconds for a nominal one, in the last two layers. A tiny probe tells nothing."""
        if len(layers.sizes) < 3 or work(layers.sizes) < _LEAST_WORK:
            return 1.0
        return (self._clock[-1] - self._clock[-3]) / work(layers.sizes[-2:], self._setting.threads)

    def _bytes_per_state(self, layers: Layers) -> float:
        """What a state takes with its share of the tables. Short lines make that much more."""
        profiles, states = max(layers.sizes, key=lambda size: size[1])
        measured = (self._peak - self._widest([(profiles, 0)], 0)) / states
        is_telling = work(layers.sizes) >= _LEAST_WORK
        return max(_LEAST_BYTES_PER_STATE, _SETTLED_SHARE * measured if is_telling else 0)

    def _widest(self, sizes: Sequence[tuple[float, float]], bytes_per_state: float) -> float:
        """The bytes of the widest of these layers."""
        return max(p * BYTES_PER_SOURCE * len(self._rooms) + s * bytes_per_state for p, s in sizes)
