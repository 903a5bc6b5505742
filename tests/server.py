"""A real `grabcat serve` process on a loopback port."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import closing

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, data_dir, *options, port=0, env=None):
        command = [sys.executable, "-m", "grabcat", "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(
            [*command, "--data-dir", str(data_dir), *options],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | (env or {}),
        )
        # Alone, the server's address; in a classroom, the owner's link and the join link.
        self.links = []
        while link := re.search(r"https?://\S+", self.process.stdout.readline()):
            self.links.append(link[0])
        self.port = port or httpx.URL(self.links[0]).port
        self.url = f"http://127.0.0.1:{self.port}"
        httpx.get(f"{self.url}/healthz", timeout=60).raise_for_status()

    def wait_until_compiled(self):
        deadline = time.monotonic() + 180
        with closing(self.client()) as client:
            while client.get("/compiling").raise_for_status().text:
                assert time.monotonic() < deadline
                time.sleep(0.1)
        return self

    def client(self, link=0):
        """A client that has come in by one of the printed links."""
        client = httpx.Client(base_url=self.url, timeout=120)
        client.get(httpx.URL(self.links[link]).path)
        return client

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
