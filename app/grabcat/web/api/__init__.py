"""The JSON API, which the pages' scripts use too."""
