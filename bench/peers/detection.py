"""The peers of the outlier detectors. Each returns the work to time, and how to read its answer."""

from importlib.metadata import version

import numpy as np
import pykdtree
from pykdtree.kdtree import KDTree
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor

# The runner reports this attribute, which pykdtree lacks.
pykdtree.__version__ = version("pykdtree")


def forest(X):
    return lambda: IsolationForest(random_state=0).fit(X).score_samples(X), np.negative


def forest_one_row(X, row):
    model = IsolationForest(random_state=0).fit(X)
    rows = row[np.newaxis]
    return lambda: model.score_samples(rows), np.negative


def kd_neighbours(X, neighbors):
    """Only the search is timed. The factors that check it are worked out afterwards."""

    def factors(found):
        distances, rows = (array[:, 1:] for array in found)
        reach = np.maximum(distances, distances[rows, -1]).mean(axis=1)
        return reach * (1 / reach)[rows].mean(axis=1)

    return lambda: KDTree(X).query(X, k=neighbors + 1), factors


def lof(X, neighbors):
    return lambda: LocalOutlierFactor(neighbors).fit(X).negative_outlier_factor_, np.negative


def iqr(values):
    def work():
        low, high = np.quantile(values, [0.25, 0.75])
        reach = 1.5 * (high - low)
        return np.flatnonzero((values < low - reach) | (values > high + reach))

    return work, np.asarray


def forest_defaults(X, seed):
    """For the quality table: every row's score, then every row's inlier mask."""
    model = IsolationForest(random_state=seed)
    return lambda: model.fit_predict(X), lambda verdict: [-model.score_samples(X), verdict > 0]


def lof_defaults(X):
    model = LocalOutlierFactor()
    return lambda: model.fit_predict(X), lambda verdict: [-model.negative_outlier_factor_, verdict > 0]
