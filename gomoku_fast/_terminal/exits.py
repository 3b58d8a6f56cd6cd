"""Runs a command, and turns each way it can end into a message and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from gomoku_fast._launch import INTERRUPTED
from gomoku_fast._runtime.errors import (
    BudgetExceeded,
    MemoryBudgetExceeded,
    OutsideFailure,
    TimeLimitExceeded,
)
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import Leave
from gomoku_fast._terminal.language_flag import choose_language
from gomoku_fast._terminal.streams import discard_output, is_closed_pipe
from gomoku_fast._terminal.text import printable, reason

DONE, OUTSIDE_FAILURE, BAD_INPUT, OVER_BUDGET = 0, 1, 2, 3

_FLAG_TO_RAISE = {MemoryBudgetExceeded: "--memory", TimeLimitExceeded: "--time-limit"}


def run(command: click.Command, name: str, arguments: Sequence[str] | None = None) -> NoReturn:
    """Run `command` as the program `name`, and exit."""
    _prepare_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        choose_language(command, arguments)
        status = _status_of(command, name, arguments)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard_output()
        status = DONE
    except KeyboardInterrupt:
        click.echo("\n" + tr("Interrupted."), err=True)
        status = INTERRUPTED
        # An interrupt that passed through an exec(), as in any dataclass definition, makes
        # `python -m` kill itself on exit although it was caught. The next exec() clears that.
        exec("")
    sys.exit(status)


def _prepare_streams() -> None:
    """Let no character fail to be read or printed, and treat a closed stream as an empty one."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _status_of(command: click.Command, name: str, arguments: Sequence[str]) -> int:
    """The exit status of the command, with any failure explained on standard error."""
    try:
        with command.make_context(name, list(arguments)) as context:
            command.invoke(context)
        sys.stdout.flush()
    except (Leave, click.exceptions.Exit) as ending:
        return int(getattr(ending, "exit_code", DONE))
    except click.ClickException as error:
        return _fail_with_usage(error)
    except (BudgetExceeded, MemoryError) as error:
        return _fail(_with_advice(error, command, arguments), OVER_BUDGET)
    except ValueError as error:
        return _fail(str(error), BAD_INPUT)
    except (OutsideFailure, OSError) as error:
        if is_closed_pipe(error):
            raise
        return _fail(reason(error), OUTSIDE_FAILURE)
    return DONE


def _with_advice(error: Exception, command: click.Command, arguments: Sequence[str]) -> str:
    """The error, and the flag that would allow more if the command that was run has it."""
    message = reason(error)
    named = getattr(command, "commands", {})
    command = next((named[word] for word in arguments if word in named), command)
    flag = _FLAG_TO_RAISE.get(type(error))  # type: ignore[arg-type]
    if any(flag in parameter.opts for parameter in command.params):
        return message + "\n" + tr("A larger {flag} may help.", flag=flag)
    return message


def _fail_with_usage(error: click.ClickException) -> int:
    """Print click's own explanation, which may quote what the user typed."""
    shown = io.StringIO()
    error.show(shown)
    click.echo("\n".join(map(printable, shown.getvalue().split("\n"))), err=True, nl=False)
    return error.exit_code


def _fail(message: str, status: int) -> int:
    """Print an error."""
    lines = "\n".join(map(printable, message.split("\n")))
    click.echo(tr("Error: {message}", message=lines), err=True)
    return status
