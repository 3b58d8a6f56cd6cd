"""A Gomocup engine around a player that is none, so that match.py can pit it against ours.

python benchmarks/engine/sparring.py mcts      OpenSpiel's MCTSBot with random rollouts
python benchmarks/engine/sparring.py tactical  or any other name that make_player knows

It trusts its manager, and expects the stones after BOARD in the order of play.
"""

import random
import sys

from gomoku_fast import Board
from gomoku_fast.players import make_player


class MonteCarlo:
    """OpenSpiel's all-C++ tree search with its solver on, limited by the clock."""

    def __init__(self, seconds):
        self.seconds = seconds

    def choose(self, board):
        import pyspiel

        game, seed = pyspiel.load_game("gomoku", {"size": board.cols}), random.getrandbits(30)
        state = game.new_initial_state()
        for row, col in board.moves:
            state.apply_action(row * board.cols + col)
        bot = pyspiel.MCTSBot(
            game,
            pyspiel.RandomRolloutEvaluator(1, seed),
            uct_c=2**0.5,
            max_simulations=10**9,
            max_memory_mb=350,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=self.seconds,
        )
        return divmod(bot.step(state), board.cols)


def main(name):
    board, seconds = Board(), 1.0
    for line in sys.stdin:
        match line.replace(",", " ").split():
            case ["ABOUT"]:
                print(f'name="{name}"', flush=True)
            case ["START", size]:
                board = Board(int(size), int(size))
                print("OK", flush=True)
            case ["INFO", "timeout_turn", milliseconds]:
                seconds = int(milliseconds) / 1000
            case ["BOARD"]:
                board = Board(board.rows, board.cols)
            case [x, y, "1" | "2"] if x.isdigit():
                board.play(int(y), int(x))
            case ["BEGIN" | "DONE" | "TURN", *point]:
                if point:
                    board.play(int(point[1]), int(point[0]))
                player = MonteCarlo(seconds) if name == "mcts" else make_player(name)
                row, col = player.choose(board)
                board.play(row, col)
                print(f"{col},{row}", flush=True)
            case ["END"]:
                return


if __name__ == "__main__":
    main(sys.argv[1])
