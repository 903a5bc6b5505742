"""What the owner of a workspace has chosen once and for all."""

from typing import Literal

from grabcat.store.folder import Workspace

Preference = Literal["declines_models"]


def prefers(workspace: Workspace, name: Preference) -> bool:
    sql = "SELECT json_extract(preferences, ?) FROM workspaces WHERE id = ?"
    return bool(workspace.database.value(sql, f"$.{name}", workspace.id))


def set_preference(workspace: Workspace, name: Preference, value: bool) -> None:
    sql = "UPDATE workspaces SET preferences = json_set(preferences, ?, ?) WHERE id = ?"
    workspace.database.write(sql, f"$.{name}", value, workspace.id)
