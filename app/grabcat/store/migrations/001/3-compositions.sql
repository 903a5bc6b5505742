-- A composition owns copies of what it shows, so it outlives the photos that it was made from.
CREATE TABLE compositions (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    background TEXT NOT NULL,  -- what was chosen; a picture's copy is the file
    background_file TEXT REFERENCES files ON DELETE SET NULL,
    background_source TEXT REFERENCES images ON DELETE SET NULL,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX compositions_by_workspace ON compositions (workspace);

-- The file of the same id is the cut-out, as a PNG cropped to what shows.
CREATE TABLE layers (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    composition TEXT NOT NULL REFERENCES compositions ON DELETE CASCADE,
    position INTEGER NOT NULL,
    source TEXT REFERENCES images ON DELETE SET NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    origin TEXT NOT NULL,
    placement TEXT NOT NULL
);
CREATE INDEX layers_by_composition ON layers (composition);
