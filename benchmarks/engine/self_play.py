"""Records the search's games against itself, as examples for the two fitting scripts.

python benchmarks/engine/self_play.py --seed 1 games-1.npy

The file has a row of MOVE for each move, game after game.
"""

import argparse
import random
import time

import numpy as np

from gomoku_fast import Board
from gomoku_fast._patterns.search import DECIDED_SCORE, SEEN_WIN_SCORE, Search, TranspositionTable
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control

SIDE = 15
LONGEST_GAME = 90
STRAY_SHARE = 0.07  # of the moves are careless, since a search meets lopsided positions too
STRAY_NOISE = 36
EVEN_SCORE, EVEN_NODES = 250, 100  # an opening is even if such a search scores it within this
UNEVEN_SHARE = 0.2  # of the other openings are played all the same
FAR_SHARE = 0.06  # of an opening's stones are anywhere on the board
SCORE_UNIT = 200
HINDSIGHT = 0.5  # the share of a position's target that is the next position's: TD(lambda)
DISCOUNT = 0.995  # for each move until a win, so that a quick one is worth more
HOPELESS = 8 - SEEN_WIN_SCORE  # at such a score every move is as good as another
OPENING, FORCED, CHOSEN = range(3)  # the kinds of move
MOVE = np.dtype(
    [("stones", "u1"), ("kind", "u1"), ("played", "u1"), ("best", "u1"), ("score", "i2")]
)


def number_of(cell):
    """A (row, col) as one number."""
    return cell[0] * SIDE + cell[1]


class Player:
    """The bare search, which takes less time to start than an Engine."""

    def __init__(self, rng, nodes):
        self.rng, self.nodes, self.control = rng, nodes, Control()
        self.search, self.table = Search(), TranspositionTable(self.control, 512 * nodes)
        self.seed = 0

    def think(self, board, nodes):
        """The best move, its score, and the depth that was finished."""
        self.position = pattern_position(self.control, board, self.seed)
        self.table.grow_older()
        self.search.begin(self.control, self.position, self.table, 1, False)
        while not self.search.is_final and self.search.nodes < nodes:
            self.search.deepen(self.control, 4 * self.nodes)
        [(move, score)] = self.search.scored_moves().items()
        return move, score, self.search.depth

    def opening(self):
        """A board with a few stones at random, most of them close together."""
        while True:
            board, rng = Board(SIDE, SIDE), self.rng
            centre = [round(rng.triangular(0, SIDE - 1)) for _ in range(2)]
            spread = rng.choice((1.2, 1.5, 2, 2.5))
            for _ in range(rng.randrange(2, 9)):
                far = 6 if rng.random() < FAR_SHARE else spread
                move = tuple(round(rng.gauss(middle, far)) for middle in centre)
                if 0 <= min(move) <= max(move) < SIDE and board[move] is None:
                    board.play(*move)
            score = self.think(board, EVEN_NODES)[1]
            if abs(score) <= EVEN_SCORE or rng.random() < UNEVEN_SHARE:
                return board

    def game(self):
        """The rows of one game. It ends with a win that takes no depth to see."""
        self.seed = self.rng.getrandbits(64)
        board = self.opening()
        rows = [(n, OPENING, number_of(move), 0, 0) for n, move in enumerate(board.moves)]
        while len(rows) < LONGEST_GAME:
            best, score, depth = self.think(board, self.nodes)
            move = best
            if self.rng.random() < STRAY_SHARE and abs(score) < DECIDED_SCORE:
                move = self.position.policy_move(self.seed, STRAY_NOISE, True)
            kind = FORCED if board._winner_after(*best, board.turn.opponent) else CHOSEN
            rows.append((len(rows), kind, number_of(move), number_of(best), score))
            if score >= DECIDED_SCORE and depth <= 1:
                break
            board.play(*move)
        return rows


def read_examples(files):
    """All moves that were played, and columns for the positions in which there was a choice.

    Each is the position before the move at `end`. Its `target` is the mover's chance to win.
    """
    moves = np.concatenate([np.load(name) for name in files])
    score = moves["score"].astype(np.float32)
    is_decided, is_last = abs(score) >= DECIDED_SCORE, np.append(moves["stones"][1:] == 0, True)
    won = np.sign(score) * DISCOUNT ** (SEEN_WIN_SCORE - abs(score)).clip(0, 200)
    lead = np.where(is_decided, won, np.tanh(score / 2 / SCORE_UNIT))
    goes_on = ~is_last & ~is_decided & (moves["played"] == moves["best"])
    hindsight = np.where(moves["kind"] == FORCED, 1, HINDSIGHT)
    for stones in reversed(range(LONGEST_GAME)):
        at = np.flatnonzero(goes_on & (moves["stones"] == stones))
        lead[at] += hindsight[at] * (-DISCOUNT * lead[at + 1] - lead[at])
    columns = {
        "end": np.arange(len(moves)),
        "stones": moves["stones"],
        "best": np.where(score > HOPELESS, moves["best"].astype(np.int16), -1),
        "target": (1 + lead) / 2,
        "has_value": ~(is_last & is_decided),  # a win that takes no depth needs no weights
    }
    chosen = moves["kind"] == CHOSEN
    return moves["played"].copy(), {name: column[chosen] for name, column in columns.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--nodes", type=int, default=500)
    options = parser.parse_args()
    player, rows, games = Player(random.Random(options.seed), options.nodes), [], 0
    while time.process_time() < options.seconds:
        rows += player.game()
        games += 1
    np.save(options.output, np.array(rows, MOVE))
    print(f"{games} games, {len(rows)} moves")


if __name__ == "__main__":
    main()
