"""GrabCat beside its peers. `make bench` runs them all; `make bench ARGS="kmeans hac"`, some."""
