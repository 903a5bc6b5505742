"""Finding photos and their true masks in a zip or a folder."""
