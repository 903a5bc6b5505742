"""A stand-in for the model hub, on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    """Sends the first half of each file, and the rest once `flowing` is set."""

    def __init__(self, files, cache):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.contents = {weights: path.read_bytes() for weights, path in files.items()}
        self.status, self.requests = 200, []
        self.flowing = threading.Event()
        self.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HUB_CACHE": str(cache),
            "GRABCAT_MODEL_DIR": "",
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        [weights] = [one for one in self.server.contents if one.revision in self.path]
        self.content = memoryview(self.server.contents[weights])
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", weights.revision)
        self.send_header("ETag", f'"{weights.sha256}"')
        self.send_header("Content-Length", len(self.content) * (self.server.status == 200))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        with suppress(ConnectionError):
            self.wfile.write(self.content[: len(self.content) // 2])
            self.server.flowing.wait(120)
            self.wfile.write(self.content[len(self.content) // 2 :])

    def log_message(self, *_):
        pass
