"""An AnnData's matrices as tables. The package anndata itself is not needed."""

import re
import warnings
from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ._engine import InputError, StableKWarning
from ._tables import Table, to_table

# More stored values than this would not fit in one message beside an embedding.
_MOST_GENE_VALUES = 250_000_000


@runtime_checkable
class AnnData(Protocol):
    layers: Any
    obs: Any
    obsm: Any
    obsp: Any
    uns: Any

    def copy(self) -> Any: ...


def _choose(adata: Any, layer: str | None, use_rep: str | None, use_raw: bool) -> tuple[Any, pd.DataFrame]:
    """The matrix, and what is known of its columns."""
    if (layer is not None) + (use_rep is not None) + use_raw > 1:
        raise InputError("Give only one of `layer`, `use_rep` and `use_raw`.")
    for argument, name, held in (("layer", layer, adata.layers), ("use_rep", use_rep, ["X", *adata.obsm])):
        if name is not None and name not in held:
            names = ", ".join(str(own) for own in held if own is not None)
            raise InputError(f"There is no {name!r} (`{argument}`). There are: {names or 'none'}.")
    if use_rep not in (None, "X"):
        matrix = adata.obsm[use_rep]
        return matrix, pd.DataFrame(index=[f"{use_rep}.{at + 1}" for at in range(matrix.shape[1])])
    source = adata.raw if use_raw else adata
    matrix = None if source is None else source.X if layer is None else source.layers[layer]
    if matrix is None:
        raise InputError(f"The AnnData has no {'raw (`use_raw`)' if use_raw else 'X. Give `layer` or `use_rep`'}.")
    return (matrix.to_memory() if hasattr(matrix, "to_memory") else matrix), source.var


def own_columns(adata: AnnData, key: str) -> list[str]:
    """What an earlier call left in `obs`."""
    pattern = rf"{re.escape(key)}(_confidence|_outlier|_level_\d)?"
    return [name for name in adata.obs.columns if re.fullmatch(pattern, str(name))]


def anndata_table(
    adata: AnnData,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool = False,
    key: str = "stablek",
    annotations: pd.DataFrame | None = None,
) -> Table:
    matrix, var = _choose(adata, layer, use_rep, use_raw)
    table = to_table(matrix, var, annotations, adata.obs.drop(columns=own_columns(adata, key)))
    table.sent["layer"] = "raw" if use_raw else layer or (use_rep if use_rep != "X" else None)
    return table


def add_genes(table: Table, adata: Any, layer: str | None = None, use_raw: bool = False) -> None:
    """Sends genes beside the table of an embedding, for its markers, if there are any that can be held."""
    table.sent["isEmbedding"] = True
    if layer is None and not use_raw and adata.X is None:
        return
    matrix, var = _choose(adata, layer, None, use_raw)
    is_held = sparse.issparse(matrix) or isinstance(matrix, np.ndarray) or adata.isbacked
    if is_held and 0 < matrix.size <= _MOST_GENE_VALUES:
        table.sent["genes"] = to_table(matrix, var).sent
    elif matrix.size > 0:
        text = "The markers are of the embedding, as the genes are too many to hold. Take a subset of the genes."
        warnings.warn(StableKWarning(text), stacklevel=3)


def rows_within(adata: AnnData, restrict_to: tuple[str, Sequence[str]]) -> tuple[NDArray[np.intp], str]:
    """The rows in some categories of a column of `obs`, and what their new clusters' names begin with."""
    if not isinstance(restrict_to, tuple | list) or len(restrict_to) != 2:
        raise InputError('`restrict_to` is a column of `obs` and some of its categories, such as ("stablek", ["2"]).')
    column, given = restrict_to
    if column not in adata.obs:
        raise InputError(f"There is no column {column!r} in `obs` (`restrict_to`).")
    wanted, labels = [str(own) for own in np.atleast_1d(given)], adata.obs[column].astype(str)
    if lacking := [own for own in wanted if not (labels == own).any()]:
        raise InputError(f"No row has {lacking[0]!r} in {column!r} (`restrict_to`).")
    return labels.isin(wanted).to_numpy().nonzero()[0], "-".join(wanted) + ","
