CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    is_owner INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- One row for each file under files/. Deleting the row is what deletes the file.
CREATE TABLE files (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    bytes INTEGER NOT NULL
);
CREATE INDEX files_by_workspace ON files (workspace);

-- The file of the same id holds the upload, byte for byte.
CREATE TABLE images (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    notices TEXT NOT NULL,
    settings TEXT NOT NULL,
    background TEXT NOT NULL DEFAULT 'none',
    finish TEXT NOT NULL DEFAULT '{}',
    step INTEGER NOT NULL DEFAULT 0,  -- how many selection steps are in force; later ones can be redone
    revision INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    thumbnail_type TEXT NOT NULL,
    thumbnail BLOB NOT NULL
);
CREATE INDEX images_by_workspace ON images (workspace);

-- Each step keeps the mask it led to, so no later change of an algorithm can alter a selection.
CREATE TABLE selection_steps (
    image TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
    step INTEGER NOT NULL,
    operation TEXT NOT NULL,
    mask BLOB NOT NULL,  -- zlib over the rows' bits, most significant first
    PRIMARY KEY (image, step)
);

CREATE TABLE pins (
    id TEXT PRIMARY KEY,
    image TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
    settings TEXT NOT NULL,
    UNIQUE (image, settings)
);

CREATE TRIGGER forget_deleted_background AFTER DELETE ON images BEGIN
    UPDATE images SET background = 'none'
    WHERE workspace = OLD.workspace AND background = 'image:' || OLD.id;
END;
