"""The words for the limits that compiled code meets."""

from gomoku_fast._runtime.language import phrase, tr

_SENTENCES = {
    "time": phrase("the time limit of {amount:g} s ran out"),
    "memory": phrase("the job needs more memory than its budget allows"),
    "system memory": phrase("the system refused {amount} bytes"),
    "thread": phrase("the system refused to start a thread"),
    "states": phrase("the job has more than {amount:,} states at once"),
    "recursion": phrase("the recursion follows games for at most {amount} moves"),
    "proof": phrase("the search goes deeper than its memory budget allows"),
    "endgame": phrase(
        "under this rule the solver proves only wins by threats, which it did not find, and "
        "endgames of up to {amount} empty cells"
    ),
}


def limit_met(limit: str, amount: float = 0) -> str:
    """The sentence for one of those limits."""
    return tr(_SENTENCES[limit], amount=amount)
