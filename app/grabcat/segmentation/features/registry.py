"""The features on offer. An entry here appears in the page, the commands and the API."""

from collections.abc import Callable
from dataclasses import dataclass, field

from grabcat.models.sam import ENCODING_MEMORY
from grabcat.models.subject import MAPPING_MEMORY
from grabcat.runtime.arrays import Array
from grabcat.segmentation.features import colour, learned, place, structure, subject
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.own.calling import OwnCode


@dataclass(frozen=True)
class Feature:
    name: str
    title: str
    explanation: str  # one sentence: what it is and when it helps
    compute: Callable[[Grid], Array]
    channels: int
    # A channel whose range is at most this holds only noise, so it is made constant.
    noise: float = 0.0
    formula: str = ""  # in plain text, for write-ups
    uses_superpixels: bool = False  # if so, the picture's size is limited
    memory: int = 0  # bytes needed at any picture size
    code: OwnCode | None = field(default=None, repr=False)  # set if a student wrote it


_BUILT_IN = [
    Feature(
        "rgb",
        "Colour",
        "Red, green and blue. This is enough if the background has other colours than the subject.",
        colour.rgb,
        channels=3,
        formula="f = (r, g, b), each from 0 to 255",
    ),
    Feature(
        "xy",
        "Position",
        "Column and row. It separates things that share a colour but are far apart.",
        place.xy,
        channels=2,
        formula="f = (x, y), the column and row in the shrunk picture, counted from 1",
    ),
    Feature(
        "lab",
        "Lab colour",
        "Lightness and tint, spaced as the eye sees them. Shading matters less than in RGB.",
        colour.lab,
        channels=3,
        noise=2.3,  # the smallest difference that the eye notices
        formula="f = (L, a, b), the CIELAB coordinates of the sRGB colour",
    ),
    Feature(
        "hsv",
        "HSV colour",
        "A point on the colour wheel and a brightness. It helps with vivid things in uneven light.",
        colour.hsv,
        channels=3,
        noise=0.02,
        formula="f = (s·v·cos h, s·v·sin h, v), for hue h, saturation s and value v",
    ),
    Feature(
        "gradient",
        "Gradient",
        "How steeply lightness changes. It tells a sharp subject from a blurred background.",
        structure.gradient,
        channels=1,
        noise=0.2,
        formula="f = |∇ blur(L, 1)|, for lightness L and a Gaussian blur of that deviation",
    ),
    Feature(
        "edges",
        "Edges",
        "The density of Canny edges nearby. It tells busy areas from plain ones.",
        structure.edges,
        channels=1,
        formula="f = blur(Canny(blur(L, 1)), 4), for lightness L and Gaussian blurs",
    ),
    Feature(
        "texture",
        "Texture",
        "The strength of fine, medium and coarse detail. It tells fur from a wall of its colour.",
        structure.texture,
        channels=3,
        noise=0.3,
        formula="f = log(blur(|blur(L, s) − blur(L, t)|, 3) + 0.3), for lightness L and (s, t) "
        "= (0, 1), (1, 2), (2, 4)",
    ),
    Feature(
        "sift",
        "SIFT",
        "Histograms of edge directions round the pixel. They tell stripes, grain and grass apart.",
        structure.sift,
        channels=32,
        noise=0.05,
        formula="f = h / (|h| + 0.5), where h holds the gradient strength in 8 directions in "
        "each of 2 × 2 cells round the pixel",
    ),
    Feature(
        "border",
        "Border",
        "Geodesic distance: how much contrast a path from the photo's border must cross to get "
        "here. It finds things in the middle, of any colour.",
        place.border,
        channels=2,
        uses_superpixels=True,
        formula="f = (√d₁, √d₂), the least contrast crossed on a path of superpixels from the "
        "nearest side and from the next nearest",
    ),
    Feature(
        "sides",
        "Link to frame",
        "How strongly a place is connected to each side of the photo through similar colours. It "
        "helps when the frame cuts the subject off.",
        place.sides,
        channels=4,
        uses_superpixels=True,
        formula="f = log(d) for each of the four sides, where d is what arrives from that side"
        " by diffusion between superpixels of like colour",
    ),
    Feature(
        "subject",
        "Subject",
        "How much a place looks like the middle of the photo and unlike its border. It keeps a "
        "subject with many colours together.",
        subject.subject,
        channels=1,
        uses_superpixels=True,
        noise=0.01,
        formula="f = p, after 3 rounds of p = sigmoid(2·diffuse(log(P(a | p) / P(a | 1 − "
        "p)) + prior)), for appearance a; the prior favours enclosed, central places",
    ),
    Feature(
        "learned",
        "Learned",
        "What a neural network sees there. It tells a white cat from a white sheet.",
        learned.learned,
        channels=learned.CHANNELS,
        formula=f"f = the first {learned.CHANNELS} principal components of SAM 2.1 Hiera-Tiny’s "
        "64 × 64 image embedding, rotated by a Hadamard matrix to equal variances",
        memory=ENCODING_MEMORY,
    ),
    Feature(
        "subject_map",
        "Subject map",
        "How sure a neural network is that a place belongs to the subject.",
        learned.subject_chance,
        channels=1,
        noise=0.01,
        formula="f = p, the chance of foreground given by a head trained on DINOv2-small’s tokens",
        memory=MAPPING_MEMORY,
    ),
]
FEATURES = {feature.name: feature for feature in _BUILT_IN}
