"""Importing and sweeping through the API."""

import anyio

from tests.scoring.datasets import zipped


async def imported(client, contents, name="tiny.zip"):
    answer = await client.post("/api/datasets", files={"file": (name, zipped(contents))})
    return f"/api/datasets/{answer.raise_for_status().json()['id']}"


async def swept(client, url, request):
    """With no request, this only waits."""
    if request is not None:
        (await client.post(f"{url}/sweep", json=request)).raise_for_status()
    with anyio.fail_after(120):
        while (await client.get(f"{url}/sweep")).json()["running"]:
            await anyio.sleep(0.02)
    return (await client.get(f"{url}/results")).json()


def page_of(url):
    return url.replace("/api/datasets", "/evaluate")
