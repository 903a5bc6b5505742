"""What the owner shares with the class. Visitors may look at it or take a copy, never change it."""

from typing import Literal

from grabcat.runtime.errors import NotFoundError
from grabcat.store.datasets import Dataset, NewPair, begin_dataset, get_dataset, list_datasets
from grabcat.store.files import file_path
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, add_image, get_image, list_images

Kind = Literal["image", "dataset"]


def set_shared(owner: Workspace, kind: Kind, item_id: str, shared: bool) -> None:
    with owner.database.transaction():
        (get_image if kind == "image" else get_dataset)(owner, item_id)
        owner.database.write(f"DELETE FROM shared_{kind}s WHERE {kind} = ?", item_id)
        if shared:
            owner.database.write(f"INSERT INTO shared_{kind}s VALUES (?)", item_id)


def shared_ids(workspace: Workspace) -> set[str]:
    sql = "SELECT image FROM shared_images UNION SELECT dataset FROM shared_datasets"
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


def copy_image(visitor: Workspace, image_id: str) -> StoredImage:
    original = get_image(_sharer(visitor, image_id), image_id)
    with file_path(original.workspace, original.id).open("rb") as file:
        return add_image(visitor, file, original.name)


def copy_dataset(visitor: Workspace, dataset_id: str) -> Dataset:
    original = get_dataset(_sharer(visitor, dataset_id), dataset_id)

    def read(file_id: str) -> bytes:
        return file_path(original.workspace, file_id).read_bytes()

    copy = begin_dataset(visitor, "imported", original.name, original.meaning, original.doubt)
    try:
        pairs = original.pairs()
        contents = (NewPair(one.name, one.size, read(one.id), read(one.mask)) for one in pairs)
        for pair, pair_id in zip(pairs, copy.add_pairs(contents), strict=True):
            if pair.drawn:
                drawn = copy.add_file(read(pair.drawn))
                copy.database.write("UPDATE pairs SET drawn = ? WHERE id = ?", drawn, pair_id)
        copy.finish({}, backgrounds=0)
    except BaseException:
        copy.delete()
        raise
    return copy


def _sharer(visitor: Workspace, item_id: str) -> Workspace:
    if item_id not in shared_ids(visitor):
        raise NotFoundError("Your teacher does not share that, or no longer does.")
    return visitor.store.owner
