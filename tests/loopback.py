"""An HTTP server on the loopback address, for as long as a test runs."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def dispatch(self):
        self.state, self.base = self.server.state, self.server.state.address
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.answer()

    do_GET = do_HEAD = do_POST = do_PUT = dispatch

    def send(self, status, data, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def json(self, value):
        self.send(200, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(handler, state):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.state, state.address = state, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()
