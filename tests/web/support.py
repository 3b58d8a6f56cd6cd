"""A server of our own in a child process, requests to it, and a browser."""

import json
import os
import shutil
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.commands import start

CONNECT_FOUR = "rows=6&cols=7&k=4&gravity=1"
TIC_TAC_TOE = "rows=3&cols=3&k=3"
MARKUP = "<img src=x onerror=alert(1)></text>&amp;"


class Server:
    """`gomoku web` with some arguments, on a port that is free."""

    def __init__(self, *arguments, port=0, **options):
        self.child = start("gomoku", "web", "--no-browser", "--port", port, *arguments, **options)
        self.url = self.child.stdout.readline().strip()
        self.port = urlsplit(self.url).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        assert "Traceback" not in (errors := self.child.communicate()[1]), errors

    @contextmanager
    def open(self, path, body=None, **headers):
        """The response to a GET, or with a body to a POST. Leaving hangs up."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            body = urlencode(body).encode() if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                yield response
        finally:
            connection.close()

    def ask(self, path, body=None, **headers):
        """(The status, the text)."""
        with self.open(path, body, **headers) as response:
            return response.status, response.read().decode()

    def job(self, name, address):
        """The last word of a job on each field."""
        status, text = self.ask(f"/job/{name}", {"address": address})
        assert status == 200, text
        return {key: each for line in text.splitlines() for key, each in json.loads(line).items()}


@contextmanager
def chromium():
    """The system's Chromium, or the one that CHROMIUM names. Without one this fails."""
    from playwright.sync_api import sync_playwright

    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or name it in the variable CHROMIUM"
    options = {"executable_path": program, "args": ["--disable-gpu"]}  # or it would emulate one
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser
