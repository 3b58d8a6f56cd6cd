"""Fits the network for five in a row to the examples of self_play.py. Needs numpy and scipy.

`make network` records the examples and runs this.

csrc/gomoku_fast/_patterns/nnue.pxi describes the network, and the constants mirror it. Its table
is not fitted row by row, since most patterns are rare: a small network makes each row from the
pattern's stones, and only the rows are kept.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pyximport
from fit_weights import PAIRS, SCORE_UNIT, VALUE_UNIT, Kinds
from scipy import sparse, special

from gomoku_fast._patterns.fitted import WITHOUT_GRAVITY
from gomoku_fast._patterns.tables import FORMAT

pyximport.install()
from cell_layer import CellLayer  # noqa: E402

CHANNELS, HIDDEN, MAPPING = 32, 32, 48
HALF = CHANNELS // 2
POOL_SCALE = 0.125
RESULT_SHARE = 0.2  # of the target for value; the rest is the search's score
CHOICE_SHARE = 0.1  # of the loss for moves, beside that for value
BATCH, RATE, DECAY = 512, 0.006, 0.02
HELD_OUT = 16 * 1024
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


def load(name, kinds):
    """The examples of one file, with what the weights of the shapes make of them."""
    data, weights = np.load(name), WITHOUT_GRAVITY
    moving, waiting, attack, defence = (
        kinds.pairs @ [each[high][low] for high, low in PAIRS] for each in weights[:4]
    )
    codes = data["codes"]
    own, other = (kinds.of_code.astype(np.int16)[codes >> n & 0xFFFF] for n in (0, 16))
    own_count, other_count = kinds.counted(own), kinds.counted(other)
    own_threats, other_threats = own_count @ kinds.threats > 0, other_count @ kinds.threats > 0
    value = own_count @ moving + own_threats @ weights.bonus[0]
    value -= other_count @ waiting + other_threats @ weights.bonus[1]
    opinion = special.expit(data["score"] / SCORE_UNIT)
    has_choice = (opinion > 0.01) & ~other_threats[:, 1]
    attack, defence = (np.trunc(each / 8).astype(np.int16) for each in (attack, defence))
    return {
        "stones": data["stones"].reshape(len(own), -1),
        "value": (value / VALUE_UNIT).astype(np.float32),
        "shape_policy": (attack[own] + defence[other]).clip(-128, 127).astype(np.int8),
        "best": np.where(has_choice, data["best"], -1).astype(np.int16),
        "target": (opinion + RESULT_SHARE * (data["result"] - opinion)).astype(np.float32),
    }


class Network:
    """The weights, and the gradient of the loss on a batch."""

    def __init__(self, rng):
        self.features, self.cells = pattern_features(), CellLayer(BATCH)
        self.spread = sparse.csr_matrix(
            (np.ones(len(HALVES), np.float32), (HALVES, np.arange(len(HALVES))))
        )
        sizes = {
            "features": ((self.features.shape[1], MAPPING), 0.25),
            "rows": ((MAPPING, HALF), 0.05),
            "threshold": ((HALF,), 0),
            "hidden": ((CHANNELS, HIDDEN), 0.15),
            "bias": ((HIDDEN,), 0.1),
            "value": ((HIDDEN,), 0.1),
            "policy_bias": ((CHANNELS,), 0.1),
            "policy": ((HIDDEN, CHANNELS), 0.01),
            "trust": ((2,), 0),
        }
        self.weights = {
            name: rng.normal(0, spread, size).astype(np.float32)
            for name, (size, spread) in sizes.items()
        }
        self.weights["trust"] += 0.5

    def rows(self):
        """The mapping's hidden layer, and the table's rows. A cell that sees no stone gives 0."""
        mapped = np.maximum(self.features @ self.weights["features"], 0)
        return mapped, mapped @ self.weights["rows"] - np.abs(self.weights["threshold"])

    def gradient(self, batch):
        """The summed losses for value and for moves, and the gradient by each weight."""
        weights, (mapped, rows) = self.weights, self.rows()
        pooled = POOL_SCALE * self.cells.pool(rows[HALVES].reshape(-1, CHANNELS), batch["stones"])
        hidden = np.maximum(pooled @ weights["hidden"] + weights["bias"], 0)
        logit = hidden @ weights["value"] + weights["trust"][0] * batch["value"]
        error = special.expit(logit) - batch["target"]
        policy = weights["policy_bias"] + hidden @ weights["policy"]
        entropy, by_policy, by_trust = self.cells.choose(
            policy, batch["shape_policy"], weights["trust"][1] / 8, batch["best"]
        )
        by_policy *= CHOICE_SHARE
        by_hidden = np.outer(error, weights["value"]) + by_policy @ weights["policy"].T
        by_hidden *= hidden > 0
        by_pooled = POOL_SCALE * by_hidden @ weights["hidden"].T
        by_table = self.cells.table_gradient(by_pooled, CHOICE_SHARE * policy)
        by_rows = self.spread @ by_table.reshape(-1, HALF)
        return np.array([error @ error, entropy]), {
            "features": self.features.T @ (by_rows @ weights["rows"].T * (mapped > 0)),
            "rows": mapped.T @ by_rows,
            "threshold": -by_rows.sum(0) * np.copysign(1, weights["threshold"]),
            "hidden": pooled.T @ by_hidden,
            "bias": by_hidden.sum(0),
            "value": error @ hidden,
            "policy_bias": by_policy.sum(0),
            "policy": hidden.T @ by_policy,
            "trust": np.array([error @ batch["value"], by_trust], np.float32),
        }

    def as_bytes(self):
        """The file that _network.pyx reads."""
        weights, rows = self.weights, self.rows()[1]
        unit = 127 / np.abs(rows).max(0)
        per_channel = np.tile(1 / unit, 2)
        floats = [
            weights["hidden"] * POOL_SCALE * per_channel[:, None],
            weights["bias"],
            weights["policy"] * per_channel * 8,
            weights["policy_bias"] * per_channel * 8,
            weights["value"] * SCORE_UNIT,
            weights["trust"],
        ]
        head = np.concatenate([each.ravel() for each in floats]).astype("<f4")
        return FORMAT + head.tobytes() + np.rint(rows * unit).astype("i1").tobytes()


def batches(data, numbers):
    """The examples with these numbers, a whole batch at a time."""
    for start in range(0, len(numbers) - BATCH + 1, BATCH):
        yield {name: column[numbers[start : start + BATCH]] for name, column in data.items()}


def fit(network, data, epochs, rng):
    """Adam, at a rate that falls to nothing. The last examples are only used to report."""
    taught, held = np.split(np.arange(len(data["best"])), [-HELD_OUT])
    means, squares = (dict.fromkeys(network.weights, 0) for _ in range(2))
    step, steps = 0, epochs * (len(taught) // BATCH)
    for epoch in range(epochs):
        for batch in batches(data, rng.permutation(taught)):
            step += 1
            rate = RATE * min(step / 50, 1 - step / steps)
            for name, slope in network.gradient(batch)[1].items():
                means[name] = 0.9 * means[name] + 0.1 * slope
                squares[name] = 0.99 * squares[name] + 0.01 * slope**2
                change = means[name] / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-6)
                network.weights[name] -= rate * (change + DECAY * network.weights[name])
        error, entropy = sum(network.gradient(batch)[0] for batch in batches(data, held))
        print(f"{epoch + 1}: squared error {error / HELD_OUT:.5f},", end=" ")
        print(f"cross-entropy of moves {entropy / (data['best'][held] >= 0).sum():.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("examples", nargs="+")
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    kinds, rng = Kinds(), np.random.default_rng(0)
    files = [load(name, kinds) for name in options.examples]
    data = {name: np.concatenate([file[name] for file in files]) for name in files[0]}
    network = Network(rng)
    fit(network, data, options.epochs, rng)
    options.output.write_bytes(network.as_bytes())


if __name__ == "__main__":
    main()
