"""Writes scipy.json: made-up study curves, with ties, and what SciPy says of them.

usage: python pin-scipy.py > scipy.json
"""

import json

import numpy as np
from scipy import stats

INDICES = ["nonPairwiseIndividual", "nonPairwiseEnsemble", "pairwiseIndividual", "pairwiseEnsemble", "combined"]
ACCURACIES = ["accuracyIndividual", "accuracyEnsemble", "accuracyTotal"]
SUGGESTIONS = ["total", "majority", *INDICES]
KS = range(2, 8)
random = np.random.default_rng(0)

sets = []
for _ in range(7):
    curves = {name: random.random(len(KS)).round(3).tolist() for name in INDICES + ACCURACIES}
    curves["accuracyTotal"] = np.round(curves["accuracyTotal"], 1).tolist()
    ks = random.integers(1, KS[-1] + 1, 8).tolist()
    sets.append(
        {
            "curves": curves,
            "classes": max(2, ks[0]),
            "suggestions": dict(zip(SUGGESTIONS, ks[1:], strict=False)),
            "correlations": [[stats.pearsonr(curves[i], curves[a])[0] for a in ACCURACIES] for i in INDICES],
        }
    )

tests = {}
for name in ACCURACIES:
    table = np.array(
        [[0 if k == 1 else s["curves"][name][k - 2] for k in [s["classes"], *s["suggestions"].values()]] for s in sets]
    )
    maxima = np.array([[max(s["curves"][name])] for s in sets])
    statistic, p = stats.friedmanchisquare(*table.T)
    tests[name] = {
        "statistic": statistic,
        "p": p,
        "ranks": stats.rankdata(-table, axis=1).mean(axis=0).tolist(),
        "percents": (100 * table / maxima).mean(axis=0).tolist(),
    }

ordered = (np.arange(8) + 2 * random.random((30, 8))).round(0)
statistic, p = stats.friedmanchisquare(*ordered.T)
far_tail = {"blocks": ordered.astype(int).tolist(), "statistic": statistic, "p": p}
print(json.dumps({"sets": sets, "tests": tests, "farTail": far_tail}))
