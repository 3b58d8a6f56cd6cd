"""Records the search player's games against itself, as examples for the two fitting scripts.

python benchmarks/engine/self_play.py --seed 1 examples-1.npz
"""

import argparse
import random

import numpy as np

from gomoku_fast import Board, Engine, Limit, Stone
from gomoku_fast._engine.search import DECIDED_SCORE
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control

SIDE = 15
LONGEST_GAME = 110
STRAY_SHARE = 0.08  # of the moves are careless, since a search meets lopsided positions too
STRAY_NOISE = 30
EVEN_SCORE, EVEN_NODES = 250, 1000  # an opening will do if such a search scores it within this
FIELDS = {"stones": "i1", "codes": "u4", "best": "i2", "score": "i2", "result": "f4"}


def even_opening(rng):
    """A board with a few stones at random and close together, on which neither side leads much."""
    while True:
        board = Board(SIDE, SIDE)
        row, col = (rng.randrange(1, SIDE - 1) for _ in range(2))
        spread = rng.choice((2, 2, 3))
        near = [(r, c) for r, c in board.legal_moves() if max(abs(r - row), abs(c - col)) <= spread]
        for move in rng.sample(near, rng.randrange(2, 10)):
            board.play(*move)
        if not board.is_over and abs(score_of(board)) <= EVEN_SCORE:
            return board


def score_of(board):
    """What a short search thinks of a position."""
    return Engine().analyse(board, Limit(nodes=EVEN_NODES), 1, prove=False).candidates[0].score


def examples_of_game(rng, nodes):
    """Rows with the FIELDS. The mover's stones are 1, and its codes are the low half."""
    board, seed = even_opening(rng), rng.getrandbits(64)
    engine, seen = Engine(seed=seed), []
    while not board.is_over and board.move_count < LONGEST_GAME:
        found = engine.analyse(board, Limit(nodes=nodes), top=1, prove=False)
        move, score = found.candidates[0].move, found.candidates[0].score
        sign, shapes = 1 if board.turn is Stone.BLACK else -1, pattern_position(Control(), board, 0)
        if found.depth > (score >= DECIDED_SCORE):  # a win that needs no depth needs no weights
            codes = np.frombuffer(shapes.codes(), np.uint32)
            codes = codes if sign > 0 else codes >> 16 | codes << 16
            seen.append((sign * np.asarray(board), codes, move[0] * SIDE + move[1], score, sign))
        if found.proved or abs(score) >= DECIDED_SCORE:
            black = sign * np.sign(score)
            return [(*rest, (1 + black * mover) / 2) for *rest, mover in seen]
        is_stray = rng.random() < STRAY_SHARE
        board.play(*(shapes.policy_move(seed, STRAY_NOISE, True) if is_stray else move))
    return [(*rest, 0.5) for *rest, _ in seen]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=3000)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    rows = [row for _ in range(options.games) for row in examples_of_game(rng, options.nodes)]
    columns = zip(FIELDS.items(), zip(*rows, strict=True), strict=True)
    np.savez_compressed(
        options.output, **{name: np.array(column, kind) for (name, kind), column in columns}
    )
    print(f"{len(rows)} examples")


if __name__ == "__main__":
    main()
