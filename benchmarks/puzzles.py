"""Times `solve` on puzzles for 15x15 on one thread, and has the checker read each proof.

python -m benchmarks.puzzles puzzles.jsonl

Each line has a `kind`, the `turn` of the side that is said to win, and the stones in `black` and
`white`, such as "h8 i9". The puzzles belong to their authors, so none come with the project.
"""

import argparse
import json
import math
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from gomoku_fast import BudgetExceeded, Position, Rules, Stone
from gomoku_fast._game.notation import read_moves
from gomoku_fast._solving.solve import SolvingJob
from gomoku_fast.check_proof import check


def seconds_for(puzzle, rules, limit, path):
    """The time that the proof takes, which is infinite without one or if the other side wins."""
    stones = (read_moves(puzzle[colour], rules) for colour in ("black", "white"))
    job = SolvingJob(Position(rules, *stones, Stone(puzzle["turn"])), limit, None, None)
    began = time.perf_counter()
    try:
        solution = job.solution()
    except BudgetExceeded:
        return math.inf
    seconds = time.perf_counter() - began
    job._control.restart()
    job.write_proof(path, solution)
    verdict = check(path.read_text().splitlines())
    if solution.result != puzzle["turn"]:
        print(f"The other side wins: {puzzle}\n{verdict}")
        return math.inf
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--rule", default="renju")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    rules, times = Rules(15, 15, 5, rule=options.rule), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for puzzle in map(json.loads, options.file.read_text().splitlines()):
            seconds = seconds_for(puzzle, rules, options.seconds, Path(folder, "puzzle.proof"))
            times[puzzle["kind"]].append(seconds)
    for kind, each in times.items():
        proved, quick = sum(map(math.isfinite, each)), sum(seconds < 1 for seconds in each)
        median = 1000 * statistics.median(each)
        print(f"{kind}: {proved} of {len(each)}, {quick} within a second, median {median:.1f} ms")


if __name__ == "__main__":
    main()
