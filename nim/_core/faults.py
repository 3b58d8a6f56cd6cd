"""Why a move is illegal, in the user's words."""

from enum import IntEnum, auto

from gomoku_fast._core.checks import brief


class Fault(IntEnum):
    """In the order of the native enum in state.pyx."""

    FINISHED = auto()
    NO_SUCH_PILE = auto()
    BAD_AMOUNT = auto()
    EMPTY_PILE = auto()
    TOO_FEW = auto()
    BANNED = auto()
    NO_ADD_RULE = auto()
    ADD_SPENT = auto()
    ADD_ON_EXTRA_TURN = auto()
    OVER_ALLOWANCE = auto()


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
