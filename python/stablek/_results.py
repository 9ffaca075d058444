"""What the calls give: tables as data frames, and a report."""

import html
import json
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._engine import call
from ._models import model_text
from ._options import PredictOptions
from ._predict import labels_frame, levels_frame, predict_rows, with_levels


def _with_nulls(labels: "pd.Series[int]") -> list[int | None]:
    return [None if label < 0 else label for label in labels]


class _Reported:
    """`summary` is the command's JSON, less the lists that have an entry per row."""

    def __init__(self, reply: dict[str, Any]) -> None:
        self.summary: dict[str, Any] = reply["summary"]
        self._html: str | None = None

    def report(self, path: str | PathLike[str] | None = None) -> str:
        """The report, as one HTML page that opens offline. With `path`, it is also written there."""
        self._html = self._html or self._make_report()
        if path is not None:
            Path(path).write_text(self._html, encoding="utf-8")
        return self._html

    def _make_report(self) -> str:
        return str(call("report", stored=json.dumps(self.summary))["html"])

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 80vh; border: 0"
        page = html.escape(self.report())
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'


class Result(_Reported):
    """A clustering. Tables with a line per row have the data's index, and a row that was left out has cluster -1.

    Attributes
    ----------
    k, verdict : the number of clusters, and how far to trust it.
    methods : what the run did, as a paragraph for a paper.
    labels : each row's `cluster`, `confidence` and whether it is an `outlier`.
    levels : the nested partitions, coarse to fine, as `level_1`, `level_2` and so on. It has no column where k is 1.
    labels_by_k, confidence_by_k : a column per k up to `k_max`. The second needs `confidence_by_k=True`.
    clusters, markers, associations, stability : the command's CSV files of those names. `clusters["description"]` says
        in a sentence what sets each cluster apart.
    changes : with `match`, what became of each cluster.
    consensus, consensus_rows : with `save_consensus`, the consensus matrix, and its rows' positions in the data.
    easiness : with `validate`, a `Validation` of the answer and its rivals.
    notes : what was read, and how it was prepared.
    model : the text of `model.json`; None with `from_labels`.
    """

    def __init__(self, reply: dict[str, Any], index: "pd.Index[Any]", request: dict[str, Any] | None = None) -> None:
        super().__init__(reply)
        self.k: int = self.summary["k"]
        self.verdict: str = self.summary["verdict"]
        self.methods: str = self.summary["methods"]
        self.notes: list[str] = reply["notes"]
        self.model: str | None = reply["model"]
        self.labels = labels_frame(reply, index)
        self.levels = levels_frame(reply, index)
        self.labels_by_k = self._by_k(reply["labelsByK"])
        self.confidence_by_k = None if reply["confidenceByK"] is None else self._by_k(reply["confidenceByK"])
        tables = {name: pd.DataFrame(columns) for name, columns in reply["tables"].items()}
        self.clusters = tables["clusters"].set_index("cluster")
        self.changes = tables["changes"].set_index("cluster") if "changes" in tables else None
        self.markers = tables["markers"]
        self.associations = tables["associations"]
        self.stability = tables["stability"].set_index("k")
        self.consensus: pd.DataFrame | None = None
        self.consensus_rows: NDArray[np.int32] = np.zeros(0, np.int32)
        if reply["consensus"]:
            self.consensus_rows = reply["consensus"]["rows"]
            rows = index[self.consensus_rows]
            self.consensus = pd.DataFrame(reply["consensus"]["values"].reshape(len(rows), -1), rows, rows)
        self.easiness = Validation(reply["easiness"]) if reply.get("easiness") else None
        self._request = request and {
            **request,
            "kept": {name: own.tobytes() for name, own in reply["kept"].items() if own is not None},
        }

    def predict(self, data: Any, *, levels: bool = False, **options: Unpack[PredictOptions]) -> pd.DataFrame:
        """Labels new rows, as `stablek.predict` does, but leaves an AnnData as it is."""
        labels, by_level = predict_rows(model_text(self), data, options)
        return with_levels(labels, by_level) if levels else labels

    def save_model(self, path: str | PathLike[str]) -> None:
        """Writes the `model.json` that `predict` and `match` take, here, in R and in the command."""
        Path(path).write_text(model_text(self), encoding="utf-8")

    def __repr__(self) -> str:
        return f"<stablek.Result: {self.verdict}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle does not hold the data."""
        return {**vars(self), "_request": None}

    def _by_k(self, values: NDArray[Any]) -> pd.DataFrame:
        table = values.reshape(-1, len(self.labels)).T
        return pd.DataFrame(table, self.labels.index, pd.RangeIndex(2, 2 + table.shape[1], name="k"))

    def _make_report(self) -> str:
        """The figures need the rows. If they have changed or gone, it has only the tables."""
        if self._request:
            return str(call("reportOnRun", **self._request)["html"])
        cluster, confidence = self.labels["cluster"], self.labels["confidence"]
        rows = {
            "labels": _with_nulls(cluster),
            "levels": [
                {**level, "labels": _with_nulls(self.levels.iloc[:, at])}
                for at, level in enumerate(self.summary.get("levels", []))
            ],
            "confidence": [None if np.isnan(value) else value for value in confidence],
            "names": None if isinstance(cluster.index, pd.RangeIndex) else list(map(str, cluster.index)),
        }
        return str(call("report", stored=json.dumps({**self.summary, **rows}))["html"])


class Validation(_Reported):
    """Clusterings ranked by how easy they are to learn: the `verdict`, their `scores` and their `curves`."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply)
        self.verdict: str = self.summary["verdict"]
        self.scores = pd.DataFrame(reply["tables"]["scores"]).set_index("clustering")
        self.curves = pd.DataFrame(reply["tables"]["curves"])

    def __repr__(self) -> str:
        return f"<stablek.Validation: {self.verdict}>"


class Sweep(_Reported):
    """A grid of `runs`. While `dry_run` or `detach` leaves it `pending`, `summary` says how far it is instead."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply)
        self.pending = "scripts" in self.summary
        self.runs = pd.DataFrame(reply["tables"]["runs"])

    def _make_report(self) -> str:
        return (
            f"<p>{self.summary['finished']} of {self.summary['total']} runs are done.</p>"
            if self.pending
            else super()._make_report()
        )

    def __repr__(self) -> str:
        return f"<stablek.Sweep: {'pending' if self.pending else f'{len(self.runs)} runs'}>"
