"""The scikit-learn estimator."""

from inspect import cleandoc
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._anndata import AnnData, anndata_table
from ._engine import call
from ._options import ESTIMATOR_HELP, Parameters
from ._results import Result
from ._tables import to_options, to_table

_LEAST_ROWS = 4


class StableK(Parameters, ClusterMixin, BaseEstimator):
    """Consensus clustering that finds the number of clusters by itself.

    It takes arrays, sparse matrices, data frames with text and missing values, and the `X` of an AnnData, which it
    leaves as it is. After `fit` it has `n_clusters_`, `labels_` (-1 for a row that was left out), `confidence_`,
    `outliers_` (their positions), and `result_`, whose tables keep a data frame's index. The same `random_state` gives
    the same result, and so does None.
    """

    def fit(self, X: Any, y: object = None) -> Self:
        """Clusters the rows of `X`. `y` is ignored."""
        X = self._check(X, reset=True)
        table = anndata_table(X) if isinstance(X, AnnData) else to_table(X)
        request = {"table": table.sent, "options": to_options(self.get_params(), table)}
        reply = call("cluster", "estimator", keeps=["report", "placed"], **request)
        self.result_ = Result(reply, table.index, {"language": "estimator", **request})
        self.n_clusters_ = self.result_.k
        self.labels_: NDArray[np.int32] = reply["labels"]
        self.confidence_: NDArray[np.float64] = reply["confidence"]
        self.outliers_: NDArray[np.int32] = reply["outliers"]
        return self

    def predict(self, X: Any) -> NDArray[np.int32]:
        """Labels new rows. `result_.predict` also gives their confidence, under their index."""
        check_is_fitted(self)
        return self.result_.predict(self._check(X, reset=False))["cluster"].to_numpy(np.int32, copy=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _check(self, X: Any, reset: bool) -> Any:
        if isinstance(X, AnnData) and not reset:
            return X
        if isinstance(X, pd.DataFrame | AnnData):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        least = _LEAST_ROWS if reset else 1
        return validate_data(
            self, X, reset=reset, accept_sparse="coo", ensure_all_finite=False, ensure_min_samples=least
        )


StableK.__doc__ = cleandoc(StableK.__doc__ or "") + ESTIMATOR_HELP
