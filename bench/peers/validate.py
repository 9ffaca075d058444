"""The job of `stablek validate`, in scikit-learn: exact measures, cross-validation, both curves, the score.

usage: validate.py FILE CLUSTERS naive-bayes|nearest REPEATS
Prints JSON, with the seconds that the job took after its imports and reading.
"""
import json
import sys
import time

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_chunked
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

path, names, classifier, repeats = sys.argv[1], sys.argv[2].split(","), sys.argv[3], int(sys.argv[4])
table = pd.read_csv(path)
rows = np.ascontiguousarray(table.drop(columns=names).to_numpy())
clusterings = {name: pd.factorize(table[name])[0] for name in names}
began = time.perf_counter()


def find_diameter():
    # Only rows far enough from the centre to beat a first guess are compared in pairs.
    radii = np.linalg.norm(rows - rows.mean(axis=0), axis=1)
    guess = np.linalg.norm(rows - rows[radii.argmax()], axis=1).max()
    outer = rows[radii + radii.max() >= guess * (1 - 1e-9)]
    return max(chunk.max() for chunk in pairwise_distances_chunked(outer, working_memory=16))


def find_gap(labels):
    searches = ((rows[labels == label], rows[labels > label]) for label in range(labels.max()))
    return min(NearestNeighbors(n_neighbors=1).fit(own).kneighbors(rest)[0].min() for own, rest in searches)


def measure(labels, predicted):
    """The error, the error by pairing and Cohen's kappa, from the contingency table."""
    k, n = labels.max() + 1, len(labels)
    cells = np.bincount(labels * k + predicted, minlength=k * k).reshape(k, k)
    sizes, totals, right = cells.sum(axis=1), cells.sum(axis=0), np.trace(cells) / n
    wrong_pairs = sizes @ sizes + totals @ totals - 2 * (cells**2).sum()
    chance = sizes @ totals / n**2
    return 1 - right, wrong_pairs / (n * (n - 1)), (right - chance) / (1 - chance)


if classifier == "nearest":
    # One search serves all clusterings.
    search = NearestNeighbors(n_neighbors=1).fit(rows)
    estimator = KNeighborsClassifier(1)

    def predict_all(moved):
        nearest = search.kneighbors(moved, return_distance=False)[:, 0]
        return [labels[nearest] for labels in clusterings.values()]
else:
    models = [GaussianNB().fit(rows, labels) for labels in clusterings.values()]
    estimator = GaussianNB()

    def predict_all(moved):
        return [model.predict(moved) for model in models]


def measure_all(moved):
    return [measure(*pair) for pair in zip(clusterings.values(), predict_all(moved), strict=False)]


diameter = find_diameter()
noises = np.random.default_rng(0).uniform(-diameter, diameter, (repeats, *rows.shape))
moves = [np.mean([measure_all(rows + step * 0.05 * noise) for noise in noises], axis=0) for step in range(1, 7)]
curves = np.array([measure_all(rows), *moves])
results = []
for at, (name, labels) in enumerate(clusterings.items()):
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    error, _, kappa = measure(labels, cross_val_predict(estimator, rows, labels, cv=folds))
    score = max(0, kappa) * max(0, curves[:, at, 2].mean())
    results.append({"name": name, "mc": find_gap(labels) / diameter / 2, "crossValidationError": error, "score": score})
print(json.dumps({"clusterings": results, "seconds": time.perf_counter() - began}))
