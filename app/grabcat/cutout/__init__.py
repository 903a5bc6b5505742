"""From segments to a selection, and from a selection to a picture."""
