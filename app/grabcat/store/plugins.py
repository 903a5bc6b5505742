"""The source code of each plugin version that has produced a stored result."""

from collections.abc import Sequence

from grabcat.segmentation.provenance import Plugin, Provenance
from grabcat.store.database import Database, storable_name


def keep_plugins(database: Database, plugins: Sequence[Plugin]) -> Provenance:
    """Store the plugins' source, and return the provenance to save with their result."""
    for plugin in plugins:
        sql = "INSERT OR IGNORE INTO plugins VALUES (?, ?, ?)"
        database.write(sql, plugin.digest, storable_name(plugin.name), plugin.source)
    return Provenance.now(plugins)


def kept_plugins(database: Database, provenance: Provenance) -> list[Plugin]:
    sql = "SELECT name, source FROM plugins WHERE digest = ?"
    return [Plugin(*row) for digest in provenance.plugins for row in database.rows(sql, digest)]
