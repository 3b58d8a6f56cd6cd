"""The routes of `gomoku web`, and the guard that keeps other web pages from using them."""

import asyncio
import html
import json
import os
import re
import socket
import sys
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from types import FrameType
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from gomoku_fast._records.loading import MAX_FILE_SIZE, check_size, read_named, size_limit
from gomoku_fast._records.record import RecordError
from gomoku_fast._records.record import Request as Wanted
from gomoku_fast._records.saving import annotated_text
from gomoku_fast._runtime.language import LANGUAGES, tr, use_language
from gomoku_fast._web import counting, thinking
from gomoku_fast._web.actions import ACTIONS
from gomoku_fast._web.address import Address, number, one_of
from gomoku_fast._web.jobs import REFUSALS, Job, Jobs, error_text
from gomoku_fast._web.view import Fields, view_of

PAGE = Path(__file__).with_name("page")
MESSAGE = re.compile(r"\{\{(.+?)\}\}")  # a text in index.html that is to be translated

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_JOBS: dict[str, tuple[str, Callable[[Address, Job], None]]] = {  # each with its kind
    "move": ("move", thinking.computer_move),
    "hint": ("think", partial(thinking.candidates, 1.5)),
    "think": ("think", partial(thinking.candidates, 15.0)),
    "think-longer": ("think", partial(thinking.candidates, 300.0)),
    "review": ("review", thinking.review),
    "count": ("count", partial(counting.games, by_move=False, patient=False)),
    "count-longer": ("long", partial(counting.games, by_move=False, patient=True)),
    "shade": ("long", partial(counting.games, by_move=True, patient=False)),
    "shade-longer": ("long", partial(counting.games, by_move=True, patient=True)),
}


class Site:
    """The application. A page without an address of its own gets the `first`."""

    def __init__(self, first: Address) -> None:
        self._first, self._jobs = first, Jobs()
        self._files = {path.name: path for path in PAGE.iterdir() if path.suffix in _TYPES}
        posts = {"act": self._act, "job": self._job, "save": self._save, "read": self._read}
        routes = [Route(f"/{name}/{{what}}", posts[name], methods=["POST"]) for name in posts]
        routes += [Route(f"/{name}", self._file) for name in self._files]
        handlers = dict.fromkeys((*REFUSALS, ClientDisconnect), _refusal)
        routes.append(Route("/", self._index))
        self._routes = Starlette(routes=routes, exception_handlers=handlers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer only our own page. Another name for this machine may be an attacker's."""
        request = Request(scope)
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        use_language(_language(request))
        if _OWN_HOST.fullmatch(host) and origin in (None, f"http://{host}"):
            await self._routes(scope, receive, send)
        else:
            refusal = PlainTextResponse(tr("Only its own page may use this server."), 403)
            await refusal(scope, receive, send)

    async def _index(self, request: Request) -> Response:
        """The page, in the request's language."""
        text = (PAGE / "index.html").read_text("utf-8")
        text = text.replace('<html lang="en">', f'<html lang="{_language(request)}">')
        return HTMLResponse(MESSAGE.sub(lambda found: html.escape(tr(found[1])), text))

    async def _file(self, request: Request) -> Response:
        """One of the page's own files."""
        path = self._files[request.url.path[1:]]
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    async def _asked(self, request: Request) -> tuple[Address, str]:
        """The address that a request is about, and the text that comes with it."""
        check_size(data := await _body(request, MAX_FILE_SIZE), MAX_FILE_SIZE)
        form = dict(parse_qsl(data.decode()))
        text = form.get("address")
        address = await run_in_threadpool(Address.parse, text) if text else self._first
        return address, form.get("value", "")

    async def _act(self, request: Request) -> Response:
        """The view after an action."""
        action = ACTIONS[one_of("action", request.path_params["what"], ACTIONS)]
        address, value = await self._asked(request)
        return JSONResponse(await run_in_threadpool(lambda: view_of(action(address, value))))

    async def _job(self, request: Request) -> Response:
        """A line of JSON for each piece of a job's news. The job stops when the page hangs up."""
        kind, work = _JOBS[one_of("job", request.path_params["what"], _JOBS)]
        address, _ = await self._asked(request)
        if (job := await self._jobs.start(kind, partial(work, address))) is None:
            return Response(status_code=204)
        hanging_up = asyncio.ensure_future(request.receive())
        hanging_up.add_done_callback(lambda _: job.stop())

        async def lines() -> AsyncIterator[str]:
            while (news := await job.news.get()) is not None:
                yield json.dumps(news) + "\n"

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    async def _save(self, request: Request) -> Response:
        """The position as a picture, or the game as SGF with the comments of its review."""
        address, comments = await self._asked(request)
        if one_of("format", request.path_params["what"], ("sgf", "svg")) == "svg":
            return Response(address.board().to_svg(numbers=True), media_type=_TYPES[".svg"])
        texts = {number("ply", key[1:]): text for key, text in parse_qsl(comments)}
        return Response(annotated_text(address.record(), texts), media_type="application/x-go-sgf")

    async def _read(self, request: Request) -> Response:
        """The view of one game of the file in the request, whose name serves only as a label."""
        game, query = max(1, number("game", request.path_params["what"])), request.query_params
        name, rules = query.get("name") or tr("pasted text"), query.get("rules", "")
        data = await _body(request, size_limit(name))
        return JSONResponse(await run_in_threadpool(_opened, name, data, game, rules))


def _opened(name: str, data: bytes, game: int, rules: str) -> Fields:
    """The view of a game in a file. As at the console, the rules so far fill its gaps."""
    wanted = asdict(Address.parse(rules).start.rules)
    try:
        record = read_named(name, data, Wanted(wanted, game))
    except RecordError:
        record = read_named(name, data, Wanted({}, game))
    if (games := record.games_in_file) > 1:
        record.notes.insert(0, tr("this is game {game:,} of {games:,}", game=game, games=games))
    record.notes = [tr("Note: {path}: {note}.", path=name, note=note) for note in record.notes]
    view = view_of(Address.of_record(record, is_file=True))
    return view | {"notes": record.notes, "games": games}


async def _body(request: Request, limit: int) -> bytes:
    """What was sent, up to one byte more than `limit`, by which a reader knows it is too much."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk[: limit + 1 - len(data)]
    return bytes(data)


def _language(request: Request) -> str:
    """The language that the address names, or else the first of the browser's that we speak."""
    wanted = f"{request.query_params.get('lang')},{request.headers.get('accept-language')}"
    return next((code for code in re.findall("[a-z]+", wanted) if code in LANGUAGES), "en")


async def _refusal(_: Request, error: Exception) -> Response:
    """Why a request cannot be met."""
    return PlainTextResponse(error_text(error), 400)


class _Server(uvicorn.Server):
    """Has nothing to save, so it does not wait for its jobs or its connections."""

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        os._exit(128 + sig)


def serve(listener: socket.socket, first: Address) -> None:
    """Answer requests until Ctrl-C."""
    sys.setswitchinterval(0.0005)  # or a job that runs Python would hold up every answer
    config = uvicorn.Config(
        Site(first),
        headers=list(_HEADERS.items()),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
    )
    _Server(config).run([listener])
