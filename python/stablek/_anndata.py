"""AnnData in and out, by scanpy's conventions. The package anndata itself is not needed."""

import re
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import pandas as pd
from scipy import sparse

from ._engine import InputError
from ._tables import Table, to_table

if TYPE_CHECKING:
    from ._results import Result


@runtime_checkable
class AnnData(Protocol):
    layers: Any
    obs: Any
    obsm: Any
    obsp: Any
    uns: Any

    def copy(self) -> Any: ...


def _choose(adata: Any, layer: str | None, use_rep: str | None, use_raw: bool) -> tuple[Any, Any]:
    """The matrix and its columns' names."""
    if (layer is not None) + (use_rep is not None) + use_raw > 1:
        raise InputError("Give only one of `layer`, `use_rep` and `use_raw`.")
    for argument, name, held in (("layer", layer, adata.layers), ("use_rep", use_rep, ["X", *adata.obsm])):
        if name is not None and name not in held:
            raise InputError(f"There is no {name!r} (`{argument}`). There are: {', '.join(map(str, held)) or 'none'}.")
    if use_rep not in (None, "X"):
        matrix = adata.obsm[use_rep]
        return matrix, pd.Index([f"{use_rep}.{at + 1}" for at in range(matrix.shape[1])])
    source = adata.raw if use_raw else adata
    matrix = None if source is None else source.X if layer is None else source.layers[layer]
    if matrix is None:
        raise InputError(f"The AnnData has no {'raw (`use_raw`)' if use_raw else 'X. Give `layer` or `use_rep`'}.")
    return (matrix.to_memory() if hasattr(matrix, "to_memory") else matrix), source.var_names


def _own_columns(adata: AnnData, key: str) -> list[str]:
    """What an earlier call left in `obs`."""
    pattern = rf"{re.escape(key)}(_confidence|_level_\d)?"
    return [name for name in adata.obs.columns if re.fullmatch(pattern, str(name))]


def anndata_table(
    adata: AnnData,
    layer: str | None,
    use_rep: str | None,
    use_raw: bool,
    key: str,
    annotations: pd.DataFrame | None = None,
) -> Table:
    matrix, features = _choose(adata, layer, use_rep, use_raw)
    table = to_table(matrix, features, annotations, adata.obs.drop(columns=_own_columns(adata, key), errors="ignore"))
    table.sent["layer"] = "raw" if use_raw else layer or (use_rep if use_rep != "X" else None)
    return table


def _storable(frame: pd.DataFrame, *texts: str) -> pd.DataFrame:
    """h5ad has no None. The columns that are not `texts` are numbers."""
    columns = {
        name: own.fillna("").astype(str).astype(object) if name in texts else pd.to_numeric(own)
        for name, own in frame.items()
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def _findings(result: "Result") -> dict[str, Any]:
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


def _annotate_rows(adata: AnnData, result: "Result", key: str) -> None:
    """What an earlier call left under these names is not of this clustering."""
    by_k, consensus = f"{key}_confidence_by_k", f"{key}_consensus"
    adata.obsm.pop(by_k, None)
    adata.obsp.pop(consensus, None)
    if result.confidence_by_k is not None:
        adata.obsm[by_k] = result.confidence_by_k.rename(columns=str).rename_axis(columns=None)
    if result.consensus is not None:
        # With a sample, most rows have no entry.
        entries, rows = sparse.coo_matrix(result.consensus.to_numpy()), result.consensus_rows
        places, size = (rows[entries.row], rows[entries.col]), len(result.labels)
        adata.obsp[consensus] = sparse.coo_matrix((entries.data, places), shape=(size, size)).tocsr()


def _categories(labels: "pd.Series[int]") -> Any:
    numbers = pd.Index(list(map(str, range(labels.max() + 1))))
    return pd.Categorical.from_codes(labels.to_numpy(), numbers).remove_unused_categories()


def label_rows(adata: AnnData, labels: pd.DataFrame, levels: pd.DataFrame, key: str) -> None:
    for name in _own_columns(adata, key):
        adata.uns.pop(f"{name}_colors", None)
        if name not in (key, f"{key}_confidence"):
            del adata.obs[name]
    adata.obs[key] = _categories(labels["cluster"])
    adata.obs[f"{key}_confidence"] = labels["confidence"].to_numpy()
    for level, own in levels.items():
        adata.obs[f"{key}_{level}"] = _categories(own)


def annotate(adata: AnnData, result: "Result", key: str, source: dict[str, Any]) -> None:
    """All that it writes can be saved as h5ad."""
    label_rows(adata, result.labels, result.levels, key)
    settings = {**result.summary["options"], **source}
    adata.uns[key] = {
        "params": {name: value for name, value in settings.items() if value is not None},
        "k": result.k,
        "verdict": result.verdict,
        "outliers": result.labels["outlier"].to_numpy().nonzero()[0],
        "markers": result.markers,
        "stability": result.stability.astype(float).reset_index(),
        "clusters": result.clusters.filter(["size", "confidence", "jaccard"]).reset_index(),
        **_findings(result),
    }
    _annotate_rows(adata, result, key)
