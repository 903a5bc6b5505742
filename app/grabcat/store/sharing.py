"""What the owner shares with the class. Visitors may look at it or take a copy, never change it."""

from typing import Literal

from grabcat.runtime.errors import NotFoundError
from grabcat.store.datasets import Dataset, get_dataset, list_datasets
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image, list_images
from grabcat.store.lessons import share_lesson

SharedKind = Literal["image", "dataset", "lesson"]


def set_shared(owner: Workspace, kind: SharedKind, item_id: str, shared: bool) -> None:
    if kind == "lesson":
        share_lesson(owner, item_id, shared)
        return
    with owner.database.transaction():
        (get_image if kind == "image" else get_dataset)(owner, item_id)
        owner.database.write(f"DELETE FROM shared_{kind}s WHERE {kind} = ?", item_id)
        if shared:
            owner.database.write(f"INSERT INTO shared_{kind}s VALUES (?)", item_id)


def shared_ids(workspace: Workspace) -> set[str]:
    sql = "SELECT image FROM shared_images UNION SELECT dataset FROM shared_datasets UNION "
    sql += "SELECT id FROM lessons WHERE shared"
    return {row[0] for row in workspace.database.rows(sql)}


def offered_images(visitor: Workspace) -> list[StoredImage]:
    shared = set() if visitor.is_owner else shared_ids(visitor)
    return [image for image in list_images(visitor.store.owner, "photo") if image.id in shared]


def offered_datasets(visitor: Workspace) -> list[Dataset]:
    shared = set() if visitor.is_owner else shared_ids(visitor)
    return [dataset for dataset in list_datasets(visitor.store.owner) if dataset.id in shared]


def viewable_image(workspace: Workspace, image_id: str) -> StoredImage:
    """One's own image or a shared one. Only for reading its pixels."""
    return get_image(
        workspace.store.owner if image_id in shared_ids(workspace) else workspace, image_id
    )


def sharer(visitor: Workspace, item_id: str) -> Workspace:
    """The workspace that a shared item may be copied from."""
    if item_id not in shared_ids(visitor):
        raise NotFoundError("Your teacher does not share that, or no longer does.")
    return visitor.store.owner
