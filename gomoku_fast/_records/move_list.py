"""Lists of moves, such as h8i9j10, pasted from a website, or with a whole game on each line."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from gomoku_fast._game.notation import Move, may_be_two_columns, read_moves, two_columns_note
from gomoku_fast._game.rules import READY_BOARDS, Facts, Rules
from gomoku_fast._records.record import (
    RESULT_WORDS,
    FoundMove,
    GameText,
    Record,
    RecordError,
    Request,
)
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import IllegalMove, UnreadableMove
from gomoku_fast._runtime.language import tr

_TAG = re.compile(r'^[^\S\n]*+\[(\w++)[^\S\n]++"([^"\n]*+)"\][^\S\n]*+$', re.MULTILINE)
_TAG_BLOCK = re.compile(rf"(?:{_TAG.pattern}(?:[^\S\n]*+\n)*+)++", re.MULTILINE)
_GAME_TYPE = re.compile(r"([0-9]++),([0-9]{1,4})\b")  # PlayOK's game and board size
_PLAYOK_RULES = {"61": "standard"}
_RESULTS = {"1-0": "black", "0-1": "white", "1/2-1/2": "draw"}
_RESULT = re.compile(rf"(?<!\S)(?:{'|'.join(_RESULTS)})(?=\s*+\Z)")
_SWAP = re.compile(r"(?<!\S)(?:white|black|--)(?!\S)", re.IGNORECASE)  # who takes which colour
_CELL_ERRORS = (  # what a spreadsheet shows after a # for a failed formula, in English and Dutch
    r"(?:DIV/0|NULL|NUM|REF|SPILL|VALUE|DEEL/0|LEEG|GETAL|VERW|OVERLOPEN|WAARDE)!"
    r"|(?:NAME|NAAM)\?|N/[AB]\b"
)
MOVE_COMMENT = re.compile(rf"#(?!{_CELL_ERRORS}).*")
_DECORATION = re.compile(r"(?<!\S)[0-9]++[.)](?![0-9])|[;\"]++")  # "12." and CSV
_GAME_LINE = re.compile(rf"^[^\S\n]*+(?!{MOVE_COMMENT.pattern})\S.*+", re.MULTILINE)
_NUMBERED_ON = re.compile(r"\s*+(?!1\b)[0-9]++[.)]")  # a line that continues the one above it
_LINES_TO_JUDGE = 20
_OFFSET = r"-?[0-9]{1,4}+[ \t]*+,[ \t]*+-?[0-9]{1,4}+"
_OFFSETS = re.compile(rf"{_OFFSET}(?:[ \t]*+,[ \t]*+{_OFFSET})*+[ \t,]*+")
_SCORED = re.compile(r"([1-9]++)[ \t]++(-?[0-9]{1,2})")
_COLUMN_ZERO = re.compile(r"^[ \t]*+[1-9]*+0[0-9]*+[ \t]++-?[0-9]", re.MULTILINE)

# Without a 0 or a minus, offsets could be rows and columns. Few digits could be columns alone.
LOOKS_LIKE_OFFSETS = re.compile(rf"\A(?=\s*+{_OFFSET},[ \t]*+{_OFFSET})[^a-zA-Z]*?(?:-|\b0\b)")
LOOKS_SCORED = re.compile(r"(?m)\A\s*+(?:[1-9]{3}|[0-9]{4,}+)[ \t]++-?[0-9]{1,2}[ \t]*+$")
_MAY_BE_OFFSETS = re.compile(r"\s*+[0-9]++,[0-9]++, [0-9]++,[0-9]")


class NoMoveList(RecordError):
    """A file that fails as a list of moves from its very first word."""


def read_move_list(text: str, request: Request) -> Record:
    """One game, or the chosen one of a download in which each game starts with its tags."""
    starts = (block.start() for block in _TAG_BLOCK.finditer(text))
    return _read_game(request.part(text, chain([0], islice(starts, 1, None))), request)


def read_game_lines(text: str, request: Request) -> Record:
    """A list of moves on each line."""
    return _read_game(_chosen_line(text, request), request)


def other_readings(text: str, rules: Rules) -> list[str]:
    """Notes for a list of moves that could be read in another way too."""
    lines = [line[0] for line in islice(_GAME_LINE.finditer(text), _LINES_TO_JUDGE)]
    notes = []
    if len(lines) > 1 and not _NUMBERED_ON.match(lines[1]) and not _TAG.search(text):
        with suppress(UnreadableMove, IllegalMove):
            if any(len(read_moves(_bare_moves(line), rules)) > 2 for line in lines):
                note = tr(
                    "the lines were read as one game; --format games reads a game from each, "
                    "and --format openings does so with row 1 at the top"
                )
                notes.append(note)
    if _MAY_BE_OFFSETS.match(text):
        note = tr(
            "the numbers were read as rows and columns; --format offsets counts them from "
            "the centre"
        )
        notes.append(note)
    return notes


def _bare_moves(text: str) -> str:
    """The same lines without comments, move numbers, the result and the choice of colours."""
    return _DECORATION.sub(" ", _SWAP.sub("", _RESULT.sub("", MOVE_COMMENT.sub("", text))))


def _read_game(part: GameText, request: Request) -> Record:
    """Replay the moves, on the board that the caller describes unless a tag gives it."""
    tags = {tag[1].lower(): tag[2] for tag in _TAG.finditer(part.text)}
    part, stated = part._replace(text=_TAG.sub("", part.text)), {}
    if kind := _GAME_TYPE.match(tags.get("gametype", "")):
        stated = {"rows": int(kind[2]), "cols": int(kind[2]), "rule": _PLAYOK_RULES.get(kind[1])}
    record = _read_either_way(part, stated, request)
    if record.board.move_count == 0 and not kind:
        raise RecordError(tr("the file holds no moves"))
    record.games_in_file, record.date = part.games, tags.get("date")
    moves = MOVE_COMMENT.sub("", part.text)
    result = ending[0] if (ending := _RESULT.search(moves)) else tags.get("result", "")
    if result in _RESULTS and _SWAP.search(moves):
        record.notes.append(
            tr("it records {result}, by players who may have swapped their colours", result=result)
        )
    else:
        record.players, record.result = (tags.get("black"), tags.get("white")), _RESULTS.get(result)
    return record


def _read_either_way(part: GameText, stated: Facts, request: Request) -> Record:
    """Take a line of two numbers for a row and a column, or else all such lines for two columns."""
    record, bare = request.start(stated), _bare_moves(part.text) + "\n"
    rules = record.board.rules
    doubtful = next((line for line in io.StringIO(bare) if may_be_two_columns(line, rules)), None)
    if doubtful is not None:
        with suppress(RecordError):
            record.replay(_moves_of_lines(record, part, bare, as_columns=False))
            record.notes.append(two_columns_note(doubtful))
            return record
        record = request.start(stated)
    record.replay(_moves_of_lines(record, part, bare, as_columns=doubtful is not None))
    return record


def _moves_of_lines(
    record: Record, part: GameText, bare: str, as_columns: bool
) -> Iterator[FoundMove]:
    """The moves in `bare`. The record gets the comments that these lines have in `part`."""
    lines = zip(io.StringIO(bare), io.StringIO(part.text), strict=False)
    for number, (moves, whole) in enumerate(lines, part.line):
        if not moves.isspace():
            yield from ((*move, number) for move in _moves_in(record, moves, number, as_columns))
        record.add_comment(whole.partition("#")[2])


def _moves_in(record: Record, text: str, line: int, as_columns: bool = False) -> list[Move]:
    """The moves on one line."""
    try:
        return read_moves(text, record.board.rules, as_columns)
    except IllegalMove as error:
        raise record.refusal(error.reason, line, "rows", error.number or 1) from None
    except UnreadableMove as error:
        is_columns = len(text := text.strip()) > 2 and text.isdigit()
        if is_columns or record.board.move_count or (error.number or 1) > 1:
            fact = "gravity" * is_columns
            raise record.refusal(error.reason, line, fact, error.number or 1) from None
        reason = tr("as a list of moves, {reason}", reason=error.reason)
        raise NoMoveList(reason, line=line) from None


def _chosen_line(text: str, request: Request) -> GameText:
    """The chosen one of the lines that are neither blank nor a comment."""
    part = request.part(text, (line.start() for line in _GAME_LINE.finditer(text)))
    if not part.games:
        raise RecordError(tr("the file holds no moves"))
    return part._replace(text=part.text.partition("\n")[0].strip())


def read_openings(text: str, request: Request) -> Record:
    """Moves such as d3e5f6, with row 1 at the top, as in c-gomoku-cli's `pos` form."""
    record = request.start({})
    moves, line, record.games_in_file = _chosen_line(text, request)
    top = record.board.rows - 1
    found = _moves_in(record, moves, line)
    record.replay((None if row is None else top - row, col, line) for row, col in found)
    return record


def read_offsets(text: str, request: Request) -> Record:
    """Moves such as 0,0, 1,-1: how far right of the centre and how far down, as in Gomocup."""
    record = request.start({})
    offsets, line, record.games_in_file = _chosen_line(text, request)
    if not _OFFSETS.fullmatch(offsets):
        reason = tr("{line} is not a list of offsets such as 0,0, 1,-1", line=brief(offsets))
        raise RecordError(reason, line=line)
    rows, cols = record.board.rows, record.board.cols

    def move(offset: re.Match[str]) -> FoundMove:
        right, down = map(int, offset[0].split(","))
        return record.from_top(cols // 2 + right, rows // 2 + down, offset[0], line)

    record.replay(map(move, re.finditer(_OFFSET, offsets)))
    size = f"{rows}x{cols}"
    record.notes.append(tr("the numbers were read as offsets from the centre of {size}", size=size))
    return record


def read_scored(text: str, request: Request) -> Record:
    """Columns such as 4453, and then the mover's score, as in Pascal Pons's test sets."""
    record = request.start({"gravity": True}, usual=READY_BOARDS["connect-four"])
    if zero := _COLUMN_ZERO.search(text):  # then the lines without a 0 would be misread too
        reason = tr("this line has a column 0, but columns count from 1")
        raise RecordError(reason, line=text.count("\n", 0, zero.start()) + 1)
    moves, line, record.games_in_file = _chosen_line(text, request)
    if not (scored := _SCORED.fullmatch(moves)):
        reason = tr("{line} is not columns and a score, such as 4453 -1", line=brief(moves))
        raise RecordError(reason, line=line)
    record.replay((*move, line) for move in _moves_in(record, scored[1], line))
    score, mover = int(scored[2]), record.board.turn
    winner = (mover if score > 0 else mover.opponent).value if score else "draw"
    note = tr(
        "the last number, {score}, was read as a score and not as a move; it means "
        "{value} with best play",
        score=score,
        value=tr(RESULT_WORDS[winner]),
    )
    record.notes.append(note)
    return record
