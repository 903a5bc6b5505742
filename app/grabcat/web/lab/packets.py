"""The lab's data, runs and merges as compressed bytes for its canvases.

A packet is the length of a JSON header as a little-endian uint32, the header, and the arrays that
its `arrays` field lists as [name, type, length]. Each part is padded to a multiple of four bytes.
"""

import gzip
import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from fastapi import Response

from grabcat.lab.climbs import climb_of
from grabcat.lab.inputs import LabInput
from grabcat.lab.merges import measured_pairs, merges_of
from grabcat.lab.mixtures import MOST_ITERATIONS, mixture_steps
from grabcat.lab.points import WeightedPoints
from grabcat.lab.results import result_beside
from grabcat.lab.runs import differences, run_steps
from grabcat.lab.setup import Comparison, Setup, Source
from grabcat.runtime.arrays import Array
from grabcat.runtime.errors import InputError
from grabcat.segmentation.views import FALSE_COLOURS

_DOUBT_LEVELS = 24  # the steps in which two colours are blended
_NO_POINT = 2**16 - 1  # for a transparent pixel


def packet_response(packet: bytes) -> Response:
    return Response(packet, 200, {"Content-Encoding": "gzip"}, "application/octet-stream")


def data_packet(lab_input: LabInput, _: Source) -> bytes:
    data = lab_input.data
    fields = {"axes": data.axes, "count": len(data.members), "space": data.space}
    return _pack(
        data.size._asdict() | fields,
        points=data.points.astype("<f4"),
        weights=data.weights.astype("<f4"),
        members=data.by_pixel(data.members.astype("<u2"), outside=_NO_POINT),
        colours=_colours(data, data.points),
        falseColours=FALSE_COLOURS,
    )


def run_packet(lab_input: LabInput, setup: Setup) -> bytes:
    history = run_steps(lab_input, setup)
    fields = {"inertia": history.inertia.tolist(), "moved": history.moved.tolist()}
    return _pack(
        fields | {"k": history.centers.shape[1]},
        centers=history.centers.astype("<f4"),
        colours=_colours(lab_input.data, history.centers),
        changes=_changes(history.labels),
    )


def merges_packet(lab_input: LabInput, setup: Setup) -> bytes:
    data, merges = lab_input.data, merges_of(lab_input, setup.linkage)
    means = np.stack([merges.centers, merges.merged])
    return _pack(
        {"heights": merges.heights.tolist(), "linkage": setup.linkage},
        leaves=merges.leaves.astype("u1"),
        parents=merges.parents.astype("u1"),
        order=merges.order.astype("u1"),
        means=means.astype("<f4"),
        colours=_colours(data, means),
        pairs=(measured_pairs(data, merges) if data.axes == 2 else np.empty(0)).astype("<u2"),
    )


def mixture_packet(lab_input: LabInput, setup: Setup) -> bytes:
    history = mixture_steps(lab_input, setup)
    doubts = np.rint(history.doubts * _DOUBT_LEVELS).astype("u1")
    # Where there is no doubt the second Gaussian is not drawn, and zeros pack better.
    seconds = np.where(doubts > 0, history.likeliest[:, 1], 0)
    fields = {"k": history.centers.shape[1], "doubtLevels": _DOUBT_LEVELS}
    return _pack(
        fields | {"likelihoods": history.log_likelihoods.tolist(), "most": MOST_ITERATIONS},
        centers=history.centers.astype("<f4"),
        covariances=history.covariances.astype("<f4"),
        colours=_colours(lab_input.data, history.centers),
        firsts=_changes(history.likeliest[:, 0]),
        seconds=_changes(seconds),
        doubts=_changes(doubts),
    )


def climb_packet(lab_input: LabInput, setup: Setup) -> bytes:
    climb = climb_of(lab_input, setup.bandwidth)
    return _pack(
        {"moving": climb.moving, "windows": climb.windows, "radius": setup.bandwidth},
        paths=climb.paths.astype("<f4"),
        centers=climb.modes.astype("<f4"),
        colours=_colours(lab_input.data, climb.modes),
        labels=climb.labels.astype("u1"),
    )


def beside_packet(lab_input: LabInput, setup: Comparison) -> bytes:
    if not setup.beside:
        raise InputError("beside: name the other method, as in kmeans.")
    result, numbers = result_beside(lab_input, setup, setup.beside)
    return _pack(
        {"method": setup.beside},
        centers=result.centers.astype("<f4"),
        covariances=np.asarray([] if result.covariances is None else result.covariances, "<f4"),
        colours=_colours(lab_input.data, result.centers),
        labels=result.labels.astype("u1"),
        numbers=numbers.astype("u1"),
    )


def difference_packet(lab_input: LabInput, setup: Comparison) -> bytes:
    if not setup.against:
        raise InputError("against: name the other run, as in random.7.")
    differs, weights = (
        differences(lab_input, setup, setup.for_run(setup.against)),
        lab_input.data.weights,
    )
    return _pack({"share": weights[differs].sum() / weights.sum()}, differs=differs.astype("u1"))


class Kind(NamedTuple):
    make: Callable[[LabInput, Any], bytes]
    fields: tuple[str, ...]  # the settings that it depends on, besides the source


_START = "k", "init", "seed", "centers"
PACKETS = {
    "data": Kind(data_packet, ()),
    "run": Kind(run_packet, _START),
    "merges": Kind(merges_packet, ("linkage",)),
    "mixture": Kind(mixture_packet, _START),
    "climb": Kind(climb_packet, ("bandwidth",)),
    "beside": Kind(beside_packet, (*_START, "method", "linkage", "bandwidth", "beside")),
    "difference": Kind(difference_packet, (*_START, "against")),
}
STEPS = {"kmeans": "run", "hac": "merges", "gaussian_mixture": "mixture", "mean_shift": "climb"}


def packet_of(kind: str, lab_input: LabInput, setup: Comparison) -> bytes:
    """Cached, since a class that follows its teacher asks for the same one at once."""
    make, fields = PACKETS[kind]
    key = "packet", kind, *(getattr(setup, name) for name in fields)
    return lab_input.derived(key, lambda: make(lab_input, setup))


def _colours(data: WeightedPoints, points: Array) -> Array:
    return np.empty(0, "u1") if data.axes == 2 else data.colours_of(points)


def _changes(steps: Array) -> Array:
    """Little changes in a step, so XOR with the step before leaves zeros that pack to nothing."""
    changes = steps.astype("u1")
    changes[1:] ^= changes[:-1].copy()
    return changes


def _pack(fields: Mapping[str, object], **arrays: Array) -> bytes:
    listed = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    header = json.dumps({**fields, "arrays": listed}, separators=(",", ":")).encode()
    parts = [len(header).to_bytes(4, "little"), header, *(a.tobytes() for a in arrays.values())]
    return gzip.compress(b"".join(part + bytes(-len(part) % 4) for part in parts), 1)
