import html

import anndata
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import stablek

pytestmark = pytest.mark.filterwarnings("ignore::stablek.StableKWarning")
TYPES = np.repeat([0, 1, 2], [120, 100, 80])


@pytest.fixture(params=[np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def form(request):
    return request.param


def cells(form=sparse.csr_matrix):
    """Counts. Type t has the genes from 20 t, and half of type 0 also those from 60."""
    random = np.random.default_rng(0)
    rates = np.where(np.arange(300) // 20 == TYPES[:, None], 8.0, 0.4)
    rates[:60, 60:64] = 6
    counts = random.poisson(rates * random.lognormal(0, 0.4, (300, 1))).astype("f4")
    obs = pd.DataFrame({"site": pd.Categorical(np.array(["n", "s", "e"])[TYPES])}, [f"c{at}" for at in range(300)])
    adata = anndata.AnnData(form(counts), obs, pd.DataFrame(index=[f"ID{at}" for at in range(300)]))
    adata.obsm["X_pca"] = random.normal(size=(300, 5)) + 9 * np.eye(3, 5)[TYPES]
    return adata


def saved(adata, folder, **options):
    adata.write_h5ad(folder / "cells.h5ad")
    return anndata.read_h5ad(folder / "cells.h5ad", **options)


def types_of_markers(adata, key="stablek"):
    ranked = sc.get.rank_genes_groups_df(adata, None, key=key).groupby("group", observed=True).head(5)
    return [{int(name[2:]) // 20 for name in own} for _, own in ranked.groupby("group", observed=True)["names"]]


def test_scanpy_draws_what_was_stored_also_after_saving(form, tmp_path):
    adata = cells(form)
    stablek.cluster(adata, k=3)
    adata = saved(adata, tmp_path)
    assert types_of_markers(adata) == [{0}, {1}, {2}]
    points = sc.pl.embedding(adata, "stablek", color="stablek", show=False).collections[0].get_offsets()
    assert np.array_equal(points, adata.obsm["X_stablek"][:, :2])
    dots = sc.pl.rank_genes_groups_dotplot(adata, key="stablek", n_genes=2, return_fig=True)
    assert dots.dot_color_df.shape == (3, 6)
    assert adata.uns["stablek"]["associations"]["annotation"][0] == "site"
    assert stablek.predict(adata, cells(form))["cluster"].tolist() == TYPES.tolist()


def test_the_report_has_its_figures_after_saving_and_normalising(tmp_path):
    adata = cells()
    stablek.cluster(adata, k=3)
    fresh = stablek.report(adata)
    adata = saved(adata, tmp_path)
    assert stablek.report(adata, tmp_path / "report.html") == fresh == (tmp_path / "report.html").read_text()
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    later, stored = stablek.report(adata), adata.uns["stablek"]
    assert later.count("<svg") == fresh.count("<svg") and len(later) > 0.95 * len(fresh)
    for text in (stored["methods"], *stored["clusters"]["description"]):
        assert text in html.unescape(later)
    for changed in (adata[1:], adata[::-1]):
        with pytest.raises(stablek.InputError, match="removed, renamed or reordered"):
            stablek.report(changed)
    with pytest.raises(stablek.InputError, match="nothing to report"):
        stablek.report(adata, key="other")


@pytest.mark.parametrize("backed", [None, "r"])
def test_the_markers_of_an_embedding_are_the_commands_genes(form, backed, command, tmp_path):
    adata = saved(cells(form), tmp_path, backed=backed)
    stablek.cluster(adata, use_rep="X_pca")
    assert types_of_markers(adata) == [{0}, {1}, {2}]
    adata.file.close()
    expected = command("run", tmp_path / "cells.h5ad", "--layer", "X_pca")
    assert adata.obs["stablek"].astype(int).tolist() == expected["labels"]
    assert list(adata.uns["stablek"]["clusters"]["description"]) == [own["description"] for own in expected["clusters"]]


def test_what_var_says_of_the_genes_is_honoured_as_by_the_command(form, command, tmp_path):
    adata = cells(form)
    # Type 1 shows only in genes that are not variable, and type 2 only in antibodies.
    adata.var["highly_variable"] = np.arange(300) // 20 != 1
    adata.var["feature_types"] = np.where(np.arange(300) // 20 == 2, "Antibody Capture", "Gene Expression")
    adata.var["feature_name"] = pd.Categorical([f"Sym{min(at, 298)}" for at in range(300)])
    adata = saved(adata, tmp_path)
    expected = command("run", tmp_path / "cells.h5ad")
    stablek.cluster(adata)
    labels, stored = adata.obs["stablek"].astype(int), adata.uns["stablek"]
    assert labels.tolist() == expected["labels"]
    assert adjusted_rand_score(TYPES[120:], labels[120:]) < 0.1 and not set(labels[:120]) & set(labels[120:])
    assert stored["markers"]["feature"].str.startswith("Sym").all()
    assert not stored["markers"]["feature"].isin([f"Sym{at}" for at in range(40, 60)]).any()
    sc.pl.rank_genes_groups_dotplot(adata, key="stablek", gene_symbols="feature_name", dendrogram=False, show=False)
    assert stablek.predict(adata, adata.copy())["cluster"].tolist() == labels.tolist()


def test_restrict_to_parts_one_cluster_and_leaves_the_others(tmp_path):
    adata = cells()
    stablek.cluster(adata, k=3)
    stablek.cluster(adata, restrict_to=("stablek", ["0"]))
    adata = saved(adata, tmp_path)
    parts = adata.obs["stablek_R"]
    assert parts.cat.categories.tolist() == ["0,0", "0,1", "1", "2"]
    assert adjusted_rand_score(np.arange(120) < 60, parts[:120]) > 0.9
    assert parts[120:].tolist() == adata.obs["stablek"][120:].tolist()
    assert adata.obs["stablek_R_confidence"].isna().tolist() == (TYPES > 0).tolist()
    assert "120 rows" in stablek.report(adata, key="stablek_R")
    with pytest.raises(stablek.InputError, match="No row has '7'"):
        stablek.cluster(adata, restrict_to=("stablek", ["7"]))


def test_use_raw_none_takes_raw_if_there_is_one():
    adata = cells()
    assert not stablek.cluster(adata, use_raw=None, k=3, copy=True).uns["stablek"]["params"]["use_raw"]
    adata.raw = adata
    adata = adata[:, 100:].copy()
    stablek.cluster(adata, use_raw=None, k=3)
    assert types_of_markers(adata) == [{0}, {1}, {2}]


def test_the_estimator_and_a_result_take_an_anndata_and_leave_it():
    adata = cells()
    model = stablek.StableK(k=3, n_jobs=-1, random_state=np.random.RandomState(1)).fit(adata)
    assert model.labels_.tolist() == model.predict(adata).tolist() == TYPES.tolist()
    assert model.result_.predict(adata[::-1])["cluster"]["c299"] == 2
    assert adata.obs.columns.tolist() == ["site"]
