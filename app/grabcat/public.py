"""The names that `import grabcat` offers."""

from grabcat.clustering.hac import hac
from grabcat.clustering.kmeans import kmeans
from grabcat.clustering.mean_shift import mean_shift
from grabcat.clustering.mixture import gaussian_mixture
from grabcat.imaging.read import read_image
from grabcat.notebook import composite, cut_out, matte, sample
from grabcat.runtime.errors import GrabCatError
from grabcat.scoring.evaluation import evaluate
from grabcat.scoring.metrics import accuracy
from grabcat.segmentation.own.entries import (
    register_feature,
    register_method,
    register_normalization,
)
from grabcat.segmentation.steps import features, normalize, segment
from grabcat.selection.selector import Selector

__all__ = [
    "GrabCatError",
    "Selector",
    "accuracy",
    "composite",
    "cut_out",
    "evaluate",
    "features",
    "gaussian_mixture",
    "hac",
    "kmeans",
    "matte",
    "mean_shift",
    "normalize",
    "read_image",
    "register_feature",
    "register_method",
    "register_normalization",
    "sample",
    "segment",
]
