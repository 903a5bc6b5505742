"""The lab's data, runs and merges as compressed bytes for its canvases.

A packet is the length of a JSON header as a little-endian uint32, the header, and the arrays that
its `arrays` field lists as [name, type, length]. Each part is padded to a multiple of four bytes.
"""

import gzip
import json

from fastapi import Response

from grabcat.clustering.history import History
from grabcat.lab.merges import MergeReplay
from grabcat.lab.points import WeightedPoints
from grabcat.runtime.arrays import Array, Mask
from grabcat.segmentation.views import FALSE_COLOURS

_NO_POINT = 2**16 - 1  # for a transparent pixel


def packet_response(packet: bytes) -> Response:
    return Response(packet, 200, {"Content-Encoding": "gzip"}, "application/octet-stream")


def data_packet(data: WeightedPoints) -> bytes:
    return _pack(
        {
            "width": data.size.width,
            "height": data.size.height,
            "axes": data.axes,
            "count": len(data.members),
        },
        points=data.points.astype("<f4"),
        weights=data.weights.astype("<f4"),
        members=data.by_pixel(data.members.astype("<u2"), outside=_NO_POINT),
        falseColours=FALSE_COLOURS,
    )


def run_packet(history: History) -> bytes:
    # Few labels change in a step, so XOR with the step before leaves zeros that pack to nothing.
    changes = history.labels.copy()
    changes[1:] ^= history.labels[:-1]
    fields = {"inertia": history.inertia.tolist(), "moved": history.moved.tolist()}
    fields["k"] = history.centers.shape[1]
    return _pack(fields, centers=history.centers.astype("<f4"), changes=changes)


def merges_packet(merges: MergeReplay, dendrogram: str) -> bytes:
    return _pack(
        {"inertia": merges.inertia.tolist(), "dendrogram": dendrogram},
        leaves=merges.leaves.astype("u1"),
        parents=merges.parents.astype("u1"),
        order=merges.order.astype("u1"),
        centers=merges.centers.astype("<f4"),
        merged=merges.merged.astype("<f4"),
    )


def difference_packet(data: WeightedPoints, differs: Mask) -> bytes:
    share = data.weights[differs].sum() / data.weights.sum()
    return _pack({"share": share}, differs=differs.astype("u1"))


def _pack(fields: dict[str, object], **arrays: Array) -> bytes:
    listed = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    header = json.dumps(fields | {"arrays": listed}, separators=(",", ":")).encode()
    parts = [len(header).to_bytes(4, "little"), header, *(a.tobytes() for a in arrays.values())]
    return gzip.compress(b"".join(part + bytes(-len(part) % 4) for part in parts), 1)
