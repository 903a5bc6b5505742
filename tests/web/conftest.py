import httpx
import pytest

from grabcat.web.app import create_app
from tests.pictures import squares
from tests.web.api import upload


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path)
    yield app
    app.state.services.close()


@pytest.fixture
async def client(app):
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8000") as client:
        yield client


@pytest.fixture
async def image(client):
    """The API address of the squares, segmented into their three colours."""
    url = await upload(client, squares(), "squares.png")
    await client.post(f"{url}/segmentation", json={"preset": "course", "k": 3})
    return url
