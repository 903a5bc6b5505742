"""What `pip install .` installs works away from the checkout."""

import re
import shutil
import subprocess
import sys

from tests.data import ROOT
from tests.server import Server


def test_the_wheel_serves_every_page_from_its_own_files(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["grabcat"]
    monkeypatch.chdir(site)  # `python -m` looks here first
    where = [sys.executable, "-c", "from grabcat.runtime.assets import ASSETS; print(ASSETS)"]
    assert subprocess.check_output(where, text=True).strip() == str(site / "grabcat/_assets")
    with Server(tmp_path / "data") as server:
        client = server.client()
        pages = [client.get(url, follow_redirects=True) for url in ("/", "/lab", "/evaluate")]
        pages.append(client.post("/samples/coffee", follow_redirects=True))
        text = "".join(page.raise_for_status().text for page in pages)
        files = set(re.findall(r'"(/static/[^"#]+)', text))
        assert len(files) > 20
        assert not [url for url in files if client.get(url).status_code != 200]
