"""Runs schemathesis against a server of its own on loopback: no 500 and no hang. `make fuzz`."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.server import Server
from tests.web.api import furnish


async def real_ids(url):
    async with httpx.AsyncClient(base_url=url, timeout=60) as client:
        return await furnish(client)


with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data")) as server:
    # With made-up ids nearly every request would end at a 404.
    ids = asyncio.run(real_ids(server.wait_until_compiled().url))
    lines = ["[parameters]", *(f'{name} = "{value}"' for name, value in ids.items())]
    Path(folder, "schemathesis.toml").write_text("\n".join(lines))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--seed", "0"]
    command += ["--max-examples", "40", "--request-timeout", "30"]
    # Deleting comes last, so that the other requests find something.
    runs = (["--exclude-method", "DELETE"], ["--include-method", "DELETE"])
    sys.exit(max(subprocess.run([*command, *which], cwd=folder).returncode for which in runs))
