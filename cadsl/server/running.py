"""Runs the server until it is told to stop, and leaves the store whole."""

import signal
import socket
import sys

import uvicorn

from cadsl.faults import Place, error
from cadsl.server.app import create_app
from cadsl.server.guards import Access
from cadsl.server.slow_work import SlowWorker
from cadsl.store.matches import Store
from cadsl.versions.loader import Loader

GRACE = 2  # seconds for the requests in hand, once it has been told to stop
TURN = 0.001  # seconds that a click waits for a busy thread, each time that it uses the store
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as problem:
        cause = f"Cannot listen here: {problem}."
        raise error(Place(f"{host}:{port}"), cause, "Try another --port or --host.") from None
    # Or a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class BoardServer:
    def __init__(
        self, store: Store, loader: Loader, access: Access, languages: bytes | None = None
    ) -> None:
        self._store, self._worker = store, SlowWorker()
        app = create_app(
            store, loader, access, self._worker, lambda: self._server.should_exit, languages
        )
        config = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=GRACE,
        )
        self._server: uvicorn.Server = uvicorn.Server(config)

    def stop(self, *_: object) -> None:
        self._server.should_exit = True

    def stop_at_signals(self) -> None:
        """Or they would end the process with its last lines still in SQLite's `-wal` file."""
        for stop in _STOPS:
            if signal.getsignal(stop) != signal.SIG_IGN:  # as under `nohup`
                signal.signal(stop, self.stop)

    def run(self, listener: socket.socket) -> None:
        sys.setswitchinterval(TURN)
        try:
            self._server.run([listener])
        finally:
            self._worker.stop()
            self._store.database.checkpoint()
