"""Fits the network for five in a row to the games of self_play.py. Needs numpy, scipy and gcc.

`make network` records the games and runs this.

csrc/gomoku_fast/_patterns/nnue.pxi describes the network, and the constants mirror it. Its table
is not fitted row by row, since most patterns are rare: a small network makes each row from the
pattern's stones, and only the rows are kept.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import numpy as np
import pyximport
from scipy import sparse, special
from self_play import SCORE_UNIT, read_examples

from gomoku_fast._patterns.tables import FORMAT

os.environ["CFLAGS"] = "-O3 -march=native -fassociative-math -fno-signed-zeros -fno-trapping-math"
pyximport.install()
from cell_layer import CellLayer  # noqa: E402

HALF, HIDDEN, DEEP, MAPPING = 32, 64, 32, 64
CHANNELS = 2 * HALF
LARGEST_ENTRY, POLICY_UNIT = 450, 8 << 14
POOL_SCALE = 0.125
CHOICE_SHARE = 0.1  # of the loss for moves, beside that for value
BATCH, RATE, DECAY = 2048, 0.018, 0.02
HELD_OUT = 16 * BATCH
OWN, OTHER, WALL = 1, 2, 3

ARMS = [
    (*stones[::-1], *[WALL] * (4 - size))
    for size in range(5)
    for stones in product(range(3), repeat=size)
]
SWAPPED_ARM = np.array([ARMS.index(tuple((0, OTHER, OWN, WALL)[c] for c in arm)) for arm in ARMS])
HIGH, LOW = np.tril_indices(len(ARMS))  # a pattern and its reverse have one row
ROW = np.zeros((len(ARMS), len(ARMS)), int)
ROW[HIGH, LOW] = ROW[LOW, HIGH] = np.arange(len(HIGH))
HALVES = np.stack([ROW, ROW[SWAPPED_ARM][:, SWAPPED_ARM]], -1).ravel()  # the rows of each pattern


def pattern_features():
    """For each row: its two arms, and how full the five lines through its middle are."""
    arms = np.array(ARMS)
    line = np.hstack([arms[HIGH, ::-1], np.zeros((len(HIGH), 1), int), arms[LOW]])
    windows = np.lib.stride_tricks.sliding_window_view(line, 5, axis=1)
    columns = [np.eye(len(ARMS))[HIGH] + np.eye(len(ARMS))[LOW]]
    for colour in (OWN, OTHER):
        stones = np.where(np.isin(windows, (0, colour)).all(2), (windows == colour).sum(2), -1)
        columns.append((arms[HIGH] == colour) * 1.0 + (arms[LOW] == colour))
        columns += [(stones == n).sum(1)[:, None] > np.arange(3) for n in range(5)]
    has_stones = np.isin(line, (OWN, OTHER)).any(1)[:, None]
    return sparse.csr_matrix(np.hstack(columns) * has_stones, dtype=np.float32)


def empty_table():
    """Zeros for each pattern, in rows that begin at a cache line."""
    room = np.zeros(len(HALVES) * HALF + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: len(HALVES) * HALF].reshape(-1, CHANNELS)


class Network:
    """The weights, and the gradient of the loss on a batch. `played` has the games' moves."""

    def __init__(self, rng, played):
        self.features, self.cells, self.played = pattern_features(), CellLayer(BATCH), played
        self.table, self.by_table = empty_table(), empty_table()
        self.spread = sparse.csr_matrix(
            (np.ones(len(HALVES), np.float32), (HALVES, np.arange(len(HALVES))))
        )
        sizes = {
            "features": ((self.features.shape[1], MAPPING), 0.25),
            "rows": ((MAPPING, HALF), 0.04),
            "threshold": ((HALF,), 0),
            "hidden": ((CHANNELS, HIDDEN), 0.1),
            "bias": ((HIDDEN,), 0.1),
            "policy": ((HIDDEN, CHANNELS), 0.01),
            "policy_bias": ((CHANNELS,), 0.1),
            "deep": ((HIDDEN, DEEP), 0.15),
            "deep_bias": ((DEEP,), 0.1),
            "value": ((HIDDEN + DEEP,), 0.08),
        }
        self.weights = {
            name: rng.normal(0, spread, size).astype(np.float32)
            for name, (size, spread) in sizes.items()
        }

    def rows(self):
        """The mapping's hidden layer, and the table's rows. A cell that sees no stone gives 0."""
        mapped = np.maximum(self.features @ self.weights["features"], 0)
        return mapped, mapped @ self.weights["rows"] - np.abs(self.weights["threshold"])

    def gradient(self, batch):
        """The summed losses for value and for moves, and the gradient by each weight."""
        weights, (mapped, rows) = self.weights, self.rows()
        np.take(rows, HALVES, 0, self.table.reshape(-1, HALF), "clip")
        pooled = self.cells.pool(self.table, self.played, batch["end"], batch["stones"])
        losses, slopes, by_pooled, policy = self.head_gradient(POOL_SCALE * pooled, batch)
        self.by_table[:] = 0
        self.cells.add_gradient(self.by_table, POOL_SCALE * by_pooled, CHOICE_SHARE * policy)
        by_rows = self.spread @ self.by_table.reshape(-1, HALF)
        return losses, slopes | {
            "features": self.features.T @ (by_rows @ weights["rows"].T * (mapped > 0)),
            "rows": mapped.T @ by_rows,
            "threshold": -by_rows.sum(0) * np.copysign(1, weights["threshold"]),
        }

    def head_gradient(self, pooled, batch):
        """The same for the layers after the pooling, the gradient by that, and the policy."""
        weights = self.weights
        hidden = np.maximum(pooled @ weights["hidden"] + weights["bias"], 0)
        both = np.hstack([hidden, np.maximum(hidden @ weights["deep"] + weights["deep_bias"], 0)])
        error = (special.expit(both @ weights["value"]) - batch["target"]) * batch["has_value"]
        policy = weights["policy_bias"] + hidden @ weights["policy"]
        entropy, by_policy = self.cells.choose(policy, batch["best"])
        by_policy *= CHOICE_SHARE
        by_hidden, by_deep = np.hsplit(np.outer(error, weights["value"]) * (both > 0), [HIDDEN])
        by_hidden += (by_policy @ weights["policy"].T + by_deep @ weights["deep"].T) * (hidden > 0)
        slopes = {
            "hidden": pooled.T @ by_hidden,
            "bias": by_hidden.sum(0),
            "policy": hidden.T @ by_policy,
            "policy_bias": by_policy.sum(0),
            "deep": hidden.T @ by_deep,
            "deep_bias": by_deep.sum(0),
            "value": error @ both,
        }
        return np.array([error @ error, entropy]), slopes, by_hidden @ weights["hidden"].T, policy

    def as_bytes(self):
        """The file that tables.py reads."""
        weights, rows = self.weights, self.rows()[1]
        unit = LARGEST_ENTRY / np.abs(rows).max(0)
        per_channel = np.tile(1 / unit, 2)
        floats = [
            weights["hidden"] * POOL_SCALE * per_channel[:, None],
            weights["bias"],
            weights["policy"] * per_channel * POLICY_UNIT,
            weights["policy_bias"] * per_channel * POLICY_UNIT,
            weights["deep"],
            weights["deep_bias"],
            weights["value"] * SCORE_UNIT,
        ]
        head = np.concatenate([each.ravel() for each in floats]).astype("<f4")
        return FORMAT + head.tobytes() + np.rint(rows * unit).astype("<i2").tobytes()


class Soap:
    """The steps of one matrix: Adam, along the principal axes of its gradients (arXiv 2409.11321).

    The pooled channels are strongly correlated, so plain Adam fits them far worse.
    """

    def __init__(self):
        self.mean = self.square = self.by_rows = self.by_columns = self.steps = 0

    def step(self, gradient):
        """The change for a rate of 1."""
        slope = gradient.reshape(len(gradient), -1)
        self.by_rows = 0.98 * self.by_rows + slope @ slope.T
        self.by_columns = 0.98 * self.by_columns + slope.T @ slope
        if self.steps % 20 == 0:
            self.axes = [np.linalg.eigh(each)[1] for each in (self.by_rows, self.by_columns)]
        (left, right), self.steps = self.axes, self.steps + 1
        self.mean = 0.9 * self.mean + 0.1 * slope
        self.square = 0.97 * self.square + 0.03 * (left.T @ slope @ right) ** 2
        spread = np.sqrt(self.square / (1 - 0.97**self.steps)) + 1e-5
        return (left @ (left.T @ self.mean @ right / spread) @ right.T).reshape(gradient.shape)


def batches(data, numbers):
    """The examples with these numbers, a whole batch at a time."""
    for start in range(0, len(numbers) - BATCH + 1, BATCH):
        yield {name: column[numbers[start : start + BATCH]] for name, column in data.items()}


def fit(network, data, epochs, rng):
    """At a rate that falls to nothing. The last examples are only used to report."""
    taught, held = np.split(np.arange(len(data["best"])), [-HELD_OUT])
    steppers = {name: Soap() for name in network.weights}
    step, steps = 0, epochs * (len(taught) // BATCH)
    for epoch in range(epochs):
        for batch in batches(data, rng.permutation(taught)):
            step += 1
            rate = RATE * min(step / 30, 1 - step / steps)
            for name, slope in network.gradient(batch)[1].items():
                weights = network.weights[name]
                weights -= rate * (steppers[name].step(slope) + DECAY * weights)
        error, entropy = sum(network.gradient(batch)[0] for batch in batches(data, held))
        print(f"{epoch + 1}: squared error {error / HELD_OUT:.5f},", end=" ")
        print(f"cross-entropy of moves {entropy / HELD_OUT:.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--epochs", type=int, default=8)
    options = parser.parse_args()
    rng, (played, data) = np.random.default_rng(0), read_examples(options.games)
    network = Network(rng, played)
    fit(network, data, options.epochs, rng)
    options.output.write_bytes(network.as_bytes())


if __name__ == "__main__":
    main()
