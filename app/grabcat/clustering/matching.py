"""Matching the clusters of two results, which may number the same clusters differently."""

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.runtime.arrays import Floats, Ints, Mask


def partners(reference: Ints, labels: Ints, weights: Floats, k: int) -> Ints:
    """Match each of the k clusters in `reference` to one in `labels`, for the largest overlap."""
    shared = np.bincount(reference.astype(np.intp) * k + labels, weights, k * k).reshape(k, k)
    return scipy.optimize.linear_sum_assignment(shared, maximize=True)[1]


def disagreement(one: Ints, other: Ints, weights: Floats) -> Mask:
    """Mark the points that two results put in different clusters, after matching the clusters."""
    k = int(max(one.max(), other.max())) + 1
    differs: Mask = partners(one, other, weights, k)[one] != other
    return differs
