"""In a checkout, builds the engine into the package first. A source archive already holds it."""

import os
import subprocess
from pathlib import Path

from setuptools import setup

script = Path(__file__).resolve().parent.parent / "scripts" / "bindings.mjs"
if script.exists():
    try:
        subprocess.run([os.environ.get("STABLEK_NODE", "node"), script, "python"], check=True)
    except FileNotFoundError:
        raise SystemExit("Building stablek needs Node 20.19 or later: conda install -c conda-forge nodejs") from None

setup()
