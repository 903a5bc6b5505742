"""Optimistic locking and idempotency keys for writes, and the undo stacks built on them."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from grabcat.runtime.errors import ConflictError, GrabCatError, NotFoundError
from grabcat.store.database import Database

Result = TypeVar("Result")

_MOST_RECEIPTS = 20_000


class Precondition(NamedTuple):
    revision: int | None = None  # the write is refused if the stored revision differs
    key: str | None = None  # the idempotency key, the same in every retry of a request

    def once(
        self, database: Database, write: Callable[[], Result], repeated: Callable[[str], Result]
    ) -> Result:
        """Call `write`, unless a request with this key has already succeeded.

        In that case, call `repeated` with the id of what the first request added.
        """

        def find() -> tuple[Result] | None:
            made = self.key and database.value("SELECT made FROM receipts WHERE key = ?", self.key)
            return None if made is None else (repeated(made),)

        return find_or_make(find, lambda: (write(),))[0]

    def record(self, database: Database, made: str = "") -> None:
        """Record the key. Call this inside the write's transaction, so a duplicate fails."""
        if self.key:
            database.write("INSERT INTO receipts VALUES (?, ?)", self.key, made)
            sql = "DELETE FROM receipts WHERE rowid <= last_insert_rowid() - ?"
            database.write(sql, _MOST_RECEIPTS)

    def check(self, revision: int, thing: str) -> None:
        if self.revision not in (None, revision):
            raise ConflictError(f"{thing} was changed in another tab. Check it, then try again.")

    def is_repeat(self, database: Database) -> bool:
        """Whether this key is already recorded. Short writes ask inside their transaction."""
        return bool(database.rows("SELECT 1 FROM receipts WHERE key = ?", self.key))

    def advance(
        self, database: Database, thing: str, table: str, column: str = "revision", **row: str
    ) -> None:
        """Check the row's revision and increase it. Call this inside the write's transaction."""
        where = " AND ".join(f"{name} = ?" for name in row)
        revision = database.value(f"SELECT {column} FROM {table} WHERE {where}", *row.values())
        if revision is None:
            raise NotFoundError(f"{thing} has just been deleted.")
        self.check(revision, thing)
        database.write(f"UPDATE {table} SET {column} = {column} + 1 WHERE {where}", *row.values())
        self.record(database)


UNCONDITIONAL = Precondition()


def find_or_make(find: Callable[[], Result | None], make: Callable[[], Result]) -> Result:
    """Return what `find` finds, or else make it.

    If two threads make it at the same time, a unique constraint stops the second one, which then
    finds the first one's result.
    """
    try:
        return find() or make()
    except GrabCatError:
        if found := find():
            return found
        raise


class Position(NamedTuple):
    revision: int  # rises with every change, undo included
    step: int  # the current step
    last: int  # those after `step` can be redone


class UndoStack(NamedTuple):
    """Undo history for the rows of `table`.

    The table `steps` holds the numbered steps, and its `column` is the id of the row that they
    belong to. `thing` names the row in error messages.
    """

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
