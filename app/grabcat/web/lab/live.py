"""Showing the teacher's screen to the class, and collecting the class's answers.

Server-sent events carry both, so they pass the same gate as every request. Nothing here is stored:
after a restart the teacher's page sends its screen again, and the tallies begin anew.
"""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from grabcat.lab.lessons import BUILT_IN, Part
from grabcat.lab.runs import final_run
from grabcat.lab.setup import LabState, Numbers, Seed
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.store.sharing import shared_ids
from grabcat.web.access.control import AccessDep, only
from grabcat.web.core.dependencies import ServicesDep, WorkspaceDep
from grabcat.web.lab.lessons import LessonDep, LessonInfo
from grabcat.web.lab.work import PHOTO_PREFIX, LabDep

api = APIRouter(prefix="/live", tags=["lab"])

_TEACHER = [only("teacher", "Only the teacher can do this.")]
_CHECK_SECONDS = 1  # for a server that is stopping, or a visitor who was cleared
_CHECKS_BETWEEN_PINGS = 20  # proxies close a connection that stays silent


class Entry(BaseModel):
    name: str
    inertia: float
    centers: str
    seed: int


class Room:
    """Used only on the event loop."""

    def __init__(self) -> None:
        self.screen: LabState | None = None
        self.listeners: Counter[str] = Counter()  # open streams, by workspace
        # Both by the part, and then by the workspace.
        self.votes: dict[str, dict[str, int]] = defaultdict(dict)
        self.entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._changed = {True: asyncio.Event(), False: asyncio.Event()}  # for the teacher or not

    def changed(self, for_class: bool) -> None:
        for for_teacher in (True, False) if for_class else (True,):
            self._changed[for_teacher].set()
            self._changed[for_teacher] = asyncio.Event()

    def next_change(self, for_teacher: bool) -> asyncio.Event:
        return self._changed[for_teacher]

    def news(self, for_teacher: bool) -> dict[str, Any]:
        news: dict[str, Any] = {"screen": self.screen and self.screen.link().removeprefix("/lab")}
        if for_teacher:
            news["present"] = max(len(+self.listeners) - 1, 0)
            news["votes"] = {part: Counter(votes.values()) for part, votes in self.votes.items()}
            news["entries"] = {
                part: [
                    entry.model_dump() for entry in sorted(made.values(), key=lambda e: e.inertia)
                ]
                for part, made in self.entries.items()
            }
        return news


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
        return JSONResponse(room.news(workspace.is_owner))

    def may_go_on() -> bool:
        return not services.scheduler.closed and access.members.has(workspace)

    events = _events(room, workspace.id, workspace.is_owner, may_go_on)
    # That header keeps nginx from holding the events back.
    return StreamingResponse(events, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


async def _events(
    room: Room, listener: str, for_teacher: bool, may_go_on: Callable[[], bool]
) -> AsyncIterator[str]:
    room.listeners[listener] += 1
    room.changed(for_class=False)
    try:
        while may_go_on():
            change = room.next_change(for_teacher)
            yield f"data: {json.dumps(room.news(for_teacher))}\n\n"
            for _ in range(_CHECKS_BETWEEN_PINGS):
                with suppress(TimeoutError):
                    await asyncio.wait_for(change.wait(), _CHECK_SECONDS)
                if change.is_set() or not may_go_on():
                    break
    finally:
        room.listeners[listener] -= 1
        if has_left := for_teacher and not room.listeners[listener]:
            room.screen = None
        room.changed(for_class=has_left)


@api.put("/screen", dependencies=_TEACHER)
async def lead(room: RoomDep, workspace: WorkspaceDep, screen: LabState) -> list[str]:
    """Show this to those who follow. If it needs something that is not shared, nothing is shown,
    and the answer lists those things as `image/ID` or `lesson/ID`."""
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


def _part(lesson: LessonDep, part_number: int) -> tuple[str, Part]:
    """With a name for it, which changes when its lesson is edited."""
    parts = LessonInfo.of(lesson).parts
    if not 1 <= part_number <= len(parts):
        raise NotFoundError("The lesson has no such part.")
    return f"{lesson.id}/{lesson.revision}/{part_number}", parts[part_number - 1]


PartDep = Annotated[tuple[str, Part], Depends(_part)]
_OF_PART = "/lessons/{lesson_id}/parts/{part_number}"


@api.put(f"{_OF_PART}/vote", status_code=204)
async def vote(
    room: RoomDep, workspace: WorkspaceDep, named: PartDep, choice: Annotated[int, Body(embed=True)]
) -> None:
    """Choose an answer, counting from 0. A later vote replaces an earlier one."""
    name, part = named
    if not 0 <= choice < len(part.choices):
        raise InputError("The question has no such answer.")
    room.votes[name][workspace.id] = choice
    room.changed(for_class=False)


class Start(BaseModel):
    centers: Numbers = Field(description="As in the lab's address.")
    seed: Seed = Field(1, description="For any centres that are not placed.")


@api.put(f"{_OF_PART}/entry")
async def enter_contest(
    room: RoomDep, lab: LabDep, access: AccessDep, named: PartDep, start: Start
) -> Entry:
    """Run k-means on the part's data from this start. Answers with one's best entry so far."""
    name, part = named
    if not part.state.contest:
        raise InputError("This part has no contest.")
    setup = part.state.model_copy(update={"init": "own", **start.model_dump()})
    inertia = await lab.quick(setup, lambda lab_input: final_run(lab_input, setup).inertia)
    entry = Entry(name=access.members.name_of(lab.workspace), inertia=inertia, **start.model_dump())
    entries, entrant = room.entries[name], lab.workspace.id
    entries[entrant] = min(entries.get(entrant, entry), entry, key=lambda one: one.inertia)
    room.changed(for_class=False)
    return entries[entrant]


@api.delete(f"{_OF_PART}/tally", dependencies=_TEACHER, status_code=204)
async def clear_tally(room: RoomDep, named: PartDep) -> None:
    room.votes.pop(named[0], None)
    room.entries.pop(named[0], None)
    room.changed(for_class=False)
