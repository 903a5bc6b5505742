-- Each version of a plugin that has made a result, so that a write-up ships the right one.
CREATE TABLE plugins (
    digest TEXT PRIMARY KEY,  -- SHA-256 of the source
    name TEXT NOT NULL,
    source BLOB NOT NULL
);

-- Settings are no longer unique: an outdated row chosen by hand stays beside its successor.
CREATE TABLE new_trials (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- auto, manual or clicks
    settings TEXT NOT NULL,
    active INTEGER NOT NULL,
    provenance TEXT NOT NULL  -- JSON: the algorithm's version and the plugins behind its scores
);
-- Format 1 had only version 1, and did not record plugins.
INSERT INTO new_trials
SELECT id, dataset, kind, settings, active, '{"algorithm":1,"plugins":[]}' FROM trials ORDER BY rowid;
DROP TABLE trials;
ALTER TABLE new_trials RENAME TO trials;
CREATE INDEX trials_by_dataset ON trials (dataset);

UPDATE figures SET recipe = json_set(
    json_remove(recipe, '$.in_effect'), '$.provenance', json('{"algorithm":1,"plugins":[]}')
);
