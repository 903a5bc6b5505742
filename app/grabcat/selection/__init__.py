"""From clicks, strokes and segments to a mask of the photo's subject."""
