"""How often the 95% interval of `estimate` holds the exact count.

python benchmarks/estimate_coverage.py [SEEDS] [ROW ...]
"""

import json
import math
import random
import statistics
import sys
from pathlib import Path

from gomoku_fast import Board, count, estimate

RUNS = 10
RESULTS = Path(__file__).parents[1] / "docs" / "results.jsonl"
# Rows, columns, line length, gravity, and the empty cells that are left.
POSITIONS = [
    (3, 3, 3, False, 9),
    (6, 6, 3, False, 36),
    (8, 8, 4, False, 64),
    (8, 8, 5, False, 64),
    (15, 15, 5, False, 90),
    (15, 15, 5, False, 120),
    (4, 5, 4, True, 20),
    (6, 7, 4, True, 20),
]


def counted(rows, cols, in_a_row, gravity, empty):
    """A board and its games: a recorded result, or else seeded random moves that are counted."""
    board, rng = Board(rows, cols, in_a_row, gravity), random.Random(1)
    for row in map(json.loads, RESULTS.read_text().splitlines()):
        found = [row[key] for key in ("rows", "cols", "in_a_row", "gravity")]
        if [*found, len(row["moves"].split())] == [
            rows,
            cols,
            in_a_row,
            gravity,
            rows * cols - empty,
        ]:
            board.play_text(row["moves"])
            return board, int(row["games"])
    while board.empty_count > empty:
        board.play_random(rng)
        if board.is_over:
            board.undo()
    return board, count(board).games


def main(seeds=400, *rows):
    """Print a line for each chosen row of POSITIONS."""
    for rules in [POSITIONS[row] for row in rows] or POSITIONS:
        board, games = counted(*rules)
        results = [estimate(board, runs=RUNS, seed=seed) for seed in range(seeds)]
        covered = statistics.mean(r.log10_low <= math.log10(games) <= r.log10_high for r in results)
        reach = statistics.median(10 ** (r.log10_high - r.log10_games) - 1 for r in results)
        print(f"{rules}: covered {covered:.1%} of {seeds} times, within {reach:.2%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
