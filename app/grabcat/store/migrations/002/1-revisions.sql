-- A write that has been made, by its idempotency key, so that sending it again does nothing.
CREATE TABLE receipts (
    key TEXT PRIMARY KEY,
    made TEXT NOT NULL  -- the id of what it added, if it added something
);

-- Of a photo's settings, background and finish. `revision` is that of its selection.
ALTER TABLE images ADD COLUMN choices_revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE datasets ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE figures ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- The sample's name, or the id of the shared item or pair. Opening that again finds this copy.
ALTER TABLE images ADD COLUMN copy_of TEXT;
CREATE UNIQUE INDEX images_by_original ON images (workspace, copy_of);
ALTER TABLE datasets ADD COLUMN copy_of TEXT;
CREATE UNIQUE INDEX datasets_by_original ON datasets (workspace, copy_of);

-- The pixels that the step took or removed, packed like the mask, if an algorithm found them.
ALTER TABLE selection_steps ADD COLUMN region BLOB;
