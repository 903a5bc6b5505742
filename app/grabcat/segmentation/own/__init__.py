"""A student's own features, normalisations and methods."""
