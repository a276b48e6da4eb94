"""A plain file server for a site with a board, and ways to ask that board from a test."""

import os
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from support import ROOT

# The page's own `call`, wherever a site has put its scripts.
API = "(await import(new URL('api.js', document.querySelector('script[type=module]').src))).call"


def runtime_folder():
    folder = ROOT / "site" / "node_modules" / "pyodide"
    if not folder.is_dir():
        absent = pytest.fail if os.environ.get("CADSL_TEST_EVERYTHING") else pytest.skip
        absent("Pyodide is not installed: npm install --prefix site")
    return folder


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.path)


@contextmanager
def file_server(folder, port=0):
    """It serves `folder` under a path of that name. `top` is its address, and `asked` its log."""
    handler = partial(_Files, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        server.top, server.asked = f"http://127.0.0.1:{server.server_port}/{folder.name}/", []
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()


def call(page, address, body=None):
    return page.evaluate(f"async ([address, body]) => {API}(address, body)", [address, body])
