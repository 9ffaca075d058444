import errno
import io
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

import stablek
from stablek import StableK

LONG_RUN = """import numpy, stablek
stablek.cluster(numpy.random.default_rng(0).normal(size=(60000, 16)), method="paper", backend="cpu")"""


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda rows: stablek.cluster(rows, k_max=1), "k_max"),
        (lambda rows: stablek.cluster(rows, kmax=5), "k_max"),
        (lambda rows: stablek.cluster(rows, resample=np.nan), "resample"),
        (lambda rows: stablek.cluster(np.where(rows > 10, np.nan, rows), method="paper"), "missing="),
        (lambda rows: StableK(random_state=0.5).fit(rows), "random_state"),
        (lambda rows: stablek.cluster(rows[0]), "shape"),
        (lambda rows: stablek.validate(rows, ["leiden"]), "clusters"),
    ],
)
def test_bad_input_is_a_value_error_in_the_spelling_of_python(blobs, call, named):
    with pytest.raises(ValueError, match=named) as error:
        call(blobs)
    assert "--" not in str(error.value)


@pytest.mark.parametrize("script", [None, "#!/bin/sh\necho v16.0.0\nexit 1"])
def test_a_missing_or_old_node_is_told_how_to_get_one(blobs, tmp_path, monkeypatch, script):
    if script:
        (tmp_path / "node").write_text(script)
        (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("STABLEK_NODE", str(tmp_path / "node"))
    with pytest.raises(stablek.EngineError, match="conda install -c conda-forge nodejs"):
        stablek.cluster(blobs)


def test_messages_name_only_what_python_has(blobs):
    with pytest.raises(stablek.InputError, match="k_max") as error:
        stablek.cluster(blobs, nothing_like_it=1)
    assert "signal" not in str(error.value) and "progress" not in str(error.value).lower()
    with pytest.raises(stablek.InputError, match="`data.T`"):
        stablek.cluster(blobs, transpose=True)


def test_an_old_node_on_path_does_not_shadow_the_environments_own(blobs, tmp_path, monkeypatch):
    for folder in ("own", "old"):
        (tmp_path / folder).mkdir()
    (tmp_path / "own/node").symlink_to(shutil.which("node"))
    (tmp_path / "old/node").write_text("#!/bin/sh\necho v16.0.0\nexit 1")
    (tmp_path / "old/node").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "own/python"))
    monkeypatch.setenv("PATH", str(tmp_path / "old"), prepend=os.pathsep)
    assert stablek.cluster(blobs).k == 3


def test_a_pipe_that_windows_has_closed_is_no_error_of_its_own():
    class Closed(io.BytesIO):
        def writelines(self, parts):
            raise OSError(parts[0], "")

    stablek._engine._send([errno.EINVAL], Closed())
    with pytest.raises(OSError, match="Errno 28"):
        stablek._engine._send([errno.ENOSPC], Closed())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_long_work_shows_a_bar_and_leaves_nothing_when_stopped(tmp_path, monkeypatch, stop):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + LONG_RUN
    with psutil.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as python:
        shown = b""
        while b"%|" not in shown and (more := python.stderr.read1()):
            shown += more
        (engine,) = python.children()
        python.send_signal(stop)
        assert (b"KeyboardInterrupt" in python.stderr.read()) == (stop == signal.SIGINT)
    _, alive = psutil.wait_procs([engine], timeout=10)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
    assert list(tmp_path.iterdir()) == []
