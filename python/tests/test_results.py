import json
import pickle
import re
import subprocess

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import stablek

GROUPS = np.repeat([0, 1, 2], 40)


def payload_of(page):
    return json.loads(re.search('id="payload">(.*?)</script>', page)[1])["result"]


def assert_same(result, expected):
    assert result.k == expected["k"]
    assert result.labels["cluster"].tolist() == expected["labels"]
    assert result.labels["confidence"].tolist() == expected["confidence"]


@pytest.mark.parametrize(("seed", "dtype", "order"), [(1, "f8", "C"), (2, "f4", "F"), (3, "i2", "C"), (4, ">f8", "F")])
def test_an_array_gives_what_the_command_gives(command, tmp_path, seed, dtype, order):
    random = np.random.default_rng(seed)
    rows = np.asarray(10 * (random.normal(size=(200, 3)) + 3 * random.integers(3, size=(200, 1))), dtype, order)
    np.save(tmp_path / "rows.npy", rows.astype(rows.dtype.newbyteorder("<")))
    assert_same(stablek.cluster(rows, seed=seed), command("run", tmp_path / "rows.npy", "--seed", str(seed)))


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_frame_gives_what_the_command_gives(command, checkout, method):
    path = checkout / "data/wine.csv"
    result = stablek.cluster(pd.read_csv(path), truth="class", method=method)
    expected = command("run", path, "--truth", "class", "--method", method)
    assert_same(result, expected)
    assert result.summary["accuracy"] == expected["accuracy"]


def test_a_sparse_matrix_gives_what_the_command_gives(command, tmp_path):
    random = np.random.default_rng(0)
    counts = sparse.csr_array(random.poisson(random.gamma(0.2, 2, (3, 80))[GROUPS]))
    io.mmwrite(tmp_path / "counts.mtx", counts)
    expected = command("run", tmp_path / "counts.mtx")
    assert expected["k"] == 3
    assert_same(stablek.cluster(counts), expected)
    assert_same(stablek.cluster(counts.tocsc()), expected)


def test_a_frame_keeps_its_index_and_its_text_describes_the_clusters(blobs):
    frame = pd.DataFrame(blobs, pd.MultiIndex.from_product([["é", "b"], range(60)]), list("wxyz"))
    frame["site"] = pd.Categorical(np.array(["north", "south", "東"])[GROUPS])
    frame["seen"] = pd.date_range("2020-01-01", periods=120)
    frame.iloc[5, 0] = np.nan
    result = stablek.cluster(frame, confidence_by_k=True, save_consensus=True)
    assert result.labels.index.equals(frame.index)
    assert result.labels["cluster"].tolist() == result.labels_by_k[3].tolist() == GROUPS.tolist()
    assert result.confidence_by_k[3].tolist() == result.labels["confidence"].tolist()
    assert result.clusters["size"].tolist() == [40, 40, 40]
    assert result.markers.groupby("cluster")["feature"].first().tolist() == list("wxy")
    assert result.associations.query("k == 3 and annotation == 'site'")["effect"].item() == pytest.approx(1)
    assert result.consensus.index.equals(frame.index)
    new = frame.iloc[::-7, ::-1]
    assert result.predict(new)["cluster"].equals(result.labels["cluster"].iloc[::-7])


def test_no_digit_is_lost_on_the_way(blobs):
    assert stablek.cluster(1 + 1e-13 * blobs, prepare="none").labels["cluster"].tolist() == GROUPS.tolist()


def test_a_row_that_is_left_out_keeps_its_place(blobs):
    blobs[97, 1] = np.nan
    result = stablek.cluster(blobs, missing="drop")
    labels = result.labels
    assert any("Dropped 1 row" in note for note in result.notes)
    assert labels["cluster"].tolist() == [-1 if row == 97 else group for row, group in enumerate(GROUPS)]
    assert labels["confidence"].isna().tolist() == [row == 97 for row in range(120)]


def test_a_warning_is_one_of_python(blobs):
    with pytest.warns(stablek.StableKWarning, match='scale="standard"') as caught:
        stablek.cluster(blobs * [1000, 1, 1, 1], method="paper")
    assert caught[0].filename == __file__


def test_anndata_is_annotated_as_scanpy_does(blobs, tmp_path):
    adata = anndata.AnnData(blobs, obsm={"X_two": blobs[:, :1]})
    copy = stablek.cluster(adata, use_rep="X_two", key_added="two", copy=True)
    assert copy.uns["two"]["k"] == 2
    assert adata.obs.columns.empty
    assert stablek.cluster(adata, random_state=3) is None
    adata.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert saved.obs["stablek"].dtype == "category"
    assert saved.obs["stablek"].tolist() == list(map(str, GROUPS))
    assert saved.obs["stablek_confidence"].min() > 0.5
    assert saved.uns["stablek"]["params"]["seed"] == 3


def families(blobs):
    """Two far copies of the three groups; the second lacks a row."""
    return np.vstack([blobs, blobs[1:] + [0, 0, 0, 80]])


def test_levels_have_a_column_each(command, blobs, tmp_path):
    rows = families(blobs)
    rows[7, 0] = np.nan
    np.save(tmp_path / "rows.npy", rows)
    expected = command("run", tmp_path / "rows.npy", "--prepare", "none", "--missing", "drop")["levels"]
    result = stablek.cluster(rows, prepare="none", missing="drop")
    assert result.levels.max().to_dict() == {"level_1": 1, "level_2": 5}
    for name, level in zip(result.levels, expected, strict=True):
        assert result.levels[name].tolist() == [-1 if label is None else label for label in level["labels"]]
    assert result.summary["levels"] == [{"k": 2}, {"k": 6, "parents": expected[1]["parents"]}]
    assert "2 levels, of 2 and 6 clusters" in pickle.loads(pickle.dumps(result)).report()
    assert stablek.cluster(blobs, method="paper").levels.shape == (120, 0)
    with pytest.raises(stablek.InputError, match="`k_min=4` is above `k=3`"):
        stablek.cluster(blobs, k_min=4, k=3)


def test_anndata_gets_the_levels_of_its_last_call_alone(blobs):
    adata = anndata.AnnData(families(blobs))
    stablek.cluster(adata, prepare="none")
    assert adata.obs["stablek_level_1"].tolist() == ["0"] * 120 + ["1"] * 119
    assert adata.obs["stablek_level_2"].cat.categories.tolist() == list("012345")
    stablek.cluster(adata, prepare="none", method="paper")
    assert adata.obs.columns.tolist() == ["stablek", "stablek_confidence", "stablek_outlier"]
    assert "associations" not in adata.uns["stablek"]


def test_the_report_shows_in_a_notebook_also_after_pickling(blobs, tmp_path):
    result = stablek.cluster(pd.DataFrame(blobs, columns=["<b>w", "x", "y", "z"]))
    stored = pickle.loads(pickle.dumps(result))
    assert result.report(tmp_path / "report.html") == (tmp_path / "report.html").read_text()
    assert len(result.report()) > len(stored.report())
    for each in (result, stored):
        assert "3 clusters" in each.report()
        assert "<b>w" not in each.report()
        assert each._repr_html_().count("<") == 2


@pytest.mark.parametrize("options", [{}, {"method": "paper", "ensembles": 4, "sample": 300}])
def test_the_report_is_the_commands_and_makes_no_second_run(checkout, tmp_path, monkeypatch, options):
    rows = np.random.default_rng(1).normal(size=(1500, 4)) + 5 * np.repeat(np.eye(3, 4), 500, axis=0)
    np.save(tmp_path / "rows.npy", rows)
    flags = [str(part) for name, value in options.items() for part in (f"--{name}", value)]
    subprocess.check_call(["node", checkout / "dist/cli.js", "run", "rows.npy", "--out", "out", *flags], cwd=tmp_path)
    result = stablek.cluster(rows, **options)
    assert result.confidence_by_k is None

    printed = []
    monkeypatch.setattr(stablek._engine, "_show_progress", lambda lines: printed.extend(lines) or "")
    own, expected = (payload_of(page) for page in (result.report(), (tmp_path / "out/report.html").read_text()))
    assert not any(b"members" in line or b"neighbours" in line for line in printed)
    for part in ("cuts", "points", "members"):
        assert own["views"][part] == expected["views"][part]
    assert own["levels"] == expected["levels"]


def test_the_report_on_rows_that_have_changed_has_no_figures_of_them(blobs):
    result = stablek.cluster(blobs)
    blobs[0, 0] += 1
    assert payload_of(result.report())["views"] is None


def test_validate_gives_what_the_command_gives(command, blobs, tmp_path):
    frame = pd.DataFrame(blobs, columns=list("wxyz")).assign(right=GROUPS, wrong=np.arange(120) % 3)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    expected = command("validate", tmp_path / "rows.csv", "--clusters", "right,wrong")
    for result in (stablek.validate(frame, ["right", "wrong"]), stablek.validate(blobs, frame[["right", "wrong"]])):
        assert result.summary["clusterings"] == expected["clusterings"]
        assert result.scores.index[0] == "right"
    assert "right" in result.report()


def test_sweep_runs_a_grid_and_keeps_it(blobs, tmp_path):
    result = stablek.sweep(blobs, k_max=[5, 8], seeds=2, out=tmp_path / "grid")
    assert result.runs["k"].tolist() == [3] * 4
    assert len(pd.read_csv(tmp_path / "grid/sweep.csv")) == 4
    assert '"kMax":8' in result.report()


def named(blobs):
    frame = pd.DataFrame(blobs, [f"s{row}" for row in range(120)], list("wxyz"))
    return frame, pd.Series(GROUPS, frame.index).sample(frac=1, random_state=0)


@pytest.mark.parametrize("form", ["series", "dict", "frame", "numbered", "column", "anndata"])
def test_named_labels_are_joined_by_name_with_a_warning_for_the_rest(blobs, form):
    data, truth = named(blobs)
    truth = truth.rename({"s7": "other"})
    if form == "numbered":
        data, truth = data.reset_index(drop=True), truth.rename(lambda name: 999 if name == "other" else int(name[1:]))
    data = data.reset_index(names="sample") if form == "column" else data
    data = anndata.AnnData(data) if form == "anndata" else data
    given = {"dict": truth.to_dict(), "frame": truth.to_frame()}.get(form, truth)
    with pytest.warns(stablek.StableKWarning) as caught:
        result = stablek.cluster(data, truth=given)
    assert (data.uns["stablek"] if form == "anndata" else result.summary)["accuracy"] == 1
    assert [each.message.code for each in caught] == ["unmatched-annotations"] * 2
    assert ('"7"' if form == "numbered" else '"s7"') in str(caught[0].message)


@pytest.mark.filterwarnings("ignore::stablek.StableKWarning")
def test_annotations_and_clusterings_are_joined_by_name_too(blobs):
    data, labels = named(blobs)
    notes = labels.rename({"s7": "other"}).to_frame("kind")
    for given in (notes, notes.iloc[:100], notes.reset_index(names="sample")):
        found = stablek.cluster(data, annotations=given).associations.query("k == 3 and annotation == 'kind'")
        assert found["effect"].item() == pytest.approx(1)
    assert stablek.validate(data, notes).scores["crossValidationError"].item() == 0
    with pytest.raises(stablek.InputError, match="No row name is in the known classes"):
        stablek.cluster(data, truth=labels.rename(lambda name: f"other {name}"))


@pytest.mark.filterwarnings("error::stablek.StableKWarning")
def test_labels_go_by_position_where_a_side_has_no_names(blobs):
    data, _ = named(blobs)
    order = np.random.default_rng(0).permutation(120)
    for rows, truth in (
        (data, pd.Series(GROUPS)),
        (data.set_axis(range(1, 121)), pd.Series(GROUPS)),
        (data.reset_index(drop=True), pd.Series(GROUPS, data.index)),
        (blobs[order], pd.Series(GROUPS).iloc[order]),
    ):
        assert stablek.cluster(rows, truth=truth).summary["accuracy"] == 1


def test_an_excluded_column_is_in_no_table_and_no_report(blobs):
    data = named(blobs)[0].assign(hiv=np.array(["secret-a", "secret-b", "secret-c"])[GROUPS])
    result = stablek.cluster(data, annotations=data[["hiv"]], exclude=["hiv"])
    assert "secret" not in result.report() + str(result.summary) + result.clusters.to_csv()


def test_anndata_keeps_all_that_its_options_give(blobs, tmp_path):
    data, labels = named(blobs)
    adata = anndata.AnnData(data)
    notes = pd.DataFrame({"kind": labels, "time": np.arange(120.0), "event": np.arange(120) % 2})
    extras = {"bootstrap": 3, "validate": True, "confidence_by_k": True, "save_consensus": True}
    stablek.cluster(adata, annotations=notes, truth=labels, **extras)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    found, expected = saved.uns["stablek"], stablek.cluster(data, annotations=notes, truth=labels, **extras)
    assert found["associations"].query("k == 3")["annotation"].tolist() == ["truth", "kind", "time, event"]
    assert found["associations"]["p"].tolist() == expected.associations["p"].tolist()
    assert found["clusters"]["jaccard"].tolist() == [1, 1, 1]
    assert found["easiness"]["scores"]["score"].tolist() == expected.easiness.scores["score"].tolist()
    assert saved.obsm["stablek_confidence_by_k"]["3"].tolist() == saved.obs["stablek_confidence"].tolist()
    assert np.array_equal(saved.obsp["stablek_consensus"].toarray(), expected.consensus)
    stablek.cluster(adata)
    assert list(adata.obsm) == ["X_stablek"] and not adata.obsp
    with pytest.raises(stablek.InputError, match="key_added"):
        stablek.cluster(data, key_added="other")


def test_a_list_of_tables_is_joined_by_index() -> None:
    random = np.random.default_rng(1)
    truth, index = np.arange(200) % 4, [f"s{row}" for row in range(200)]
    first = pd.DataFrame(random.normal(size=(200, 4)) + 6 * (truth % 2)[:, None], index)
    second = pd.DataFrame(1000 * (random.normal(size=(200, 20)) + 3 * (truth // 2)[:, None]), index).iloc[::-1]
    result = stablek.cluster({"a": first, "b": second}, truth=truth, ensembles=8)
    assert (result.k, result.summary["accuracy"]) == (4, 1)
    assert result.predict([first, second])["cluster"].equals(result.labels["cluster"])


def test_ordered_categories_weights_and_batches() -> None:
    random = np.random.default_rng(2)
    truth, batch = np.arange(300) % 3, np.arange(300) // 150
    frame = pd.DataFrame(random.normal(size=(300, 3)) + 9 * np.eye(3)[truth] + 30 * batch[:, None], columns=[*"xyz"])
    tiers = ["tin", "gold", "diamond"]
    codes = np.where(random.uniform(size=300) < 0.7, truth, random.integers(0, 3, 300))
    frame["tier"], frame["plate"] = pd.Categorical.from_codes(codes, tiers, ordered=True), batch
    result = stablek.cluster(frame, truth=truth, batch="plate", weights={"x": 1.5}, ensembles=8)
    assert (result.k, result.summary["options"]["weights"]) == (3, {"x": 1.5})
    assert {"levels": tiers, "steps": [1, 2, 3]} in json.loads(result.model or "")["recipe"]["encodings"]
