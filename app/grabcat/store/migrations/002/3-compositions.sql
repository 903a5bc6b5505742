-- Each step keeps the whole arrangement that it led to. It names layers and backgrounds by id.
CREATE TABLE composition_steps (
    composition TEXT NOT NULL REFERENCES compositions ON DELETE CASCADE,
    step INTEGER NOT NULL,
    arrangement TEXT NOT NULL,
    PRIMARY KEY (composition, step)
);
INSERT INTO composition_steps
SELECT id, 0, json_object(
    'frame', json_array(width, height),
    'background', background,
    'background_file', background_file,
    'layers', json((
        SELECT json_group_object(id, json(placement))
        FROM (SELECT * FROM layers WHERE composition = compositions.id ORDER BY position)
    ))
) FROM compositions;

-- The file of the same id is the composition's copy of a background picture.
CREATE TABLE composition_backgrounds (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    composition TEXT NOT NULL REFERENCES compositions ON DELETE CASCADE,
    background TEXT NOT NULL,  -- what was chosen
    source TEXT REFERENCES images ON DELETE SET NULL,
    width INTEGER NOT NULL,  -- of the frame that it fills
    height INTEGER NOT NULL
);
CREATE INDEX composition_backgrounds_by_composition ON composition_backgrounds (composition);
INSERT INTO composition_backgrounds
SELECT background_file, id, background, background_source, width, height
FROM compositions WHERE background_file IS NOT NULL;

CREATE TABLE new_compositions (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,  -- the one in force; later ones can be redone
    revision INTEGER NOT NULL DEFAULT 0
);
INSERT INTO new_compositions SELECT id, workspace, name, 0, revision FROM compositions ORDER BY rowid;
DROP TABLE compositions;
ALTER TABLE new_compositions RENAME TO compositions;
CREATE INDEX compositions_by_workspace ON compositions (workspace);

-- The file of the same id is the cut-out, as a PNG cropped to what shows.
CREATE TABLE new_layers (
    id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    composition TEXT NOT NULL REFERENCES compositions ON DELETE CASCADE,
    source TEXT REFERENCES images ON DELETE SET NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    origin TEXT NOT NULL
);
INSERT INTO new_layers SELECT id, composition, source, width, height, origin FROM layers;
DROP TABLE layers;
ALTER TABLE new_layers RENAME TO layers;
CREATE INDEX layers_by_composition ON layers (composition);
