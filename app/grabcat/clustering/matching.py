"""Pairing the clusters of two results, whose numbers mean nothing by themselves."""

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.runtime.arrays import Floats, Ints, Mask


def partners(reference: Ints, labels: Ints, weights: Floats, k: int) -> Ints:
    """For each of k clusters in `reference`, one in `labels`, so that the pairs share the most."""
    shared = np.bincount(reference.astype(np.intp) * k + labels, weights, k * k).reshape(k, k)
    return scipy.optimize.linear_sum_assignment(shared, maximize=True)[1]


def disagreement(one: Ints, other: Ints, weights: Floats) -> Mask:
    """The points that two results place differently, however their clusters are numbered."""
    k = int(max(one.max(), other.max())) + 1
    differs: Mask = partners(one, other, weights, k)[one] != other
    return differs
