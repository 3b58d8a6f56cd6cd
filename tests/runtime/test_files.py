"""Files that are written whole or not at all."""

import errno
import os

import pytest

from gomoku_fast import Board, count
from tests.terminal.support import call


def test_two_counts_may_finish_the_same_part_at_once(tmp_path, monkeypatch):
    def just_after_the_other_count(rename):
        def late(draft, name):
            with open(name, "wb"):
                raced.append(name)
            rename(draft, name)

        return late

    raced = []
    for step in ("link", "replace"):
        monkeypatch.setattr(os, step, just_after_the_other_count(getattr(os, step)))
    assert count(Board(3, 3, 3), checkpoint=tmp_path).games == 255168
    assert sorted(map(str, raced)) == sorted(map(str, tmp_path.iterdir())) != []
    assert all(path.stat().st_size for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    "command", ["count -m 3 -n 3 -k 3 --checkpoint", "plot --sizes 5 --games 50 --output"]
)
def test_a_full_disk_is_reported_with_the_path(command, tmp_path, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    done = call("gomoku", *command.split(), tmp_path / "out.png")
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {tmp_path / 'out.png'}")
    assert os.strerror(errno.ENOSPC) in done.stderr
