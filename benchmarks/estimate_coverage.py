"""How often the 95% interval of `estimate` holds the exact count.

python benchmarks/estimate_coverage.py [SEEDS] [ROW ...]
"""

import math
import random
import statistics
import sys

from gomoku_fast import Board, count, estimate

RUNS = 10
# Rows, columns, line length, gravity, and the moves already made.
POSITIONS = [
    (3, 3, 3, False, 0),
    (5, 5, 4, False, 0),
    (6, 6, 3, False, 0),
    (15, 15, 5, False, 165),
    (4, 5, 4, True, 0),
    (6, 7, 4, True, 22),
]


def position(rows, cols, in_a_row, gravity, moves):
    """The board after so many seeded random moves, none of which wins."""
    board, rng = Board(rows, cols, in_a_row, gravity), random.Random(1)
    while board.move_count < moves:
        board.play_random(rng)
        if board.is_over:
            board.undo()
    return board


def main(seeds=400, *rows):
    """Print a line for each chosen row of POSITIONS."""
    for rules in [POSITIONS[row] for row in rows] or POSITIONS:
        board = position(*rules)
        exact = math.log10(count(board).games)
        results = [estimate(board, runs=RUNS, seed=seed) for seed in range(seeds)]
        covered = statistics.mean(r.log10_low <= exact <= r.log10_high for r in results)
        reach = statistics.median(10 ** (r.log10_high - r.log10_games) - 1 for r in results)
        print(f"{rules}: covered {covered:.1%} of {seeds} times, within {reach:.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
