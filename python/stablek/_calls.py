"""The library's calls."""

from collections.abc import Mapping, Sequence
from inspect import cleandoc
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, overload

import pandas as pd
from numpy.random import Generator, RandomState

from . import _options
from ._anndata import AnnData, add_genes, anndata_table, rows_within
from ._annotate import Within, annotate, label_rows
from ._engine import InputError, call
from ._models import model_text
from ._options import ClusterOptions, PredictOptions, SweepOptions, ValidateOptions
from ._predict import predict_rows, with_levels
from ._results import Result, Sweep, Validation
from ._tables import Table, to_labels, to_options, to_table


def _table(data: Any) -> Table:
    return anndata_table(data, key="") if isinstance(data, AnnData) else to_table(data)


@overload
def cluster(
    data: AnnData,
    *,
    annotations: pd.DataFrame | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool | None = False,
    restrict_to: tuple[str, Sequence[str]] | None = None,
    key_added: str = "stablek",
    copy: bool = False,
    random_state: int | RandomState | Generator | None = None,
    **options: Unpack[ClusterOptions],
) -> Any: ...
@overload
def cluster(
    data: object,
    *,
    annotations: pd.DataFrame | None = None,
    random_state: int | RandomState | Generator | None = None,
    **options: Unpack[ClusterOptions],
) -> Result: ...
def cluster(
    data: Any,
    *,
    annotations: pd.DataFrame | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool | None = False,
    restrict_to: tuple[str, Sequence[str]] | None = None,
    key_added: str = "stablek",
    copy: bool = False,
    random_state: int | RandomState | Generator | None = None,
    **options: Unpack[ClusterOptions],
) -> Any:
    """Finds how many clusters the rows have, which rows go together, and how far to trust that.

    An array, a sparse matrix or a data frame gives a `Result`, and so does a list or a dict of such tables about the
    same rows, which get equal weight. `annotations` are more columns that describe the rows. They, `truth` and the
    tables are joined by name where both sides have names, and otherwise go by position.

    An AnnData gets `obs[key_added]`, with `_confidence`, `_outlier`, `_level_1` and so on beside it, the embedding
    `obsm["X_" + key_added]`, and `uns[key_added]`, in place or, with `copy`, in a copy that is returned. It is
    clustered on `X`, or on a `layer`, on `use_rep` from `obsm`, or with `use_raw` on `raw.X`; None takes that if there
    is one. `restrict_to=("stablek", ["2"])` clusters only those rows, into "2,0", "2,1" and so on, and by default under
    "stablek_R". `confidence_by_k` adds to its `obsm`, and `save_consensus` to its `obsp`. `random_state` is scanpy's
    name for `seed`.
    """
    given = {"seed": random_state, **options}
    if isinstance(given.get("match"), AnnData):
        given["match"] = model_text(given["match"], key_added)
    if not isinstance(data, AnnData):
        if layer or use_rep or use_raw or copy or restrict_to or key_added != "stablek":
            raise InputError("`layer`, `use_rep`, `use_raw`, `restrict_to`, `key_added` and `copy` are for an AnnData.")
        table = to_table(data, None, annotations)
        request = {"table": table.sent, "options": to_options(given, table)}
        return Result(call("cluster", "python", keeps=["report", "placed"], **request), table.index, request)

    adata: Any = data
    within, key = None, key_added
    if restrict_to is not None:
        within = Within(*rows_within(adata, restrict_to), adata.obs[restrict_to[0]])
        key = "stablek_R" if key_added == "stablek" else key_added
    if use_raw is None:
        use_raw = adata.raw is not None and layer is None and use_rep is None
    part = adata[within.rows] if within else adata
    table = anndata_table(part, layer, use_rep, use_raw, key, annotations)
    if use_rep not in (None, "X"):
        add_genes(table, part)
    keeps = ["report", "embedding", "markerColumns"]
    reply = call("cluster", table=table.sent, options=to_options(given, table), keeps=keeps)
    target = adata.copy() if copy else adata
    source = {"layer": layer, "use_rep": use_rep, "use_raw": use_raw}
    annotate(target, Result(reply, table.index), reply["kept"], key, source, within)
    return target if copy else None


def report(data: Any, path: str | PathLike[str] | None = None, *, key: str = "stablek") -> str:
    """The report on a result, or on an AnnData that was clustered under `key`, as one HTML page that opens offline.

    With `path`, it is also written there. An AnnData may have been saved and read, and its `X` normalised, since it was
    clustered, but it must have the same rows.
    """
    if not isinstance(data, AnnData):
        result = getattr(data, "result_", data)
        if not isinstance(result, Result | Validation | Sweep):
            raise InputError(f"A report is of a result or a clustered AnnData, not of {type(data).__name__}.")
        return result.report(path)
    adata: Any = data
    stored = adata.uns.get(key, {})
    if "report" not in stored or f"X_{key}" not in adata.obsm:
        raise InputError(f"The AnnData has nothing to report in uns[{key!r}]. Give it to `stablek.cluster` first.")
    if "rows" in stored:
        adata = adata[stored["rows"][stored["rows"] < adata.n_obs]]
    table, layer = anndata_table(adata, use_rep=f"X_{key}", key=key), stored["params"].get("layer")
    use_raw = bool(stored["params"]["use_raw"]) and adata.raw is not None
    add_genes(table, adata, layer if layer in adata.layers else None, use_raw)
    page = str(call("reportOnEmbedding", table=table.sent, kept={"report": stored["report"].tobytes()})["html"])
    if path is not None:
        Path(path).write_text(page, encoding="utf-8")
    return page


def predict(
    model: Any,
    data: Any,
    *,
    levels: bool = False,
    layer: str | None = None,
    key: str = "stablek",
    **options: Unpack[PredictOptions],
) -> pd.DataFrame:
    """Labels new rows by a model: a `Result`, the path of a `model.json`, or an AnnData that was clustered under `key`.

    It gives each row's `cluster`, `confidence` and whether it is an `outlier`, and with `levels` also `level_1` and so
    on. A data frame's columns and an AnnData's genes are matched by name, and an array's by position. Where a wide
    table lacks some, `attrs["coverage"]` is the share of the model that the others carry.

    An AnnData also gets `obs[key]`, `obs[key + "_confidence"]`, `obs[key + "_outlier"]` and the levels. Its matrix is
    the one that the model was fitted on, unless `layer` names another: a layer, an embedding, "raw" or "X".
    """
    if layer is not None and not isinstance(data, AnnData):
        raise InputError("`layer` is for an AnnData.")
    labels, by_level = predict_rows(model_text(model, key), data, options, layer, key)
    if isinstance(data, AnnData):
        label_rows(data, labels, by_level, key)
    return with_levels(labels, by_level) if levels else labels


def validate(
    data: Any, clusters: Mapping[str, Any] | pd.DataFrame | Sequence[str], **options: Unpack[ValidateOptions]
) -> Validation:
    """Ranks clusterings of the same rows by how easy they are to learn.

    `clusters` has a label per row under each name, or names columns of a data frame or of an AnnData's `obs`.
    """
    if isinstance(clusters, Mapping | pd.DataFrame):
        given = clusters
    else:
        names = [clusters] if isinstance(clusters, str) else list(clusters)
        frame = data.obs if isinstance(data, AnnData) else data
        if lacking := [name for name in names if name not in getattr(frame, "columns", [])]:
            raise InputError(f"There is no column {lacking[0]!r} (`clusters`).")
        given, data = frame[names], frame.drop(columns=names) if frame is data else data
    table = _table(data)
    labels = {str(name): to_labels(own, table) for name, own in given.items()}
    return Validation(
        call("validate", table=table.sent, options={**to_options(options, table), "clusters": labels})
    )


def sweep(data: Any, **options: Unpack[SweepOptions]) -> Sweep:
    """Clusters the rows on a grid of settings."""
    table = _table(data)
    return Sweep(call("sweep", table=table.sent, options=to_options(options, table)))


for function, text in (
    (cluster, _options.CLUSTER_HELP),
    (predict, _options.PREDICT_HELP),
    (validate, _options.VALIDATE_HELP),
    (sweep, _options.SWEEP_HELP),
):
    function.__doc__ = cleandoc(function.__doc__ or "") + text
