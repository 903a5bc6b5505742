"""Who may come in: the secrets of the owner's, the visitors' and the joining links."""

import secrets
from functools import partial
from typing import NamedTuple

from grabcat.runtime.errors import ForbiddenError, NotFoundError
from grabcat.store.database import new_id
from grabcat.store.files import delete_files
from grabcat.store.folder import Store, Workspace
from grabcat.store.quota import bytes_used

MOST_VISITORS = 200


def new_secret() -> str:
    return secrets.token_urlsafe(16)


class Visitor(NamedTuple):
    id: str
    joined: str
    bytes: int


class Members:
    """Secrets are also kept in memory, so that checking one never waits for the disk."""

    def __init__(self, store: Store) -> None:
        self._store, self._database = store, store.database
        rows = self._database.rows("SELECT workspace, secret FROM links")
        self._secrets: dict[str | None, str] = dict(map(tuple, rows))
        for holder in {None, store.owner.id} - self._secrets.keys():
            self._issue(holder)

    @property
    def join_secret(self) -> str:
        return self._secrets[None]

    def secret_of(self, workspace: Workspace) -> str:
        return self._secrets[workspace.id]

    def workspace_of(self, secret: str) -> Workspace | None:
        for holder, known in list(self._secrets.items()):
            if holder and same_secret(secret, known):
                return Workspace(self._store, holder)
        return None

    def renew_join_secret(self) -> None:
        self._issue(None)

    def admit(self) -> Workspace:
        workspace = Workspace(self._store, new_id())
        with self._database.transaction():
            if self._database.value("SELECT count(*) FROM workspaces") > MOST_VISITORS:
                raise ForbiddenError(
                    f"The class is full at {MOST_VISITORS} visitors. Tell your teacher."
                )
            self._database.write("INSERT INTO workspaces (id) VALUES (?)", workspace.id)
            self._issue(workspace.id)
        return workspace

    def visitors(self) -> list[Visitor]:
        rows = self._database.rows("SELECT id, created FROM workspaces WHERE NOT is_owner")
        return [
            Visitor(key, joined, bytes_used(Workspace(self._store, key))) for key, joined in rows
        ]

    def clear(self, visitor_id: str) -> None:
        """Delete a visitor's workspace, with all that is in it and its link."""
        if visitor_id == self._store.owner.id or visitor_id not in self._secrets:
            raise NotFoundError("There is no such visitor.")
        row = partial(self._database.write, "DELETE FROM workspaces WHERE id = ?", visitor_id)
        query = "SELECT id FROM files WHERE workspace = ?"
        delete_files(Workspace(self._store, visitor_id), query, visitor_id, then=row)
        self._secrets.pop(visitor_id, None)

    def _issue(self, holder: str | None) -> None:
        secret = new_secret()
        with self._database.transaction():
            self._database.write("DELETE FROM links WHERE workspace IS ?", holder)
            self._database.write("INSERT INTO links VALUES (?, ?)", secret, holder)
        self._secrets[holder] = secret


def same_secret(given: str, known: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), known.encode())
