"""Experiment 2: train on one year's films, test on later years', and look for a trade-off."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.progress import Progress, silent
from movierev.stats.curves import require_enough_models
from movierev.stats.tradeoff import MOVIE_FORMS, analyse
from movierev.store.warehouse import Home
from movierev.studies.accuracy import AccuracyResult, model_table
from movierev.studies.flexibility import Bench, Models, flexibility_scales, require_ranks
from movierev.studies.movies.draws import score_study
from movierev.studies.movies.pairs import find_films, keep_bundled, pair_table, study_of
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import Settings


@dataclass(frozen=True)
class Evaluation(AccuracyResult):
    """The result of `evaluate`. In `accuracy`, the column of that name is the run's own draw, and
    `low` and `high` are the 5th and 95th percentiles of the further draws.

    Attributes:
        scores: Correct answers by draw, model and year. Draw 0 is the run's own.
        pairs: The pairs of the run's own draw.
        predictions: Each model's answer to each of its test pairs.
        selection: The films and cues used, and where they came from.
        run_id: The run's number in the warehouse.
    """

    scores: pd.DataFrame
    pairs: pd.DataFrame
    predictions: pd.DataFrame
    selection: Selection
    run_id: int | None = None

    @property
    def settings(self) -> Settings:
        return self.selection.settings


def evaluate(
    train_year: int = 2000,
    *,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Evaluation:
    """Run Experiment 2 and record it. `settings` are those of `Settings`.

    A home without the training year's films gets the bundled snapshot first. A model's accuracy
    depends on the seed, but neither on `jobs` nor on the other `models`.
    """
    bench = Bench.of(models, home, jobs, scheduler, progress)
    return run_experiment(
        prepared_films(bench, Settings.of(train_year=train_year, **settings)), bench
    )


def prepared_films(bench: Bench, settings: Settings) -> Selection:
    """The run's films. Everything that could refuse the run is checked before the first write."""
    require_ranks(bench, settings.ranks, settings.replications)
    if settings.ranks == "none":
        raise MovierevError("This experiment is about flexibility. Use --ranks measured or paper.")
    require_enough_models(range(len(bench.models)), "cubic")
    bench.progress("Selecting films", 0, 1)
    selection, bundled = find_films(settings, bench.warehouse)
    keep_bundled(bundled, bench.warehouse)
    return selection


def run_experiment(selection: Selection, bench: Bench) -> Evaluation:
    settings, study = selection.settings, study_of(selection)
    scales, recovery = flexibility_scales(bench, settings.ranks, settings.replications)
    require_enough_models(scales[settings.ranks].scores, "cubic")
    scores = score_study(
        study, bench.models, settings.draws + 1, settings.resamples, bench.jobs, bench.progress
    )

    accuracy = model_table(scores, scales, recovery).assign(accuracy=scores.by_draw[0])
    further = pd.DataFrame(scores.by_draw[1:])
    accuracy.insert(2, "low", further.quantile(0.05))
    accuracy.insert(3, "high", further.quantile(0.95))
    accuracy.insert(2, "mean", scores.mean)
    cells = pd.MultiIndex.from_product(
        [range(settings.draws + 1), bench.names, selection.test_years],
        names=["draw", "model", "year"],
    )
    pairs = pair_table(selection)
    asked = pairs.loc[pairs["role"] == "test", ["year", "pair"]]
    predictions = pd.DataFrame({"model": bench.names}).merge(asked, how="cross")
    result = Evaluation(
        accuracy=accuracy,
        tradeoffs={name: analyse(scores, scale, MOVIE_FORMS) for name, scale in scales.items()},
        recovery=recovery,
        scores=cells.to_frame(index=False).assign(
            correct=scores.correct.ravel().astype(int), trials=settings.test_pairs
        ),
        pairs=pairs,
        predictions=predictions.assign(chose_first=study.choices(bench.models, 0)[0].ravel() == 1),
        selection=selection,
    )
    return replace(result, run_id=_record(result, bench))


def _record(result: Evaluation, bench: Bench) -> int:
    selection, scores = result.selection, result.scores
    results = {
        "run_films": selection.values,
        "pairs": result.pairs,
        "predictions": result.predictions,
        "scores": scores[scores["draw"] == 0],
        "draw_scores": scores[scores["draw"] > 0],
    }
    if result.recovery is not None:
        results["flexibility"] = result.recovery.table
    return bench.record(
        "evaluate",
        asdict(result.settings),
        results,
        data=selection.provenance,
        data_sha256=selection.checksum,
    )
