import re
from contextlib import AsyncExitStack

import httpx
import pytest

from grabcat.store import members, quota
from grabcat.web.app import create_app
from tests.pictures import noise, squares, to_bytes
from tests.web.api import edit, every_route, furnish, upload

pytestmark = pytest.mark.anyio

URL = "http://class.test"
# Valid bodies, for routes that would otherwise refuse the request before looking at its ids.
BODIES = {
    "/api/figures/{figure_id}": {"note": "mine"},
    "/api/datasets/{dataset_id}/trials/{trial_id}/pairs/{pair_id}/choice": {"segments": []},
}


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path, URL)
    yield app
    app.state.services.close()


@pytest.fixture
async def enter(app):
    """Opens a browser, and in it a link, if given."""
    async with AsyncExitStack() as stack:

        async def open_link(link=None):
            client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=URL)
            await stack.enter_async_context(client)
            if link:
                assert (await client.get(link)).status_code == 303
            return client

        yield open_link


@pytest.fixture
async def teacher(app, enter):
    access = app.state.access
    return await enter(access.link(access.members.secret_of(app.state.services.store.owner)))


@pytest.fixture
def join(app, enter):
    return lambda: enter(app.state.access.link(app.state.access.members.join_secret))


def link_in(response):
    return re.search(rf"{URL}/enter/[\w-]+", response.text)[0]


async def test_a_personal_link_returns_to_the_same_workspace(enter, join):
    first = await join()
    image = await upload(first, squares())
    second = await enter(link_in(await first.get("/me")))
    assert (await second.get(image)).status_code == 200


async def test_another_personal_link_asks_before_leaving_work_behind(join):
    one, other = await join(), await join()
    image, link = await upload(one, squares()), link_in(await other.get("/me"))
    assert "another workspace" in (await one.get(link)).text
    assert (await one.get(image)).status_code == 200
    await one.post(link)
    assert (await one.get(image)).status_code == 404


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("/lab?k=3&seed=9", "/lab?k=3&seed=9"),
        ("//evil.test", "/"),
        ("/\\evil.test", "/"),
        ("https://evil.test", "/"),
    ],
)
async def test_joining_lands_only_on_this_site(enter, teacher, wanted, given):
    link = link_in(await teacher.get("/class"))
    response = await (await enter()).get(link, params={"next": wanted})
    assert response.headers["location"] == given
    assert "httponly" in response.headers["set-cookie"].lower()


async def test_renewing_stops_the_old_link_but_not_those_who_joined(enter, join, teacher):
    visitor, old = await join(), link_in(await teacher.get("/class"))
    new = link_in(await teacher.post("/class/link"))
    assert (await (await enter()).get(old)).status_code == 403
    for client in (visitor, await enter(new)):
        assert (await client.get("/")).status_code == 200


async def test_a_shared_photo_can_be_copied_but_not_changed(join, teacher):
    visitor, image = await join(), await upload(teacher, squares(), "lesson.png")
    shared, lab = f"/shared/images/{image[-24:]}", f"/lab?input=photo-{image[-24:]}"
    assert (await visitor.post(shared)).status_code == 404
    assert (await visitor.get(lab)).status_code == 404
    assert "Share it" in (await teacher.get("/class/invite", params={"next": lab})).text

    assert "<svg" in (await teacher.post(f"/class/invite/{image[-24:]}", params={"next": lab})).text
    assert "lesson.png" in (await visitor.get("/")).text
    assert (await visitor.get(lab)).status_code == 200
    copy = (await visitor.post(shared)).headers["location"].replace("/studio", "/api/images")
    assert (await edit(visitor, copy, "invert")).all()
    assert (await visitor.delete(image)).status_code == 404
    assert (await teacher.get(f"{image}/selection")).json()["pixels"] == 0

    await teacher.put(f"/class/shared/image/{image[-24:]}")
    assert (await visitor.get(shared)).status_code == 404


@pytest.mark.parametrize(
    ("showing", "lands_on"),
    [
        ("/lab?input=scene&k=3&position=false&init=k-means%2B%2B", "/lab?k=3&init=k-means%2B%2B"),
        ("/lab?k=0", "/lab?k=0"),
        ("/evaluate?k=8", "/evaluate?k=8"),
    ],
)
async def test_an_invitation_leaves_out_the_labs_defaults(enter, teacher, showing, lands_on):
    invitation = await teacher.get("/class/invite", params={"next": showing})
    link = re.search(rf'value="({URL}[^"]+)"', invitation.text)[1]
    assert (await (await enter()).get(link)).headers["location"] == lands_on


@pytest.mark.parametrize("path", ["/class", "/class/invite"])
async def test_a_link_that_no_phone_can_open_says_so(app, teacher, path):
    assert "Only this computer" not in (await teacher.get(path)).text
    app.state.access.classroom_url = "http://127.0.0.1:8000"
    assert "Only this computer" in (await teacher.get(path)).text


async def test_a_shared_dataset_can_be_copied(join, teacher):
    visitor, dataset = await join(), (await furnish(teacher))["dataset_id"]
    await teacher.put(f"/class/shared/dataset/{dataset}", data={"shared": "true"})
    copy = (await visitor.post(f"/shared/datasets/{dataset}")).headers["location"][-24:]
    assert (await visitor.get(f"/api/datasets/{copy}")).json()["images"] == 1
    assert (await visitor.post(f"/shared/datasets/{dataset}")).headers["location"][-24:] == copy
    assert (await visitor.delete(f"/api/datasets/{dataset}")).status_code == 404


async def test_every_route_refuses_a_stranger(app, enter, teacher):
    stranger, routes = await enter(), list(every_route(app, await furnish(teacher)))
    answered = [
        path
        for method, path, url in routes
        if (await stranger.request(method, url)).status_code != 403
    ]
    assert len(routes) > 100 and answered == ["/healthz"]


@pytest.mark.parametrize("holder", ["teacher", "visitor"])
async def test_every_route_keeps_a_workspace_from_the_others(app, join, teacher, holder):
    owner = teacher if holder == "teacher" else await join()
    ids = await furnish(owner)
    image, database = ids["image_id"], app.state.services.store.database
    for intruder in [await join()] + [teacher] * (holder == "visitor"):
        own = await furnish(intruder, name="theirs")
        before = [
            row for row in database._connection.iterdump() if any(i in row for i in ids.values())
        ]
        # Also their pins, layers and pairs beneath things of the intruder's own.
        mixed = ids | {name: own[name] for name in ("image_id", "composition_id", "dataset_id")}
        for method, path, url in {*every_route(app, ids), *every_route(app, mixed)}:
            foreign = any(one in url for one in ids.values())
            if foreign or method == "GET":
                lab = {"input": f"photo-{image}", "against": "random.7"}
                query = lab if "/lab" in path else {"view": "mean"}
                response = await intruder.request(method, url, params=query, json=BODIES.get(path))
                assert "secret-name" not in response.text, path
                # A batch's name is the client's own, so posting to it begins another batch.
                if (foreign and not path.endswith("{batch_id}/images")) or "/lab" in path:
                    assert response.status_code in (403, 404), (method, path, response.text)
        for method, url, body in [
            ("POST", "/api/compositions", {"image": image}),
            ("POST", f"/api/compositions/{own['composition_id']}/layers", {"image": image}),
            (
                "PUT",
                f"/api/compositions/{own['composition_id']}/background",
                {"background": f"image:{image}"},
            ),
            ("PUT", f"/api/images/{own['image_id']}/background", {"background": f"image:{image}"}),
        ]:
            assert (await intruder.request(method, url, json=body)).status_code == 404
        assert set(before) <= set(database._connection.iterdump())


async def test_clearing_a_visitor_removes_their_files_and_link(join, teacher, tmp_path):
    visitor, kept = await join(), await upload(teacher, squares())
    await upload(visitor, squares())
    assert "Visitors: 0 of" in (await teacher.delete("/class/visitors")).text
    assert (await visitor.get("/")).status_code == 403
    assert [path.name for path in (tmp_path / "files").iterdir()] == [kept[-24:]]


async def test_visitors_and_their_storage_are_capped(app, enter, join, teacher, monkeypatch):
    monkeypatch.setattr(members, "MOST_VISITORS", 1)
    monkeypatch.setattr(quota, "VISITOR_BYTES", 100_000)
    visitor, large = await join(), {"file": to_bytes(noise(200, 200))}
    assert "full" in (await (await enter()).get(link_in(await teacher.get("/class")))).text
    assert (await visitor.post("/api/images", files=large)).status_code == 413
    assert (await teacher.post("/api/images", files=large)).status_code == 200
    assert len(list(app.state.services.store.files.iterdir())) == 1
