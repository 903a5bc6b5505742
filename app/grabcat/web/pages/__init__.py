"""One router for each page and its fragments."""
