import json
import re

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import stablek

GENES = pd.Index([f"g{at}" for at in range(200)])
RATES = np.exp(np.random.default_rng(0).normal(size=200) + 0.7 * np.random.default_rng(1).normal(size=(4, 200)))


def cells(*sizes):
    """So many cells of each kind, with their counts in a layer."""
    random = np.random.default_rng(sum(sizes))
    counts = random.poisson(RATES[np.repeat(range(len(sizes)), sizes)] * random.uniform(1, 4, (sum(sizes), 1)))
    obs = pd.DataFrame(index=[f"cell {at}" for at in range(len(counts))])
    layers = {"counts": sparse.csr_matrix(counts)}
    return anndata.AnnData(np.zeros(counts.shape), obs, pd.DataFrame(index=GENES), layers=layers)


def test_a_saved_model_gives_what_the_command_gives(command, blobs, tmp_path):
    frame = pd.DataFrame(blobs, columns=list("wxyz"))
    result = stablek.cluster(frame)
    result.save_model(tmp_path / "model.json")
    moved = (frame * [1, 3, 0.5, 2] + 40).iloc[::-1]
    moved.to_csv(tmp_path / "moved.csv", index=False)
    expected = command("predict", tmp_path / "model.json", tmp_path / "moved.csv", "--align")
    for model in (result, result.model, tmp_path / "model.json", str(tmp_path / "model.json")):
        labels = stablek.predict(model, moved, align=True, levels=True)
        assert labels["cluster"].tolist() == labels["level_1"].tolist() == expected["labels"]
        assert labels["confidence"].tolist() == expected["confidence"]
    assert labels["cluster"].sort_index().equals(result.labels["cluster"])
    with pytest.warns(stablek.StableKWarning, match="give `align`"):
        assert result.predict(moved)["outlier"].all()


def test_an_anndata_labels_another_from_the_same_layer(tmp_path):
    first = cells(70, 60, 50)
    stablek.cluster(first, layer="counts")
    first.write_h5ad(tmp_path / "first.h5ad")
    plate = cells(20, 20, 20, 15)[:, 40:].copy()
    with pytest.warns(stablek.StableKWarning) as said:
        labels = stablek.predict(anndata.read_h5ad(tmp_path / "first.h5ad"), plate)
    assert "lacks 40 of the model's 200 columns" in str(said[0].message)
    assert 0.7 < labels.attrs["coverage"] < 0.9
    assert plate.obs["stablek"].tolist()[:60] == ["0"] * 20 + ["1"] * 20 + ["2"] * 20
    assert plate.obs["stablek_outlier"].tolist() == [False] * 60 + [True] * 15
    assert plate.obs["stablek_level_1"].equals(plate.obs["stablek"])
    assert labels["confidence"].equals(plate.obs["stablek_confidence"])
    plate.write_h5ad(tmp_path / "plate.h5ad")

    bare = anndata.AnnData(first.layers["counts"], var=first.var)
    with pytest.raises(stablek.InputError, match="no 'counts'"):
        stablek.predict(first, bare)
    assert stablek.predict(first, bare, layer="X")["cluster"].astype(str).tolist() == first.obs["stablek"].tolist()
    result = stablek.cluster(bare.to_df())
    assert result.predict(bare)["cluster"].equals(result.labels["cluster"])


def test_a_refit_keeps_the_numbers():
    first, second = cells(70, 60, 50), cells(0, 40, 80, 60)
    stablek.cluster(first, layer="counts", key_added="kind")
    second.obs["kind_outlier"] = False
    stablek.cluster(second, layer="counts", key_added="kind", match=first)
    assert "kind_outlier" in second.obs
    assert second.obs["kind"].tolist() == ["1"] * 40 + ["2"] * 80 + ["3"] * 60
    assert second.obs["kind"].cat.categories.tolist() == ["1", "2", "3"]
    assert second.uns["kind"]["changes"]["change"].tolist() == ["vanished", "shrank", "grew", "new"]

    result = stablek.cluster(second.to_df("counts"), match=first.uns["kind"]["model"])
    assert result.clusters["size"].to_dict() == {1: 40, 2: 80, 3: 60}
    assert result.changes.loc[0].tolist() == ["vanished", 70, 0, ""]
    shown = json.loads(re.search('id="payload">(.*?)</script>', result.report())[1])["result"]
    assert shown["numbers"] == [2, 3, 1]
    assert [cluster["size"] for cluster in shown["clusters"]] == [80, 60, 40]


def test_what_is_no_model_is_refused(blobs, tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    for model, cause in [(blobs, "not ndarray"), (cells(5), "no model in uns"), (tmp_path / "table.csv", "no model")]:
        with pytest.raises(stablek.InputError, match=cause):
            stablek.predict(model, blobs)
        with pytest.raises(stablek.InputError, match=cause):
            stablek.cluster(blobs, match=model)
