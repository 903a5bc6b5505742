"""What users keep: rows in SQLite and their image files, each belonging to one workspace."""
