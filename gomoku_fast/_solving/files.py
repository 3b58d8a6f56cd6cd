"""What the threat prover puts on disk: a proof for anyone to check, and a checkpoint for itself."""

import hashlib
import json
import os
import sys
import time
import warnings
from array import array

from gomoku_fast._counting.checkpoint import CheckpointWarning, prepare_folder
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.position import position_of
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import tr
from gomoku_fast._solving.threats import ThreatTables

_CELLS = 4096  # the tokens of one kind; see threat_tables.pxi
_TOKENS_A_LINE = 16

_CHECKPOINT = f"gomoku-fast proofs 1 {sys.byteorder}".encode()  # changes with a table's layout
_SAVE_SECONDS = 60
_LEAST_WORK = 256  # steps: a smaller proof is found again rather than kept


class ProofText:
    """The file of one proof, as docs/solving.md describes it."""

    def __init__(self, board: LinkedBoard, winner: Stone) -> None:
        position, rules = position_of(board), board.rules
        claim = {"format": "gomoku-fast proof", "version": 1, "rows": rules.rows}
        claim |= {"cols": rules.cols, "in_a_row": rules.in_a_row, "rule": rules.rule}
        for colour, stones in ("black", position.black), ("white", position.white):
            claim[colour] = [cell_name(*cell) for cell in sorted(stones)]
        claim |= {"turn": board.turn.value, "winner": winner.value}
        self.data = bytearray(json.dumps(claim).encode() + b"\n")
        names = [cell_name(*divmod(cell, rules.cols)) for cell in range(_CELLS)]
        self._words = [name + mark for mark in ("", "#", "+") for name in names]
        self._words += ["pass", "=", ".", "!"]

    def add(self, tokens: bytes) -> None:
        """Add some tokens of a Transcript."""
        words = [self._words[token] for token in array("H", tokens)]
        for start in range(0, len(words), _TOKENS_A_LINE):
            self.data += " ".join(words[start : start + _TOKENS_A_LINE]).encode() + b"\n"


class ProofCheckpoint:
    """The dearest entries of the tables, in one file for each set of rules."""

    def __init__(self, folder: str | os.PathLike[str], rules: Rules) -> None:
        self._rules = repr([rules.rows, rules.cols, hex(rules.in_a_row), rules.gravity, rules.rule])
        self._path = prepare_folder(folder) / f"{self._digest(b'')[:12].decode()}.proofs"
        self._saved = time.monotonic()

    def load(self, tables: ThreatTables) -> None:
        """Add what was saved earlier, or warn that the file is of no use."""
        if not self._path.exists():
            return
        heading, digest, content = [*self._path.read_bytes().split(b"\n", 2), b"", b""][:3]
        if heading == _CHECKPOINT and digest == self._digest(content):
            end = 8 + int.from_bytes(content[:8])
            tables.load(content[8:end], content[end:])
            return
        why = tr("are damaged") if heading == _CHECKPOINT else tr("have another format version")
        message = tr(
            "checkpoint {folder}: not using {files} file(s) that {why}",
            folder=self._path.parent,
            files=1,
            why=why,
        )
        warnings.warn(message, CheckpointWarning, stacklevel=2)

    def save(self, tables: ThreatTables, only_if_due: bool = False) -> None:
        """Replace the file. No search may be running."""
        if only_if_due and time.monotonic() < self._saved + _SAVE_SECONDS:
            return
        proofs, costs = tables.dump(_LEAST_WORK)
        content = len(proofs).to_bytes(8) + proofs + costs
        write_atomically(self._path, b"\n".join([_CHECKPOINT, self._digest(content), content]))
        self._saved = time.monotonic()

    def _digest(self, content: bytes) -> bytes:
        """A checksum that also tells the rules apart."""
        return hashlib.sha256(self._rules.encode() + content).hexdigest().encode()
