"""A name for each visitor, so that they and their teacher can tell workspaces apart."""

_COLOURS = "Amber Azure Coral Golden Green Indigo Ivory Jade Olive Orange Purple Ruby Silver Teal"
_ANIMALS = (
    "Badger Crane Deer Falcon Fox Hare Heron Lynx Otter Owl Panda Robin Seal Tiger Whale Wren"
)


def name_for(workspace_id: str) -> str:
    """Such as Amber Fox 482."""
    colours, animals = _COLOURS.split(), _ANIMALS.split()
    rest, colour = divmod(int(workspace_id, 16), len(colours))
    rest, animal = divmod(rest, len(animals))
    return f"{colours[colour]} {animals[animal]} {100 + rest % 900}"
