-- Room for planned features, so that they need no format of their own.
ALTER TABLE images ADD COLUMN batch TEXT;  -- shared by photos that were added together
ALTER TABLE images ADD COLUMN doubt TEXT;  -- why the guessed subject may be wrong
ALTER TABLE compositions ADD COLUMN created TEXT;
ALTER TABLE workspaces ADD COLUMN name TEXT;
ALTER TABLE workspaces ADD COLUMN preferences TEXT NOT NULL DEFAULT '{}';

-- The file of the same id holds one pair's segments, made by a program outside GrabCat.
CREATE TABLE label_maps (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    trial TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    pair TEXT NOT NULL REFERENCES pairs ON DELETE CASCADE,
    UNIQUE (trial, pair)
);
CREATE INDEX label_maps_by_pair ON label_maps (pair);

CREATE TABLE lessons (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    markdown TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0
);
