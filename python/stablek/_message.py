"""What crosses to the engine and back. src/cli/bridge/message.ts describes the form."""

import json
import os
from typing import IO, Any

import numpy as np
import pandas as pd


def _padding(size: int) -> bytes:
    return bytes(-size % 8)


def encode(message: object) -> list[bytes | memoryview]:
    """Bytes, and arrays of float64, float32 or int32, cross as they are, and all else as JSON."""
    arrays: list[bytes | memoryview] = []
    offset = 0

    def convert(value: object) -> object:
        nonlocal offset
        is_bytes = isinstance(value, bytes)
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if isinstance(value, np.ndarray) and (is_bytes or value.dtype.str in ("<f8", "<f4", "<i4")):
            arrays.extend([np.ascontiguousarray(value).reshape(-1).view(np.uint8).data, _padding(value.nbytes)])
            reference = {"$array": value.dtype.str[1:], "offset": offset, "length": value.size}
            offset += value.nbytes + len(arrays[-1])
            return reference
        if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        raise TypeError(f"stablek takes no value of type {type(value).__name__}.")

    text = json.dumps(message, default=convert, allow_nan=False).encode()
    return [len(text).to_bytes(4, "little") + text + _padding(4 + len(text)), *arrays]


def decode(file: IO[bytes]) -> Any:
    data = file.read()
    end = 4 + int.from_bytes(data[:4], "little")
    start = end + len(_padding(end))

    def convert(value: dict[str, Any]) -> object:
        if "$array" not in value:
            return value
        return np.frombuffer(data, "<" + value["$array"], value["length"], start + value["offset"]).copy()

    return json.loads(data[4:end], object_hook=convert)
