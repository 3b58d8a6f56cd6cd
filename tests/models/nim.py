"""NIM written as plainly as the rules read: the oracle for the native code."""

from typing import NamedTuple


class State(NamedTuple):
    """Each pair is for players 0 and 1. `taken` stops at 3, since nobody may add more."""

    piles: tuple
    turn: int = 0
    bans: tuple = (0, 0)
    taken: tuple = (0, 0)
    added: tuple = (False, False)
    extra: bool = False


def changed(values, index, value):
    return (*values[:index], value, *values[index + 1 :])


class Model:
    """One rule set. A move is (pile, change): negative takes, positive adds."""

    def __init__(
        self, no_repeat=False, add_stones=False, extra_turn=False, max_take=3, misere=False
    ):
        self.no_repeat, self.add_stones, self.extra_turn = no_repeat, add_stones, extra_turn
        self.max_take, self.misere = max_take, misere
        self.winners, self.counts = {}, {}

    def takes(self, state):
        return [
            (pile, -stones)
            for pile, size in enumerate(state.piles)
            for stones in range(1, min(size, self.max_take or size) + 1)
            if stones != state.bans[state.turn]
        ]

    def moves(self, state):
        moves = self.takes(state)
        if moves and self.add_stones and not state.added[state.turn] and not state.extra:
            amounts = range(1, state.taken[state.turn] + 1)
            moves += [(pile, stones) for pile in range(len(state.piles)) for stones in amounts]
        return moves

    def after(self, state, move):
        """The state after a move and its skips. At the end, `turn` did not take the last stone."""
        (pile, change), me = move, state.turn
        piles, _, bans, taken, added, _ = state
        piles = changed(piles, pile, piles[pile] + change)
        if change > 0:
            bans, taken = changed(bans, me, 0), changed(taken, me, 0)
            added = changed(added, me, True)
        else:
            if self.no_repeat:
                bans = changed(bans, me, -change)
            if self.add_stones and not added[me]:
                taken = changed(taken, me, min(3, taken[me] - change))
        extra = self.extra_turn and piles[pile] == 0 and any(piles)
        return self.settled(State(piles, me if extra else 1 - me, bans, taken, added, extra))

    def settled(self, state):
        """Skip the players who cannot take."""
        while any(state.piles) and not self.takes(state):
            bans = changed(state.bans, state.turn, 0)
            state = state._replace(turn=1 - state.turn, bans=bans, extra=False)
        return state

    def winner(self, state):
        if self.misere and not any(state.piles):
            return state.turn
        state = state._replace(piles=tuple(sorted(state.piles)))
        if state not in self.winners:
            wins = any(self.winner(self.after(state, m)) == state.turn for m in self.moves(state))
            self.winners[state] = state.turn if wins else 1 - state.turn
        return self.winners[state]

    def count(self, state):
        state = state._replace(piles=tuple(sorted(state.piles)))
        if state not in self.counts:
            self.counts[state] = sum(self.count(self.after(state, m)) for m in self.moves(state))
        return self.counts[state] or 1

    def reachable(self, start):
        """Every state that can follow `start`, itself included."""
        seen, frontier = {start}, [start]
        while frontier:
            state = frontier.pop()
            fresh = {self.after(state, move) for move in self.moves(state)} - seen
            seen |= fresh
            frontier += fresh
        return seen
