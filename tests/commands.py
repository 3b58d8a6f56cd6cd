"""Runs the commands as a user does: in a child process, outside the checkout."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import gomoku_fast

MODULES = {"gomoku": "gomoku_fast", "drnim": "nim", "pbrain": "gomoku_fast._pbrain"}


def environment(**extra):
    """An environment in which a child finds the same build as the tests."""
    return {**os.environ, "PYTHONPATH": str(Path(gomoku_fast.__file__).parents[1]), **extra}


def command_line(program, *arguments):
    """`program` is a key of MODULES, or "python"."""
    module = [] if program == "python" else ["-m", MODULES[program]]
    return [sys.executable, *module, *map(str, arguments)]


def run(program, *arguments, typed="", cwd=None, **env):
    """Run to the end. No command may ever show a traceback."""
    done = subprocess.run(
        command_line(program, *arguments),
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd or tempfile.gettempdir(),
        env=environment(**env),
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(program, *arguments, cwd=None, **env):
    """Start a child with pipes. It hears SIGINT even if the tests run in the background."""
    return subprocess.Popen(
        command_line(program, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=cwd or tempfile.gettempdir(),
        env=environment(**env),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def interrupt(program, *arguments, busy_seconds=1.0):
    """Send SIGINT once the child has computed for a while: (exit status, standard error)."""
    with start(program, *arguments) as child:
        try:
            usage = psutil.Process(child.pid)
            while child.poll() is None and sum(usage.cpu_times()[:2]) < busy_seconds:
                time.sleep(0.02)
            child.send_signal(signal.SIGINT)
            errors = child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert "Traceback" not in errors, errors
    return child.returncode, errors
