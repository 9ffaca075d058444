"""scanpy's Leiden with its defaults, after its PCA on a wide table. Prints k and the ARI as JSON.

usage: leiden.py FILE, a CSV with its classes in the column "class"
"""

import json
import sys

import pandas as pd
import scanpy as sc
from sklearn.metrics import adjusted_rand_score

MOST_COLUMNS = 50


def main(path: str) -> None:
    table = pd.read_csv(path)
    classes = table.pop("class")
    cells = sc.AnnData(table.to_numpy("f"))
    if cells.n_vars > MOST_COLUMNS:
        sc.pp.pca(cells)
    sc.pp.neighbors(cells)
    sc.tl.leiden(cells, flavor="igraph", n_iterations=2)
    labels = cells.obs["leiden"]
    print(json.dumps({"k": labels.nunique(), "accuracy": adjusted_rand_score(classes, labels)}))


main(sys.argv[1])
