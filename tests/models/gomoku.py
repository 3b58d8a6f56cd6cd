"""Gomoku written the plainest way, sharing nothing with the product."""

from collections import Counter

from gomoku_fast import Board


class Model:
    def __init__(self, rows, cols, in_a_row, gravity=False, moves=()):
        self.rows, self.cols, self.in_a_row, self.gravity = rows, cols, in_a_row, gravity
        self.stones = {}  # (row, col) -> "black" or "white", in the order played
        for move in moves:
            self.play(*move)

    @classmethod
    def of(cls, board):
        return cls(board.rows, board.cols, board.in_a_row, board.gravity, board.moves)

    @property
    def moves(self):
        return tuple(self.stones)

    @property
    def turn(self):
        return "white" if len(self.stones) % 2 else "black"

    @property
    def winner(self):
        for (row, col), colour in self.stones.items():
            for up, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                line = ((row + i * up, col + i * right) for i in range(self.in_a_row))
                if all(self.stones.get(cell) == colour for cell in line):
                    return colour
        return None

    def legal_moves(self):
        if self.winner:
            return []
        return [
            (row, col)
            for row in range(self.rows)
            for col in range(self.cols)
            if (row, col) not in self.stones
            and (not self.gravity or row == 0 or (row - 1, col) in self.stones)
        ]

    def play(self, row, col):
        self.stones[row, col] = self.turn

    def undo(self):
        return self.stones.popitem()[0]

    def count(self, known=None):
        """The games by (length, "black" or "white" or "draw")."""
        known = {} if known is None else known
        key = frozenset(self.stones.items())
        if key not in known:
            games = Counter()
            for move in self.legal_moves():
                self.play(*move)
                games += self.count(known)
                self.undo()
            known[key] = games or Counter({(len(self.stones), self.winner or "draw"): 1})
        return known[key]


def random_position(rng, rows, cols, in_a_row, gravity=False, empty=0, avoid=lambda board: False):
    """An unfinished board, filled at random until `empty` cells are left or no move is fit."""
    board = Board(rows, cols, in_a_row, gravity)
    while rows * cols - board.move_count > empty:
        moves = board.legal_moves()
        rng.shuffle(moves)
        for move in moves:
            board.play(*move)
            if not (board.is_over or avoid(board)):
                break
            board.undo()
        else:
            break
    return board
