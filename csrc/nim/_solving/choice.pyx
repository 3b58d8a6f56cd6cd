"""The best move under the extensions, given a table that knows the winner of every position."""
cimport cython

from nim._game.rules cimport MOST, is_legal, player_of
from nim._game.state cimport GameState

from nim._game.moves import as_move

cdef enum:
    OWN_MOVES_AHEAD = 4  # how far a loser follows their own extra turns


def best_move(GameState game not None, winner):
    """A winning move that takes most, or the one that leaves the fewest right answers.

    `winner(game)` must know every position that follows. The moves are tried on a copy.
    """
    cdef Chooser chooser = Chooser(game, winner)
    cdef list moves = chooser.distinct_moves()
    if winner(chooser.game) == player_of(chooser.game.status):
        change, pile, _ = next(move for move in sorted(moves) if chooser.wins(move))
    else:
        moves.sort(key=lambda move: -move[0])  # among equals, make the game last
        change, pile, _ = min(moves, key=lambda move: chooser.resistance(move, OWN_MOVES_AHEAD))
    return as_move(pile, change)


@cython.final
@cython.internal
cdef class Chooser:
    """Tries moves. Each is a change, a pile, and the number of piles of that size."""

    cdef GameState game
    cdef object winner

    def __cinit__(self, GameState game not None, winner):
        self.game, self.winner = GameState.__new__(GameState), winner
        self.game._copy_from(game)

    cdef list distinct_moves(self):
        """The moves on the first pile of each size."""
        cdef dict places = {}
        cdef Py_ssize_t pile
        cdef int change
        for pile in range(self.game.pile_count):
            places.setdefault(self.game.sizes[pile], []).append(pile)
        return [(change, piles[0], len(piles)) for size, piles in places.items()
                for change in range(-MOST, MOST + 1) if is_legal(self.game.status, size, change)]

    cdef bint wins(self, tuple move) except -1:
        """Whether the mover wins with perfect play after `move`."""
        cdef int player = player_of(self.game.status)
        self.game.make(move[1], move[0])
        winner = self.winner(self.game)
        self.game.unmake()
        return winner == player

    cdef tuple resistance(self, tuple move, int own_moves):
        """The right answers to a losing move, and minus the wrong ones: lower resists better."""
        cdef int player = player_of(self.game.status)
        cdef tuple score = (float("inf"), 0)
        self.game.make(move[1], move[0])
        cdef list answers = self.distinct_moves()
        if player_of(self.game.status) != player:
            right = sum([answer[2] for answer in answers if self.wins(answer)])
            score = right, right - sum([answer[2] for answer in answers])
        elif own_moves > 0:
            score = min([self.resistance(again, own_moves - 1) for again in answers])
        self.game.unmake()
        return score
