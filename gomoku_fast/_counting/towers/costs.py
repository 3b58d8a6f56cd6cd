"""Predicts the time and the memory of a slice, from the numbers of its bags."""

import math

from gomoku_fast._counting.towers.circuit import count_gates
from gomoku_fast._counting.towers.layouts import SIGNAL_BYTES
from gomoku_fast._counting.towers.slices import Bases, Towers

# Seconds on an AMD Zen 3, for a whole bag, a gate, a half bag and a pair of kinds.
_PER_BAG, _PER_GATE, _PER_HALF, _PER_KINDS = 16e-9, 0.6e-9, 0.55e-6, 0.5e-6
_GATES_IN_CACHE = 60_000  # a larger circuit takes twice as long for each
_BYTES_PER_BAG, _BYTES_PER_HALF = 2.0, 120
_BITS_IN_A_DIGIT = 60


class Costs:
    """The costs of slices on one thread that has `memory` bytes."""

    def __init__(self, towers: Towers, memory: float) -> None:
        self._towers, self._memory, rules = towers, max(1.0, memory), towers.rules
        self._power = 0.0  # the time grows as this power of how far a slice exceeds the memory
        self._gates = count_gates(rules)
        self._signal_bytes = SIGNAL_BYTES * math.factorial(rules.cols)  # for layouts and windows
        self._digits = math.ceil(rules.rows * rules.cols * math.log2(rules.cols) / _BITS_IN_A_DIGIT)
        # Only bags with as many stones of one colour as of the other, or one more, are counted.
        column = [tower for tower, _ in towers.column(towers.whole[0])]
        squares = sum((tower.bit_length() + 1 - 2 * tower.bit_count()) ** 2 for tower in column)
        self._balanced = min(1.0, 2 / math.sqrt(math.tau * rules.cols * squares / len(column)))

    def memory(self, name: Bases) -> float:
        """The bytes for a slice in one piece: its widest layer, half bags and signals."""
        left, right = map(self._towers.bags, self._towers.halves(name))
        layer = self._balanced * left * right * self._digits / len(name)
        return _BYTES_PER_BAG * layer + _BYTES_PER_HALF * (left + right) + self._signal_bytes

    def must_cut(self, name: Bases) -> bool:
        """Whether a slice is too large for the memory, and can be cut."""
        return self.memory(name) > self._memory and bool(self._towers.finer(name))

    def follow(self, name: Bases) -> float:
        """Cut a large slice until it fits, to learn what cutting costs. Returns its last bytes."""
        excess, growth = self.memory(name) / self._memory, 1.0
        while self.must_cut(name):
            pieces = self._towers.finer(name)
            growth *= sum(map(self._uncut_seconds, pieces)) / self._uncut_seconds(name)
            name = max(pieces, key=self._uncut_seconds)
        self._power = math.log(growth, excess) if excess > 1 else 0.0
        return self.memory(name)

    def seconds(self, name: Bases) -> float:
        """The time for a slice, in as many pieces as it takes."""
        growth = math.pow(max(1.0, self.memory(name) / self._memory), self._power)
        return growth * self._uncut_seconds(name)

    def _uncut_seconds(self, name: Bases) -> float:
        """The time to list the half bags, to count the orders, and to run the circuit."""
        rows, halves = self._towers.rules.rows, self._towers.halves(name)
        left, right = (self._towers.bags(half, True) for half in halves)
        partners, blocks = self._balanced * right, 0.6 * len(halves[1]) * rows  # of one left bag
        runs = left * min(partners, partners / (8 * SIGNAL_BYTES) + blocks)
        return (
            _PER_HALF * sum(map(self._towers.bags, halves))
            + _PER_KINDS * len(name) * rows * (len(halves[0]) * rows) ** 2
            + _PER_BAG * self._balanced * self._towers.size(name)
            + _PER_GATE * self._gates * (1 + (self._gates > _GATES_IN_CACHE)) * runs
        )
