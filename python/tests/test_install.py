import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import stablek

EXAMPLES = Path(os.environ["STABLEK_EXAMPLES"])
WORKED = "docs-examples-md.example"
ON_GPU = """import stablek
result = stablek.cluster([[row % 2 * 99 + row % 7, row % 5] for row in range(60)], k=2, ensembles=4, backend="webgpu")
print(result.summary["backend"]["name"], result.clusters["size"].tolist())"""


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_the_wheel_is_typed_and_installed_outside_the_checkout(checkout):
    folder = Path(stablek.__file__).parent
    assert checkout not in folder.parents
    assert (folder / "py.typed").exists()
    assert "k_max" in stablek.cluster.__doc__


def test_pip_installs_from_a_git_url(checkout, tmp_path):
    url = f"git+{checkout.as_uri()}#subdirectory=python"
    done = python("-m", "pip", "install", url, "--no-deps", "--no-build-isolation", "--target", tmp_path / "site")
    assert done.returncode == 0, done.stderr
    done = python(
        "-m", "stablek", "run", checkout / "data/wine.csv", env={**os.environ, "PYTHONPATH": tmp_path / "site"}
    )
    assert "3 clusters" in done.stdout, done.stderr


def test_one_command_adds_the_gpu_module(tmp_path, monkeypatch):
    shutil.copytree(Path(stablek.__file__).parent, tmp_path / "stablek")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "add-gpu" in python("-c", ON_GPU).stderr
    offline = {**os.environ, "npm_config_offline": "true", "npm_config_cache": str(tmp_path / "empty")}
    failed = python("-m", "stablek", "add-gpu", env=offline)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "npm installed no GPU module" in failed.stderr
    assert python("-m", "stablek", "add-gpu").returncode == 0
    done = python("-c", ON_GPU)
    assert done.stdout == "webgpu [30, 30]\n", done.stderr


# The worked examples have a test of their own.
@pytest.mark.parametrize("page", sorted({path.name for path in EXAMPLES.glob("*.example")} - {WORKED}) or ["none"])
def test_the_examples_of_the_manual_run(page):
    done = python(page, cwd=EXAMPLES)
    assert done.returncode == 0, done.stderr


@pytest.mark.filterwarnings("ignore::stablek.StableKWarning")
def test_the_worked_examples_find_their_groups_and_draw_their_figures(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    made, truth = runpy.run_path(WORKED), pd.read_csv("truth.csv", index_col="name")["group"]
    customers = (made["segments"].labels, made["placed"], made["refit"].labels)
    for labels in (made["adata"].obs["stablek"], *(own["cluster"] for own in customers)):
        assert adjusted_rand_score(truth[labels.index], labels) > 0.98
    assert made["refit"].changes["change"][2] == "grew"
    assert (made["placed"]["cluster"] == made["refit"].labels["cluster"]).mean() > 0.95
    for name in ("cells.html", "cells.png", "markers.png", "march.html", "march.png", "april.png"):
        assert Path(name).stat().st_size > 5000
