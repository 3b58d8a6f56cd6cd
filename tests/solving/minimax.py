"""Plain minimax over sets of cells, sharing nothing with the product."""

from functools import cache
from itertools import product

from tests.models.gomoku import Model


def lines_by_cell(model):
    """For each cell, the rest of every line through it."""
    rests = {cell: [] for cell in product(range(model.rows), range(model.cols))}
    for (row, col), (up, right) in product(rests, ((0, 1), (1, 0), (1, 1), (1, -1))):
        line = frozenset((row + i * up, col + i * right) for i in range(model.in_a_row))
        if line <= rests.keys():
            for cell in line:
                rests[cell].append(line - {cell})
    return rests


def outcomes(board):
    """The result under perfect play, and the set of moves that keep it."""
    model = Model.of(board)
    rests = lines_by_cell(model)
    empty = [cell for cell in rests if cell not in model.stones]

    def legal(own, other):
        free = [cell for cell in empty if cell not in own and cell not in other]
        return [(row, col) for row, col in free if not (model.gravity and (row - 1, col) in free)]

    def score_after(own, other, move):
        return 1 if any(rest <= own for rest in rests[move]) else -score(other, own | {move})

    @cache
    def score(own, other):
        scores = []
        for move in legal(own, other):
            scores.append(score_after(own, other, move))
            if scores[-1] == 1:
                break
        return max(scores, default=0)

    own = frozenset(cell for cell, colour in model.stones.items() if colour == model.turn)
    other = frozenset(model.stones) - own
    scores = {move: score_after(own, other, move) for move in legal(own, other)}
    best = max(scores.values())
    names = {1: model.turn, 0: "draw", -1: "black" if model.turn == "white" else "white"}
    return names[best], {move for move in scores if scores[move] == best}
