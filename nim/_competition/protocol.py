"""The lines that a referee and a bot exchange, as docs/nim-protocol.md defines them."""

import random
from collections.abc import Iterable, Iterator, Mapping

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import IllegalMove, UnreadableMove
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast._terminal.dialogue import read_number
from nim._doctor.advice import DrNim
from nim._doctor.levels import choose
from nim._game.moves import Move
from nim._game.notation import move_name, read_move, read_piles, read_rules, rule_names
from nim._game.position import Position
from nim._public_game import Game

HELLO = "nim 1"
READY = "ready"
LAST_KEY = "moves"
KEYS = ("rules", "piles", "bans", "may-add", "has-added", "extra-turn", LAST_KEY)


def write_request(game: Game) -> str:
    """The position as the mover sees it, and their legal moves."""
    position = game.position
    order = 1 if position.turn == 0 else -1
    values: tuple[Iterable[object], ...] = (
        rule_names(position.rules) or ["base"],
        position.piles,
        position.bans[::order],
        position.may_add[::order],
        map(int, position.has_added[::order]),
        [int(position.extra_turn)],
        map(move_name, game.legal_moves()),
    )
    lines = ([key, *map(str, words)] for key, words in zip(KEYS, values, strict=True))
    return "\n".join(map(" ".join, lines))


def read_request(lines: Mapping[str, list[str]]) -> Game:
    """The game in a request, given as the words after each key. The bot is player 0."""
    if missing := [key for key in KEYS if key not in lines]:
        raise ValueError(tr("the request has no line for {keys}", keys=", ".join(missing)))

    def numbers(key: str, wanted: int, most: int) -> list[int]:
        if len(lines[key]) != wanted:
            raise ValueError(
                tr_plural(
                    "the line {key} needs {number} value, not {found}",
                    "the line {key} needs {number} values, not {found}",
                    wanted,
                    key=key,
                    found=len(lines[key]),
                )
            )
        try:
            return [read_number(word, 0, most) for word in lines[key]]
        except ValueError:
            raise ValueError(
                tr("the line {key} holds only numbers from 0 to {most}", key=key, most=most)
            ) from None

    bans, may_add = numbers("bans", 2, 3), numbers("may-add", 2, 3)
    has_added = numbers("has-added", 2, 1)
    game = Game(
        Position(
            read_piles(" ".join(lines["piles"])),
            bans=(bans[0], bans[1]),
            may_add=(may_add[0], may_add[1]),
            has_added=(bool(has_added[0]), bool(has_added[1])),
            extra_turn=bool(numbers("extra-turn", 1, 1)[0]),
            rules=read_rules(lines["rules"]),
        )
    )
    if game.turn != 0 or set(lines[LAST_KEY]) != set(map(move_name, game.legal_moves())):
        raise ValueError(tr("the moves in the request are not the legal moves of its position"))
    return game


def read_answer(line: str, game: Game) -> Move:
    """The legal move that a bot's answer names."""
    legal, answer = {move_name(move): move for move in game.legal_moves()}, line.strip()
    if answer not in legal:
        fault = phrase("answered {answer}, which is not a legal move: {reason}")
        raise ValueError(tr(fault, answer=brief(answer), reason=_why_illegal(answer, game)))
    return legal[answer]


def _why_illegal(answer: str, game: Game) -> str:
    """The rule that an answer breaks, or else how a move is written."""
    try:
        game.copy().play_text(move_name(read_move(answer)))
    except IllegalMove as error:
        return error.reason
    except UnreadableMove:
        pass
    advice = phrase("an answer is one word of the moves line, such as {example}, and nothing else")
    return tr(advice, example=move_name(game.legal_moves()[0]))


def answers(lines: Iterable[str], level: str, rng: random.Random) -> Iterator[str]:
    """Dr. NIM's lines as a bot, each as soon as the referee's lines call for it."""
    doctor = DrNim()
    messages = filter(None, (line.lstrip("\ufeff").split() for line in lines))
    hello = next(messages, None)
    if hello is None:
        return
    if hello != HELLO.split():
        line = brief(" ".join(hello))
        raise ValueError(tr("the first line must be {hello!r}, not {line}", hello=HELLO, line=line))
    yield READY
    request: dict[str, list[str]] = {}
    for key, *words in messages:
        if key in KEYS:
            request[key] = words
        if key == LAST_KEY:
            yield move_name(choose(level, doctor, read_request(request), rng)[0])
            request = {}
