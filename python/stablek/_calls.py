"""The library's calls."""

from collections.abc import Mapping, Sequence
from inspect import cleandoc
from typing import Any, Unpack, overload

import pandas as pd

from . import _options
from ._anndata import AnnData, anndata_table, annotate, label_rows
from ._engine import InputError, call
from ._models import model_text
from ._options import ClusterOptions, PredictOptions, SweepOptions, ValidateOptions
from ._predict import predict_rows, with_levels
from ._results import Result, Sweep, Validation
from ._tables import Table, to_labels, to_options, to_table


def _table(data: Any) -> Table:
    return anndata_table(data, None, None, False, "") if isinstance(data, AnnData) else to_table(data)


@overload
def cluster(
    data: AnnData,
    *,
    annotations: pd.DataFrame | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool = False,
    key_added: str = "stablek",
    copy: bool = False,
    random_state: int | None = None,
    **options: Unpack[ClusterOptions],
) -> Any: ...
@overload
def cluster(data: object, *, annotations: pd.DataFrame | None = None, **options: Unpack[ClusterOptions]) -> Result: ...
def cluster(
    data: Any,
    *,
    annotations: pd.DataFrame | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool = False,
    key_added: str = "stablek",
    copy: bool = False,
    random_state: int | None = None,
    **options: Unpack[ClusterOptions],
) -> Any:
    """Finds how many clusters the rows have, which rows go together, and how far to trust that.

    An array, a sparse matrix or a data frame gives a `Result`, and so does a list or a dict of such tables about the
    same rows, which get equal weight. `annotations` are more columns that describe the rows. They, `truth` and the
    tables are joined by name where both sides have names, and otherwise go by position.

    An AnnData gets `obs[key_added]`, `obs[key_added + "_confidence"]`, `obs[key_added + "_level_1"]` and so on, and
    `uns[key_added]`, in place or, with `copy`, in a copy that is returned. It is clustered on `X`, or on a `layer`, on
    `use_rep` from `obsm`, or with `use_raw` on `raw.X`. `confidence_by_k` adds to its `obsm`, and `save_consensus` to
    its `obsp`. `random_state` is scanpy's name for `seed`.
    """
    if isinstance(data, AnnData):
        table = anndata_table(data, layer, use_rep, use_raw, key_added, annotations)
    elif layer or use_rep or use_raw or copy or key_added != "stablek":
        raise InputError("`layer`, `use_rep`, `use_raw`, `key_added` and `copy` are for an AnnData.")
    else:
        table = to_table(data, None, annotations)
    if isinstance(match := options.get("match"), AnnData):
        options["match"] = model_text(match, key_added)
    request = {"table": table.sent, "options": to_options({"seed": random_state, **options}, table)}
    keeps = None if isinstance(data, AnnData) else "report"
    result = Result(call("cluster", "python", keeps=keeps, **request), table.index, request)
    if not isinstance(data, AnnData):
        return result
    target = data.copy() if copy else data
    annotate(target, result, key_added, {"layer": layer, "use_rep": use_rep, "use_raw": use_raw})
    return target if copy else None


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
        data.obs[f"{key}_outlier"] = labels["outlier"].to_numpy()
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
