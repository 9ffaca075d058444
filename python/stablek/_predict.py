"""Labels for new rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ._anndata import AnnData, anndata_table
from ._engine import call
from ._models import layer_of
from ._tables import to_options, to_table


def labels_frame(reply: dict[str, Any], index: "pd.Index[Any]") -> pd.DataFrame:
    outlier = np.zeros(len(index), bool)
    outlier[reply["outliers"]] = True
    return pd.DataFrame({"cluster": reply["labels"], "confidence": reply["confidence"], "outlier": outlier}, index)


def levels_frame(reply: dict[str, Any], index: "pd.Index[Any]") -> pd.DataFrame:
    levels = reply["levels"].reshape(-1, len(index))
    return pd.DataFrame(levels.T, index, [f"level_{at + 1}" for at in range(len(levels))])


def with_levels(labels: pd.DataFrame, levels: pd.DataFrame) -> pd.DataFrame:
    return labels.assign(**{str(name): own.to_numpy() for name, own in levels.items()})


def predict_rows(
    model: str, data: Any, options: Mapping[str, Any], layer: str | None = None, key: str = "stablek"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The labels and the levels. Of an AnnData, it takes the matrix that `layer` names, or else the model's."""
    if isinstance(data, AnnData):
        name = layer or layer_of(model) or "X"
        is_raw, is_embedding = name == "raw" and name not in data.layers, name == "X" or name in data.obsm
        table = anndata_table(
            data, None if is_raw or is_embedding else name, name if is_embedding else None, is_raw, key
        )
    else:
        table = to_table(data)
    reply = call("predict", table=table.sent, model=model, options=to_options(options, table))
    labels = labels_frame(reply, table.index)
    labels.attrs["coverage"] = reply["coverage"]
    return labels, levels_frame(reply, table.index)
