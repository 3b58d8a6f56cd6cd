"""The threat prover, its files, and the checker that shares no code with it."""

import ast
import json
import random
import sys
import warnings
from array import array
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from gomoku_fast import (
    Board,
    BudgetExceeded,
    CheckpointWarning,
    Position,
    Stone,
    check_proof,
    solve,
)
from gomoku_fast._game.notation import cell_name, read_moves
from gomoku_fast._game.position import private_board
from gomoku_fast._game.rules import RULE_NAMES, Rules
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.files import ProofText
from gomoku_fast._solving.provers import proof_table, prove
from gomoku_fast._solving.solve import SolvingJob
from gomoku_fast._solving.solver import Solver, after
from gomoku_fast._solving.threats import ATTACKS_OF_STYLE, LONGEST_PROOF, ThreatProver, ThreatTables
from gomoku_fast.check_proof import BadProof, Checker, check
from tests.players.games import board_after

QUIET_WIN = "h8 h10 h6 f8 g5 i7"  # Black wins, but not by threats alone


def forced(board, winner, steps=20_000, moves=1000, solver=None):
    """The threat prover's proof, or None."""
    control = Control()
    solver = solver or Solver(control)
    solver._control.restart()
    solver.step_limit = steps
    with suppress(BudgetExceeded):
        return solver.force(private_board(board), winner, moves)
    return None


def written(board, winner, steps=20_000):
    """The lines of a file with the threat prover's proof, or None."""
    solver = Solver(Control())
    if not forced(board, winner, steps, solver=solver):
        return None
    text = ProofText(board, winner)
    solver.threat_search(board).write(private_board(board), winner, text.add)
    return text.data.decode().splitlines()


def winner_in_full(board):
    """By a search that tries every move."""
    score = next(filter(None, prove(proof_table(Control(), board), board)))[0]
    return {1: board.turn, 0: None, -1: board.turn.opponent}[score]


def small_position(rng, rule, gravity=False):
    size = (
        (6, 7, 5) if rule == "renju" else rng.choice([(4, 4, 3), (4, 5, 4), (5, 5, 4), (2, 9, 3)])
    )
    while True:
        board = Board(*size, gravity, rule=rule)
        for _ in range(200):
            if board.empty_count > 10:
                board.play_random(rng)
                if board.is_over:
                    board.undo()
        if board.empty_count == 10:
            return board


def skirmish(rng, rule, side=11):
    """Some stones close together, so that both colours have threats."""
    while True:
        board, low = Board(side, side, rule=rule), rng.randrange(side - 6)
        near = [(row, col) for row in range(low, low + 7) for col in range(2, 9)]
        for move in rng.sample(near, rng.randrange(14, 28)):
            if not board.is_over:
                board.play(*move)
        if not board.is_over:
            return board


@pytest.mark.parametrize(
    ("rule", "gravity"),
    [(rule, False) for rule in RULE_NAMES] + [("freestyle", True), ("caro", True)],
)
def test_it_proves_only_what_a_search_in_full_does(rule, gravity):
    rng, seen = random.Random(1), Counter()
    for _ in range(60):
        board = small_position(rng, rule, gravity)
        winner = winner_in_full(board)
        for colour in Stone:
            proof = forced(board, colour)
            seen[colour is winner, bool(proof)] += 1
            if proof and not (following := after(board, proof.move)).is_over:
                assert winner_in_full(following) is colour, board
    assert seen[False, True] == 0 < seen[False, False]
    assert seen[True, True] > 5 * seen[True, False]


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_a_defence_outside_the_zones_loses_as_soon(rule):
    """Every legal defence is played, with no zone to excuse it."""
    rng, lengths = random.Random(2), []
    while len(lengths) < 4:
        board = skirmish(rng, rule)
        solver, winner = Solver(Control()), board.turn.opponent
        proof = forced(board, winner, 1000, solver=solver)
        if proof and proof.length > board.stone_count + 4:
            lengths.append(moves := proof.length - board.stone_count)
            for move in board.legal_moves():
                assert forced(after(board, move), winner, 10**6, moves - 1, solver), (board, move)
    assert max(lengths) >= 8


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_the_checker_accepts_its_proofs(rule):
    rng, marks = random.Random(3), Counter()
    for _ in range(40):
        board = skirmish(rng, rule)
        for colour in Stone:
            if lines := written(board, colour, 3000):
                assert f"{colour.value} wins 11x11" in check(lines), board
                marks.update(token[-1] for line in lines[1:] for token in line.split())
    assert min(marks[end] for end in "s!.") > 0 == marks["+"] * (rule != "freestyle")


def test_the_checker_knows_the_forbidden_points():
    rng, fouls, rules = random.Random(4), Counter(), Rules(9, 9, 5, rule="renju")
    claim = {"rows": 9, "cols": 9, "in_a_row": 5, "rule": "renju", "turn": "black"}
    checker = Checker(claim | {"winner": "black"}, iter(()))
    for _ in range(150):
        cells = rng.sample([(row, col) for row in range(9) for col in range(9)], 28)
        black, white = (sum(1 << 10 * r + c for r, c in s) for s in (cells[:23], cells[23:]))
        try:
            board = private_board(Position(rules, cells[:23], cells[23:], Stone.BLACK))
        except ValueError:
            continue
        for row, col in board.legal_moves():
            found = checker.foul(black, white, 1 << 10 * row + col)
            assert found[0] == (after(board, (row, col)).winner is Stone.WHITE), board
            fouls[found] += 1
    assert len(fouls) == 3


def test_white_wins_on_a_forbidden_point():
    moves = "h8 f9 i8 e10 g7 d11 g6 a1 c12"  # g8 would give Black two threes
    board = Board(rule="renju")
    board.play_text(moves)
    board.play_text("h7")
    assert board.turn is Stone.BLACK
    assert "white wins" in check(written(board, Stone.WHITE))
    assert not forced(board_after(moves + " h7"), Stone.WHITE, moves=20)


def damaged(rng, lines, board):
    """A proof with one fault, and the position and the winner that it then claims."""
    claim, tokens = json.loads(lines[0]), " ".join(lines[1:]).split()
    cell, place = cell_name(*rng.choice(board.legal_moves())), rng.randrange(len(tokens))
    loser = "white" if claim["winner"] == "black" else "black"
    match rng.randrange(6):
        case 0:
            claim[loser].append(cell)
        case 1:
            claim[claim["winner"]] = rng.sample(claim[claim["winner"]], len(claim[loser]) // 2)
        case 2:
            claim["turn"] = "white" if claim["turn"] == "black" else "black"
        case 3:
            claim["rule"] = rng.choice(["freestyle", "standard", "caro", "free-caro"])
        case 4:
            claim[loser].append(cell)
            tokens[place] = rng.choice([cell, cell + "+", cell + "#", "pass", "=", ".", "!"])
        case 5:
            claim[loser].append(cell)
            del tokens[place : place + rng.randrange(1, 9)]
    return claim, tokens


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_the_checker_rejects_every_damaged_proof_whose_claim_is_false(rule):
    rng, verdicts = random.Random(5), Counter()
    while verdicts.total() < 300:
        board = small_position(rng, rule)
        winner = winner_in_full(board)
        lines = winner and written(board, winner)
        for _ in range(20 if lines else 0):
            claim, tokens = damaged(rng, lines, board)
            try:
                check([json.dumps(claim), *tokens])
            except BadProof:
                verdicts["rejected"] += 1
                continue
            verdicts["accepted"] += 1
            rules = replace(board.rules, rule=claim["rule"])
            sides = (read_moves(" ".join(claim[c]), rules) for c in ("black", "white"))
            game = private_board(Position(rules, *sides, Stone(claim["turn"])))
            assert (game.winner or winner_in_full(game)) is winner, claim
    assert verdicts["rejected"] > 100 > 0 < verdicts["accepted"]


def test_the_checker_rejects_a_proof_that_lacks_any_one_token():
    lines = written(board_after("h8 h9 g7 i9 g9 g8 f7 i7"), Stone.BLACK)
    tokens = " ".join(lines[1:]).split()
    assert "black wins" in check(lines)
    for place in random.Random(6).sample(range(len(tokens)), 40):
        for rest in tokens[:place], tokens[:place] + tokens[place + 1 :]:
            with pytest.raises(BadProof):
                check([lines[0], *rest])


@pytest.mark.parametrize(
    "text", ["", "h8", "[]", '{"format": "gomoku-fast proof", "version": 2}', "[" * 10**5]
)
def test_the_checker_rejects_other_files(text):
    with pytest.raises(BadProof):
        check(text.splitlines())


def test_the_checker_imports_only_the_standard_library():
    tree = ast.parse(Path(check_proof.__file__).read_text())
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", node.names[0].name).split(".")[0] for node in nodes}
    assert {"json"} < names < sys.stdlib_module_names


@pytest.mark.parametrize("threads", [1, 3])
def test_a_quiet_win_is_proved_and_written_on_any_number_of_threads(tmp_path, threads):
    path = tmp_path / "win.proof"
    assert solve(board_after(QUIET_WIN), threads=threads, proof=path).result == "black"
    assert "black wins 15x15" in check(path.read_text().splitlines())


def test_writing_a_proof_fills_the_second_half_of_the_progress(tmp_path, monkeypatch):
    shares, board = [], board_after(QUIET_WIN)
    with SolvingJob(board, None, None, shares.append) as job:
        job.prepare_proof(tmp_path / "p")
        solution = job.solution()
        assert max(shares, default=0) < 0.5
        shares.clear()
        monkeypatch.setattr(ProofText, "add", lambda *_: job._solver._tick())
        job.write_proof(tmp_path / "p", solution)
        assert shares[0] < max(shares) < 1


def test_advice_is_followed_by_its_first_mirror_image_and_may_be_lacking():
    board, control, seen = private_board(board_after("h8 i9")), Control(), []
    tables, j7, g10 = ThreatTables(control, 225), 15 * 6 + 9, 15 * 9 + 6

    def adviser(position, _):
        shapes = array("I", position.codes())
        seen.append((not shapes[j7], not shapes[g10]))  # a stone's cell has none
        if len(seen) > 1:
            raise MemoryError
        return g10

    prover = ThreatProver(control, tables, pattern_position(control, board, 0), True, adviser)
    while len(seen) < 2 and prover.steps < 2_000_000:
        tables.begin_turn()
        assert prover.advance(control, len(ATTACKS_OF_STYLE) - 1, LONGEST_PROOF, 50_000)
    assert seen[:2] == [(False, False), (True, False)]


def renju(black, white, turn):
    rules = Rules(rule="renju")
    return private_board(Position(rules, read_moves(black, rules), read_moves(white, rules), turn))


def cost_in_style(style, board, tables=None):
    control = Control()
    tables = tables or ThreatTables(control, 225)
    prover = ThreatProver(control, tables, pattern_position(control, board, 0), True, None)
    tables.begin_turn()
    return prover.advance(control, style, LONGEST_PROOF, 100_000)


def test_a_forbidden_defence_is_not_taken_for_the_same_stones_in_another_order():
    """After j11 k11 g8, Black may not block on h8. After g8 h8 j11 k11, White has nothing."""
    board = renju("c8 h9 h10 i9 o11", "d8 e8 f8 l11 m11 n11", Stone.WHITE)
    tables = ThreatTables(Control(), 225)
    assert cost_in_style(0, after(after(board, (7, 6)), (7, 7)), tables) is None
    assert cost_in_style(0, board, tables) == 0


def test_a_closed_three_is_a_threat_if_its_four_cannot_be_blocked():
    """h8 and f10 would give Black six in a row, and White's f8 aims at both."""
    black, white = "c8 f5 h5 h6 h7 h9 h10 c10 d10 e10 g10", "d8 e8 f6 f7 h3 a10"
    assert cost_in_style(2, renju(black, white, Stone.WHITE)) == 0


def test_under_renju_a_style_of_threats_begins_with_a_quiet_move_too():
    board = renju("a1 a15 o1 o15", "h8 i10 k9", Stone.WHITE)
    assert [cost_in_style(style, board) for style in (2, 3)] == [None, 0]
    assert "white wins" in check(written(board, Stone.WHITE, 1_000_000))


def test_a_symmetric_position_needs_only_some_defences(tmp_path):
    assert solve(Board(5, 6, 4), proof=tmp_path / "p").result == "black"
    assert "with 0 stones" in check((tmp_path / "p").read_text().splitlines())


def test_tables_that_lose_entries_still_give_a_whole_proof():
    board, control = private_board(board_after(QUIET_WIN)), Control(memory=2_500_000)
    solver, text = Solver(control), ProofText(board, Stone.BLACK)
    solver.force(board, Stone.BLACK)
    solver.threat_search(board).write(board, Stone.BLACK, text.add)
    assert "black wins" in check(text.data.decode().splitlines())


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (Board(3, 3, 3), "draw"),
        (Board(4, 4, 3, True), "without gravity"),
        (board_after("a1", 2, 2, 1), "not over"),
    ],
)
def test_only_a_win_without_gravity_has_a_file(tmp_path, board, cause):
    with pytest.raises(BudgetExceeded, match=cause):
        solve(board, proof=tmp_path / "p")
    assert not list(tmp_path.iterdir())


def test_a_missing_folder_is_named_before_any_work(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        solve(Board(), proof=tmp_path / "nowhere" / "p")


def steps_with(folder):
    with SolvingJob(board_after(QUIET_WIN), None, None, None, 1, folder) as job:
        assert job.solution().result == "black"
    return job._control.work_done


def test_a_checkpoint_saves_work_and_a_damaged_one_is_not_used(tmp_path):
    with warnings.catch_warnings(action="error"):
        first = steps_with(tmp_path)
        assert steps_with(tmp_path) < first / 10
    [path] = tmp_path.iterdir()
    for old, new, why in (b"\0\0", b"\0\1", "damaged"), (b"proofs 1", b"proofs 0", "version"):
        path.write_bytes(path.read_bytes().replace(old, new, 1))
        with pytest.warns(CheckpointWarning, match=why):
            assert steps_with(tmp_path) == first


def test_a_proof_that_is_cut_short_leaves_a_checkpoint(tmp_path):
    with pytest.raises(BudgetExceeded, match="time limit"):
        solve(Board(), time_limit=0.1, checkpoint=tmp_path)
    assert len(list(tmp_path.glob("*.proofs"))) == 1
