"""Commands whose standard streams are closed, as under some schedulers and launchers."""

import os
import subprocess
import sys

import pytest

from tests.commands import command_line, environment


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
@pytest.mark.parametrize(
    ("closed", "command", "printed"),
    [
        (0, "gomoku play", "Move 1"),
        (0, "drnim bot", ""),
        (1, "gomoku show", ""),
        (2, "drnim count", "121,415"),
    ],
)
def test_a_closed_stream_is_an_empty_one(closed, command, printed, tmp_path):
    done = subprocess.run(
        command_line(*command.split()),
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=environment(),
        preexec_fn=lambda: os.close(closed),
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert printed in done.stdout
