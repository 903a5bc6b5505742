-- The secret of each link. A row without a workspace is the link for joining.
CREATE TABLE links (
    secret TEXT PRIMARY KEY,
    workspace TEXT UNIQUE REFERENCES workspaces ON DELETE CASCADE
);

-- What the owner lets the class see and copy.
CREATE TABLE shared_images (image TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE);
CREATE TABLE shared_datasets (dataset TEXT PRIMARY KEY REFERENCES datasets ON DELETE CASCADE);
