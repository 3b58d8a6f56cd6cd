"""Gomoku written the plainest way, sharing nothing with the product."""

from collections import Counter

from gomoku_fast import Board, Position, Rules


class Model:
    def __init__(self, rows, cols, in_a_row, gravity=False, moves=(), set_up=(), first="black"):
        self.rows, self.cols, self.in_a_row, self.gravity = rows, cols, in_a_row, gravity
        self.stones = dict(set_up)  # (row, col) -> "black" or "white", the moves in order
        self.set_up, self.first = len(self.stones), first
        for move in moves:
            self.play(*move)

    @classmethod
    def of(cls, board):
        rules, start = (board.rows, board.cols, board.in_a_row, board.gravity), board.start
        set_up = {cell: stone.value for cell, stone in start.stones.items()}
        return cls(*rules, board.moves, set_up, start.turn.value)

    @property
    def moves(self):
        return tuple(self.stones)[self.set_up :]

    @property
    def turn(self):
        second = "white" if self.first == "black" else "black"
        return second if (len(self.stones) - self.set_up) % 2 else self.first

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


def random_set_up(rng, rows, cols, in_a_row, gravity=False, empty=0):
    """An unfinished board of set-up stones, in any proportion and with either side to move."""
    rules, stones = Rules(rows, cols, in_a_row, gravity), {"black": [], "white": []}
    model, share = Model(rows, cols, in_a_row, gravity), rng.random()
    for _ in range(4 * rows * cols):
        if rows * cols - len(model.stones) > max(empty, 1):
            cell = rng.choice(model.legal_moves())
            model.stones[cell] = colour = "black" if rng.random() < share else "white"
            if model.winner:
                model.undo()
                share = rng.random()
            else:
                stones[colour].append(cell)
    return Board.from_position(Position(rules, *stones.values(), rng.choice(list(stones))))
