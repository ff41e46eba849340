import numpy as np
import pytest
from numpy.testing import assert_allclose

from movierev.models import get_model


def bent_problem(seed, pairs=200):
    rng = np.random.default_rng(seed)
    cues = rng.normal(size=(pairs, 3))
    return cues, np.abs(cues[:, 0]) + np.maximum(cues[:, 1], 0) + 0.4 * rng.normal(size=pairs) > 1.1


# From R's earth on bent_problem(seed), with span 0 for the automatic spans:
#   earth(x, y, nk = max_terms, penalty = 2, thresh = 0, minspan = span, endspan = span, fast.k = 0)
# earth passes over some knots that are allowed here, so on other seeds the two can part ways.
@pytest.mark.parametrize(
    ("seed", "max_terms", "span", "terms", "squared_error", "first_fitted"),
    [
        (0, 21, 1, 9, 18.96271641, [-0.03376487, 0.01648741, 1.03098630]),
        (1, 21, None, 6, 22.00768979, [0.51688131, 0.91935148, 0.51417886]),
        (2, 5, 1, 4, 24.35462324, [0.03699721, 1.76436069, 0.39217835]),
        (3, 21, None, 9, 15.75659330, [0.99094797, 0.10197636, 0.88477940]),
        (4, 9, 1, 6, 25.14670208, [0.22275067, 0.39116218, 0.31599751]),
        (5, 21, None, 6, 23.29105795, [0.38276646, 0.70552327, 0.24588533]),
    ],
)
def test_matches_earth(seed, max_terms, span, terms, squared_error, first_fitted):
    cues, first_wins = bent_problem(seed)
    model = get_model("mars", max_terms=max_terms, min_span=span, end_span=span)
    splines = model.fit(cues, first_wins).learned_
    fitted = splines.regression(cues)
    assert 1 + len(splines.coefficients) == terms
    assert ((fitted - first_wins) ** 2).sum() == pytest.approx(squared_error, abs=1e-7)
    assert_allclose(fitted[:3], first_fitted, atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_matches_a_search_by_brute_force(seed):
    cues, first_wins = bent_problem(seed, pairs := 60)

    def fitted(terms):
        design = np.column_stack([np.ones(pairs), *terms])
        return design @ np.linalg.lstsq(design, 1.0 * first_wins)[0]

    def error(terms):
        return ((fitted(terms) - first_wins) ** 2).sum()

    terms, used = [], set()
    for _ in range(6):
        candidates = [
            (index, [np.maximum(side * (cue - knot), 0) for side in (1, -1)])
            for index, cue in enumerate(cues.T)
            for knot in np.sort(cue)[3:-3]
        ]
        index, hinges = min(candidates, key=lambda candidate: error(terms + candidate[1]))
        terms += hinges[: 1 if index in used else 2]
        used.add(index)
    path = [terms]
    while terms:
        terms = min((terms[:at] + terms[at + 1 :] for at in range(len(terms))), key=error)
        path.append(terms)
    best = min(path, key=lambda kept: error(kept) / (pairs - 1 - 2 * len(kept)) ** 2)
    model = get_model("mars", max_terms=13, min_span=1, end_span=3).fit(cues, first_wins)
    assert_allclose(model.learned_.regression(cues), fitted(best), atol=1e-8)


def test_few_pairs_leave_no_room_for_a_knot_so_the_cue_enters_linearly():
    cue = np.arange(8.0)[:, None]
    first_wins = cue[:, 0] > 3
    expected = np.polyval(np.polyfit(cue[:, 0], first_wins, 1), cue[:, 0])
    assert_allclose(get_model("mars").fit(cue, first_wins).learned_.regression(cue), expected)
