import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def checkout():
    return Path(os.environ["STABLEK_CHECKOUT"])


@pytest.fixture
def command(checkout):
    """The JSON of the checkout's own command."""
    return lambda *args: json.loads(subprocess.check_output(["node", checkout / "dist/cli.js", *args, "--json"]))


@pytest.fixture
def blobs():
    """Three groups of 40 rows, in turn."""
    return np.random.default_rng(0).normal(size=(120, 4)) + 9 * np.repeat(np.eye(3, 4), 40, axis=0)
