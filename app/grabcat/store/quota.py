"""How much disk space a workspace uses, and the limit for visitors."""

from grabcat.runtime.errors import TooLargeError
from grabcat.store.folder import Workspace

VISITOR_BYTES = 500 * 2**20

# A row or file costs about a disk block, however little is in it.
_USED = """SELECT
    (SELECT total(bytes + 4096) FROM files WHERE workspace = ?1)
    + (SELECT total(length(thumbnail)) FROM images WHERE workspace = ?1)
    + (SELECT total(length(mask)) + total(length(region)) + total(length(operation))
        FROM selection_steps
        WHERE image IN (SELECT id FROM images WHERE workspace = ?1))
    + (SELECT total(length(content)) FROM figure_pictures WHERE figure IN
        (SELECT figures.id FROM figures JOIN images ON image = images.id WHERE workspace = ?1))"""


def bytes_used(workspace: Workspace) -> int:
    return int(workspace.database.rows(_USED, workspace.id)[0][0])


def check_room(workspace: Workspace, more: int) -> None:
    if not workspace.is_owner and bytes_used(workspace) + more > VISITOR_BYTES:
        raise TooLargeError(
            f"This would take your workspace past its {VISITOR_BYTES // 2**20} MB. "
            "Delete some photos or datasets first."
        )
