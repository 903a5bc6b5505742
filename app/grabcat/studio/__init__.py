"""Use cases for photos: keeping, segmenting, selecting, exporting and composing."""
