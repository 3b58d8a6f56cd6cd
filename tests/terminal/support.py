"""Two more ways to run a command: in this process, which is quick, and on a terminal."""

import io
import sys
import tempfile
import time
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import psutil
import pytest

from gomoku_fast._cli.main import gomoku
from gomoku_fast._terminal import exits
from nim._cli.main import drnim
from tests.commands import command_line, environment, hear_ctrl_c

COMMANDS = {"gomoku": gomoku, "drnim": drnim}


def call(program, *arguments, typed="", cwd=None):
    """As tests.commands.run, with the same exit statuses, but without starting a process."""
    output, errors = io.StringIO(), io.StringIO()
    with (
        chdir(cwd or tempfile.gettempdir()),
        patch("sys.stdin", io.StringIO(typed)),
        redirect_stdout(output),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as ending,
    ):
        exits.run(COMMANDS[program], program, list(map(str, arguments)))
    return CompletedProcess(arguments, ending.value.code, output.getvalue(), errors.getvalue())


@contextmanager
def terminal(program, *arguments, **env):
    """A child on a colour terminal. It hears Ctrl-C even if the tests run in the background."""
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    import pexpect

    python, *rest = command_line(program, *arguments)
    child = pexpect.spawn(
        python,
        rest,
        cwd=tempfile.gettempdir(),
        env=environment(**{"TERM": "xterm", "NO_COLOR": "", **env}),
        encoding="utf-8",
        timeout=60,
        preexec_fn=hear_ctrl_c,
    )
    child.delaybeforesend = None
    try:
        yield child
    finally:
        child.close(force=True)


def leave_by_ctrl_c(child):
    """Press Ctrl-C at the prompt that has just appeared, and return the exit status.

    Python's readline misses a signal that comes between the prompt and its wait for a key.
    """
    process = psutil.Process(child.pid)
    for _ in range(2):
        time.sleep(0.05)
        while process.status() == psutil.STATUS_RUNNING:
            time.sleep(0.01)
    child.sendintr()
    assert "Traceback" not in child.read()
    return child.wait()
