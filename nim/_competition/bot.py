"""Dr. NIM as a bot."""

import random
from collections.abc import Iterable, Iterator

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from nim._competition.protocol import HELLO, KEYS, LAST_KEY, READY, read_request
from nim._doctor.advice import DrNim
from nim._doctor.levels import choose
from nim._game.notation import move_name


def answers(lines: Iterable[str], level: str, rng: random.Random) -> Iterator[str]:
    """The bot's lines, each as soon as the referee's lines call for it."""
    doctor = DrNim()
    messages = filter(None, (line.lstrip("\ufeff").split() for line in lines))
    hello = next(messages, None)
    if hello is None:
        return
    if hello != HELLO.split():
        raise ValueError(
            tr(
                "the first line must be {hello!r}, not {line}",
                hello=HELLO,
                line=brief(" ".join(hello)),
            )
        )
    yield READY
    request: dict[str, list[str]] = {}
    for key, *words in messages:
        if key in KEYS:
            request[key] = words
        if key == LAST_KEY:
            yield move_name(choose(level, doctor, read_request(request), rng)[0])
            request = {}
