"""Photos that were added together and share one finish.

A batch has no database row: it is the photos that have the same batch id.
"""

from collections import Counter
from dataclasses import dataclass

from grabcat.compose.background import Background
from grabcat.compose.finish import Finish
from grabcat.runtime.errors import NotFoundError
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, photos_in
from grabcat.store.revisions import UNCONDITIONAL, Precondition

_OWN = "zoom", "shift"  # each photo keeps its own values of these


@dataclass(frozen=True)
class Batch:
    workspace: Workspace
    id: str
    photos: list[StoredImage]

    @property
    def finish(self) -> Finish:
        """The finish that is most common among the photos."""
        finishes = Counter(_placed_as(Finish(), photo.finish) for photo in self.photos)
        return finishes.most_common(1)[0][0]

    @property
    def background(self) -> Background:
        return Counter(photo.background for photo in self.photos).most_common(1)[0][0]

    def save(self, choice: Finish | Background, precondition: Precondition) -> None:
        """Give every photo this finish or background, in one transaction."""
        database = self.workspace.database
        with database.transaction():
            if precondition.is_repeat(database):
                return
            for photo in photos_in(self.workspace, self.id):
                _give(photo, choice)
            precondition.record(database)

    def welcome(self, photo: StoredImage) -> None:
        """Give a newly added photo the batch's finish and background."""
        with self.workspace.database.transaction():
            for choice in (self.finish, self.background):
                _give(photo, choice)


def get_batch(workspace: Workspace, batch_id: str) -> Batch:
    if not (photos := photos_in(workspace, batch_id)):
        raise NotFoundError("Those photos are not in your library. They may have been deleted.")
    return Batch(workspace, batch_id, photos)


def _give(photo: StoredImage, choice: Finish | Background) -> None:
    if isinstance(choice, Finish):
        photo.save_finish(_placed_as(photo.finish, choice), UNCONDITIONAL)
    else:
        photo.save_background(choice, UNCONDITIONAL)


def _placed_as(model: Finish, finish: Finish) -> Finish:
    return finish.model_copy(update={name: getattr(model, name) for name in _OWN})
