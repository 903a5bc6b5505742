"""The names that `import grabcat` offers."""

from grabcat.clustering.hac import hac
from grabcat.clustering.kmeans import kmeans
from grabcat.cutout.composite import composite
from grabcat.cutout.matting import matte
from grabcat.cutout.selector import Selector
from grabcat.evaluation.metrics import accuracy
from grabcat.imaging.read import read_image
from grabcat.runtime.errors import GrabCatError
from grabcat.segmentation.custom import register_feature, register_normalization
from grabcat.segmentation.steps import features, normalize, segment

__all__ = [
    "GrabCatError",
    "Selector",
    "accuracy",
    "composite",
    "features",
    "hac",
    "kmeans",
    "matte",
    "normalize",
    "read_image",
    "register_feature",
    "register_normalization",
    "segment",
]
