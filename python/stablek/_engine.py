"""Runs the engine, a process of Node, for the length of one call."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from ._message import decode, encode

COMMAND = Path(__file__).parent / "engine" / "cli.js"
_GET_NODE = (
    "Install it with `conda install -c conda-forge nodejs`, or from https://nodejs.org. "
    "If it is not on PATH, set the environment variable STABLEK_NODE to the program."
)
_LEAST_NODE = (20, 19)
_SECONDS_WITHOUT_BAR = 2


class InputError(ValueError):
    """Bad data or options. `code` is one of those in the manual's page on messages."""

    code = "bad-argument"


class EngineError(RuntimeError):
    """The engine could not start, or failed for another cause than its input."""

    code = "uncoded"


class StableKWarning(UserWarning):
    """Something about the data or the answer is doubtful. `code` says what kind of thing."""

    code = "uncoded"


@cache
def _version_of(node: str) -> str:
    return subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()


def _is_recent(node: str) -> bool:
    return tuple(map(int, re.findall(r"\d+", _version_of(node)))) >= _LEAST_NODE


def find_node() -> str:
    """`STABLEK_NODE`, or else the first that is recent enough of this Python's own environment's and that on PATH."""
    chosen = os.environ.get("STABLEK_NODE")
    # A notebook may not have activated its environment.
    paths = [None] if chosen else [os.path.dirname(sys.executable), None]
    found = list(dict.fromkeys(filter(None, (shutil.which(chosen or "node", path=path) for path in paths))))
    if not found:
        raise EngineError(f"stablek needs Node 20.19 or later, and found no {chosen or 'node'}. {_GET_NODE}")
    return next(filter(_is_recent, found[:-1]), found[-1])


def _send(parts: Iterable[bytes | memoryview], pipe: IO[bytes]) -> None:
    """An engine that stopped early has closed the pipe, and its status says why. On Windows that raises EINVAL."""
    try:
        with pipe:
            pipe.writelines(parts)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


def _show_progress(lines: Iterable[bytes]) -> str:
    """Gives whatever else the engine printed."""
    other = b""
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(total=1, delay=_SECONDS_WITHOUT_BAR, leave=False, bar_format=layout) as bar:
        for line in lines:
            if not line.startswith(b'{"stage"'):
                other += line
                continue
            progress = json.loads(line)
            bar.set_description(progress["stage"], refresh=False)
            bar.update(min(1, progress["fraction"]) - bar.n)
            if "notice" in progress:
                print(f"\r{progress['notice']}", file=sys.stderr)
    return other.decode(errors="replace").strip()


def _failure(node: str, status: int, printed: str) -> EngineError:
    if not _is_recent(node):
        version = _version_of(node) or "no Node"
        return EngineError(f"stablek needs Node 20.19 or later, and {node} is {version}. {_GET_NODE}")
    return EngineError(f"The engine stopped with status {status}. {printed[-2000:] or 'Memory may have run out.'}")


def _exchange(request: object) -> Any:
    node, parts = find_node(), encode(request)
    pipe = subprocess.PIPE
    # The reply's file has no name, so nothing is left even if this process is killed.
    with tempfile.TemporaryFile() as reply:
        with subprocess.Popen([node, COMMAND, "bridge"], stdin=pipe, stdout=reply, stderr=pipe) as engine:
            assert engine.stdin and engine.stderr
            try:
                _send(parts, engine.stdin)
                printed = _show_progress(engine.stderr)
                status = engine.wait()
            finally:
                engine.kill()
                engine.wait()
        if status != 0 or reply.seek(0, os.SEEK_END) == 0:
            raise _failure(node, status, printed)
        reply.seek(0)
        return decode(reply)


def call(name: str, language: str = "python", **request: object) -> dict[str, Any]:
    """Gives the engine's reply, after raising its error or its warnings."""
    reply: dict[str, Any] = _exchange({"call": name, "language": language, **request})
    if "error" in reply:
        error = (InputError if reply["error"]["badInput"] else EngineError)(reply["error"]["text"])
        error.code = reply["error"]["code"]
        raise error
    for each in reply.get("warnings", []):
        warning = StableKWarning(each["text"])
        warning.code = each["code"]
        warnings.warn(warning, stacklevel=3)
    return reply
