"""Fits the weights of the shapes to the games of self_play.py. Needs numpy and scipy.

python benchmarks/engine/fit_weights.py gomoku_fast/_patterns/fitted.py games-*.npy

They serve the games that the network does not know. Value is a logistic regression, and policy a
softmax regression on the search's move. The constants mirror csrc/gomoku_fast/_patterns/.
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special
from self_play import SIDE, read_examples

from gomoku_fast import Board
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control

SHAPES = 14
TWO, OPEN_THREE, FOUR, OPEN_FOUR, FIVE = 4, 9, 11, 12, 13
PAIRS = [(high, low) for high in range(SHAPES) for low in range(high + 1)]
VALUE_UNIT, POLICY_UNIT = 1600, 64
MOST_POSITIONS, MOST_CHOICES = 100_000, 60_000

HEADER = '''"""Written by benchmarks/engine/fit_weights.py from {count:,} positions of self-play."""

from gomoku_fast._patterns.weights import Weights

# fmt: off
WITHOUT_GRAVITY = Weights(
'''


class Kinds:
    """Numbers the codes, giving one number to all that hold the same four shapes."""

    def __init__(self):
        shapes = np.minimum(np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15, FIVE)
        self.shapes, self.of_code = np.unique(np.sort(shapes), axis=0, return_inverse=True)
        self.pairs = np.zeros((len(self.shapes), len(PAIRS)))  # how often each kind has each pair
        for low, high in combinations(self.shapes.T, 2):
            self.pairs[np.arange(len(low)), high * (high + 1) // 2 + low] += 1
        self.pairs[0] = 0
        second, best = self.shapes[:, 2], self.shapes[:, 3]
        forks = (best == OPEN_FOUR) | (second == FOUR)
        three = (second >= OPEN_THREE) & ~forks
        threats = (best == FIVE, forks, best >= FOUR, three & (best < FOUR), three & (best == FOUR))
        self.threats = np.stack(threats, axis=1).astype(float)

    def counted(self, kinds):
        """For each position, how many cells it has of each kind."""
        starts = np.arange(0, kinds.size + 1, kinds.shape[1])
        shape = (len(kinds), len(self.shapes))
        return sparse.csr_matrix((np.ones(kinds.size), kinds.ravel(), starts), shape=shape)


def smooth_basis():
    """Pair weights as a large part per shape and a small one per pair, to steady rare pairs."""
    singles = np.zeros((len(PAIRS), SHAPES))
    for number, pair in enumerate(PAIRS):
        for shape in pair:
            singles[number, shape] += 1
    return np.hstack([3 * singles[:, 1:], np.eye(len(PAIRS))])


def logistic_regression(features, target, ridge):
    """The weights with the least cross-entropy, by Newton's method."""
    weights, penalty = np.zeros(features.shape[1]), ridge * np.eye(features.shape[1])
    for _ in range(7):
        chance = special.expit(features @ weights)
        curvature = (features.T * (chance * (1 - chance))) @ features + penalty
        weights -= np.linalg.solve(curvature, features.T @ (chance - target) + ridge * weights)
    print(f"value: mean squared error {np.mean((chance - target) ** 2):.4f} of {target.var():.4f}")
    return weights


def fit_value(kinds, own, other, target):
    """The weights moving and waiting, and the bonuses.

    Only pairs with a two or more may favour the mover, or the size of the board would count.
    """
    own, other, basis = kinds.counted(own), kinds.counted(other), smooth_basis()
    tempo = basis * np.array([high >= TWO for high, _ in PAIRS])[:, None]
    mine, theirs = own @ kinds.pairs, other @ kinds.pairs
    present = [(own @ kinds.threats > 0) * 10.0, (other @ kinds.threats > 0) * -10.0]
    features = np.hstack([(mine - theirs) @ basis, (mine + theirs) @ tempo, *present])
    weights = VALUE_UNIT * logistic_regression(features, target, ridge=1500)
    shared, lead, bonus = np.split(weights, [basis.shape[1], 2 * basis.shape[1]])
    return basis @ shared + tempo @ lead, basis @ shared - tempo @ lead, 10 * bonus.reshape(2, -1)


def fit_policy(kinds, own, other, best):
    """The weights attack and defence, from positions as the search lists their moves."""
    forced = kinds.threats[:, 1].astype(bool)[other].any(axis=1)
    top = kinds.shapes[:, 3]
    listed = (top[own] >= TWO) | (top[other] >= TWO)
    usable = np.flatnonzero(~forced & listed[np.arange(len(best)), best])[-MOST_CHOICES:]
    own, other, listed, best = own[usable], other[usable], listed[usable], best[usable]
    position, cell = np.nonzero(listed)
    sides, chosen = (own[position, cell], other[position, cell]), cell == best[position]
    basis = smooth_basis()
    design = kinds.pairs @ basis
    scale = 1 / np.sqrt(30 + np.bincount(sides[0], minlength=len(design)) @ design**2 / 100)

    def loss(scaled):
        weights = scaled.reshape(2, -1) * scale
        odds = np.exp(design @ weights[0])[sides[0]] * np.exp(design @ weights[1])[sides[1]]
        chance = odds / np.bincount(position, odds)[position]
        slopes = [np.bincount(side, chance - chosen, len(design)) @ design for side in sides]
        total = -np.log(chance[chosen]).sum() + 15 * (weights**2).sum()
        return total, ((slopes + 30 * weights) * scale).ravel()

    found = optimize.minimize(
        loss, np.zeros(2 * len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 120}
    )
    print(f"policy: cross-entropy {found.fun / len(best):.3f}")
    return [POLICY_UNIT * basis @ (half * scale) for half in found.x.reshape(2, -1)]


def as_source(name, rows):
    """One argument of Weights."""
    lines = (f"        [{', '.join(str(round(weight)) for weight in row)}],\n" for row in rows)
    return f"    {name}=[\n{''.join(lines)}    ],\n"


def codes_after(moves):
    """The shapes of each cell after some moves, with the mover's in the low half."""
    board = Board(SIDE, SIDE)
    board._play_all(divmod(int(move), SIDE) for move in moves)
    codes = np.frombuffer(pattern_position(Control(), board, 0, True).codes(), np.uint32)
    return codes >> 16 | codes << 16 if len(moves) % 2 else codes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("games", nargs="+")
    options = parser.parse_args()
    kinds, (played, data) = Kinds(), read_examples(options.games)
    used = np.flatnonzero(data["has_value"])[-MOST_POSITIONS:]
    ends, stones, best, target = (data[name][used] for name in ("end", "stones", "best", "target"))
    codes = np.array(
        [codes_after(played[end - n : end]) for end, n in zip(ends, stones, strict=True)]
    )
    own, other = (kinds.of_code.astype(np.int32)[codes >> n & 0xFFFF] for n in (0, 16))
    *value, bonus = fit_value(kinds, own, other, target)
    policy = fit_policy(kinds, own[best >= 0], other[best >= 0], best[best >= 0])
    text = HEADER.format(count=len(target))
    for name, weights in zip(
        ("moving", "waiting", "attack", "defence"), value + policy, strict=True
    ):
        text += as_source(name, np.split(weights, np.cumsum(range(1, SHAPES))))
    options.output.write_text(text + as_source("bonus", bonus) + ")\n# fmt: on\n")


if __name__ == "__main__":
    main()
