"""A model, wherever it is kept."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ._engine import InputError


def model_text(source: Any, key: str = "stablek") -> str:
    """The text of `model.json`, from that or its path, a `Result`, a fitted `StableK`, or an AnnData's `uns[key]`."""
    if isinstance(source, str) and source.lstrip().startswith("{"):
        return source
    if isinstance(source, str | PathLike):
        return Path(source).read_text(encoding="utf-8-sig", errors="replace")
    if isinstance(source, Mapping):
        return json.dumps(source)
    if hasattr(source, "uns"):
        if "model" not in source.uns.get(key, {}):
            raise InputError(f"The AnnData has no model in uns[{key!r}]. Give it to `stablek.cluster` first.")
        return str(source.uns[key]["model"])
    result = getattr(source, "result_", source)
    if not hasattr(result, "model"):
        raise InputError(f"A model is a Result, a clustered AnnData or a file's path, not {type(source).__name__}.")
    if result.model is None:
        raise InputError("Ready-made partitions (`from_labels`) give no model.")
    return str(result.model)


def layer_of(model: str) -> str | None:
    """The matrix of an AnnData that a model was fitted on, if not X. The engine says what is wrong with a bad one."""
    try:
        return str(json.loads(model)["recipe"]["settings"]["layer"])
    except (ValueError, KeyError, TypeError):
        return None
