"""A real nginx with the configuration in docs/classroom.md."""

import shutil
import subprocess
import time
from contextlib import contextmanager

from tests.data import ROOT
from tests.server import free_port

HOW_TO_GET = "nginx is not on PATH. Install it, as with `apt install nginx-light`."


def find_nginx():
    return shutil.which("nginx")


@contextmanager
def documented_nginx(folder):
    """Yields the HTTPS port that it listens on, and the port that it forwards to."""
    outer, inner = free_port(), free_port()
    certify = "openssl req -x509 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    site = (ROOT / "docs/classroom.md").read_text().split("```nginx")[1].split("```")[0]
    site = site.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8000", f":{inner}")
    site = site.replace("/etc/ssl/grabcat/", "")
    scratch = "".join(
        f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    head = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{head} http {{ access_log access.log; {scratch} {site} }}")
    command = [find_nginx(), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.05)
            yield outer, inner
        finally:
            process.terminate()
