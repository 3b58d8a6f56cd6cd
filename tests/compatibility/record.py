"""Records a release in stored/: `python -m tests.compatibility.record`, on that release's build."""

import json
import pickle
from pathlib import Path

import gomoku_fast as g
import nim
from gomoku_fast import players
from tests.compatibility import surface

GAMES = {
    "unfinished": ((15, 15, 5, False), "h8 i9 j10"),
    "won-under-gravity": ((6, 7, 4, True), "d e d e d e d"),
    "drawn": ((3, 3, 3, False), "b2 a1 c3 a3 a2 c2 b1 b3 c1"),
    "largest": ((52, 40, 7, False), "a1 an52 aa27"),
}


def board_of(rules, moves):
    board = g.Board(*rules)
    board.play_text(moves)
    return board


def raised(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


def gomoku_values():
    board, stack = board_of((3, 3, 3), "b2 a1"), g.MoveStack()
    stack.push(3, -4)
    counted, chances = g.count(board), g.chances(board)
    yield from (board, stack, g.Stone.BLACK, counted, counted.by_length[0], g.forecast(board))
    yield from (chances, chances.by_length[5], g.estimate(board, runs=4), g.simulate(board, 5))
    yield from (g.solve(board), players.SearchPlayer(nodes=99).advise(board))
    yield from (players.make_player(name, seed=1, nodes=9) for name in ("random", "tactical"))
    yield from (players.make_player(name, seed=1, nodes=9) for name in players.STRENGTHS)


def errors():
    board = board_of((3, 3, 3), "b2")
    yield from (raised(board.play_text, text) for text in ("a1 b2", "a1 ?"))
    yield from (raised(g.count, g.Board(), time_limit=1e-9), raised(g.count, board, memory="1M"))
    yield from (raised(g.Board, 2.5), g.MoveError("why", 2), g.BudgetExceeded("why"))
    yield from (g.RecordError("why", "a.sgf", 3), g.OutsideFailure("why"), g.CheckpointWarning("w"))


def nim_values():
    game = nim.Game([4, 5], nim.Rules(no_repeat=True, add_stones=True))
    for move in (nim.Take(0, 2), nim.Take(1, 1), nim.Add(1, 2)):
        game.play(move)
    yield from (game, game.position, game.position.rules, *game.moves)
    yield from (nim.solve(game), nim.advise(game))


def stored_pickle(value):
    """Players have no repr of their own, and are tested by playing."""
    shown = None if type(value).__repr__ is object.__repr__ else repr(value)
    return {"type": type(value).__name__, "repr": shown, "pickle": pickle.dumps(value).hex()}


def record(folder):
    folder.mkdir()
    boards = {f"{name}.sgf": board_of(*game) for name, game in GAMES.items()}
    for name, board in boards.items():
        g.save(board, folder / name)
    release = {
        "signatures": surface.signatures(),
        "base_classes": surface.base_classes(),
        "flags": surface.flags(),
        "json_fields": {command: surface.json_fields(command) for command in surface.JSON_COMMANDS},
        "games": {name: repr(board) for name, board in boards.items()},
        "pickles": dict(
            enumerate(map(stored_pickle, [*gomoku_values(), *errors(), *nim_values()]))
        ),
    }
    for name, entries in release.items():
        lines = (f"{json.dumps(str(key))}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(Path(__file__).with_name("stored") / g.__version__)
