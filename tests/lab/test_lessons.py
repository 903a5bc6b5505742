"""Reading and writing lessons, and keeping them on the server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grabcat.lab.lessons import BUILT_IN, Choice, Part, built_in, read_lesson, with_part
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.markdown import one_line
from grabcat.store import lessons
from tests.pictures import squares
from tests.web.api import call, upload
from tests.web.classroom import open_class

LESSON = """# Café

## Blobs

Look at
*these*.

[Open in the lab](/lab?input=blobs&k=4&seed=1)

## Which?

- [ ] One
- [x] Two
"""
PARTS = [
    Part(title="Blobs", text="Look at these.", query="input=blobs&k=4"),
    Part(
        title="Which?",
        query="input=blobs&k=4",
        choices=[Choice(text="One"), Choice(text="Two", right=True)],
    ),
]


@pytest.mark.parametrize(
    "text",
    [
        LESSON,
        LESSON.replace("\n", "\r\n"),
        LESSON.replace("# Café", "Café\n===="),
        LESSON.replace(" ", "\N{NO-BREAK SPACE}"),
        LESSON.replace("- [x]", "* [X]"),
        f"---\ntitle: Draft\ndate: today\n---\n\n{LESSON}",
    ],
)
def test_a_lesson_is_read(text):
    lesson = read_lesson(text)
    assert (lesson.title, lesson.parts) == ("Café", PARTS)


RUNS = "runs=random.7%2Arandom.8%2Arandom.9"


@pytest.mark.parametrize(
    ("written", "text", "query"),
    [
        ("http://10.0.0.5:8000/lab?k=3&lesson=kmeans&part=2&follow=true", "", "k=3"),
        ("<http://class.test/lab?k=3>", "", "k=3"),
        ("Look.\n/lab?runs=random.7*random.8*random.9", "Look.", RUNS),
        ("Open https://class.test/lab?k=3, then step.", "Open this view, then step.", "k=3"),
        ("Try [three](/lab?k=3).", "Try three.", "k=3"),
        ("**[Open](/lab?k=3)**", "", "k=3"),
        ("[Open][view]\n\n[view]: /lab?k=3", "", "k=3"),
        ("[Our lab](https://school.test/lab)", "Our lab (https://school.test/lab)", ""),
        ("<script>alert(1)</script>", "<script>alert(1)</script>", ""),
        ("1. Assign\n2. Update\n\n- Repeat", "1. Assign\n2. Update\n• Repeat", ""),
        ("> ### Note\n> Slowly.", "Note\nSlowly.", ""),
    ],
)
def test_a_part_has_plain_text_and_one_view(written, text, query):
    assert read_lesson(f"# T\n## P\n{written}").parts == [Part(title="P", text=text, query=query)]


def test_text_around_the_title_becomes_the_first_part():
    assert read_lesson("By Ada\n\n# T\nHello").parts == [Part(title="T", text="By Ada\nHello")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("No heading", "begins with its title"),
        ("# T\n## P\n/lab?k=0", "“P” is wrong: k"),
        ("# T\n## P\n/lab?sede=3", "no setting called “sede”"),
        ("# T\n## P\n/lab?input=blobz", "no input called “blobz”"),
        ("# T\n## P\n/lab?k=2\n\n/lab?k=3", "has 2 lab links"),
        ("# T\n## P\n" + "- [ ] a\n" * 9, "over 8 answers"),
        ("# T\nAn opening part\n" + "## P\n" * 60, "at most 60 parts"),
        ("# T\n" + "a" * 200_000, "200,000 characters"),
    ],
    ids=range(8),
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(GrabCatError, match=message):
        read_lesson(text)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_part_has_text_and_each_question_an_answer(name):
    for part in read_lesson(built_in(name)).parts:
        assert part.text and (not part.choices or any(one.right for one in part.choices))


MARKUP = [
    *"#*_`[]()<>!&\\-+=:|~ .\n",
    "1",
    "a",
    "[x] ",
    "&amp;",
    "```",
    "/lab?k=3",
    "http://a.test",
]
TYPED = st.lists(st.sampled_from(MARKUP), max_size=12).map("".join) | st.text(max_size=20)


@given(title=TYPED, text=TYPED, answer=TYPED)
def test_typed_text_stays_text(title, text, answer):
    part = Part(title=title, text=text, query="k=5", choices=[Choice(text=answer, right=True)])
    (read,) = read_lesson(with_part("# T", part)).parts
    assert read.title == (one_line(title) or "Untitled") and read.query == "k=5"
    assert read.text == "\n".join(filter(None, map(one_line, text.splitlines())))
    assert read.choices == [Choice(text=one_line(answer), right=True)] * bool(one_line(answer))


@pytest.mark.parametrize(
    "text", ["/lab?k=3", "See http://a.test/lab?k=3", "👩\u200d🏫", "1. J < 2*k"]
)
def test_addresses_emoji_and_formulas_stay_as_typed(text):
    part = Part(title=text, text=text, query="k=5", choices=[Choice(text=text)])
    assert read_lesson(with_part("# T", part)).parts == [part]


@pytest.fixture
async def classroom(tmp_path):
    async with open_class(tmp_path) as opened:
        yield opened


async def import_file(client, content):
    return await client.post("/api/lessons/import", files={"file": ("lesson.md", content)})


@pytest.mark.anyio
async def test_a_built_lesson_is_kept_downloaded_and_imported_again(tmp_path):
    first, second = (part.model_dump() for part in PARTS)
    async with open_class(tmp_path) as classroom:
        new = {"title": "<b>Café</b>", "parts": [first]}
        url = f"/api/lessons/{(await call(classroom.teacher, 'POST', '/api/lessons', new))['id']}"
        await call(classroom.teacher, "POST", f"{url}/parts", second)
    async with open_class(tmp_path) as classroom:
        file = await classroom.teacher.get(f"{url}/markdown")
        assert file.headers["content-disposition"].endswith("lesson.md")
        student = await classroom.join()
        again = (await import_file(student, b"\xef\xbb\xbf" + file.content)).json()
        assert (again["title"], again["parts"]) == ("<b>Café</b>", [first, second])
        for path in ("/lab", "/lessons", f"/lessons/{again['id']}"):
            assert "<b>Caf" not in (await student.get(path)).raise_for_status().text


@pytest.mark.anyio
async def test_a_shared_lesson_can_be_read_but_not_changed(classroom):
    teacher, student = classroom.teacher, await classroom.join()
    lesson_id = (await import_file(teacher, LESSON)).json()["id"]
    url, share = f"/api/lessons/{lesson_id}", f"/class/shared/lesson/{lesson_id}"
    assert (await student.get(f"{url}/markdown")).status_code == 404
    assert (await student.put(share, data={"shared": "true"})).status_code == 403

    await teacher.put(share, data={"shared": "true"})
    listed = await call(student, "GET", "/api/lessons")
    assert [(one["id"], one["own"]) for one in listed] == [
        (name, False) for name in (*BUILT_IN, lesson_id)
    ]
    for method, path, body in [
        ("PUT", f"{url}/markdown", {"markdown": "# Mine"}),
        ("POST", f"{url}/parts", {"title": "Mine"}),
        ("DELETE", url, None),
        ("DELETE", "/api/lessons/kmeans", None),
        ("GET", f"/lessons/{lesson_id}", None),
    ]:
        assert (await student.request(method, path, json=body)).status_code == 404
    assert (await student.get(f"{url}/markdown")).text == LESSON

    await teacher.put(share)
    assert (await student.get(f"{url}/markdown")).status_code == 404


@pytest.mark.anyio
async def test_the_teacher_is_offered_to_share_a_lessons_photo(classroom):
    teacher = classroom.teacher
    shown, other = [(await upload(teacher, squares()))[-24:] for _ in range(2)]
    await import_file(teacher, f"# T\n## P\n/lab?input=photo-{shown}")
    page = (await teacher.get("/lessons")).text
    assert f"/class/shared/image/{shown}" in page and other not in page


@pytest.mark.anyio
async def test_a_refused_change_leaves_the_lesson_as_it_was(classroom):
    teacher, unclosed = classroom.teacher, "# T\n## P\n```\ncode"
    url = f"/api/lessons/{(await import_file(teacher, LESSON)).json()['id']}"
    await call(teacher, "PUT", f"{url}/markdown?revision=0", {"markdown": unclosed})
    for method, path, body, status in [
        ("PUT", "markdown?revision=0", {"markdown": "# From another tab"}, 409),
        ("PUT", "markdown?revision=1", {"markdown": "No title"}, 422),
        ("POST", "parts", {"title": "Q", "query": "k=0"}, 422),
        ("POST", "parts", {"title": "It would vanish into the code"}, 422),
    ]:
        assert (await teacher.request(method, f"{url}/{path}", json=body)).status_code == status
    assert (await teacher.get(f"{url}/markdown")).text == unclosed


@pytest.mark.anyio
async def test_an_import_is_refused_with_its_reason(classroom, monkeypatch):
    monkeypatch.setattr(lessons, "MOST_LESSONS", 1)
    assert "not UTF-8" in (await import_file(classroom.teacher, LESSON.encode("utf-16"))).text
    assert (await import_file(classroom.teacher, LESSON)).status_code == 200
    assert "Delete one first" in (await import_file(classroom.teacher, LESSON)).text
