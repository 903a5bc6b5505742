"""The pictures that come with GrabCat, most of them drawn by code."""
