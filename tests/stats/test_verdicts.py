from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.stats import dunnett, pearsonr

import movierev
from movierev.models import PAPER_MODELS, resolve_models
from movierev.stats.curves import fisher_interval
from movierev.stats.known_shapes import RANKS
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.stats.scores import Scores
from movierev.stats.simpler_lead import simpler_lead
from movierev.stats.tradeoff import Forms, Scale, analyse
from movierev.stats.verdicts import weigh_evidence
from movierev.studies.answers import answer_claims

MODELS = resolve_models(None)
FORM = "cubic_without_quadratic"


def evidence(truth, error=0.003, seed=0, replicates=200):
    rng = np.random.default_rng(seed)
    found = truth + error * rng.normal(size=21)
    luck = found + error * rng.normal(size=(replicates, 21))
    scores = Scores(MODELS, 200 * found[None, :, None], np.array([200]), luck)
    scale = Scale(pd.Series(RANKS, PAPER_MODELS))
    return weigh_evidence(analyse(scores, scale, Forms((FORM,), FORM)), 0.8)


def line(*points):
    return np.interp(RANKS, *zip(*points, strict=True))


@pytest.mark.parametrize(
    ("truth", "verdicts", "words"),
    [
        (line((0, 0.55), (0.8, 0.72), (1, 0.62)), "yes yes yes", "highest at a flexibility of 0.7"),
        (
            line((0, 0.55), (0.6, 0.72), (1, 0.62)),
            "unclear yes no",
            "highest at a flexibility of 0.6",
        ),
        (line((0, 0.55), (0.5, 0.72)), "yes unclear no", "plateau, about level, near 72%"),
        (line((0, 0.5), (1, 0.9)), "yes no no", "rise over the whole scale"),
        (line((0, 0.75), (1, 0.6)), "no yes no", "least flexible models lead"),
        (
            line((0, 0.7), (1, 0.7)),
            "unclear unclear no",
            "level, near 70%, from a flexibility of 0.05",
        ),
    ],
)
def test_a_known_shape_gets_its_answers(truth, verdicts, words):
    answers = answer_claims(evidence(truth), EXPERIMENT_2)
    assert [one.answer for one in answers.values()] == verdicts.split()
    assert words in answers["peak_replicates"].text


def test_without_replicates_or_differences_nothing_is_claimed():
    for found in (evidence(RANKS / 2 + 0.4, replicates=0), evidence(np.full(21, 0.7), error=0)):
        answers = answer_claims(found, EXPERIMENT_2).values()
        assert not any(one.answer == "yes" or "nan" in one.text for one in answers)


def test_among_equally_good_models_a_yes_is_rare():
    said = Counter(
        claim
        for seed in range(150)
        for claim in evidence(np.full(21, 0.7), 0.01, seed, 100).verdicts.items()
    )
    assert all(count <= 0.05 * 150 for (_, verdict), count in said.items() if verdict == "yes")


def test_a_peak_at_one_half_is_not_taken_for_the_papers():
    truth = line((0, 0.55), (0.5, 0.72), (1, 0.62))
    assert {evidence(truth, 0.01, seed, 100).peak_replicates for seed in range(20)} == {"no"}


def test_the_lead_has_dunnetts_interval():
    rng = np.random.default_rng(0)
    samples = rng.normal([[0.7], [0.72], [0.69], [0.71], [0.7]], 0.1, (5, 2000))
    mean = samples.mean(axis=1)
    replicates = rng.normal(mean, 0.1 / np.sqrt(2000), (20_000, 5))
    lead = simpler_lead("abcde", np.linspace(0, 1, 5), mean, replicates)
    reference = dunnett(*samples[:4], control=samples[4], random_state=0).confidence_interval()
    assert (lead.model, lead.rival) == ("b", "e")
    assert (lead.low, lead.high) == pytest.approx((reference.low[1], reference.high[1]), abs=3e-4)


def test_fishers_interval_is_scipys():
    found = pearsonr(*np.random.default_rng(0).normal(size=(2, 18)))
    assert fisher_interval(found.statistic, 18) == pytest.approx(found.confidence_interval())


def test_tallying_beats_the_flexible_models_in_binz_2022(samples):
    [file] = samples.glob("published/**/exp2.csv")
    result = movierev.choices(file, cues="x0,x1,x2,x3", first="0", ranks="paper")
    assert result.answers["simpler_model_wins"].answer == "yes"
    assert result.answers["simpler_model_wins"].text.startswith("Tallying beats each of the 3")


def test_hilbig_2014_is_a_plateau_with_no_peak_quoted(samples):
    [file] = samples.glob("published/**/Hilbig*.mat")
    *_, study = scipy.io.loadmat(file, simplify_cells=True).values()
    people, trials = study["decision"].shape
    table = pd.DataFrame(
        {
            f"cue{cue}_{side}": study["stimulus"][cue, option].ravel()
            for cue in range(4)
            for option, side in enumerate("AB")
        }
    ).assign(
        participant=np.repeat(range(people), trials),
        choice=np.where(study["decision"].ravel() == 1, "A", "B"),
    )
    peak = movierev.choices(table, ranks="paper").answers["peak_replicates"]
    assert peak.answer == "no"
    assert "plateau" in peak.text and "0.7" not in peak.text.partition("any decline")[0]
