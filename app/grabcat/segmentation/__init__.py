"""From a photo and its Settings to segments, and the views of them."""
