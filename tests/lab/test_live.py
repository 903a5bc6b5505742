"""The teacher's screen, votes and contests, and the stream of events that carries them."""

import json
from contextlib import closing, contextmanager

import httpx
import numpy as np
import pytest
from sklearn.cluster import KMeans

from tests.data import missing
from tests.pictures import squares
from tests.server import Server
from tests.web.api import call, upload
from tests.web.classroom import open_class
from tests.web.nginx import HOW_TO_GET, documented_nginx, find_nginx

# The corners of a wide rectangle, which k-means can split well or badly.
CORNERS = "100_100_100_120_200_100_200_120"
LESSON = f"""# Live
## Which?
- [ ] One
- [x] Two
## Contest
/lab?input=drawn&points={CORNERS}&k=2&contest=true
"""
GOOD_START, BAD_START = "100_110_200_110", "150_100_150_120"


@pytest.fixture
async def classroom(tmp_path):
    async with open_class(tmp_path) as opened:
        yield opened


async def add_lesson(client, shared=True):
    added = await client.post("/api/lessons/import", files={"file": ("live.md", LESSON)})
    if shared:
        await client.put(f"/class/shared/lesson/{added.json()['id']}", data={"shared": "true"})
    return added.json()["id"]


async def news(client):
    return await call(client, "GET", "/api/live")


@pytest.mark.anyio
async def test_only_the_teacher_leads_and_sees_the_tallies(classroom):
    teacher, student = classroom.teacher, await classroom.join()
    assert await call(teacher, "PUT", "/api/live/screen", {"k": 3, "step": 0}) == []
    for method, path in [
        ("PUT", "screen"),
        ("DELETE", "screen"),
        ("DELETE", "lessons/kmeans/parts/1/tally"),
    ]:
        assert (await student.request(method, f"/api/live/{path}", json={})).status_code == 403
    assert (await teacher.put("/api/live/screen", json={"k": 0})).status_code == 422
    assert await news(student) == {"screen": "?k=3&step=0&follow=true"}
    await call(teacher, "DELETE", "/api/live/screen")
    assert await news(teacher) == {"screen": None, "present": 0, "votes": {}, "entries": {}}


@pytest.mark.anyio
async def test_a_screen_is_not_sent_until_what_it_shows_is_shared(classroom):
    teacher, student = classroom.teacher, await classroom.join()
    image, lesson = (await upload(teacher, squares()))[-24:], await add_lesson(teacher, False)
    screen = {"input": f"photo-{image}", "lesson": lesson}
    needed = await call(teacher, "PUT", "/api/live/screen", screen)
    assert needed == [f"lesson/{lesson}", f"image/{image}"]
    assert await news(student) == {"screen": None}
    for item in needed:
        await teacher.put(f"/class/shared/{item}", data={"shared": "true"})
    assert await call(teacher, "PUT", "/api/live/screen", screen) == []
    assert image in (await news(student))["screen"]


@pytest.mark.anyio
async def test_each_student_has_one_vote(classroom):
    teacher, lesson = classroom.teacher, await add_lesson(classroom.teacher)
    one, two, three = [await classroom.join() for _ in range(3)]
    parts = f"/api/live/lessons/{lesson}/parts"
    for student, choice in [(one, 0), (one, 1), (two, 1), (three, 0)]:
        await call(student, "PUT", f"{parts}/1/vote", {"choice": choice})
    for part, choice, status in [(1, 2, 422), (1, -1, 422), (2, 0, 422), (0, 0, 404), (3, 0, 404)]:
        refused = await one.put(f"{parts}/{part}/vote", json={"choice": choice})
        assert refused.status_code == status
    assert (await news(teacher))["votes"] == {f"{lesson}/0/1": {"0": 1, "1": 2}}

    await teacher.delete("/class/visitors", params={"visitor": classroom.members.visitors()[2].id})
    assert (await news(teacher))["votes"] == {f"{lesson}/0/1": {"1": 2}}
    await call(teacher, "PUT", f"/api/lessons/{lesson}/markdown", {"markdown": LESSON})
    await call(one, "PUT", f"{parts}/1/vote", {"choice": 0})
    assert (await news(teacher))["votes"] == {f"{lesson}/1/1": {"0": 1}}
    await call(teacher, "DELETE", f"{parts}/1/tally")
    assert (await news(teacher))["votes"] == {}


def inertia_from(start):
    points, centers = (np.array(text.split("_"), float).reshape(-1, 2) for text in (CORNERS, start))
    return pytest.approx(KMeans(2, init=centers, n_init=1).fit(points).inertia_)


@pytest.mark.anyio
async def test_a_contest_keeps_each_students_best_start(classroom):
    teacher, lesson = classroom.teacher, await add_lesson(classroom.teacher)
    ada, bob = await classroom.join(), await classroom.join()
    parts = f"/api/live/lessons/{lesson}/parts"
    for student, start, best in [
        (bob, BAD_START, BAD_START),
        (ada, BAD_START, BAD_START),
        (ada, GOOD_START, GOOD_START),
        (ada, BAD_START, GOOD_START),
    ]:
        entry = await call(student, "PUT", f"{parts}/2/entry", {"centers": start})
        assert (entry["centers"], entry["inertia"]) == (best, inertia_from(best))
    for part, start in [(1, GOOD_START), (2, "1_2_3"), (2, "here")]:
        assert (await bob.put(f"{parts}/{part}/entry", json={"centers": start})).status_code == 422
    await ada.put("/me", data={"name": "Ada"})
    await bob.put("/me", data={"name": "Bob"})
    assert (await news(teacher))["entries"] == {
        f"{lesson}/0/2": [
            {"name": "Ada", "inertia": 400, "centers": GOOD_START, "seed": 1},
            {"name": "Bob", "inertia": 10_000, "centers": BAD_START, "seed": 1},
        ]
    }


@pytest.mark.anyio
async def test_answers_to_a_students_own_lesson_stay_private(classroom):
    student = await classroom.join()
    parts = f"/api/live/lessons/{await add_lesson(student, False)}/parts"
    await call(student, "PUT", f"{parts}/1/vote", {"choice": 0})
    await call(student, "PUT", f"{parts}/2/entry", {"centers": GOOD_START})
    heard = await news(classroom.teacher)
    assert (heard["votes"], heard["entries"]) == ({}, {})


@contextmanager
def listening(client):
    """Yields a function that waits for news with the given values."""
    with client.stream("GET", "/api/live", headers={"Accept": "text/event-stream"}) as stream:
        lines = stream.raise_for_status().iter_lines()

        def hears(**wanted):
            events = (json.loads(line.removeprefix("data:")) for line in lines if line)
            return any(wanted.items() <= event.items() for event in events)

        yield hears


def test_events_reach_the_class_through_nginx(tmp_path):
    if not find_nginx():
        missing(HOW_TO_GET)
    with documented_nginx(tmp_path) as (outer, inner):
        url = f"https://127.0.0.1:{outer}"
        options = "--classroom", "--host", "127.0.0.1", "--public-url", url
        # The timeout is shorter than the time between pings, so a late event fails the test.
        teacher, student = (httpx.Client(base_url=url, verify=False, timeout=15) for _ in range(2))
        server = Server(tmp_path / "data", *options, port=inner)
        with server, closing(teacher), closing(student):
            check_events(teacher, student, *server.links)


def check_events(teacher, student, owner_link, join_link):
    assert student.get("/api/live", headers={"Accept": "text/event-stream"}).status_code == 403
    teacher.get(owner_link)
    student.get(join_link)
    with listening(teacher) as teacher_hears:
        assert teacher_hears(present=0)
        with listening(student) as student_hears:
            assert student_hears(screen=None) and teacher_hears(present=1)
            teacher.put("/api/live/screen", json={"step": 4})
            assert student_hears(screen="?step=4&follow=true")
            lesson = teacher.post("/api/lessons/import", files={"file": LESSON}).json()["id"]
            teacher.put(f"/class/shared/lesson/{lesson}", data={"shared": "true"})
            student.put(f"/api/live/lessons/{lesson}/parts/1/vote", json={"choice": 1})
            assert teacher_hears(votes={f"{lesson}/0/1": {"1": 1}})
        assert teacher_hears(present=0)

    with listening(student) as student_hears:
        assert student_hears(screen=None)  # the teacher's page has closed
        teacher.delete("/class/visitors")
        assert not student_hears(screen="never sent")  # the stream ends
