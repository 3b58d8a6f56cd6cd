"""Why a move is illegal, in the user's words."""

from enum import IntEnum

from gomoku_fast._runtime.checks import brief


class Fault(IntEnum):
    """The values of the native enum in state.pyx."""

    FINISHED = 1
    NO_SUCH_PILE = 2
    BAD_AMOUNT = 3
    EMPTY_PILE = 4
    TOO_FEW = 5
    BANNED = 6
    NO_ADD_RULE = 7
    ADD_SPENT = 8
    ADD_ON_EXTRA_TURN = 9
    OVER_ALLOWANCE = 10


def explain(
    fault: Fault, pile: int, stones: int, piles: tuple[int, ...], allowance: int, first_pile: int
) -> str:
    """The reason, with the piles numbered from `first_pile`."""
    name = "the pile" if len(piles) == 1 else f"pile {brief(pile + first_pile)}"
    if fault is Fault.NO_SUCH_PILE:
        last = first_pile + len(piles) - 1
        known = f"the piles are {first_pile} to {last}" if piles[1:] else f"the only pile is {last}"
        return f"there is no pile {brief(pile + first_pile)}; {known}"
    if fault is Fault.TOO_FEW:
        return f"{name} holds only {piles[pile]} stone{'s' * (piles[pile] != 1)}"
    if fault is Fault.OVER_ALLOWANCE:
        return f"you may add no more than you have taken so far, which is {allowance or 'nothing'}"
    return {
        Fault.FINISHED: "the game is over",
        Fault.BAD_AMOUNT: f"a move is 1, 2 or 3 stones, not {brief(stones)}",
        Fault.EMPTY_PILE: f"{name} is empty",
        Fault.BANNED: f"you took {brief(stones)} last time, and may not repeat that amount",
        Fault.NO_ADD_RULE: "adding stones is not part of this game",
        Fault.ADD_SPENT: "you have already added stones in this game",
        Fault.ADD_ON_EXTRA_TURN: "you may not add stones on an extra turn",
    }[fault]
