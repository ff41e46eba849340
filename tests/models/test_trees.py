import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from movierev.models import get_model, trees


@pytest.mark.parametrize(("cues", "min_split", "seed"), [(1, 10, 0), (4, 10, 1), (4, 40, 2)])
def test_tree_matches_scikit_learn(cues, min_split, seed, problem):
    train, first_wins, test = (np.round(8.0 * part) for part in problem(150, cues, seed))
    found = get_model("classification_tree", min_split=min_split).fit(train, first_wins)
    # scikit-learn breaks ties between equally good splits at random: one of its trees is ours.
    references = (
        DecisionTreeClassifier(min_samples_split=min_split, random_state=state)
        for state in range(100)
    )
    assert any(
        np.allclose(tree.fit(train, first_wins).predict_proba(test), found.predict_proba(test))
        for tree in references
    )


@pytest.mark.parametrize(("pairs", "expected"), [(9, [4 / 9, 4 / 9]), (10, [0, 1])])
def test_it_takes_ten_pairs_to_split(pairs, expected):
    cue = np.arange(pairs)[:, None]
    model = get_model("classification_tree").fit(cue, cue[:, 0] >= 5)
    assert_allclose(model.predict_proba([[4.49], [4.51]])[:, 1], expected)


def test_neighbouring_floats_are_told_apart():
    low = np.nextafter(1.0, 2)
    cue = [[low], [np.nextafter(low, 2)]]
    model = get_model("classification_tree", min_split=2).fit(cue, [0, 1])
    assert model.predict(cue).tolist() == [0, 1]


def test_a_large_forest_votes_as_scikit_learns_does(problem):
    train, first_wins, test = problem(100)
    reference = RandomForestClassifier(1000, random_state=0).fit(train, first_wins)

    def distance(**settings):
        forest = get_model("random_forest", trees=5000, random_state=0, **settings)
        found = forest.fit(train, first_wins).predict_proba(test)
        return np.abs(found - reference.predict_proba(test)).mean()

    # Sampling error alone is about 0.01; the wrong number of cues a split shows clearly.
    assert distance() < 0.014 < min(distance(cues_per_split=1), distance(cues_per_split=4))


def test_the_forest_has_100_voters_however_it_is_batched(problem, monkeypatch):
    monkeypatch.setattr(trees, "_BATCH_PAIRS", 150 * 7)
    train, first_wins, test = problem()
    model = get_model("random_forest", random_state=0).fit(train, first_wins)
    assert sum(nodes.trees for nodes in model.learned_.batches) == 100
    votes = 100 * model.predict_proba(test)
    assert_allclose(votes, votes.round())
    assert model.score(train, first_wins) == 1
