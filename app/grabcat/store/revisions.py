"""Writes that say what they are based on and are safe to repeat, and undo built on them."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from grabcat.runtime.errors import ConflictError, GrabCatError, NotFoundError
from grabcat.store.database import Database

Result = TypeVar("Result")

_MOST_RECEIPTS = 20_000


class Precondition(NamedTuple):
    revision: int | None = None  # the write is refused if the thing has changed since
    key: str | None = None  # the same for each copy of one request

    def once(
        self, database: Database, write: Callable[[], Result], repeated: Callable[[str], Result]
    ) -> Result:
        """`write`, unless that has been done. Then `repeated` gets the id of what it added."""

        def find() -> tuple[Result] | None:
            made = self.key and database.value("SELECT made FROM receipts WHERE key = ?", self.key)
            return None if made is None else (repeated(made),)

        return find_or_make(find, lambda: (write(),))[0]

    def record(self, database: Database, made: str = "") -> None:
        """Call this in the write's own transaction. A second copy of the request fails here."""
        if self.key:
            database.write("INSERT INTO receipts VALUES (?, ?)", self.key, made)
            sql = "DELETE FROM receipts WHERE rowid <= last_insert_rowid() - ?"
            database.write(sql, _MOST_RECEIPTS)

    def check(self, revision: int, thing: str) -> None:
        if self.revision not in (None, revision):
            raise ConflictError(f"{thing} was changed in another tab. Check it, then try again.")

    def is_repeat(self, database: Database) -> bool:
        """For a write that is one short transaction, and so can ask from inside it."""
        return bool(database.rows("SELECT 1 FROM receipts WHERE key = ?", self.key))

    def advance(
        self, database: Database, thing: str, table: str, column: str = "revision", **row: str
    ) -> None:
        """In the write's transaction: check the row's revision, and raise it by one."""
        where = " AND ".join(f"{name} = ?" for name in row)
        revision = database.value(f"SELECT {column} FROM {table} WHERE {where}", *row.values())
        if revision is None:
            raise NotFoundError(f"{thing} has just been deleted.")
        self.check(revision, thing)
        database.write(f"UPDATE {table} SET {column} = {column} + 1 WHERE {where}", *row.values())
        self.record(database)


UNCONDITIONAL = Precondition()


def find_or_make(find: Callable[[], Result | None], make: Callable[[], Result]) -> Result:
    """Of two who make one thing at once, a unique key fails the later, who then finds it made."""
    try:
        return find() or make()
    except GrabCatError:
        if found := find():
            return found
        raise


class Position(NamedTuple):
    revision: int  # rises with every change, undo included
    step: int  # the one in force
    last: int  # those after `step` can be redone


class UndoStack(NamedTuple):
    """The rows of `table` each have numbered steps in `steps`, where `column` names the row."""

    thing: str
    table: str
    steps: str
    column: str

    def position(self, database: Database, row_id: str) -> Position:
        last = f"SELECT coalesce(max(step), 0) FROM {self.steps} WHERE {self.column} = ?1"
        rows = database.rows(
            f"SELECT revision, step, ({last}) FROM {self.table} WHERE id = ?1", row_id
        )
        if not rows:
            raise NotFoundError(f"{self.thing} has just been deleted.")
        return Position(*rows[0])

    def push(
        self, database: Database, row_id: str, precondition: Precondition, *values: object
    ) -> None:
        """Add a step, in place of any that could be redone."""
        with database.transaction():
            step = self.position(database, row_id).step + 1
            self.move_to(database, row_id, precondition, step)
            database.write(
                f"DELETE FROM {self.steps} WHERE {self.column} = ? AND step >= ?", row_id, step
            )
            marks = ", ".join("?" for _ in values)
            database.write(
                f"INSERT INTO {self.steps} VALUES (?, ?, {marks})", row_id, step, *values
            )

    def move_to(
        self, database: Database, row_id: str, precondition: Precondition, step: int
    ) -> None:
        with database.transaction():
            precondition.advance(database, self.thing, self.table, id=row_id)
            database.write(f"UPDATE {self.table} SET step = ? WHERE id = ?", step, row_id)
