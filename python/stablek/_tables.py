"""Arrays, sparse matrices, data frames and options, as the engine takes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from ._engine import InputError

# A float64 holds every whole number up to this.
_EXACT = 2**53


@dataclass(frozen=True)
class Table:
    """What is sent, and the index that results get."""

    sent: dict[str, Any]
    index: "pd.Index[Any]"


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
    return {"name": str(name), "values": [_cell(value) for value in series], "levels": levels}


def _columns(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [_column(name, series) for name, series in frame.items()]


def _matrix(data: Any) -> dict[str, Any]:
    if len(data.shape) != 2:
        raise InputError(f"The data needs rows and columns, and has the shape {data.shape}. Reshape it to (-1, 1).")
    if data.dtype.kind not in "biuf":
        raise InputError(f"The data's dtype is {data.dtype}, and stablek takes real numbers or text.")
    if not isinstance(data, np.ndarray):
        entries = data.tocoo()
        places = {"rowOf": entries.row.astype("<i4", copy=False), "columnOf": entries.col.astype("<i4", copy=False)}
        return {"width": data.shape[1], "values": entries.data.astype("<f8", copy=False), **places}
    by_row = not data.flags.f_contiguous
    return {"width": data.shape[1], "byRow": by_row, "values": np.asarray(data if by_row else data.T, "<f8")}


def to_table(data: Any, features: "pd.Index[Any] | None" = None, annotations: pd.DataFrame | None = None) -> Table:
    """`annotations` have a row for each of the data's, and give a bare matrix its index."""
    if isinstance(data, pd.Series):
        data = data.to_frame()
    if not isinstance(data, pd.DataFrame) and not sparse.issparse(data):
        array = np.asarray(data)
        has_text = array.dtype.kind in "OUS" and array.ndim == 2
        data = pd.DataFrame(data).infer_objects().rename(columns=lambda _: "") if has_text else array
    sent: dict[str, Any] = {"rows": data.shape[0] if data.shape else 0}
    if not isinstance(data, pd.DataFrame):
        index = pd.RangeIndex(sent["rows"]) if annotations is None else annotations.index
        sent["matrix"] = {**_matrix(data), "features": None if features is None else list(map(str, features))}
    elif isinstance(data.columns, pd.RangeIndex) and all(map(types.is_float_dtype, data.dtypes)):
        index, sent["matrix"] = data.index, _matrix(data.to_numpy("<f8", na_value=np.nan))
    else:
        index, sent["columns"] = data.index, _columns(data)
    if not isinstance(index, pd.RangeIndex):
        sent["names"] = list(map(str, index))
    if annotations is not None:
        if len(annotations) != len(index):
            raise InputError(f"`annotations` has {len(annotations)} rows, but the data has {len(index)}.")
        sent["annotations"] = _columns(_aligned(annotations, index))
    return Table(sent, index)


def _aligned(values: Any, index: "pd.Index[Any]") -> Any:
    """A series or frame in the order of `index`, if it has the same entries."""
    is_shuffled = not values.index.equals(index) and values.index.is_unique and index.isin(values.index).all()
    return values.reindex(index) if is_shuffled else values


def to_labels(labels: Any, index: "pd.Index[Any]") -> list[object]:
    return [_cell(label) for label in (_aligned(labels, index) if isinstance(labels, pd.Series) else labels)]


def to_options(options: Mapping[str, Any], index: "pd.Index[Any]") -> dict[str, Any]:
    def convert(name: str, value: Any) -> object:
        if name == "truth" and not isinstance(value, str):
            return to_labels(value, index)
        if isinstance(value, np.ndarray | pd.Index | range):
            return list(value)
        # JSON has no such numbers, and the engine's error names the option.
        return str(value) if isinstance(value, float) and not np.isfinite(value) else value

    return {name: convert(name, value) for name, value in options.items() if value is not None}
