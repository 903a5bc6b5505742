"""How far each workspace's import has come, for the page to ask while it waits."""

from collections.abc import Iterator
from contextlib import contextmanager

from grabcat.evaluation.datasets.survey import Progress
from grabcat.store.folder import Workspace

_shares: dict[str, float] = {}


def share_imported(workspace: Workspace) -> float | None:
    return _shares.get(workspace.id)


@contextmanager
def watched(workspace: Workspace) -> Iterator[Progress]:
    try:
        yield lambda share: _shares.update({workspace.id: share})
    finally:
        _shares.pop(workspace.id, None)
