"""Serves Excel for Mac, on loopback, to the one caller that holds this process's random token.

Each request is a POST: the token on a line, then the arguments as `wire` has them. VBA cannot both
write to curl and read from it, so a call's reply is kept until a second request fetches it.
"""

import hmac
import io
import os
import secrets
import sys
import time
from collections.abc import Callable, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from queue import SimpleQueue
from socketserver import ThreadingTCPServer
from threading import Event, Lock, Thread
from typing import Any

from xlcluster.host import entries, failures, log, mac, wire
from xlcluster.host.xlwings_setup import import_xlwings

MAX_REQUEST_BYTES = 200_000_000
TOO_LARGE = (
    f"These ranges come to more than {MAX_REQUEST_BYTES // 10**6} MB, which is the most that a "
    "formula takes on a Mac; leave out the columns of long text."
)
_SECONDS_TO_BE_CALLED = 60  # after which an Excel that never reached us is taken to have given up
_CHUNK_BYTES = 2**20


class Server(ThreadingTCPServer):
    """Threaded, because Excel recalculates formulas while a button waits for it."""

    daemon_threads = True

    def __init__(self) -> None:
        # Not HTTPServer, which looks up the host's name and so can wait for the network.
        super().__init__(("127.0.0.1", 0), _Handler)
        self.token = secrets.token_hex(32)
        self.was_called = False
        self.reply = b""
        self.clicks: SimpleQueue[tuple[str, str, str]] = SimpleQueue()
        self.running = Lock()
        self.escape = Event()
        self.entries: dict[str, Callable[..., Sequence[Any] | None]] = {
            "/formula": entries.formula,
            "/button": self._accept_click,
            "/stop": lambda _: self.escape.set(),
            "/warm_up": lambda _: entries.warm_up(),
        }

    @property
    def greeting(self) -> str:
        return f"ready {self.server_address[1]} {self.token}"

    def run_next_click(self, connect: Callable[[], Any]) -> str:
        """Wait for a click, and return what to tell the user of it."""
        click = self.clicks.get()
        try:
            return entries.button(*click, connect, self.escape)
        finally:
            self.running.release()

    def _accept_click(self, action: str, book_name: str, settings: str) -> list[str]:
        if not self.running.acquire(blocking=False):
            return [entries.BUSY]
        self.escape.clear()
        self.clicks.put((action, book_name, settings))
        return [""]

    def handle_error(self, request: object, client_address: object) -> None:
        if failure := sys.exception():
            log.record_failure("a request", failure)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def do_POST(self) -> None:
        token_line = f"{self.server.token}\n".encode()
        size = int(self.headers.get("Content-Length", 0)) - len(token_line)
        if size < 0 or not hmac.compare_digest(self.rfile.read(len(token_line)), token_line):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        self.server.was_called = True
        if self.path == "/reply":
            reply, self.server.reply = self.server.reply, b""
            self._succeed(reply)
        elif self.path in self.server.entries:
            self.server.reply = self._reply(size)
            self._succeed(b"")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _reply(self, size: int) -> bytes:
        """A failure is a reply too, or the VBA would take this Python for dead."""
        try:
            return wire.array_bytes(self._call(size))
        except Exception as failure:
            return wire.array_bytes([entries.XL_VALUE, "", failures.explain(self.path, failure)])

    def _call(self, size: int) -> Sequence[Any]:
        if size > MAX_REQUEST_BYTES:
            for start in range(0, size, _CHUNK_BYTES):  # curl listens only once it has sent it all
                self.rfile.read(min(_CHUNK_BYTES, size - start))
            return [entries.XL_NUM, "", TOO_LARGE]
        arguments = wire.read_array(io.BytesIO(self.rfile.read(size)))
        return self.server.entries[self.path](*arguments) or [""]

    def _succeed(self, content: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


def serve(excel_process: str) -> None:
    """Answer until Excel ends. Buttons run on the main thread, where Apple events are at home."""
    process_id = int(excel_process)
    server = Server()
    _print_greeting(server.greeting)
    Thread(target=server.serve_forever, daemon=True).start()
    Thread(target=_end_with, args=(process_id, server), daemon=True).start()
    while True:
        if message := server.run_next_click(lambda: import_xlwings().apps[process_id]):
            Thread(target=mac.show_message, args=(message,), daemon=True).start()


def _print_greeting(greeting: str) -> None:
    """The AppleScript returns our last line, once we have let go of its pipe."""
    print(greeting, flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())


def _end_with(process_id: int, server: Server) -> None:
    deadline = time.monotonic() + _SECONDS_TO_BE_CALLED
    while _is_running(process_id) and (server.was_called or time.monotonic() < deadline):
        time.sleep(1)
    os._exit(0)  # the main thread may be deep in a button that has no Excel left to answer


def _is_running(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)  # signal 0 only asks
    except OSError:
        return False
    return True
