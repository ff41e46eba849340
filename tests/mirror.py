"""Folders served on loopback, as mirrors of the published data sets."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    """The address at which `folder` is served."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def published(samples, home, monkeypatch):
    """Makes every data set's name work. Gives the folder of the real files."""
    with serving(samples / "published") as address:
        monkeypatch.setenv("MOVIEREV_MIRROR", address)
        yield samples / "published"
