"""Check, where the truth is known, that intervals cover and that the answers err as claimed.

python scripts/check_calibration.py --worlds 200
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd

from movierev.models import PAPER_MODELS, PAPER_TABLE_1, compile_models, resolve_models
from movierev.models.base import Floats
from movierev.parallel.runner import run_tasks
from movierev.recording.context import RunContext
from movierev.seeds import random_stream
from movierev.stats.known_shapes import RANKS, STEP
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.stats.scores import Scores, replicates_of_mean
from movierev.stats.tradeoff import MOVIE_FORMS, Scale, analyse
from movierev.stats.verdicts import weigh_evidence
from movierev.studies.movies.draws import score_draws
from movierev.studies.movies.sampler import Group, PairSampler

# Quick models from along the scale, and a network for its large variation between draws.
MODELS = resolve_models(
    [
        "coin_flip",
        "tallying",
        "take_the_best",
        "classification_tree",
        "lda",
        "cascade_network",
        "naive_bayes",
        "svm",
    ]
)
SCALE = Scale(pd.Series({model.name: PAPER_TABLE_1[model.name].rank_score for model in MODELS}))

SHAPES = {
    "flat at 70%": np.full(len(RANKS), 0.7),
    "step from 55% to 72%": STEP,
    "rise to a plateau at 0.6": np.interp(RANKS, [0, 0.6], [0.55, 0.72]),
    "decline of 10 points from 0.5": np.interp(RANKS, [0, 0.5, 1], [0.55, 0.72, 0.62]),
    "decline of 10 points from 0.6": np.interp(RANKS, [0, 0.6, 1], [0.55, 0.72, 0.62]),
    "decline of 5 points from 0.8": np.interp(RANKS, [0, 0.8, 1], [0.55, 0.72, 0.67]),
    "decline of 10 points from 0.8": np.interp(RANKS, [0, 0.8, 1], [0.55, 0.72, 0.62]),
    "decline of 10 points from the start": np.interp(RANKS, [0, 1], [0.72, 0.62]),
}


def world(number: int) -> PairSampler:
    """Eleven years of 90 made-up films, whose skewed cues share a cause with their gross."""
    rng = random_stream(number, "world")

    def year(label: int, pairs: int) -> Group:
        appeal = rng.normal(size=(90, 1))
        cues = np.exp(0.5 * (appeal * [0.9, 0.6, 0.2, 1.0] + rng.normal(size=(90, 4))))
        return Group(label, cues, appeal[:, 0] + 0.7 * rng.normal(size=90), pairs)

    return PairSampler(year(0, 80), tuple(year(label, 20) for label in range(1, 11)), number)


def fresh_worlds(first: int, count: int) -> Floats:
    """One draw from each of many worlds; their mean is the truth."""
    return np.vstack([world(-1 - first - number).correct(MODELS, [0]) for number in range(count)])


def covered(truth: Scores, draws: int, resamples: int, number: int) -> dict[str, float]:
    scores = score_draws(world(number), draws, resamples, RunContext(MODELS, jobs=1))
    table, true = scores.intervals(), truth.mean
    behind = true[scores.mean.argmax()] - true
    found, known = analyse(scores, SCALE, MOVIE_FORMS), analyse(truth, SCALE, MOVIE_FORMS).estimates
    holds = known.between(found.intervals["low"], found.intervals["high"])
    holds_behind = (table["behind_low"] <= behind) & (behind <= table["behind_high"])
    return {
        "accuracy": ((table["mean_low"] <= true) & (true <= table["mean_high"])).mean(),
        "behind the best": holds_behind[table["behind"] > 0].mean(),
        **holds.where(known.notna() & found.intervals["low"].notna()).astype(float).to_dict(),  # type: ignore[dict-item]
    }


def coverage(
    worlds: int, draws: int = 201, resamples: int = 100, truth_draws: int = 20_000
) -> "pd.Series[float]":
    """How often each 95% interval holds the truth."""
    compile_models(MODELS)
    starts = range(0, truth_draws, 100)
    correct = np.vstack(run_tasks(partial(fresh_worlds, count=100), starts, activity="Truth"))
    truth = Scores(MODELS, correct.mean(axis=0)[None], world(0).trials, np.empty((0, len(MODELS))))
    task = partial(covered, truth, draws, resamples)
    return pd.DataFrame(run_tasks(task, range(worlds), activity="Worlds")).mean()


def claims(shape: Floats, draws: int, scatter: float, number: int) -> dict[str, bool]:
    """`scatter` is how far models differ from the shape for reasons other than flexibility."""
    rng = random_stream(number, "shape")
    accuracy = shape + scatter * rng.normal(size=len(shape))
    correct = rng.binomial(200, accuracy, (draws, len(shape))).astype(float)
    replicates = replicates_of_mean(correct / 200, None, number)[:500]
    mean = correct.mean(axis=0)[None, :, None]
    scores = Scores(resolve_models(None), mean, np.array([200]), replicates)
    found = analyse(scores, Scale(pd.Series(RANKS, PAPER_MODELS)), MOVIE_FORMS)
    verdicts = weigh_evidence(found, EXPERIMENT_2["peak"]).verdicts
    return {"contrast": found.shows_tradeoff} | {key: it == "yes" for key, it in verdicts.items()}


def claim_rates(experiments: int) -> pd.DataFrame:
    cases = {"10 draws": (10, 0.0), "201 draws": (201, 0.0), "201 draws, scatter": (201, 0.015)}
    rates = {
        (name, case): pd.DataFrame(
            run_tasks(partial(claims, shape, *settings), range(experiments), activity=name)
        ).mean()
        for name, shape in SHAPES.items()
        for case, settings in cases.items()
    }
    return pd.DataFrame(rates).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=200)
    parser.add_argument("--experiments", type=int, default=1000)
    arguments = parser.parse_args()
    print(
        "Share of experiments that say yes",
        claim_rates(arguments.experiments).round(3).to_string(),
        sep="\n",
        flush=True,
    )
    print("\nCoverage of 95% intervals", coverage(arguments.worlds).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
