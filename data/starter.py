"""The homework's four functions, for you to write with NumPy.

    grabcat check THIS_FILE       tests the functions that you have written so far
    grabcat --plugin THIS_FILE    offers them in the studio and in sweeps

Replace each `raise NotImplementedError` with your code. Keep the names and the lines that begin
with @. Numbers may arrive as uint8, in which 3 - 5 is 254, so convert them to floats first.
"""

import numpy as np  # noqa: F401

import grabcat


@grabcat.register_method
def my_kmeans(points, k, centers=None):
    """k-means clustering (task 1.1).

    points   an array of shape (n, d), with one point in each row.
    k        the number of clusters, from 1 to n.
    centers  the starting centres, of shape (k, d). If it is None, start from k different points,
             chosen with np.random. GrabCat sets the seed.

    Return n whole numbers: each point's cluster. You may number the clusters in any way.

    The result must have converged: each point is nearest, by Euclidean distance, to the mean of its
    own cluster. That can take 100 iterations. A cluster may lose all its points on the way, and
    what you then do with its centre is your choice.
    """
    raise NotImplementedError


@grabcat.register_method
def my_hac(points, k):
    """Hierarchical agglomerative clustering (task 1.2).

    points   an array of shape (n, d), with one point in each row.
    k        the number of clusters to stop at, from 1 to n.

    Return n whole numbers: each point's cluster. You may number the clusters in any way.

    The distance between two clusters is the Euclidean distance between their centroids. A centroid
    is the mean of all the cluster's points. If several pairs are equally near, merge any of them.
    """
    raise NotImplementedError


@grabcat.register_feature
def my_position_color(image):
    """Each pixel's colour and position (task 2.2).

    image    a uint8 array of shape (height, width, 3).

    Return an array of shape (height, width, 5) that holds (r, g, b, x, y) for each pixel. Colours
    stay from 0 to 255. x is the column and y is the row, both counted from 1 as in MATLAB.
    """
    raise NotImplementedError


@grabcat.register_normalization
def my_normalize(values):
    """Gives each feature a mean of 0 and a variance of 1 (task 2.3).

    values   an array of shape (n, d), with one feature in each column.

    Return floats of the same shape. The course defines the variance with n - 1 as its divisor. A
    feature may be constant in a real photo, and should then become 0.
    """
    raise NotImplementedError
