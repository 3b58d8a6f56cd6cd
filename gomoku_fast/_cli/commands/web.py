"""`gomoku web`: the board in the browser."""

import os
import socket
import threading

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.position import file_argument, position_options
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._records.record import Record
from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.language_flag import asked_language
from gomoku_fast._terminal.options import examples

_LOOPBACK = "127.0.0.1"


@click.command(
    "web", epilog=examples("gomoku web", "gomoku web game.sgf", "gomoku web --board connect-four")
)
@file_argument
@position_options
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8155,
    metavar="N",
    help="The port to listen on; 0 takes any free one.  [default: 8155]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(board: Board, record: Record, port: int, no_browser: bool) -> None:
    """Play, analyse, review and count in the browser.

    Only this computer can reach the page. Ctrl-C stops it.
    """
    listener, flags = _listen(port), click.get_current_context().params
    language = asked_language()
    url = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/" + (language and f"?lang={language}")
    click.echo(url)
    click.echo(tr("The board is at this address. Ctrl-C stops it."), err=True)
    with exit_on_ctrl_c():
        import webbrowser

        if not no_browser:  # it starts while the server loads; one for text would never return
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        from gomoku_fast._web.address import Address
        from gomoku_fast._web.server import serve

        serve(listener, Address.of_record(record, is_file=bool(flags["file"] or flags["load"])))


def _listen(port: int) -> socket.socket:
    """A socket that only this computer can reach."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        sentence = phrase("cannot listen on port {port}: {cause}; --port chooses another")
        cause = tr(os.strerror(error.errno or 0))
        raise OutsideFailure(tr(sentence, port=str(port), cause=cause)) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener
