"""Names that users give to what they store."""

_LONGEST_NAME = 200


def storable_name(name: str) -> str:
    """Valid Unicode, never empty, and cut at the front so that a file's ending stays."""
    return name.encode(errors="replace").decode()[-_LONGEST_NAME:].strip() or "Untitled"
