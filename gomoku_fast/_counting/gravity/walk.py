"""Counts one slice, by advancing all its games a move at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from gomoku_fast._counting.gravity.layer import Layer
from gomoku_fast._counting.gravity.profiles import Merger
from gomoku_fast._counting.gravity.slices import Slice, Slicer
from gomoku_fast._counting.job import Setting, no_part_fits
from gomoku_fast._counting.sums import add_up
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import run_workers

_WORK_FOR_A_THREAD = 20_000  # entries
_WORK_PER_MOVE = 100


@dataclass
class Walk:
    """Counts parts. The result of one is its share of the tally, for every further move, and then
    a witness for each of its fixed cells: the sequences without a line that leave the cell empty.
    """

    slicer: Slicer
    setting: Setting
    depth: int = 0  # a slice with fewer fixed cells is cut without being tried
    on_layer: Callable[[int, float], object] = lambda moves, share: None

    def run(self, part: Slice) -> list[int]:
        """The result of a part, whatever smaller slices the memory makes necessary."""
        return self._result(part, len(part), 1.0)

    def _result(self, name: Slice, witnesses: int, share: float) -> list[int]:
        """The result of a slice that is `share` of its part, with the witnesses of that part."""
        if len(name) >= self.depth and (whole := self._whole(name, witnesses, share)):
            return whole
        deeper = [depth for depth in self.slicer.depths if depth > len(name)]
        if not deeper:
            raise no_part_fits(self.setting.control)
        slices, results = self.slicer.cut(name, deeper[0]), []
        for each, has_twin in slices.items():
            results.append(self._result(each, witnesses, share / len(slices)))
            if has_twin:
                results.append(self._mirrored(name[:witnesses], results[-1]))
        return add_up(results)

    def _whole(self, name: Slice, witnesses: int, share: float) -> list[int] | None:
        """The result in one go, or None if that does not fit."""
        credited = [number // 2 for number in name if number % 2]
        within_part = [number // 2 for number in name[witnesses:] if number % 2]
        wins, sums, running = [], [0] * witnesses, 0
        try:
            layer = Layer(self.slicer.frame(name, self.setting.control))
            mergers = [Merger(self.setting.control) for _ in range(self.setting.threads)]
            for moves in range(1, len(self.slicer.cells) + 1):
                layer = layer.following()
                self._build(layer, mergers)
                arrived, running = layer.ways(credited, [])
                wins.append(arrived - running)
                for place, number in enumerate(name[:witnesses]):
                    sums[place] += layer.ways(within_part, [number // 2])[1]
                self.on_layer(moves, share)
        except MemoryBudgetExceeded:
            return None
        return [running, *wins, *sums]

    def _build(self, layer: Layer, mergers: list[Merger]) -> None:
        """Build a layer on as many threads as it is worth."""
        work = layer.entries + _WORK_PER_MOVE * layer.moves
        threads = max(1, min(len(mergers), work // _WORK_FOR_A_THREAD))
        layer.expect(threads)

        def fits(thread: int) -> bool:
            try:
                layer.build(mergers[thread], thread)
            except MemoryBudgetExceeded:  # raising would stop the job, which can still be cut
                layer.abandon()
                return False
            return True

        if not all(run_workers(self.setting.control, fits, threads) if threads > 1 else [fits(0)]):
            raise MemoryBudgetExceeded(tr("the layer does not fit"))

    def _mirrored(self, part: Slice, result: list[int]) -> list[int]:
        """The result of a part's mirror image."""
        size = len(self.slicer.cells) + 1
        return result[:size] + [result[size + place] for place in self.slicer.image_places(part)]

    def tally(self, results: dict[Slice, list[int]]) -> list[int]:
        """What parts of one depth and their mirror images add to the tally.

        Two that differ only in the colour of one cell must have the same witness for it.
        """
        size = len(self.slicer.cells) + 1
        images = {self.slicer.image(part): self._mirrored(part, results[part]) for part in results}
        every = images | results
        for part, result in every.items():
            for place, number in enumerate(part):
                other = every.get((*part[:place], number ^ 1, *part[place + 1 :]), result)
                if other[size + place] != result[size + place]:
                    raise ArithmeticError("the parts of this count contradict each other")
        return [sum(result[place] for result in every.values()) for place in range(size)]
