"""Who may come in: the secrets of the owner's, the visitors' and the joining links."""

import hmac
import secrets
from functools import partial
from typing import NamedTuple

from grabcat.runtime.errors import ForbiddenError, InputError, NotFoundError
from grabcat.runtime.markdown import one_line
from grabcat.store.database import new_id
from grabcat.store.files import delete_files
from grabcat.store.folder import Store, Workspace
from grabcat.store.names import name_for
from grabcat.store.quota import bytes_used

MOST_VISITORS = 200

_COUNTS = """SELECT
    (SELECT count(*) FROM images WHERE workspace = ?1 AND role = 'photo') AS photo,
    (SELECT count(*) FROM datasets WHERE workspace = ?1 AND origin != 'generated') AS dataset,
    (SELECT count(*) FROM figures JOIN images ON image = images.id WHERE workspace = ?1) AS figure,
    (SELECT count(*) FROM answers WHERE workspace = ?1 AND text != '') AS answer,
    (SELECT count(*) FROM compositions WHERE workspace = ?1) AS composition,
    (SELECT count(*) FROM lessons WHERE workspace = ?1) AS lesson"""


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def is_ticket(cookie: str) -> bool:
    """A ticket is a workspace's id, a dot and a signature. Secrets have no dot."""
    return "." in cookie


class Visitor(NamedTuple):
    id: str
    name: str
    joined: str
    bytes: int
    things: dict[str, int]  # how many of each kind they have


class Members:
    """Secrets are also kept in memory, so that checking one never waits for the disk."""

    def __init__(self, store: Store) -> None:
        self._store, self._database = store, store.database
        rows = self._database.rows("SELECT workspace, secret FROM links")
        self._secrets: dict[str | None, str] = dict(map(tuple, rows))
        named = self._database.rows("SELECT id, name FROM workspaces WHERE name IS NOT NULL")
        self._names: dict[str, str] = dict(map(tuple, named))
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

    def new_ticket(self) -> str:
        """What the join link gives. It is stored nowhere, so a link preview leaves no trace."""
        self._check_room()
        taken, workspace_id = self._names_in_use(), new_id()
        while name_for(workspace_id).casefold() in taken:
            workspace_id = new_id()
        return self._ticket(workspace_id)

    def ticket_holder(self, ticket: str) -> Workspace | None:
        """The workspace that the ticket stands for, which may not exist yet."""
        workspace_id = ticket.partition(".")[0]
        valid = same_secret(ticket, self._ticket(workspace_id))
        return Workspace(self._store, workspace_id) if valid else None

    def admit(self, workspace: Workspace) -> None:
        with self._database.transaction():
            if not self.has(workspace):
                self._check_room()
                self._database.write("INSERT INTO workspaces (id) VALUES (?)", workspace.id)
                self._issue(workspace.id)

    def has(self, workspace: Workspace) -> bool:
        return workspace.id in self._secrets

    def name_of(self, workspace: Workspace) -> str:
        if workspace.is_owner:
            return "Teacher"
        return self._names.get(workspace.id) or name_for(workspace.id)

    def rename(self, workspace: Workspace, name: str) -> None:
        """No two may share a name, since the teacher clears visitors by name."""
        name = one_line(name) or name_for(workspace.id)
        with self._database.transaction():
            if name.casefold() in self._names_in_use() - {self.name_of(workspace).casefold()}:
                raise InputError(f"Someone in the class is already called {name}. Add an initial.")
            self._database.write("UPDATE workspaces SET name = ? WHERE id = ?", name, workspace.id)
            self._names[workspace.id] = name

    def things_of(self, workspace: Workspace) -> dict[str, int]:
        counts = dict(self._database.rows(_COUNTS, workspace.id)[0])
        return {kind: count for kind, count in counts.items() if count}

    def visitors(self) -> list[Visitor]:
        visitors = []
        for key, joined in self._database.rows(
            "SELECT id, created FROM workspaces WHERE NOT is_owner ORDER BY rowid"
        ):
            one = Workspace(self._store, key)
            visitors.append(
                Visitor(key, self.name_of(one), joined, bytes_used(one), self.things_of(one))
            )
        return visitors

    def clear(self, visitor_id: str) -> None:
        """Delete a visitor's workspace, with all that is in it and its link."""
        if visitor_id == self._store.owner.id or visitor_id not in self._secrets:
            raise NotFoundError("There is no such visitor.")
        row = partial(self._database.write, "DELETE FROM workspaces WHERE id = ?", visitor_id)
        query = "SELECT id FROM files WHERE workspace = ?"
        delete_files(Workspace(self._store, visitor_id), query, visitor_id, then=row)
        self._secrets.pop(visitor_id, None)
        self._names.pop(visitor_id, None)

    def _names_in_use(self) -> set[str]:
        holders = filter(None, list(self._secrets))
        return {self.name_of(Workspace(self._store, key)).casefold() for key in holders}

    def _check_room(self) -> None:
        # Two of the secrets are the owner's and the join link's.
        if len(self._secrets) - 2 >= MOST_VISITORS:
            raise ForbiddenError(
                f"The class is full at {MOST_VISITORS} visitors. Tell your teacher."
            )

    def _ticket(self, workspace_id: str) -> str:
        """The key holds the join secret, so renewing the link ends its tickets. It also holds the
        owner's secret, so students cannot sign a ticket for someone else's workspace."""
        key = (self.join_secret + self._secrets[self._store.owner.id]).encode()
        signature = hmac.new(key, workspace_id.encode(errors="replace"), "sha256").hexdigest()
        return f"{workspace_id}.{signature}"

    def _issue(self, holder: str | None) -> None:
        secret = new_secret()
        with self._database.transaction():
            self._database.write("DELETE FROM links WHERE workspace IS ?", holder)
            self._database.write("INSERT INTO links VALUES (?, ?)", secret, holder)
        self._secrets[holder] = secret


def same_secret(given: str, known: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), known.encode())
