"""Gomoku written the plainest way, sharing nothing with the product."""

from collections import Counter
from contextlib import contextmanager

from gomoku_fast import Board, Position, Rules

AXES = ((0, 1), (1, 0), (1, 1), (1, -1))


class Model:
    def __init__(
        self,
        rows,
        cols,
        in_a_row,
        gravity=False,
        moves=(),
        set_up=(),
        first="black",
        rule="freestyle",
    ):
        self.rows, self.cols, self.in_a_row, self.gravity = rows, cols, in_a_row, gravity
        self.stones = dict(set_up)  # (row, col) -> "black" or "white", the moves in order
        self.set_up, self.first, self.rule = len(self.stones), first, rule
        for move in moves:
            self.play(*move)

    @classmethod
    def of(cls, board):
        rules, start = (board.rows, board.cols, board.in_a_row, board.gravity), board.start
        set_up = {cell: stone.value for cell, stone in start.stones.items()}
        return cls(*rules, board.moves, set_up, start.turn.value, board.rule)

    @property
    def moves(self):
        return tuple(self.stones)[self.set_up :]

    @property
    def turn(self):
        second = "white" if self.first == "black" else "black"
        return second if (len(self.stones) - self.set_up) % 2 else self.first

    def run(self, cell, up, right):
        """The cells of the unbroken line through a stone, and what lies beyond its two ends."""
        colour, cells, ends = self.stones[cell], [cell], []
        for sign in (1, -1):
            row, col = cell[0] + sign * up, cell[1] + sign * right
            while self.stones.get((row, col)) == colour:
                cells.append((row, col))
                row, col = row + sign * up, col + sign * right
            ends.append(self.stones.get((row, col)))
        return cells, ends

    def has_line_through(self, cell):
        colour = self.stones[cell]
        exact = self.rule in ("standard", "caro") or (self.rule, colour) == ("renju", "black")
        for cells, ends in (self.run(cell, *axis) for axis in AXES):
            if len(cells) > self.in_a_row and not exact:
                return True
            if len(cells) == self.in_a_row and not ("caro" in self.rule and all(ends)):
                return True
        return False

    @contextmanager
    def black_on(self, cell):
        self.stones[cell] = "black"
        yield
        del self.stones[cell]

    def empty_near(self, cell, up, right):
        near = ((cell[0] + step * up, cell[1] + step * right) for step in range(-4, 5))
        on_board = [(r, c) for r, c in near if 0 <= r < self.rows and 0 <= c < self.cols]
        return [each for each in on_board if each not in self.stones]

    def fours(self, cell, axis):
        """Each four through a black stone, once for every cell that makes it exactly five."""
        found = []
        for gap in self.empty_near(cell, *axis):
            with self.black_on(gap):
                cells, _ = self.run(cell, *axis)
            if len(cells) == 5 and gap in cells:
                found.append(frozenset(cells) - {gap})
        return found

    def has_three(self, cell, axis):
        for gap in self.empty_near(cell, *axis):
            with self.black_on(gap):
                fours = self.fours(cell, axis)
                is_straight = len(fours) == 2 and fours[0] == fours[1] and gap in fours[0]
                if is_straight and not self.has_line_through(gap) and not self.is_foul(gap):
                    return True
        return False

    def is_foul(self, cell):
        """Whether renju forbids the black stone that is on a cell."""
        if self.rule != "renju" or self.stones[cell] != "black" or self.has_line_through(cell):
            return False
        return (
            any(len(self.run(cell, *axis)[0]) > 5 for axis in AXES)
            or len({four for axis in AXES for four in self.fours(cell, axis)}) > 1
            or sum(self.has_three(cell, axis) for axis in AXES) > 1
        )

    @property
    def winner(self):
        if self.moves and self.is_foul(self.moves[-1]):
            return "white"
        return next(
            (side for cell, side in self.stones.items() if self.has_line_through(cell)), None
        )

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
        key = frozenset(self.stones.items()), self.winner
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


def random_set_up(rng, rows, cols, in_a_row, gravity=False, empty=0, rule="freestyle"):
    """An unfinished board of set-up stones, in any proportion and with either side to move."""
    rules, stones = Rules(rows, cols, in_a_row, gravity, rule), {"black": [], "white": []}
    model, share = Model(rows, cols, in_a_row, gravity, rule=rule), rng.random()
    for _ in range(4 * rows * cols):
        if rows * cols - len(model.stones) > max(empty, 1):
            cell = rng.choice(model.legal_moves())
            model.stones[cell] = colour = "black" if rng.random() < share else "white"
            model.set_up = len(model.stones)
            if model.winner:
                model.undo()
                share = rng.random()
            else:
                stones[colour].append(cell)
    return Board.from_position(Position(rules, *stones.values(), rng.choice(list(stones))))
