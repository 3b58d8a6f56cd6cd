"""Plays pbrain-gomoku-fast against another Gomocup engine under c-gomoku-cli, and sums up.

python benchmarks/engine/match.py games.sgf --opponent ./pbrain-other --openings 0 50

Each opening is played with both colours. Games are added to the file, so a match can be played in
parts; without --opponent the file is only summed up. The openings in openings.txt were made by
Rapfi's `opengen`. The first 50 are kept for measuring, so tune only on the others.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gomoku_fast import Board
from gomoku_fast._game.notation import cell_name
from gomoku_fast._statistics.matches import rating

US = "gomoku-fast"
MEMORY = 128 << 20  # for each engine
RULE_NUMBERS = {"freestyle": 0, "standard": 1, "renju": 4}
OPENINGS = Path(__file__).with_name("openings.txt")


def centred(opening, side):
    """An opening of 15x15, in the middle of a board that may be larger."""
    board, shift = Board(), (side - 15) // 2
    board.play_text(opening)
    return "".join(cell_name(row + shift, col + shift) for row, col in board.moves)


def play(options):
    """Run the manager, which adds the games to the file."""
    openings = OPENINGS.read_text().split()[slice(*options.openings)]
    ours = f"{sys.executable} -m gomoku_fast._pbrain"
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "openings.txt")
        book.write_text("".join(centred(each, options.size) + "\n" for each in openings))
        command = [
            *(options.manager, "-rule", RULE_NUMBERS[options.rule], "-boardsize", options.size),
            *("-sgf", options.games, "-concurrency", options.concurrency),
            *("-each", f"maxmemory={MEMORY}", f"tc=0/{options.seconds}"),
            *("-engine", f"name={US}", f"cmd={ours}", f"thread={options.threads}"),
            *("-engine", "name=opponent", f"cmd={options.opponent}"),
            *("-games", 2 * len(openings), "-repeat", "-openings", f"file={book}", "type=pos"),
        ]
        longest = len(openings) * options.size**2 * 2 * (options.seconds + 1)
        subprocess.run(map(str, command), check=True, stdout=subprocess.DEVNULL, timeout=longest)


def sum_up(text):
    """Print the score, how the games ended, and how long each side thought."""
    results, endings, times = Counter(), Counter(), {"ours": [], "the opponent's": []}
    for game in text.split("(;")[1:]:
        if "ms]" not in game:  # the manager blames the side to move, whichever engine failed
            endings["not counted: an engine failed before the first move"] += 1
            continue
        colour = "B" if f"PB[{US}]" in game else "W"
        winner = re.search(r"RE\[(.)", game)[1]
        result = "draws" if winner not in "BW" else "wins" if winner == colour else "losses"
        ending = re.search(r"TE\[(?:\w+ win |Draw )?(.*?)\]", game)[1]
        endings[f"{result} {ending}"] += 1
        results[result] += result != "wins" or "five" in ending  # a forfeit shows no strength
        for mover, spent in re.findall(r";([BW])\[..\]C\[(\d+)ms", game):
            times["ours" if mover == colour else "the opponent's"].append(int(spent))
    games, rated = results.total(), rating(results["wins"], results["losses"], results["draws"])
    share, low, high = (
        1 / (1 + 10 ** (-e / 400)) for e in (rated.elo, rated.elo_low, rated.elo_high)
    )
    print(f"{games} games, {dict(results)}: {share:.1%} ({low:.1%} to {high:.1%})")
    print(f"endings: {dict(endings)}")
    for side, spent in times.items():
        print(f"{side} moves: mean {statistics.mean(spent):.0f} ms, longest {max(spent)} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path, help="the SGF file that collects the games")
    parser.add_argument("--opponent", help="the other engine's command line")
    parser.add_argument("--manager", default="c-gomoku-cli")
    parser.add_argument("--openings", nargs=2, type=int, default=(0, 50), metavar=("FROM", "TO"))
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=0.1, help="a move")
    parser.add_argument("--rule", choices=RULE_NUMBERS, default="freestyle")
    parser.add_argument("--threads", type=int, default=1, help="of our side")
    parser.add_argument("--concurrency", type=int, default=1, help="games at a time, one a core")
    options = parser.parse_args()
    if options.opponent:
        play(options)
    sum_up(options.games.read_text())


if __name__ == "__main__":
    main()
