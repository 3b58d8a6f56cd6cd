"""Records a release in stored/: `python -m tests.compatibility.record`, on that release's build."""

import json
import pickle
import shlex
import sys
from pathlib import Path

import gomoku_fast as g
import nim
from gomoku_fast import players
from gomoku_fast.rl import Batch, GomokuEnv
from nim.rl import NimEnv
from tests.commands import run
from tests.compatibility import surface

GAMES = {
    "unfinished": ((15, 15, 5, False), "h8 i9 j10"),
    "won-under-gravity": ((6, 7, 4, True), "d e d e d e d"),
    "drawn": ((3, 3, 3, False), "b2 a1 c3 a3 a2 c2 b1 b3 c1"),
    "largest": ((52, 40, 7, False), "a1 an52 aa27"),
    "caro": ((15, 15, 5, False, "caro"), "h8 i9"),
    "standard": ((15, 15, 5, False, "standard"), "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1 k9"),
    "lost-by-a-foul": ((15, 15, 5, False, "renju"), "g8 a1 i8 a3 h7 a5 h9 a7 h8"),
}


def board_of(rules, moves):
    board = g.Board.from_position(g.Position(g.Rules(*rules)))
    board.play_text(moves)
    return board


def set_up_board():
    board = g.Board.from_position(g.Position.parse("x../.../.oo", in_a_row=3, turn="white"))
    board.play_text("b2")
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
    yield g.simulate(board, 4, alternate=True).rating
    yield from (g.solve(board), players.SearchPlayer(nodes=99).advise(board))
    yield from (players.make_player(name, seed=1, nodes=9) for name in ("random", "tactical"))
    yield from (players.make_player(name, seed=1, nodes=9) for name in players.STRENGTHS)
    yield from (players.PerfectPlayer(1), players.SearchPlayer(move_time=0.01, memory="200M"))
    yield from (set_up_board(), board.position, board.rules, g.perft(board, 2))
    analysis, solved = g.analyse(board), g.solve_moves(board)
    yield from (g.count_positions(board), analysis, analysis.moves[0], solved, solved.moves[0])


def environments():
    for environment in (GomokuEnv(g.Board(3, 3, 3)), NimEnv(nim.Game([4, 5]))):
        environment.step(1)
        yield environment
    yield Batch(g.Board(3, 3, 3), 1)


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
    """Players and environments have no repr of their own, and are tested by playing."""
    shown = None if type(value).__repr__ is object.__repr__ else repr(value)
    return {"type": type(value).__name__, "repr": shown, "pickle": pickle.dumps(value).hex()}


def pickled_callables():
    """Such as a program stores with its work, or sends to a worker of another version."""
    return {name: pickle.dumps(value).hex() for name, value in surface.callables().items()}


def write_entries(path, entries):
    lines = (f"{json.dumps(str(key))}: {json.dumps(value)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_tournament(path):
    bots = [f"{shlex.quote(Path(sys.executable).name)} -m nim bot"] * 2
    run("drnim", "tournament", *bots, "--rules", "base", "--output", path)


def record(folder):
    folder.mkdir()
    boards = {f"{name}.sgf": board_of(*game) for name, game in GAMES.items()}
    boards["set-up.sgf"] = set_up_board()
    for name, board in boards.items():
        g.save(board, folder / name)
    record_tournament(folder / "tournament.json")
    values = [*gomoku_values(), *environments(), *errors(), *nim_values()]
    release = {
        "signatures": surface.signatures(),
        "base_classes": surface.base_classes(),
        "flags": surface.flags(),
        "json_fields": {command: surface.json_fields(command) for command in surface.JSON_COMMANDS},
        "games": {name: repr(board) for name, board in boards.items()},
        "pickles": dict(enumerate(map(stored_pickle, values))),
        "callables": pickled_callables(),
    }
    for name, entries in release.items():
        write_entries(folder / f"{name}.json", entries)


if __name__ == "__main__":
    record(Path(__file__).with_name("stored") / g.__version__)
