"""A workspace's saved preferences."""

from typing import Any, Literal

from grabcat.store.folder import Workspace

Preference = Literal["declines_models", "writeup_dataset"]


def preference(workspace: Workspace, name: Preference) -> Any:
    sql = "SELECT json_extract(preferences, ?) FROM workspaces WHERE id = ?"
    return workspace.database.value(sql, f"$.{name}", workspace.id)


def set_preference(workspace: Workspace, name: Preference, value: bool | str) -> None:
    sql = "UPDATE workspaces SET preferences = json_set(preferences, ?, ?) WHERE id = ?"
    workspace.database.write(sql, f"$.{name}", value, workspace.id)
