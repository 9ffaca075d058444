import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import stablek
from stablek import StableK


@pytest.mark.filterwarnings("ignore::stablek.StableKWarning")
@parametrize_with_checks([StableK(ensembles=10, ensemble_size=10, threads=1)])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_it_works_in_a_pipeline_clones_and_pickles(blobs):
    pipeline = clone(make_pipeline(StandardScaler(), StableK(k_max=8, random_state=4)))
    labels = pipeline.fit_predict(blobs[:, :3])
    assert pipeline[-1].n_clusters_ == 3
    assert pipeline[-1].result_.summary["options"]["kMax"] == 8
    assert pickle.loads(pickle.dumps(pipeline)).predict(blobs[::-1, :3]).tolist() == labels[::-1].tolist()


def test_it_equals_cluster_on_a_frame_with_text(checkout):
    frame = pd.read_csv(checkout / "data/iris.csv").rename(index="flower {}".format)
    model = StableK(random_state=5).fit(frame)
    assert model.result_.labels.equals(stablek.cluster(frame, seed=5).labels)
    assert model.predict(frame).tolist() == model.labels_.tolist()


@pytest.mark.parametrize("source", [np.random.RandomState, np.random.default_rng])
def test_a_random_state_is_drawn_from(blobs, source):
    def seed_from(state):
        return StableK(random_state=state, n_jobs=-2).fit(blobs).result_.summary["options"]["seed"]

    state = source(3)
    assert seed_from(source(3)) == seed_from(state) != seed_from(state)
