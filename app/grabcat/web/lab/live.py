"""Showing the teacher's screen to the class, and collecting the class's answers.

Server-sent events carry both, so they pass the same gate as every request. Nothing here is stored:
after a restart the teacher's page sends its screen again, and the tallies begin anew.
"""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from grabcat.lab.lessons import BUILT_IN, Part
from grabcat.lab.runs import final_run
from grabcat.lab.setup import LabState, Numbers, Seed
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.store.folder import Workspace
from grabcat.store.members import Members
from grabcat.store.sharing import shared_ids
from grabcat.web.access.control import AccessDep, only
from grabcat.web.core.dependencies import ServicesDep, WorkspaceDep
from grabcat.web.lab.lessons import LessonDep, LessonInfo
from grabcat.web.lab.work import PHOTO_PREFIX, LabDep

api = APIRouter(prefix="/live", tags=["lab"])

_TEACHER = [only("teacher", "Only the teacher can do this.")]
_CHECK_SECONDS = 1  # how soon a stream ends when the server stops or its visitor is cleared
_CHECKS_BETWEEN_PINGS = 20  # proxies close a connection that stays silent


class Entry(BaseModel):
    name: str
    inertia: float
    centers: str
    seed: int


TallyKey = tuple[str, int, int]


class LessonPart(NamedTuple):
    lesson_id: str
    revision: int
    number: int
    part: Part
    is_private: bool  # in a student's own lesson, which the teacher cannot read

    @property
    def key(self) -> TallyKey:
        return self.lesson_id, self.revision, self.number


@dataclass
class Tally:
    """What the class has answered in one part."""

    is_private: bool
    votes: dict[Workspace, int] = field(default_factory=dict)
    entries: dict[Workspace, Entry] = field(default_factory=dict)


class Room:
    """What is going on in class now. It has no lock, so use it only on the event loop."""

    def __init__(self) -> None:
        self.screen: LabState | None = None
        self.listeners: Counter[Workspace] = Counter()  # how many streams each has open
        self.tallies: dict[TallyKey, Tally] = {}
        # The teacher's streams wait on one event, and the students' on the other.
        self._changed = {True: asyncio.Event(), False: asyncio.Event()}

    def changed(self, for_class: bool) -> None:
        """Wake the teacher's streams, and with `for_class` the students' too."""
        for for_teacher in (True, False) if for_class else (True,):
            self._changed[for_teacher].set()
            self._changed[for_teacher] = asyncio.Event()

    def next_change(self, for_teacher: bool) -> asyncio.Event:
        return self._changed[for_teacher]

    def tally(self, asked: LessonPart) -> Tally:
        """Editing a lesson may change its questions, so answers to older revisions are dropped."""
        for lesson_id, revision, number in list(self.tallies):
            if lesson_id == asked.lesson_id and revision < asked.revision:
                del self.tallies[lesson_id, revision, number]
        return self.tallies.setdefault(asked.key, Tally(asked.is_private))

    def news(self, listener: Workspace, members: Members) -> dict[str, Any]:
        screen = self.screen and self.screen.link().removeprefix("/lab")
        return {"screen": screen} | (self._results(members) if listener.is_owner else {})

    def _results(self, members: Members) -> dict[str, Any]:
        """Visitors who were cleared no longer count, and the others have their current names."""
        votes, entries = {}, {}
        for key, tally in self.tallies.items():
            if tally.is_private:
                continue
            name = "/".join(map(str, key))
            if chosen := [choice for voter, choice in tally.votes.items() if members.has(voter)]:
                votes[name] = Counter(chosen)
            if entered := [
                entry.model_dump() | {"name": members.name_of(entrant)}
                for entrant, entry in tally.entries.items()
                if members.has(entrant)
            ]:
                entries[name] = sorted(entered, key=lambda entry: entry["inertia"])
        present = sum(not listener.is_owner for listener in +self.listeners)
        return {"present": present, "votes": votes, "entries": entries}


async def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


RoomDep = Annotated[Room, Depends(_room)]


@api.get("")
async def follow(
    request: Request,
    room: RoomDep,
    workspace: WorkspaceDep,
    access: AccessDep,
    services: ServicesDep,
) -> Response:
    """The teacher's screen, and for the teacher the tallies: once, or as a stream of events."""
    if "text/event-stream" not in request.headers.get("accept", ""):
        return JSONResponse(room.news(workspace, access.members))

    def may_go_on() -> bool:
        return not services.scheduler.closed and access.members.has(workspace)

    events = _events(room, workspace, access.members, may_go_on)
    # That header keeps nginx from holding the events back.
    return StreamingResponse(events, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


async def _events(
    room: Room, listener: Workspace, members: Members, may_go_on: Callable[[], bool]
) -> AsyncIterator[str]:
    """The news now, and again after each change. A slow listener skips to the newest."""
    for_teacher = listener.is_owner
    room.listeners[listener] += 1
    room.changed(for_class=False)
    try:
        while may_go_on():
            change = room.next_change(for_teacher)
            yield f"data: {json.dumps(room.news(listener, members))}\n\n"
            for _ in range(_CHECKS_BETWEEN_PINGS):
                with suppress(TimeoutError):
                    await asyncio.wait_for(change.wait(), _CHECK_SECONDS)
                if change.is_set() or not may_go_on():
                    break
    finally:
        room.listeners[listener] -= 1
        # Nobody is leading once the teacher's last page has closed.
        if has_left := for_teacher and not room.listeners[listener]:
            room.screen = None
        room.changed(for_class=has_left)


@api.put("/screen", dependencies=_TEACHER)
async def lead(room: RoomDep, workspace: WorkspaceDep, screen: LabState) -> list[str]:
    """Show this to those who follow. If it needs something that is not shared, they keep the last
    screen, and the answer lists those things as `image/ID` or `lesson/ID`."""
    needed = {} if screen.lesson in ("", *BUILT_IN) else {screen.lesson: "lesson"}
    if screen.input.startswith(PHOTO_PREFIX):
        needed[screen.input.removeprefix(PHOTO_PREFIX)] = "image"
    shared = await run_in_threadpool(shared_ids, workspace) if needed else set()
    if not (private := [f"{kind}/{item}" for item, kind in needed.items() if item not in shared]):
        room.screen = screen.model_copy(update={"follow": True})
        room.changed(for_class=True)
    return private


@api.delete("/screen", dependencies=_TEACHER, status_code=204)
async def stop_leading(room: RoomDep) -> None:
    room.screen = None
    room.changed(for_class=True)


def _part(workspace: WorkspaceDep, lesson: LessonDep, part_number: int) -> LessonPart:
    parts = LessonInfo.of(lesson).parts
    if not 1 <= part_number <= len(parts):
        raise NotFoundError("The lesson has no such part.")
    is_private = lesson.own and not workspace.is_owner
    return LessonPart(lesson.id, lesson.revision, part_number, parts[part_number - 1], is_private)


PartDep = Annotated[LessonPart, Depends(_part)]
_OF_PART = "/lessons/{lesson_id}/parts/{part_number}"


@api.put(f"{_OF_PART}/vote", status_code=204)
async def vote(
    room: RoomDep, workspace: WorkspaceDep, asked: PartDep, choice: Annotated[int, Body(embed=True)]
) -> None:
    """Choose an answer, counting from 0. A later vote replaces an earlier one."""
    if not 0 <= choice < len(asked.part.choices):
        raise InputError("The question has no such answer.")
    room.tally(asked).votes[workspace] = choice
    room.changed(for_class=False)


class Start(BaseModel):
    centers: Numbers = Field(description="As in the lab's address.")
    seed: Seed = Field(1, description="For any centres that are not placed.")


@api.put(f"{_OF_PART}/entry")
async def enter_contest(
    room: RoomDep, lab: LabDep, access: AccessDep, asked: PartDep, start: Start
) -> Entry:
    """Run k-means on the part's data from this start. Answers with one's best entry so far."""
    if not asked.part.state.contest:
        raise InputError("This part has no contest.")
    setup = asked.part.state.model_copy(update={"init": "own", **start.model_dump()})
    inertia = await lab.quick(setup, lambda lab_input: final_run(lab_input, setup).inertia)
    entry = Entry(name=access.members.name_of(lab.workspace), inertia=inertia, **start.model_dump())
    entries, entrant = room.tally(asked).entries, lab.workspace
    entries[entrant] = min(entries.get(entrant, entry), entry, key=lambda one: one.inertia)
    room.changed(for_class=False)
    return entries[entrant]


@api.delete(f"{_OF_PART}/tally", dependencies=_TEACHER, status_code=204)
async def clear_tally(room: RoomDep, asked: PartDep) -> None:
    room.tallies.pop(asked.key, None)
    room.changed(for_class=False)
