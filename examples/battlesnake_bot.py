"""A bot that speaks Battlesnake's HTTP API on localhost, and moves as `advise` says.

python examples/battlesnake_bot.py --port 8000
curl --data @request.json http://127.0.0.1:8000/move
"""

import argparse
import contextlib
import json
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from viperpit.arena import advise

ABOUT = {"apiversion": "1", "color": "#3cc8b4", "head": "default", "tail": "default"}
MAX_BYTES = 1 << 20


class Bot(BaseHTTPRequestHandler):
    # Seconds after which a silent caller is dropped.
    timeout = 10
    # How long to think, or `None` for as long as each request allows.
    ms: float | None = None

    def do_GET(self) -> None:
        self.answer(ABOUT)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_BYTES):
            error = f"give a Content-Length of at most {MAX_BYTES}"
            return self.answer({"error": error}, HTTPStatus.BAD_REQUEST)
        request = self.rfile.read(int(length))
        match self.path.partition("?")[0].rstrip("/"):
            case "/start" | "/end":
                self.answer({})
            case "/move":
                try:
                    self.answer({"move": advise(request, ms=self.ms)["move"]})
                except ValueError as error:
                    self.answer({"error": str(error)}, HTTPStatus.BAD_REQUEST)
            case _:
                self.answer({"error": "post to /start, /move or /end"}, HTTPStatus.NOT_FOUND)

    def answer(self, content: object, status: HTTPStatus = HTTPStatus.OK) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--port", type=int, default=8000, help="0 takes any that is free")
    parser.add_argument("--ms", type=float, help="time for a move (default: what a game allows)")
    arguments = parser.parse_args()
    if arguments.ms is not None and not arguments.ms > 0:
        parser.error("--ms must be above 0")
    Bot.ms = arguments.ms
    try:
        server = ThreadingHTTPServer(("127.0.0.1", arguments.port), Bot)
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {arguments.port}: {error}; give another --port")
    print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
