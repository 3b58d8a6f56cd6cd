"""Predicts the time and memory of a count under gravity, from a sample of every layer's profiles.

A sampled profile has a weight: how many it stands for. A move passes that on, divided by the
number of moves that lead to the new profile. The next sample favours the heavy and the large.
"""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gomoku_fast._counting.gravity.profiles import Merger
from gomoku_fast._counting.gravity.slices import Slice, Slicer
from gomoku_fast._counting.gravity.specimen import Specimen
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sums import ways_to_spread
from gomoku_fast._runtime.errors import MemoryBudgetExceeded

BEYOND_ANY_MACHINE = 1e13  # states in one layer

# Work is counted in seconds of one core of a Zen 3.
_WORK_PER_LOAD = 9e-9  # for each entry, row and column that a move carries
_WORK_PER_MOVE = 1.5e-6
_WORK_PER_LINE = 5e-8  # for each profile
_WORK_PER_SAMPLE = 2e-5  # in Python
_FEWEST, _MOST = 4, 300  # profiles in a sample

_LARGE_PROFILE = 1000  # entries: lines do not end so many games that such profiles die out
_BYTES_PER_MOVE, _BYTES_PER_TARGET = 56, 250
_SCRATCH_PER_MOVE = 45  # bytes a thread, for each entry that comes to the largest profile
_OVERLAP = 1.2  # the memory of a layer, with what is left of the one before
_LARGEST_SLICE = 1.4  # times the average


class Effort(NamedTuple):
    """The work for a survey: a share of the count's, up to about so many seconds."""

    share: float
    seconds: float


class _Sample(NamedTuple):
    """A profile of a slice. Its specimen is that of a source while `column` says which move."""

    weight: float
    specimen: Specimen
    name: Slice
    heights: tuple[int, ...]
    column: int = -1


@dataclass
class Survey:
    """The prediction for slices of one depth."""

    depth: int
    work: list[float] = field(default_factory=lambda: [_WORK_PER_SAMPLE])  # of all slices, by moves
    memory: float = 0.0  # of the largest slice
    states: float = 0.0  # in the widest layer of a slice
    is_complete: bool = False  # otherwise it stopped early, and its figures are too low


def survey(slicer: Slicer, depth: int, setting: Setting, effort: Effort) -> Survey:
    """Survey random slices, as far as the effort and the memory allow. It reads no clock."""
    found = Survey(depth)
    with suppress(MemoryBudgetExceeded):  # then the count will find out for itself
        _Surveyor(slicer, setting, effort, found).run()
    return found


class _Surveyor:
    """Follows a sample from layer to layer."""

    def __init__(self, slicer: Slicer, setting: Setting, effort: Effort, found: Survey) -> None:
        self._slicer, self._control, self._found = slicer, setting.control, found
        self._rng, self._merger = random.Random(0), Merger(setting.control)
        self._rooms = [len(column) for column in slicer.columns]
        self._possible = ways_to_spread(self._rooms, sum(self._rooms))
        self._work_per_profile = _WORK_PER_LINE * sum(map(len, slicer.lines))
        self._largest = [1]  # the entries of a profile, by moves
        self._held = self._control.memory_used  # by others
        self._threads, self._effort, self._spent = setting.threads, effort, 0.0

    def run(self) -> None:
        """Fill in the survey. A layer's sample costs a small share of the layer before."""
        found, sample, cost = self._found, self._start(), _WORK_PER_SAMPLE
        least = min(max(self._possible), 10**9) * _WORK_PER_MOVE
        most = 1.5 * self._effort.seconds / len(self._possible)
        for moves in range(1, len(self._possible)):
            work, before = max(least, self._effort.share * found.work[-1]), self._spent
            room = self._control.memory_left * len(sample) // (3 * self._holding)
            drawn = self._draw(sample, max(_FEWEST, min(_MOST, room, min(work, most) // cost)))
            if not (sample := list(self._built(drawn))):
                break
            cost, targets = (self._spent - before) / len(drawn), sum(each.weight for each in drawn)
            del drawn  # which holds the layer before
            self._largest.append(max(1, *(each.specimen.entries for each in sample)))
            is_last = self._must_end()
            growth = self._growth(moves) if is_last else [1.0]
            self._measure(sample, targets, growth)
            if is_last or found.states > BEYOND_ANY_MACHINE:
                apart = math.prod(room + 1 for room in self._rooms[::2])  # stones that never touch
                found.states = max(found.states, min(apart // len(self._possible), 10**100))
                return
        found.is_complete = True

    @property
    def _holding(self) -> int:
        """The bytes of the sample and of the work on it."""
        return max(1, self._control.memory_used - self._held)

    def _must_end(self) -> bool:
        """Whether the effort is spent, or another sample may not fit."""
        control = self._control
        is_too_large = self._found.memory > 4 * control.memory_limit
        is_spent = self._spent > self._effort.seconds * (0.5 if is_too_large else 2)
        return is_spent or self._holding > control.memory_left

    def _start(self) -> list[_Sample]:
        """The starts of some random slices."""
        cells = self._slicer.order[: self._found.depth]
        count = max(2, min(64, 4000 // len(self._slicer.cells)))
        names = {tuple(2 * cell + self._rng.randrange(2) for cell in cells) for _ in range(count)}
        starts = {name: Specimen(self._slicer.frame(name, self._control)) for name in sorted(names)}
        heights = (0,) * len(self._rooms)
        return [_Sample(1 / len(starts), starts[name], name, heights) for name in starts]

    def _moves(self, sample: list[_Sample]) -> list[_Sample]:
        """The profiles that a move leads to, each with one of its sources."""
        targets: dict[tuple[Slice, tuple[int, ...]], _Sample] = {}
        for weight, specimen, name, heights, _ in sample:
            self._control.check()
            begun = len(heights) - heights.count(0)
            for column, height in enumerate(heights):
                if height < self._rooms[column]:
                    after = (*heights[:column], height + 1, *heights[column + 1 :])
                    share = weight / (begun + (height == 0))
                    known = targets.get((name, after))
                    share += known.weight if known else 0
                    targets[name, after] = _Sample(share, specimen, name, after, column)
        self._spent += len(targets) * len(self._rooms) * _WORK_PER_LOAD
        return list(targets.values())

    def _draw(self, sample: list[_Sample], size: float) -> list[_Sample]:
        """Up to `size` of the next profiles, at even steps through their shares of the work."""
        targets = self._moves(sample)
        if len(targets) <= size:
            return targets
        shares = [each.weight * self._work(each.specimen.load, 1, 0) for each in targets]
        step = sum(shares) / size
        drawn, passed = [], self._rng.random() * step
        for each, share in zip(targets, shares, strict=True):
            hits, passed = divmod(passed + share, step)
            if hits:
                drawn.append(each._replace(weight=each.weight * hits * step / share))
        return drawn

    def _built(self, drawn: list[_Sample]) -> Iterator[_Sample]:
        """Make the moves, and keep the profiles that are reached."""
        for each in drawn:
            self._control.check()
            cell = self._slicer.columns[each.column][each.heights[each.column] - 1]
            child = each.specimen.after(self._merger, cell)
            self._spent += _WORK_PER_SAMPLE
            if child is not None:
                self._spent += 2 * self._work(child.carried, child.merges, child.merges)
                yield each._replace(specimen=child)

    def _work(self, load: float, moves: float, profiles: float) -> float:
        """The seconds for building some profiles."""
        return load * _WORK_PER_LOAD + moves * _WORK_PER_MOVE + profiles * self._work_per_profile

    def _growth(self, moves: int) -> list[float]:
        """This layer and the later ones, in units of this one, by a cautious rule: until the board
        is half full, profiles grow by at most the root of what the last half of the moves gave."""
        now, half = self._possible[moves], len(self._possible) // 2
        if self._largest[-1] < _LARGE_PROFILE:
            return [1.0]
        gain = max(1.0, self._largest[-1] / self._largest[moves // 2])
        return [
            min(later, 10**100 * now)
            / now
            * gain ** min(0.5, max(0, min(ahead, half - moves)) / moves)
            for ahead, later in enumerate(self._possible[moves:])
        ]

    def _measure(self, sample: list[_Sample], targets: float, growth: list[float]) -> None:
        """Add layers to the survey. Of `targets` profiles, those of the sample have any games."""
        found, work, states, most_carried = self._found, self._work(0, 0, targets), 0.0, 0
        size = targets * _BYTES_PER_TARGET
        for weight, specimen, _, heights, _ in sample:
            if entries := specimen.entries:
                free = sum(map(int.__lt__, heights, self._rooms))
                work += weight * self._work(specimen.load * free, free, 0)
                size += weight * _OVERLAP * (specimen.size + entries * _way_bytes(heights, entries))
                size += weight * _BYTES_PER_MOVE * (len(heights) + 1)
                states, most_carried = states + weight * entries, max(most_carried, entries * free)
        halved = 2 if self._slicer.is_symmetric else 1
        found.work += [work * factor * 2**found.depth / halved for factor in growth]
        largest = _LARGEST_SLICE if found.depth > 1 else 1 / halved
        scratch = self._threads * _SCRATCH_PER_MOVE * most_carried
        found.memory = max(found.memory, size * max(growth) * largest + scratch)
        found.states = max(found.states, states * max(growth))


def _way_bytes(heights: tuple[int, ...], entries: int) -> float:
    """About the bytes for the largest ways in a profile: a share of the orders of its cells."""
    orders = math.lgamma(sum(heights) + 1) - sum(math.lgamma(height + 1) for height in heights)
    return max(1.0, (orders - math.log(entries) / 2) / math.log(256) + 0.5)
