"""The names that `import grabcat` offers."""

from grabcat.clustering.hac import hac
from grabcat.clustering.kmeans import kmeans
from grabcat.compose.composite import composite
from grabcat.imaging.read import read_image
from grabcat.matting.matte import matte
from grabcat.runtime.errors import GrabCatError
from grabcat.scoring.metrics import accuracy
from grabcat.segmentation.custom import register_feature, register_normalization
from grabcat.segmentation.steps import features, normalize, segment
from grabcat.selection.selector import Selector
from grabcat.studio.cut_out import cut_out

__all__ = [
    "GrabCatError",
    "Selector",
    "accuracy",
    "composite",
    "cut_out",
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
