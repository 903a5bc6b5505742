-- JSON: where the text cites figures and rows, and which ones. NULL if that is not worked out yet.
ALTER TABLE answers ADD COLUMN citations TEXT;
ALTER TABLE figures ADD COLUMN citations TEXT;
