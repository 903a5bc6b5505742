import re

import httpx
import pytest

from grabcat.web.access import addresses

pytestmark = pytest.mark.anyio


async def test_the_phone_gets_in_only_by_its_link_and_only_until_stopped(
    client, image, monkeypatch
):
    monkeypatch.setattr(addresses, "lan_address", lambda: "127.0.0.1")
    link, site = re.search(
        r"((http://[\d.:]+)/enter/[\w-]+)", (await client.post("/phone")).text
    ).groups()
    async with httpx.AsyncClient(base_url=site) as phone:
        assert (await phone.get(image)).status_code == 403
        await phone.get(link)
        assert (await phone.get(image)).json()["width"] == 90
        assert (await phone.post("/phone")).status_code == 403
        await client.delete("/phone")
        with pytest.raises(httpx.TransportError):
            await phone.get(image)
