"""How far each workspace's import has come, for the page to ask while it waits."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

from grabcat.evaluation.datasets.pairing import pair_up
from grabcat.evaluation.datasets.sources import Files, Read
from grabcat.store.folder import Workspace

_READS_PER_PAIR = 4  # its photo and its mask, once to check them and once to store them

_shares: dict[str, float] = {}


def share_imported(workspace: Workspace) -> float | None:
    return _shares.get(workspace.id)


@contextmanager
def watched(workspace: Workspace, files: Files) -> Iterator[Files]:
    """The same files, whose reading counts as the workspace's progress."""
    reads, expected = count(1), _READS_PER_PAIR * len(pair_up(files).pairs) + 1

    def counted(read: Read) -> bytes:
        _shares[workspace.id] = min(next(reads) / expected, 1)
        return read()

    try:
        yield {path: partial(counted, read) for path, read in files.items()}
    finally:
        _shares.pop(workspace.id, None)
