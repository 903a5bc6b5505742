"""Making an exported write-up's figures, tables and plots again, from its recipe."""
