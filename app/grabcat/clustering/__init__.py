"""Points in, labels out. Nothing here knows about images."""
