"""Records the search player's games against itself, as examples for fit_weights.py.

python benchmarks/engine/self_play.py --seed 1 --seconds 50 examples-1.npz
"""

import argparse
import random
import time

import numpy as np

from gomoku_fast import Board
from gomoku_fast._runtime.control import Control
from gomoku_fast.players._engine import Memory
from gomoku_fast.players._thinker import engine_for

SIDE = 15
LONGEST_GAME = 110
STRAY_SHARE = 0.06  # of the moves are careless, since a search meets lopsided positions too
STRAY_BLUR = 30
DECIDED = 28000


def scattered_opening(rng, side, stones):
    """A board with a few stones at random, close together, anywhere but at the very edge."""
    board = Board(side, side)
    row, col = (rng.randrange(2, side - 2) for _ in range(2))
    spread = rng.choice((2, 2, 3))
    near = [(r, c) for r, c in board.legal_moves() if max(abs(r - row), abs(c - col)) <= spread]
    for move in rng.sample(near, stones):
        board.play(*move)
    return board


def examples_of_game(rng, nodes):
    """(codes with the mover's in the low half, best cell, score, depth, the mover's result)."""
    board, seed = scattered_opening(rng, SIDE, rng.randrange(2, 8)), rng.getrandbits(64)
    memory, seen = Memory(64 * nodes), []
    while not board.is_over and board.move_count < LONGEST_GAME:
        side = board.move_count % 2
        engine = engine_for(board, seed)
        move, proved, score, depth, _ = engine.think(Control(), memory, np.inf, nodes, False)
        codes = np.frombuffer(engine.codes(), np.uint32)
        if depth > (score >= DECIDED):  # a win that needs no depth is not left to the weights
            swapped = codes >> 16 | codes << 16 if side else codes
            seen.append((swapped, move[0] * SIDE + move[1], score, depth, side))
        if proved:
            return [(*rest, (1 + proved * (-1) ** (turn ^ side)) / 2) for *rest, turn in seen]
        board.play(*(engine.glance(seed, STRAY_BLUR, True) if rng.random() < STRAY_SHARE else move))
    return [(*rest, 0.5) for *rest, _ in seen]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=50)
    parser.add_argument("--nodes", type=int, default=5000)
    options = parser.parse_args()
    rng, examples = random.Random(options.seed), []
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        examples += examples_of_game(rng, options.nodes)
    names = ("codes", "best", "score", "depth", "result")
    np.savez_compressed(
        options.output, **dict(zip(names, zip(*examples, strict=True), strict=True))
    )
    print(f"{len(examples)} examples")


if __name__ == "__main__":
    main()
