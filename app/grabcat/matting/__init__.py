"""From a hard mask to a cut-out with soft edges."""
