"""What a person can do on the page. Each action takes an address and a text, and gives the next."""

from collections.abc import Callable
from dataclasses import replace

from gomoku_fast._game.notation import Cell, read_moves
from gomoku_fast._game.position import Position
from gomoku_fast._game.stone import Stone, as_stone
from gomoku_fast._runtime.language import tr
from gomoku_fast._web.address import VIEWS, Address, number, one_of
from gomoku_fast.players._game import HUMAN, PLAYER_NAMES, Game, Phase


def may_move(address: Address, game: Game) -> bool:
    """Whether a person may put down a stone. A swap2 opening stays as it is."""
    is_fixed = address.view == "play" and address.ply < min(address.swap2, len(address.moves))
    return game.phase in (Phase.OPENING, Phase.MOVE) and game.actor.name == HUMAN and not is_fixed


def undone(address: Address, game: Game) -> Address | None:
    """The game before a resignation, or before a person's last move; None if there is neither."""
    if game.resigned:
        return replace(address, resigned=False)
    ply = address.ply - game.usual_undo
    return replace(address, ply=ply) if address.swap2 <= ply < address.ply else None


def _undo(address: Address, _: str) -> Address:
    """Take back a move and its reply."""
    if (earlier := undone(address, address.game())) is None:
        raise ValueError(tr("there is no move of yours to undo"))
    return earlier


def _redo(address: Address, _: str) -> Address:
    """Make them again."""
    later = _step(address, "on")
    return later if later.game().actor.name == HUMAN else _step(later, "on")


def _play(address: Address, cell: str) -> Address:
    """Make a person's move."""
    game = address.game()
    if game.phase is not Phase.OVER and not may_move(address, game):
        raise ValueError(tr("that is not possible now"))
    game.play(_cell(address, cell))
    return address.after(game)


def _choose(address: Address, colour: str) -> Address:
    """Take a colour after a swap2 opening, or without one add stones to it."""
    game = address.game()
    game.choose(as_stone("colour", colour) if colour else None)
    return address.after(game)


def _resign(address: Address, _: str) -> Address:
    """Let the side to move give up."""
    address.game().resign()
    return replace(address.with_game(address.line[: address.ply]), resigned=True)


def _seat(address: Address, names: str) -> Address:
    """Let other players go on with the game."""
    first, _, second = names.partition(" ")
    players = one_of("first", first, PLAYER_NAMES), one_of("second", second, PLAYER_NAMES)
    seated, before = replace(address, players=players), address.game()
    if may_move(address, before) and seated.game().actor.name != HUMAN:
        return seated.with_game(before.board.moves)  # the computer is not bound to what was undone
    return seated


def _go(address: Address, text: str) -> Address:
    """Stand at a ply of the line. Going back to where it left the game returns to the game."""
    ply, fork = min(number("ply", text), len(address.line)), address.fork
    if ply < fork or (ply == fork < len(address.moves) and not address.engine):
        return _go_in_game(address, str(ply))
    return replace(address, ply=ply)


def _step(address: Address, way: str) -> Address:
    """Go one move "on" or "back"."""
    return _go(address, str(address.ply + 1 if way == "on" else max(0, address.ply - 1)))


def _go_in_game(address: Address, text: str) -> Address:
    """Stand at a ply of the game, and forget the moves that were tried."""
    ply = min(number("ply", text), len(address.moves))
    return replace(address, line=address.moves, ply=ply, engine="")


def _try_from(address: Address, text: str) -> Address:
    """Play on from a ply of the line against the engine, beside the game."""
    line = address.line[: number("ply", text)]
    return replace(
        address, line=line, ply=len(line), engine=address.board(line).turn.opponent.value
    )


def _keep(address: Address, _: str) -> Address:
    """Let the moves that were tried be the game."""
    return replace(address.with_game(address.line[: address.ply]), swap2=0, chosen=False)


def _show(address: Address, view: str) -> Address:
    """Change the view. Play goes on where the game stood; a set-up starts from what is shown."""
    if one_of("view", view, VIEWS) == "setup":
        return _set_up(address, address.board().position)
    if not address.moves and address.line and view != "analyse":
        address = _keep(address, "")
    if view == "play" and address.view != "play":
        address = _go_in_game(address, str(len(address.moves)))
    return replace(address, view=view)


def _place(address: Address, text: str) -> Address:
    """Set up a stone, as in "h8 black", or take it away. The side with fewer stones is to move."""
    name, _, colour = text.partition(" ")
    stones, cell = address.start.stones, _cell(address, name)
    if colour == "empty" or stones.get(cell) is as_stone("colour", colour):
        stones.pop(cell, None)
    else:
        stones[cell] = as_stone("colour", colour)
    black, white = ([cell for cell in stones if stones[cell] is side] for side in Stone)
    start = Position(address.start.rules, black, white, "white" if black[len(white) :] else "black")
    return _set_up(address, start)


def _set_up(address: Address, start: Position) -> Address:
    """The address of a position that is being set up."""
    return Address(start, view="setup", players=address.players)


def _cell(address: Address, name: str) -> Cell:
    """The one cell that a text names."""
    match read_moves(name, address.start.rules):
        case [(int(row), col)]:
            return row, col
    raise ValueError(tr("that is not possible now"))


ACTIONS: dict[str, Callable[[Address, str], Address]] = {
    "open": lambda _, text: Address.parse(text),
    "stay": lambda address, _: address,
    "play": _play,
    "choose": _choose,
    "undo": _undo,
    "redo": _redo,
    "resign": _resign,
    "seat": _seat,
    "swap": lambda address, _: _seat(address, " ".join(address.players[::-1])),
    "again": lambda old, _: Address(old.start, players=old.players, swap2=min(old.swap2, 3)),
    "go": _go,
    "step": _step,
    "game": _go_in_game,
    "try": _try_from,
    "keep": _keep,
    "show": _show,
    "place": _place,
    "turn": lambda old, side: _set_up(old, replace(old.start, turn=as_stone("turn", side))),
    "clear": lambda address, _: _set_up(address, Position(address.start.rules)),
}
