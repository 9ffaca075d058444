"""Arrays, sparse matrices, data frames and options, as the engine takes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from pandas.api import types
from scipy import sparse

from ._engine import InputError
from ._models import model_text
from ._options import GENE_FIELDS

# A float64 holds every whole number up to this.
_EXACT = 2**53
_SEEDS = 2**31 - 1


@dataclass(frozen=True)
class Table:
    """What is sent, and the index that results get."""

    sent: dict[str, Any]
    index: "pd.Index[Any]"
    # None for a bare matrix, whose rows have no names, not even their numbers.
    frame: pd.DataFrame | None


def _cell(value: Any) -> object:
    if isinstance(value, np.ndarray | list | tuple):
        return [_cell(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _cell(item) for key, item in value.items()}
    if isinstance(value, np.generic):
        value = value.item()
    if pd.isna(value):
        return None
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return (
        value if is_number and (abs(value) < _EXACT or isinstance(value, float) and np.isfinite(value)) else str(value)
    )


def _column(name: object, series: "pd.Series[Any]") -> dict[str, Any]:
    if types.is_timedelta64_dtype(series):
        series = series.dt.total_seconds()
    is_exact = types.is_integer_dtype(series) and not ((series > _EXACT) | (series < -_EXACT)).any()
    if types.is_float_dtype(series) or is_exact:
        return {"name": str(name), "values": series.to_numpy("<f8", na_value=np.nan)}
    levels = isinstance(series.dtype, pd.CategoricalDtype)
    order = [_cell(level) for level in series.cat.categories] if levels and series.cat.ordered else None
    return {"name": str(name), "values": [_cell(value) for value in series], "levels": levels, "order": order}


def _columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [_column(name, series) for name, series in frame.items()]


def _matrix(data: Any) -> dict[str, Any]:
    if len(data.shape) != 2:
        raise InputError(f"The data needs rows and columns, and has the shape {data.shape}. Reshape it to (-1, 1).")
    if data.dtype.kind not in "biuf":
        raise InputError(f"The data's dtype is {data.dtype}, and stablek takes real numbers or text.")
    dtype = "<f4" if np.can_cast(data.dtype, np.float32) else "<f8"
    if not isinstance(data, np.ndarray):
        rows = data.tocsr()
        places = {"starts": rows.indptr.astype("<i4", copy=False), "columnOf": rows.indices.astype("<i4", copy=False)}
        return {"width": data.shape[1], "values": rows.data.astype(dtype, copy=False), **places}
    by_row = not data.flags.f_contiguous
    return {"width": data.shape[1], "byRow": by_row, "values": np.asarray(data if by_row else data.T, dtype)}


def _genes(var: pd.DataFrame) -> dict[str, Any]:
    fields = {name: [_cell(value) for value in var[name]] for name in GENE_FIELDS if name in var}
    return {"features": list(map(str, var.index)), "fields": fields}


def _layers(data: Any) -> list[Any]:
    """The tables in a list or a dict of tables, and none for anything else."""
    layers = list(data.values()) if isinstance(data, Mapping) else data if isinstance(data, list | tuple) else []
    return list(layers) if all(len(getattr(layer, "shape", ())) == 2 for layer in layers) else []


def _layer(data: Any, annotations: pd.DataFrame | None = None) -> Table:
    is_anndata = hasattr(data, "obsm") and not isinstance(data, pd.DataFrame)
    return to_table(data.X, data.var, annotations, data.obs) if is_anndata else to_table(data, None, annotations)


def to_table(
    data: Any,
    var: pd.DataFrame | None = None,
    annotations: pd.DataFrame | None = None,
    obs: pd.DataFrame | None = None,
) -> Table:
    """`var` and `obs` describe a matrix's columns and rows in order, and name them. `annotations` may be `obs`."""
    if layers := _layers(data):
        first = _layer(layers[0], annotations)
        first.sent["joined"] = [_layer(layer).sent for layer in layers[1:]]
        return first
    if annotations is not None:
        annotations = pd.DataFrame(annotations)
    if isinstance(data, pd.Series):
        data = data.to_frame()
    if not isinstance(data, pd.DataFrame) and obs is None:
        obs, annotations = annotations, None
    frame = data if isinstance(data, pd.DataFrame) and obs is None else obs
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        array = np.asarray(data)
        has_text = array.dtype.kind in "OUS" and array.ndim == 2
        data = pd.DataFrame(data).infer_objects().rename(columns=lambda _: "") if has_text else array
    sent: dict[str, Any] = {"rows": data.shape[0] if data.shape else 0}
    if not isinstance(data, pd.DataFrame):
        sent["matrix"] = {**_matrix(data), **({} if var is None else _genes(var))}
    elif isinstance(data.columns, pd.RangeIndex) and all(map(types.is_float_dtype, data.dtypes)):
        sent["matrix"] = _matrix(data.to_numpy("<f8", na_value=np.nan))
    else:
        sent["columns"] = _columns(data)
    index = pd.RangeIndex(sent["rows"]) if frame is None else frame.index
    if len(index) != sent["rows"]:
        raise InputError(f"`annotations` has {len(index)} rows, but the data has {sent['rows']}.")
    if not isinstance(index, pd.RangeIndex):
        sent["names"] = list(map(str, index))
    table = Table(sent, index, frame)
    sent["annotations"] = [
        *([] if obs is None else [{"rows": len(obs), "columns": _columns(obs), "inOrder": True}]),
        *([] if annotations is None else [_beside(annotations, table)]),
    ]
    return table


def _is_default(index: "pd.Index[Any]") -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _are_row_numbers(index: "pd.Index[Any]", rows: int) -> bool:
    """Whether an index comes from a default one of so many rows. Ids such as 1, 2, 3 in their order do not."""
    share = index.isin(range(rows)).mean() if types.is_integer_dtype(index) else 0
    return bool(share == 1 or share > 0.5 and not index.is_monotonic_increasing)


def _beside(values: pd.DataFrame, table: Table) -> dict[str, Any]:
    """Columns with the names that the engine joins them by. A default index is no names, unless the other has them."""
    sent: dict[str, Any] = {"rows": len(values), "columns": _columns(values)}
    own, theirs = table.index, values.index
    if table.frame is None:
        return sent
    if _is_default(own) and theirs.name in table.frame.columns:
        own = pd.Index(table.frame[theirs.name])
    elif _is_default(theirs):
        if _is_default(own) or not _are_row_numbers(own, len(theirs)):
            return sent
    elif _is_default(own) and not _are_row_numbers(theirs, len(own)):
        return {**sent, "names": list(map(str, theirs))}
    return {**sent, "names": list(map(str, theirs)), "tableNames": list(map(str, own))}


def to_labels(labels: Any, table: Table) -> object:
    """A label per row, or labels with their names."""
    if isinstance(labels, Mapping):
        labels = pd.Series(labels)
    if isinstance(labels, pd.DataFrame):
        if labels.shape[1] != 1:
            raise InputError(f"Labels are one column, and these have {labels.shape[1]}.")
        labels = labels.iloc[:, 0]
    if isinstance(labels, pd.Series) and "names" in (named := _beside(labels.to_frame(), table)):
        return named
    return [_cell(label) for label in labels]


def to_options(options: Mapping[str, Any], table: Table) -> dict[str, Any]:
    def convert(name: str, value: Any) -> object:
        if name == "truth" and not isinstance(value, str):
            return to_labels(value, table)
        if name == "match":
            return model_text(value)
        if isinstance(value, np.random.RandomState):
            return value.randint(_SEEDS)
        if isinstance(value, np.random.Generator):
            return value.integers(_SEEDS)
        if isinstance(value, np.ndarray | pd.Index | range):
            return list(value)
        if isinstance(value, Mapping | pd.Series) and name in ("ordered", "weights"):
            return {str(column): convert(name, own) for column, own in value.items()}
        # JSON has no such numbers, and the engine's error names the option.
        return str(value) if isinstance(value, float) and not np.isfinite(value) else value

    sent = {name: convert(name, value) for name, value in options.items() if value is not None}
    # The engine's default is all the cores that this job was given.
    if (jobs := sent.pop("n_jobs", -1)) != -1:
        sent.setdefault("threads", effective_n_jobs(jobs) if isinstance(jobs, int | np.integer) and jobs < 0 else jobs)
    return sent
