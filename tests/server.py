"""A real `grabcat serve` process on a loopback port."""

import os
import re
import subprocess
import sys
import time

import httpx


class Server:
    def __init__(self, data_dir, *options, port=0, env=None):
        command = [sys.executable, "-m", "grabcat", "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(
            [*command, "--data-dir", str(data_dir), *options],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | (env or {}),
        )
        self.port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}"
        httpx.get(f"{self.url}/healthz", timeout=60).raise_for_status()

    def wait_until_compiled(self):
        deadline = time.monotonic() + 180
        while httpx.get(f"{self.url}/compiling", timeout=60).text:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
