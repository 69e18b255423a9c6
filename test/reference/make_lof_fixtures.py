"""Writes fixtures/lof.json: small seeded inputs, and scikit-learn's local outlier factors for them.

Usage: python3 test/reference/make_lof_fixtures.py
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.neighbors import LocalOutlierFactor

random = np.random.default_rng(0)
cases = []
for rows, cols, neighbors in [(30, 1, 5), (120, 2, 20), (100, 3, 1), (90, 8, 35), (130, 16, 20)]:
    # Two clusters of unlike density. Seven decimals leave no ties.
    points = random.normal(size=(rows + 10, cols))
    points[::3] = 6 + 3 * points[::3]
    X, fresh = np.split(points.round(7), [rows])
    model = LocalOutlierFactor(neighbors, algorithm="kd_tree", novelty=True).fit(X)
    cases.append(
        {
            "neighbors": neighbors,
            "X": X.tolist(),
            "scores": (-model.negative_outlier_factor_).tolist(),
            "fresh": fresh.tolist(),
            "freshScores": (-model.score_samples(fresh)).tolist(),
        }
    )

fixture = {"scikitLearn": sklearn.__version__, "cases": cases}
(Path(__file__).parent / "fixtures/lof.json").write_text(json.dumps(fixture, separators=",:"))
