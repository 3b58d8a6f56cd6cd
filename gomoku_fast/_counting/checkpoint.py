"""Finished parts on disk: one small JSON file each, written atomically, with a checksum."""

import hashlib
import json
import os
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from gomoku_fast._counting.job import Part
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import phrase, tr

FORMAT = "gomoku-fast checkpoint"
VERSION = 2  # raise it whenever the meaning of a part or of its result changes

_SUFFIX = ".part.json"
_LARGEST_FILE = 1 << 24  # bytes


class CheckpointWarning(UserWarning):
    """Files in a checkpoint folder were not used. The count itself is unaffected."""


class _Unusable(Exception):
    """Why a file is not added in, worded to follow "that"."""


class Checkpoint:
    """The folder of one count. Files of other counts in it are reported and left alone."""

    def __init__(self, folder: Path, position: Position, method: str, route: int) -> None:
        stones = [sorted(position.black), sorted(position.white), position.turn.value]
        rules = vars(position.rules) | {"in_a_row": hex(position.rules.in_a_row)}  # however large
        self._count = _digest([rules, stones, method, route])
        self._folder, self._paths = folder, sorted(folder.glob(f"*{_SUFFIX}"))
        self._places: dict[Part, int] = {}

    def some_part(self) -> Part:
        """A part that was finished earlier, from which a job can tell how it was cut; or ()."""
        for path in self._paths:
            with suppress(_Unusable):
                return self._read(path)[0]
        return ()

    def load(self, parts: list[Part]) -> dict[Part, list[int]]:
        """Those of the job's `parts` that were finished earlier. Warns about all other files."""
        self._places = {part: place for place, part in enumerate(parts)}
        results, reasons = {}, Counter[str]()
        for path in self._paths:
            try:
                part, result = self._read(path)
                if part not in self._places:
                    raise _Unusable(tr("belong to this count, but divide it into other parts"))
                results[part] = result
            except _Unusable as reason:
                reasons[str(reason)] += 1
        for why, files in reasons.items():
            sentence = phrase("checkpoint {folder}: not using {files} file(s) that {why}")
            message = tr(sentence, folder=self._folder, files=files, why=why)
            warnings.warn(message, CheckpointWarning, stacklevel=4)
        return results

    def save(self, part: Part, result: list[int]) -> None:
        """Store a finished part, in place of any damaged file for it."""
        content = {"count": self._count, "part": part, "result": [hex(n) for n in result]}
        record = {"format": FORMAT, "version": VERSION, **content, "sha256": _digest(content)}
        name = f"{self._count[:12]}-{self._places[part]:04}{_SUFFIX}"
        data = (json.dumps(record) + "\n").encode()
        try:
            write_atomically(self._folder / name, data)
        except FileNotFoundError:  # a count that has just begun took our draft for a leftover
            write_atomically(self._folder / name, data)

    def _read(self, path: Path) -> tuple[Part, list[int]]:
        """One file's part and result."""
        try:
            if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                raise ValueError
            record = json.loads(path.read_bytes())
            if (record["format"], record["version"]) != (FORMAT, VERSION):
                raise _Unusable(tr("have another format version"))
            content = {key: record[key] for key in ("count", "part", "result")}
            if _digest(content) != record["sha256"]:
                raise ValueError
            if record["count"] != self._count:
                raise _Unusable(tr("belong to another position, method or route"))
            return tuple(record["part"]), [int(number, 16) for number in record["result"]]
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            raise _Unusable(tr("are damaged")) from None


def prepare_folder(checkpoint: str | os.PathLike[str], create: bool = True) -> Path:
    """The checkpoint folder, made and checked before any work is spent."""
    if not isinstance(checkpoint, str | os.PathLike) or checkpoint == "":
        sentence = phrase("checkpoint must name a folder, not {checkpoint}")
        raise ValueError(tr(sentence, checkpoint=brief(checkpoint)))
    folder = Path(checkpoint)
    if folder.exists() and not folder.is_dir():
        sentence = phrase("the checkpoint {folder} is a file, and must be a folder")
        raise ValueError(tr(sentence, folder=folder))
    if create:
        folder.mkdir(parents=True, exist_ok=True)
        for draft in folder.glob(".gomoku-*.tmp"):  # which a killed write_atomically left
            with suppress(OSError):
                draft.unlink()
    if folder.exists() and not os.access(folder, os.W_OK):
        raise PermissionError(tr("the checkpoint folder {folder} cannot be written", folder=folder))
    return folder


def _digest(content: Any) -> str:
    """The SHA-256 of some JSON."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
