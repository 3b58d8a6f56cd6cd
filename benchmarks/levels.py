"""Puts the levels on one Elo scale: python -m benchmarks.levels

Each rung of a ladder plays the one below it, and the differences add up. The rungs between the
levels keep every match close enough to measure. No player uses the clock, so a run repeats.
"""

import argparse
import math
from pathlib import Path

from gomoku_fast import Board, simulate

OPENINGS = Path(__file__).with_name("engine").joinpath("openings.txt").read_text().split()[50:]
BOARDS = {  # the board, how its games begin, and the expert's nodes
    "15x15": (Board(), {"openings": OPENINGS}, 100_000),
    "Connect Four": (Board(6, 7, 4, gravity=True), {"random_moves": 2}, 1_000_000),
}
GAMES = {"tactical": 4000, "casual": 1000, "search": 400, "club": 200, "expert": 60}
SEARCH_NODES = 500


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of games")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    for title, (board, start, expert_nodes) in BOARDS.items():
        print(f"{title}: beginner 0")
        below, elo, margin = "beginner", 0, 0
        settings = {"alternate": True, "seed": 1, "threads": options.threads, **start}
        for name, usual_games in GAMES.items():
            games = 2 * math.ceil(usual_games * options.scale / 2)
            nodes = expert_nodes if name == "expert" else SEARCH_NODES
            step = simulate(board, games, black=name, white=below, nodes=nodes, **settings).rating
            elo, margin = elo + step.elo, math.hypot(margin, (step.elo_high - step.elo_low) / 2)
            score = f"+{step.wins} -{step.losses} ={step.draws} against {below}"
            print(f"{title}: {name} {elo:.0f} ± {margin:.0f} ({score})", flush=True)
            below = name


if __name__ == "__main__":
    main()
