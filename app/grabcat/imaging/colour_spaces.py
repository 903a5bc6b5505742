"""Converting to sRGB, as browsers do, from colour spaces that a file gives by codes or numbers.

The codes are those of ITU-T H.273. PNG's cICP chunk and HEIF's nclx box both use them.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from grabcat.runtime.arrays import Array, Floats, Pixels

Chromaticities = tuple[float, ...]  # x and y of white, red, green and blue
Curve = Callable[[Floats], Floats]  # from stored values to linear light, both from 0 to 1

_D65, _C = (0.3127, 0.329), (0.31, 0.316)
SRGB = (*_D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
_BT2020 = (*_D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046)
_SMPTE170 = (*_D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07)
_P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_PRIMARIES: dict[int, Chromaticities] = {
    1: SRGB,
    4: (*_C, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08),
    5: (*_D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: _SMPTE170,
    7: _SMPTE170,
    8: (*_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),
    9: _BT2020,
    11: (0.314, 0.351, *_P3),
    12: (*_D65, *_P3),
    22: (*_D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077),
}
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_BT2020_LUMINANCE = np.array([[0.2627, 0.678, 0.0593]])
UNSPECIFIED, PQ, HLG = 2, 16, 18
VIDEO_CURVES = (1, 6, 14, 15)
_HDR_PEAK = 1000 / 203  # in units of reference white (ITU-R BT.2408)
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LIGHT_STEPS = 2**16 - 1


def gamma(exponent: float, gain: float = 1) -> Curve:
    return lambda values: gain * values**exponent


def _srgb_curve(values: Floats) -> Floats:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def _pq_curve(values: Floats) -> Floats:
    """The PQ curve of SMPTE ST 2084, scaled so that a result of 1 is 1,000 cd/m²."""
    power = values ** (1 / 78.84375)
    return 10 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (
        16384 / 2610
    )


def _hlg_curve(values: Floats) -> Floats:
    """The hybrid log-gamma (HLG) curve of ITU-R BT.2100."""
    bright = (np.exp((values - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(values <= 0.5, values**2 / 3, bright)


_CURVES: dict[int, Curve] = dict.fromkeys(VIDEO_CURVES, gamma(2.4)) | {
    4: gamma(2.2),
    5: gamma(2.8),
    8: gamma(1),
    13: _srgb_curve,
    PQ: _pq_curve,
    17: gamma(2.6, 52.37 / 48),
    HLG: _hlg_curve,
}


class ColourSpace(NamedTuple):
    primaries: Chromaticities
    curve: Curve

    @classmethod
    def of_codes(cls, primaries: int, transfer: int) -> "ColourSpace | None":
        known = primaries in _PRIMARIES and transfer in _CURVES
        return cls(_PRIMARIES[primaries], _CURVES[transfer]) if known else None

    @property
    def is_hdr(self) -> bool:
        return self.curve in (_pq_curve, _hlg_curve)

    def to_srgb(self, pixels: Pixels) -> Pixels:
        light: Array = cv2.LUT(pixels, self.curve(_LEVELS).astype(np.float32))
        primaries = self.primaries
        if self.is_hdr:
            light, primaries = cv2.transform(light, _matrix(primaries, _BT2020)), _BT2020
            if self.curve is _hlg_curve:  # apply HLG's system gamma of 1.2 to the luminance
                luminance: Array = cv2.transform(light, _BT2020_LUMINANCE).clip(0)
                light = light * luminance[..., None] ** 0.2
            light = _tone_mapped(light * np.float32(_HDR_PEAK))
        steps = cv2.transform(light, _matrix(primaries, SRGB) * _LIGHT_STEPS).clip(0, _LIGHT_STEPS)
        return np.asarray(_srgb_levels().take((steps + 0.5).astype(np.uint16)))


SRGB_SPACE = ColourSpace(SRGB, _srgb_curve)
ADOBE_RGB = ColourSpace((*_D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), gamma(563 / 256))


def are_usable(primaries: Chromaticities) -> bool:
    try:
        with np.errstate(all="raise"):
            return bool(np.abs(_matrix(primaries, SRGB)).max() < 100)
    except (np.linalg.LinAlgError, FloatingPointError):
        return False


def _tone_mapped(light: Floats) -> Floats:
    """Compress HDR light into the range from 0 to 1.

    Light up to reference white is halved. Above that, it follows a Bézier curve that reaches 1 at
    the HDR peak. A pixel's brightest channel sets the factor for all three, so the hue does not
    change.
    """
    along = np.linspace(0, 1, 64)[:, None]
    knee, control, peak = np.array([(1, 0.5), (1.65, 0.825), (_HDR_PEAK, 1)])
    inputs, outputs = (
        (1 - along) ** 2 * knee + 2 * along * (1 - along) * control + along**2 * peak
    ).T
    brightest = np.maximum(light.max(axis=2, keepdims=True), 1)
    return np.asarray(light * np.interp(brightest, inputs, outputs) / brightest, np.float32)


@lru_cache(16)
def _matrix(source: Chromaticities, target: Chromaticities) -> Floats:
    """Return the matrix between two linear RGB spaces, with Bradford white point adaptation."""

    def to_cones(primaries: Chromaticities) -> Floats:
        x, y = np.reshape(primaries, (4, 2)).T
        white, *colours = np.stack([x, y, 1 - x - y], axis=1)
        to_xyz = np.transpose(colours) * np.linalg.solve(np.transpose(colours), white / white[1])
        return np.asarray(_BRADFORD @ to_xyz / (_BRADFORD @ white / white[1])[:, None])

    return np.asarray(np.linalg.solve(to_cones(target), to_cones(source)))


@cache
def _srgb_levels() -> Pixels:
    """The nearest 8-bit value for each step of linear light."""
    halfway = _srgb_curve(_LEVELS[1:] - 0.5 / 255) * _LIGHT_STEPS
    return np.searchsorted(halfway, np.arange(_LIGHT_STEPS + 1)).astype(np.uint8)
