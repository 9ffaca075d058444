"""scanpy's usual steps with their defaults: PCA of a wide table, the neighbour graph and Leiden.

usage: leiden.py FILE, an .npy table or an h5ad file of raw counts

It prints JSON: the labels; the `warm` seconds of those steps once they have been compiled, as in a notebook that has
been open for a while; and the `cold` seconds until a first run had ended, imports and reading included. Raw counts are
read, normalised and cut down to 2,000 variable genes within either time.
"""

import json
import sys
import time

BEGAN = time.perf_counter()

import numpy as np  # noqa: E402
import scanpy as sc  # noqa: E402

MOST_COLUMNS = 50
GENES = 2000


def read_counts(path: str) -> sc.AnnData:
    cells = sc.read_h5ad(path)
    sc.pp.normalize_total(cells)
    sc.pp.log1p(cells)
    sc.pp.highly_variable_genes(cells, n_top_genes=GENES)
    return cells


def cluster(cells: sc.AnnData) -> list[int]:
    if cells.n_vars > MOST_COLUMNS:
        sc.pp.pca(cells)
    sc.pp.neighbors(cells)
    sc.tl.leiden(cells, flavor="igraph", n_iterations=2)
    return cells.obs["leiden"].astype(int).tolist()


def main(path: str) -> None:
    table = np.load(path) if path.endswith(".npy") else None
    ends = []
    for _ in ("cold", "warm"):
        labels = cluster(read_counts(path) if table is None else sc.AnnData(table))
        ends.append(time.perf_counter())
    print(json.dumps({"labels": labels, "cold": ends[0] - BEGAN, "warm": ends[1] - ends[0]}))


main(sys.argv[1])
