"""A result, stored in an AnnData as scanpy's tools store theirs. All of it can be saved as h5ad."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ._anndata import AnnData, own_columns
from ._results import Result


@dataclass(frozen=True)
class Within:
    """The `rows` that were clustered alone, what their clusters' names begin with, and all rows' earlier labels."""

    rows: NDArray[np.intp]
    prefix: str
    earlier: "pd.Series[Any]"


def _storable(frame: pd.DataFrame, *texts: str) -> pd.DataFrame:
    """h5ad has no None. The columns that are not `texts` are numbers."""
    columns = {
        name: own.fillna("").astype(str).astype(object) if name in texts else pd.to_numeric(own)
        for name, own in frame.items()
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def _findings(result: Result) -> dict[str, Any]:
    """What only some calls give."""
    summary = result.summary
    found: dict[str, Any] = {}
    if summary.get("accuracy") is not None:
        found["accuracy"] = summary["accuracy"]
    if len(result.associations) > 0:
        found["associations"] = _storable(result.associations, "annotation", "test")
    if result.model is not None:
        found["model"] = result.model
    if result.changes is not None:
        found["changes"] = _storable(result.changes.reset_index(), "change", "with")
    if result.easiness is not None:
        found["easiness"] = {
            "verdict": result.easiness.verdict,
            "scores": _storable(result.easiness.scores.reset_index(), "clustering"),
            "curves": _storable(result.easiness.curves, "clustering"),
        }
    return found


def _ranked_genes(markers: pd.DataFrame, genes: "pd.Index[Any]", prefix: str) -> dict[str, Any]:
    """The markers as `rank_genes_groups` has them. They have no p-values, as the clusters were made from the genes."""
    ranked = markers.assign(names=genes, scores=markers["auc"])
    groups = {f"{prefix}{cluster}": own for cluster, own in ranked.groupby("cluster")}
    length = min(map(len, groups.values()))

    def records(field: str, dtype: str) -> Any:
        columns = [own[field][:length] if field in own else np.full(length, np.nan) for own in groups.values()]
        return np.rec.fromarrays([np.asarray(own, dtype) for own in columns], [(name, dtype) for name in groups])

    numbers = {field: records(field, "f4") for field in ("scores", "logfoldchanges", "pvals", "pvals_adj")}
    return {"names": records("names", "O"), **numbers}


def _spread(values: Any, size: int, within: Within | None, missing: object = np.nan) -> Any:
    """Values of the rows that were clustered, among all."""
    if within is None:
        return values
    spread = np.full((size, *values.shape[1:]), missing, values.dtype)
    spread[within.rows] = values
    return spread


def _categories(labels: "pd.Series[int]", within: Within | None) -> Any:
    prefix = within.prefix if within else ""
    names = pd.Index([f"{prefix}{number}" for number in range(labels.max() + 1)])
    own = pd.Categorical.from_codes(labels.to_numpy(), names)
    if within is None:
        return own.remove_unused_categories()
    earlier = pd.Categorical(within.earlier).rename_categories(str)
    # The new clusters stand where the one that they part stood.
    at = earlier.codes[within.rows].min()
    order = [*earlier.categories[:at], *names, *earlier.categories[at:]]
    merged = earlier.as_unordered().set_categories(pd.Index(list(dict.fromkeys(order))))
    merged[within.rows] = np.asarray(own, object)
    return merged.remove_unused_categories()


def label_rows(
    adata: AnnData, labels: pd.DataFrame, levels: pd.DataFrame, key: str, within: Within | None = None
) -> None:
    for name in own_columns(adata, key):
        # scanpy's figures keep these, and would go on using those of other clusters.
        for drawn in (f"{name}_colors", f"dendrogram_{name}"):
            adata.uns.pop(drawn, None)
        if name.startswith(f"{key}_level_"):
            del adata.obs[name]
    adata.obs[key] = _categories(labels["cluster"], within)
    adata.obs[f"{key}_confidence"] = _spread(labels["confidence"].to_numpy(), len(adata.obs), within)
    adata.obs[f"{key}_outlier"] = _spread(labels["outlier"].to_numpy(), len(adata.obs), within, False)
    for level, own in levels.items():
        adata.obs[f"{key}_{level}"] = _categories(own, within)


def _store_matrices(adata: AnnData, result: Result, kept: dict[str, Any], key: str, within: Within | None) -> None:
    """What an earlier call left under these names is not of this clustering."""
    embedding, by_k, consensus, size = f"X_{key}", f"{key}_confidence_by_k", f"{key}_consensus", len(adata.obs)
    for name, held in ((embedding, adata.obsm), (by_k, adata.obsm), (consensus, adata.obsp)):
        held.pop(name, None)
    if kept["embedding"] is not None:
        adata.obsm[embedding] = _spread(kept["embedding"].reshape(len(result.labels), -1), size, within)
    if result.confidence_by_k is not None:
        values = _spread(result.confidence_by_k.to_numpy(), size, within)
        adata.obsm[by_k] = pd.DataFrame(values, adata.obs.index, list(map(str, result.confidence_by_k.columns)))
    if result.consensus is not None:
        # With a sample, most rows have no entry.
        entries = sparse.coo_matrix(result.consensus.to_numpy())
        rows = within.rows[result.consensus_rows] if within else result.consensus_rows
        places = (rows[entries.row], rows[entries.col])
        adata.obsp[consensus] = sparse.coo_matrix((entries.data, places), shape=(size, size)).tocsr()


def annotate(
    adata: Any, result: Result, kept: dict[str, Any], key: str, source: dict[str, Any], within: Within | None
) -> None:
    """`kept` is from the engine's reply, and `source` has the arguments that chose the matrix."""
    label_rows(adata, result.labels, result.levels, key, within)
    _store_matrices(adata, result, kept, key, within)
    settings = {**result.summary["options"], **source, "groupby": key, "reference": "rest"}
    adata.uns[key] = {
        "params": {name: value for name, value in settings.items() if value is not None},
        "k": result.k,
        "verdict": result.verdict,
        "methods": result.methods,
        "outliers": adata.obs[f"{key}_outlier"].to_numpy().nonzero()[0],
        "markers": _storable(result.markers, "feature"),
        "stability": result.stability.astype(float).reset_index(),
        "clusters": _storable(
            result.clusters.filter(["size", "confidence", "jaccard", "description"]).reset_index(), "description"
        ),
        "report": kept["report"],
        **({"rows": within.rows} if within else {}),
        **_findings(result),
    }
    columns = kept["markerColumns"]
    if columns is not None and len(columns) > 0:
        genes = (adata.raw if source["use_raw"] else adata).var_names[columns]
        adata.uns[key].update(_ranked_genes(result.markers, genes, within.prefix if within else ""))
