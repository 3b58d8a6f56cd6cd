"""All that the page shows of an address at once. Its elements name these fields; see fill.js."""

from dataclasses import asdict
from typing import Any, TypeAlias
from urllib.parse import urlencode

from gomoku_fast._cli.console.help_text import FOUL_WORDS, what_wins
from gomoku_fast._game.drawing import winning_reason
from gomoku_fast._game.notation import cell_name, column_name
from gomoku_fast._game.picture import STEP, Picture, fouls, in_colours_of
from gomoku_fast._game.position import column_rooms
from gomoku_fast._game.rules import RULE_NAMES, rules_in_words
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import RESULT_WORDS
from gomoku_fast._records.saving import RESULTS
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._web.actions import may_move, undone
from gomoku_fast._web.address import VIEWS, Address, Moves
from gomoku_fast.players._game import HUMAN, Game, Phase

Fields: TypeAlias = dict[str, Any]


def view_of(address: Address) -> Fields:
    """The board, the state of the game, the moves, and which controls apply."""
    game, bare = address.game(), Address(address.start)
    board, (headline, detail) = game.board, _state(game)
    winner = board.turn.opponent if game.resigned else board.winner
    return {
        "address": str(address),
        "position": str(bare.with_game(board.moves)),  # all that a count or an analysis needs
        "game": str(bare.with_game(address.moves)),
        "board": _board(address, game),
        "headline": in_colours_of(board, headline),
        "detail": in_colours_of(board, detail),
        "rules": rules_in_words(board.rules),
        "ruleNames": [{"name": name} for name in RULE_NAMES],
        "side": (winner or board.turn).value if winner or not board.is_over else "",
        "turn": board.turn.value,
        "waiting": board.turn.opponent.value,
        "moves": _move_list(address, address.moves, 0),
        "tried": _move_list(address, address.line, address.fork),
        "ply": address.ply,
        "fork": address.fork,
        "plies": len(address.line),
        **_sides(address, game) | _controls(address, game) | _about(address),
    }


def _about(address: Address) -> Fields:
    """What the game's file said."""
    about = address.about
    words = {mark: tr(RESULT_WORDS[result]) for result, mark in RESULTS.items()}
    facts = about.get("EV"), about.get("DT"), words.get(about.get("RE", "")[:2], about.get("RE"))
    players = " \N{EN DASH} ".join(about.get(key, "?") for key in ("PB", "PW"))
    return {
        "names": players if {"PB", "PW"} & set(about) else "",
        "event": ", ".join(filter(None, facts)),
        "comment": about.get(f"C{address.ply}") if address.ply <= address.fork else "",
    }


def _sides(address: Address, game: Game) -> Fields:
    """The names of the colours, and who plays them. During swap2 a seat has no colour yet."""
    is_opening, fields = game.phase in (Phase.OPENING, Phase.CHOICE), dict[str, str]()
    seats = {"first": tr("First player"), "second": tr("Second player")}
    for side, seat, player in zip(Stone, seats, address.players, strict=True):
        name = in_colours_of(game.board, side.label)
        fields |= {side.value: name, seat: player}
        fields[f"{seat}Seat"] = seats[seat] if is_opening else name
        fields[f"{seat}Colour"] = "" if is_opening else side.value
    return {**fields, "opponent": address.players[address.players[0] == HUMAN]}


def _controls(address: Address, game: Game) -> Fields:
    """What can be done now."""
    is_human, is_last = game.actor.name == HUMAN, address.ply == len(address.line)
    view, is_trial = address.view, address.line != address.moves or bool(address.engine)
    return {
        **{f"in{each.title()}": view == each for each in VIEWS},
        "inAnalyseTab": view in ("analyse", "setup"),
        "isStudied": view in ("analyse", "review"),
        "isReviewed": view == "review" and not is_trial,
        "isTrial": is_trial,
        "isRetry": bool(address.engine),
        "isAnalysed": (view == "analyse" or is_trial) and not address.engine,
        "isOver": game.phase is Phase.OVER,
        "isThinking": game.phase is not Phase.OVER and not is_human and is_last,
        "isChoosing": game.phase is Phase.CHOICE and is_human,
        "hasComputer": address.seats != (HUMAN, HUMAN),
        "mayAdd": game.may_add_stones,
        "mayAsk": game.phase is Phase.MOVE and is_human,
        "mayUndo": undone(address, game) is not None,
        "mayGoBack": address.ply > 0,
        "mayGoOn": not is_last,
    }


def _state(game: Game) -> tuple[str, str]:
    """How the game stands, and why or since when."""
    board, side = game.board, game.board.turn.label
    last = what_wins(board).replace("\n", " ")
    if board.last_move:
        mover, cell = board.turn.opponent.label, cell_name(*board.last_move)
        last = tr("{side} played {cell}.", side=mover, cell=cell)
    if game.resigned:
        winner = game.resigned.opponent.label
        why = tr("{side} resigns, so {winner} wins.", side=side, winner=winner)
        return tr("{winner} wins", winner=winner), why
    if board.winner:
        return tr("{winner} wins", winner=board.winner.label), winning_reason(board)
    if board.is_over:
        return tr("It is a draw"), last
    if game.phase is Phase.OPENING:
        stone = tr("Opening stone {number}, {side}", number=board.move_count + 1, side=side)
        return stone, tr("An opening is best if neither colour gets an advantage from it.")
    if game.phase is Phase.CHOICE:
        return tr("Choose a colour"), tr("{side} is to move.", side=side)
    return tr("{side} is to move.", side=side).rstrip("."), last


def _move_list(address: Address, moves: Moves, skipped: int) -> list[Fields]:
    """A row for each move but the first few."""
    sides = address.start.turn.opponent, address.start.turn
    shown = address.ply if moves[: address.ply] == address.line[: address.ply] else None
    return [
        {
            "number": ply,
            "move": cell_name(*move),
            "mover": sides[ply % 2].value,
            "isShown": ply == shown,
        }
        for ply, move in enumerate(moves[skipped:], skipped + 1)
    ]


def _board(address: Address, game: Game) -> Fields:
    """The drawing, and what the page must know to make each cell a control; see board.js."""
    board, picture = game.board, Picture(game.board)
    labels = {side: in_colours_of(board, side.label) for side in Stone}
    sentence = phrase("{cell} makes {foul}, which renju forbids Black.")
    forbidden = {cell_name(*cell): tr(FOUL_WORDS[foul]) for cell, foul in fouls(board).items()}
    middle = 0 if board.gravity else board.rows // 2, board.cols // 2
    row, col = board.last_move or min(address.start.stones, default=middle)
    rules = asdict(board.rules) | {"k": board.in_a_row, "gravity": int(board.gravity)}
    return {
        "address": urlencode(rules),
        "rows": board.rows,
        "cols": board.cols,
        "focus": {"row": row, "col": col},  # which a board that scrolls keeps in sight
        "look": picture.look,
        "step": STEP,
        "margin": picture.margin,
        "box": picture.box,
        "layers": {
            "ground": picture.ground(),
            "stones": picture.stones(),
            "cover": picture.cover(),
        },
        "pieces": {side.value: picture.piece((0, 0), side) for side in Stone},
        "columns": list(map(column_name, range(board.cols))),
        "heights": [board.rows - room for room in column_rooms(board)] if board.gravity else None,
        "taken": {cell_name(*cell): labels[side] for cell, side in board.position.stones.items()},
        "empty": tr("empty"),
        "forbidden": {cell: tr(sentence, cell=cell, foul=foul) for cell, foul in forbidden.items()},
        "isOpen": address.view == "setup" or may_move(address, game),
    }
