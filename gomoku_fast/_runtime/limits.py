"""The words for the limits that a job meets."""

from gomoku_fast._runtime.language import phrase, tr

_SENTENCES = {
    "time": phrase("the time limit of {amount:g} s ran out"),
    "memory": phrase("the job needs more memory than its budget allows"),
    "system memory": phrase("the system refused to give {amount} bytes of memory"),
    "thread": phrase("the system refused to start a thread"),
    "states": phrase("the job would have to keep more than {amount:,} partial results at once"),
    "recursion": phrase("the recursion follows games for at most {amount} moves"),
    "empty cells": phrase("an exact count takes at most {amount} empty cells"),
    "any machine": phrase("this count is beyond any machine: its method keeps too many results"),
    "proof": phrase("the search goes deeper than its memory budget allows"),
    "endgame": phrase(
        "the solver found no win, and under this rule it can "
        "prove other results only with at most {amount} empty cells"
    ),
}


def limit_met(limit: str, amount: float = 0) -> str:
    """The sentence for one of those limits."""
    return tr(_SENTENCES[limit], amount=amount)
