import pytest

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_other_sites_can_neither_read_nor_change(client, image, headers):
    for method in ("GET", "DELETE"):
        assert (await client.request(method, image, headers=headers)).status_code == 403
    assert (await client.get(image)).status_code == 200


async def test_a_link_from_another_site_opens_the_page_under_a_strict_policy(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    response = await client.get("/", headers=link)
    assert response.status_code == 200
    assert response.headers["content-security-policy"].startswith("default-src 'self';")
    assert "unsafe" not in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers", [{"X-Forwarded-For": "127.0.0.9"}, {"Via": "1.1 proxy"}, {"Host": "10.0.0.5"}]
)
async def test_a_proxy_is_refused_and_pointed_to_classroom_mode(client, headers):
    response = await client.get("/", headers=headers)
    assert (response.status_code, "--classroom" in response.text) == (403, True)
