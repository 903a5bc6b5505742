-- The backgrounds that came with a dataset, so that sharing the dataset shares them too.
CREATE TABLE dataset_backgrounds (
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    image TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
    PRIMARY KEY (dataset, image)
);
