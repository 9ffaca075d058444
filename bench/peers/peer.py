"""The paper's whole procedure in scikit-learn and SciPy.

scikit-learn for k-means, BLAS on one-hot labels for every consensus matrix and
contingency table, SciPy for single linkage. Prints seconds per stage as JSON.
usage: peer.py FILE.csv [--last-stage kmeans|ensembles|indices] [--runs R]   (the last column is the class)
"""
import argparse
import json
import time
import warnings
import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans

warnings.simplefilter("ignore")
KMAX, MEMBERS = 20, 25


def one_hot(labels, ks):
    offsets = np.concatenate([[0], np.cumsum(ks)])
    hot = np.zeros((labels.shape[1], offsets[-1]), np.float32)
    hot[np.arange(labels.shape[1])[None, :], labels + offsets[:-1, None]] = 1
    return hot


def cuts(counts, members):
    n = len(counts)
    merges = linkage(squareform(members - counts, checks=False), "single")[:, :2].astype(int)
    root = np.arange(2 * n - 1)
    for step in range(n - KMAX - 1, -1, -1):
        root[merges[step]] = root[n + step]
    node, out = root[:n], {}
    for k in range(KMAX, 1, -1):
        out[k] = np.unique(node, return_inverse=True)[1]
        node = np.where(np.isin(node, merges[n - k]), 2 * n - k, node)
    return out


def stability(labels, k):
    m, n = labels.shape
    hot = one_hot(labels, [k] * m)
    table = (hot.T @ hot).astype(np.float64)
    together = (table * (table - 1) / 2).reshape(m, k, m, k).sum((1, 3))
    own = np.diag(together)
    chance = np.outer(own, own) / (n * (n - 1) / 2)
    ari = (together - chance) / ((own[:, None] + own) / 2 - chance)
    counts = hot @ hot.T
    p = np.arange(1, m) / m
    cells = np.bincount(counts.astype(np.intp).ravel(), minlength=m + 1)[1:m]
    entropy = -(cells * (p * np.log(p) + (1 - p) * np.log(1 - p))).sum() / n**2
    return ari[np.triu_indices(m, 1)].mean(), entropy, counts


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("file")
    ap.add_argument("--last-stage", choices=["kmeans", "ensembles", "indices"], default="indices")
    ap.add_argument("--runs", type=int, default=2500)
    a = ap.parse_args()
    x = np.genfromtxt(a.file, delimiter=",", skip_header=1)[:, :-1].astype(np.float32)
    ks = np.random.default_rng(0).integers(2, KMAX + 1, a.runs)
    t0 = time.perf_counter()
    fits = [KMeans(k, init="random", n_init=1, tol=0, random_state=i).fit(x) for i, k in enumerate(ks)]
    labels = np.array([f.labels_ for f in fits])
    t1 = time.perf_counter()
    out = {"kmeans": t1 - t0, "iterations": float(np.mean([f.n_iter_ for f in fits]))}
    if a.last_stage != "kmeans":
        ensembles = []
        for first in range(0, a.runs, MEMBERS):
            hot = one_hot(labels[first:first + MEMBERS], ks[first:first + MEMBERS])
            ensembles.append(cuts(hot @ hot.T, MEMBERS))
        t2 = time.perf_counter()
        out["ensembles"] = t2 - t1
    if a.last_stage == "indices":
        pooled, combined = 0, {}
        for k in range(2, KMAX + 1):
            individual, _, counts = stability(labels[ks == k], k)
            pooled = pooled + counts
            combined[k] = individual + stability(np.array([e[k] for e in ensembles]), k)[0]
        best = max(combined, key=combined.get)
        cuts(pooled, a.runs)[best]
        out |= {"indices": time.perf_counter() - t2, "k": best}
    print(json.dumps(out | {"total": time.perf_counter() - t0}))


if __name__ == "__main__":
    main()
