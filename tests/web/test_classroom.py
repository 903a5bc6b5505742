import asyncio
import os
import re

import pytest

from grabcat.store import members, quota
from grabcat.store.images import list_images
from grabcat.store.names import name_for
from tests.pictures import RED, noise, squares, to_bytes, where, zipped
from tests.web.api import call, edit, every_route, furnish, upload
from tests.web.classroom import URL, link_in, open_class

pytestmark = pytest.mark.anyio

# Valid bodies, for routes that would otherwise refuse the request before looking at its ids.
BODIES = {
    "/api/figures/{figure_id}": {"note": "mine"},
    "/api/datasets/{dataset_id}/trials/{trial_id}/pairs/{pair_id}/choice": {"segments": []},
    "/api/lessons/{lesson_id}/markdown": {"markdown": "# Mine"},
    "/api/lessons/{lesson_id}/parts": {"title": "Mine"},
    "/api/live/lessons/{lesson_id}/parts/{part_number}/vote": {"choice": 0},
    "/api/live/lessons/{lesson_id}/parts/{part_number}/entry": {"centers": ""},
}


@pytest.fixture
async def classroom(tmp_path):
    async with open_class(tmp_path) as opened:
        yield opened


@pytest.fixture
def app(classroom):
    return classroom.app


@pytest.fixture
def enter(classroom):
    return classroom.enter


@pytest.fixture
def teacher(classroom):
    return classroom.teacher


@pytest.fixture
def join(classroom):
    return classroom.join


async def name_of(client):
    return re.search(r'name="name" value="([^"]+)"', (await client.get("/me")).text)[1]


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
        assert (await intruder.post("/leave")).status_code == 200
        assert (await intruder.get("/api/images")).status_code == 403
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


async def test_a_link_preview_creates_nobody(classroom, teacher):
    image = (await upload(teacher, squares()))[-24:]
    await teacher.put(f"/class/shared/image/{image}", data={"shared": "true"})
    for destination in ("/", "/lab?k=3"):
        preview = await classroom.enter()
        page = await preview.get(
            classroom.join_link, params={"next": destination}, follow_redirects=True
        )
        assert page.status_code == 200
        for path in re.findall(r'<img[^>]* src="([^"]+)"', page.text):
            assert (await preview.get(path)).status_code == 200
        for path in ("/favicon.ico", "/apple-touch-icon.png", "/robots.txt"):
            await preview.get(path)
        await preview.head("/")
    assert classroom.members.visitors() == []


async def test_a_ticket_makes_one_visitor_who_outlasts_the_link(classroom):
    student = await classroom.enter(classroom.join_link)
    await asyncio.gather(*(call(student, "GET", "/api/images") for _ in range(4)))
    assert [one.name for one in classroom.members.visitors()] == [await name_of(student)]
    unused = await classroom.enter(classroom.join_link)
    await classroom.teacher.post("/class/link")
    assert (await student.get("/api/images")).status_code == 200
    assert (await unused.get("/api/images")).status_code == 403


async def test_a_ticket_opens_only_its_own_workspace(classroom):
    student = await classroom.enter(classroom.join_link)
    (cookie,) = (one for one in student.cookies.jar if one.name.startswith("grabcat"))
    cookie.value = classroom.app.state.services.store.owner.id + cookie.value[24:]
    assert (await student.get("/api/images")).status_code == 403


async def test_a_refused_request_creates_nobody(classroom):
    student = await classroom.enter(classroom.join_link)
    refused = await student.post("/api/lessons", headers={"Origin": "http://other.test"})
    assert refused.status_code == 403 and classroom.members.visitors() == []


async def test_the_join_link_asks_the_next_student_who_they_are(classroom):
    computer = await classroom.join()
    image, name = await upload(computer, squares()), await name_of(computer)
    own_link = link_in(await computer.get("/me"))
    question = (await computer.get(classroom.join_link, params={"next": "/lab?k=3"})).text
    assert f"Are you {name}?" in question and "who has 1 photo." in question
    assert 'href="/lab?k=3">Yes, continue' in question
    assert (await computer.get(image)).status_code == 200

    anew = await computer.post(re.search(r'action="([^"]+)"', question)[1])
    assert anew.headers["location"] == "/lab?k=3"
    assert (await computer.get(image)).status_code == 404 and await name_of(computer) != name
    assert (await (await classroom.enter(own_link)).get(image)).status_code == 200


@pytest.mark.parametrize("room_for", [200, 0])
async def test_the_join_link_signs_the_teacher_out(classroom, teacher, monkeypatch, room_for):
    monkeypatch.setattr(members, "MOST_VISITORS", room_for)
    assert "signed out" in (await teacher.get(classroom.join_link)).text
    assert (await teacher.get("/class")).status_code == 403
    assert classroom.members.visitors() == []
    assert (await teacher.post(classroom.join_link)).status_code == (303 if room_for else 403)
    assert (await teacher.get("/class")).status_code == 403


async def test_an_old_join_link_offers_none_of_the_teachers_pages(classroom, teacher):
    old = classroom.join_link
    await teacher.post("/class/link")
    page = (await teacher.get(old, headers={"Accept": "text/html"})).text
    assert "no longer works" in page and "/class" not in page and "the library" not in page


async def test_leaving_signs_out_and_keeps_the_work(classroom):
    student = await classroom.join()
    image, link = await upload(student, squares()), link_in(await student.get("/me"))
    assert "your personal link" in (await student.post("/leave")).text
    assert not student.cookies and (await student.get(image)).status_code == 403
    await student.get(link)
    assert (await student.get(image)).status_code == 200
    assert "owner link" in (await classroom.teacher.post("/leave")).text
    assert (await classroom.teacher.get("/class")).status_code == 403


async def test_a_lesson_is_work_that_another_link_does_not_leave_unasked(join):
    one, other = await join(), await join()
    await call(one, "POST", "/api/lessons", {"title": "Mine"})
    assert "another workspace" in (await one.get(link_in(await other.get("/me")))).text


async def test_a_newcomer_is_told_to_keep_their_link_until_they_look(join):
    student = await join()
    before = (await student.get("/")).text
    assert f"You are <b>{await name_of(student)}</b>. Keep your link" in before
    assert "Keep your link" not in (await student.get("/")).text


async def test_the_teacher_sees_names_and_counts_and_clears_the_right_one(classroom, teacher):
    busy, idle = await classroom.join(), await classroom.join()
    await furnish(busy)
    await busy.put("/me", data={"name": " <b>Ada\n"})
    page = (await teacher.get("/class")).text
    counts = "3 photos, 1 dataset, 1 figure, 1 answer, 1 composition, 1 lesson"
    rows = re.findall(r"<tr>\s*<td>([^<]+).*?<td>([^<]+).*?hx-delete=\"([^\"]+)", page, re.DOTALL)
    assert [row[:2] for row in rows] == [
        ("&lt;b&gt;Ada", counts),
        (await name_of(idle), "nothing yet"),
    ]
    await teacher.delete(rows[1][2])
    assert [(await one.get("/me")).status_code for one in (busy, idle)] == [200, 403]


async def test_no_two_have_one_name(classroom, monkeypatch):
    ids = iter(["0" * 24, "0" * 24, "0" * 23 + "1"])
    monkeypatch.setattr(members, "new_id", lambda: next(ids))
    one, other = await classroom.join(), await classroom.join()
    assert [await name_of(one), await name_of(other)] == ["Amber Badger 100", "Azure Badger 100"]
    for student, name, status in [
        (one, "Ada", 204),
        (one, "ADA", 204),
        (other, "ada", 422),
        (other, "teacher", 422),
    ]:
        assert (await student.put("/me", data={"name": name})).status_code == status
    restarted = members.Members(classroom.app.state.services.store)
    assert [visitor.name for visitor in restarted.visitors()] == ["ADA", "Azure Badger 100"]
    await one.put("/me", data={"name": " "})
    assert await name_of(one) == name_for("0" * 24)


async def test_a_copied_lab_address_opens_after_joining(classroom):
    student, address = await classroom.enter(), "/lab?k=3&init=k-means%2B%2B"
    refusal = await student.get(address, headers={"Accept": "text/html"})
    assert "Join the class first" in refusal.text and "private" not in refusal.text
    assert (await student.get(classroom.join_link)).headers["location"] == address
    assert (await student.post(classroom.join_link)).headers["location"] == "/"
    too_long = await (await classroom.enter()).get("/lab?points=" + "100_" * 1200)
    assert "set-cookie" not in too_long.headers


async def share_dataset_with_backgrounds(teacher):
    files = {"imgs/a.png": to_bytes(squares()), "gt/a.png": to_bytes(where(squares(), RED))}
    files |= {f"backgrounds/{side}.png": to_bytes(noise(side, side)) for side in (20, 30)}
    added = await teacher.post("/api/datasets", files={"file": ("set.zip", zipped(files))})
    await teacher.put(f"/class/shared/dataset/{added.json()['id']}", data={"shared": "true"})
    return added.json()["id"]


async def backgrounds_copied(classroom, dataset):
    student = await classroom.join()
    assert (await student.post(f"/shared/datasets/{dataset}")).status_code == 303
    workspace = classroom.members.workspace_of(link_in(await student.get("/me")).split("/")[-1])
    return sorted(image.name for image in list_images(workspace, "background"))


@pytest.mark.parametrize("recorded", [True, False])
async def test_a_shared_dataset_brings_its_backgrounds_and_no_others(classroom, teacher, recorded):
    store = classroom.app.state.services.store
    dataset = await share_dataset_with_backgrounds(teacher)
    private = {"file": ("private.png", to_bytes(squares()))}
    await teacher.post("/api/images", params={"role": "background"}, files=private)
    assert len(list_images(store.owner, "background")) == 3
    if not recorded:  # as in a store of format 2
        store.database.write("DELETE FROM dataset_backgrounds")
    assert await backgrounds_copied(classroom, dataset) == ["20.png", "30.png"]
    assert "with the backgrounds 20.png, 30.png" in (await teacher.get("/class")).text


async def test_an_older_dataset_does_not_share_backgrounds_that_came_later(classroom, teacher):
    store = classroom.app.state.services.store
    dataset = await share_dataset_with_backgrounds(teacher)
    store.database.write("DELETE FROM dataset_backgrounds")
    mask = store.files / store.database.value("SELECT mask FROM pairs")
    os.utime(mask, (mask.stat().st_mtime - 60,) * 2)
    assert await backgrounds_copied(classroom, dataset) == []
    assert "Import it again" in (await teacher.get("/class")).text
