"""Reads `stablek study --json`, works out its statistics again, and prints the largest difference."""

import json
import sys

import numpy as np
from scipy import stats

study = json.load(sys.stdin)
pairs = []
for one in study["sets"]:
    for index, correlations in one["correlations"].items():
        for accuracy, ours in correlations.items():
            curves = [[row[name] for row in one["stability"]] for name in (index, accuracy)]
            pairs.append((ours, stats.pearsonr(*curves)[0]))
for accuracy, methods in study["methods"].items():
    table = np.array([[one["choices"][method][accuracy] for method in methods] for one in study["sets"]])
    ranks = stats.rankdata(-table, axis=1).mean(axis=0)
    pairs += zip([method["rank"] for method in methods.values()], ranks, strict=True)
    test = study["friedman"][accuracy]
    pairs += zip([test["statistic"], test["p"]], stats.friedmanchisquare(*table.T), strict=False)
print(f"{np.max([abs(ours - theirs) for ours, theirs in pairs]):.1e} over {len(pairs)} numbers")
