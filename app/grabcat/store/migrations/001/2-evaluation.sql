CREATE TABLE datasets (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    origin TEXT NOT NULL,  -- generated, imported, or drawn in the studio
    name TEXT NOT NULL,
    meaning TEXT NOT NULL,  -- JSON: the role of each value in the masks
    doubt TEXT NOT NULL,  -- why the meaning awaits confirming; empty once it is settled
    backgrounds INTEGER NOT NULL DEFAULT 0,  -- how many it brought to the library
    complete INTEGER NOT NULL DEFAULT 0  -- an import that a crash cut short is removed on starting
);
CREATE INDEX datasets_by_workspace ON datasets (workspace);

CREATE TABLE dataset_files (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE
);
CREATE INDEX dataset_files_by_dataset ON dataset_files (dataset);

CREATE TABLE left_out (
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    path TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX left_out_by_dataset ON left_out (dataset);

-- The file of the same id holds the photo.
CREATE TABLE pairs (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    mask TEXT NOT NULL,  -- a file's id
    drawn TEXT REFERENCES files ON DELETE SET NULL  -- a mask from the studio, used in its place
);
CREATE INDEX pairs_by_dataset ON pairs (dataset);
CREATE INDEX pairs_by_drawn ON pairs (drawn);

-- The library's copy of a pair's photo, made when it is first opened in the studio.
CREATE TABLE pair_images (
    image TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE,
    pair TEXT NOT NULL REFERENCES pairs ON DELETE CASCADE
);
CREATE INDEX pair_images_by_pair ON pair_images (pair);

-- One way of scoring every pair. A sweep is no more than its active trials' missing scores.
CREATE TABLE trials (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- auto, manual or clicks
    settings TEXT NOT NULL,
    active INTEGER NOT NULL,
    UNIQUE (dataset, kind, settings)
);

CREATE TABLE scores (
    trial TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    pair TEXT NOT NULL REFERENCES pairs ON DELETE CASCADE,
    failed INTEGER NOT NULL,
    remark TEXT NOT NULL,
    accuracy REAL,
    iou REAL,
    boundary REAL,
    baseline REAL,
    seconds REAL,
    clicks INTEGER,
    segments TEXT,  -- JSON: those chosen by hand
    PRIMARY KEY (trial, pair)
) WITHOUT ROWID;
CREATE INDEX scores_by_pair ON scores (pair);

-- Its pictures are screen-sized and live in the row, so they go when their photo is deleted.
CREATE TABLE figures (
    id TEXT PRIMARY KEY,
    image TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- successful, unsuccessful or composite
    note TEXT NOT NULL,
    caption TEXT NOT NULL,
    recipe TEXT NOT NULL  -- JSON: what a script needs to make it again
);
CREATE INDEX figures_by_image ON figures (image);

-- A figure of several cut-outs names their other photos in its recipe.
CREATE TRIGGER forget_figures_of_deleted_photo AFTER DELETE ON images BEGIN
    DELETE FROM figures WHERE OLD.id IN (SELECT value FROM json_each(recipe, '$.sources'));
END;

CREATE TABLE figure_pictures (
    figure TEXT NOT NULL REFERENCES figures ON DELETE CASCADE,
    part TEXT NOT NULL,  -- such as photo, background, result or the full-size mask
    content BLOB NOT NULL,
    media_type TEXT NOT NULL,
    PRIMARY KEY (figure, part)
);

CREATE TABLE answers (
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (workspace, question)
);
