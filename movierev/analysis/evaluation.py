"""Experiment 2: train on one year's films, test on later years', and look for a trade-off."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from movierev.analysis.draws import score_draws
from movierev.analysis.films import find_films, keep_bundled, pair_table, study_of
from movierev.analysis.measurement import Models, chosen_models, stored_recovery
from movierev.analysis.selection import Selection
from movierev.analysis.settings import Settings
from movierev.analysis.spread import MOVIE_FORMS, Tradeoff, analyse
from movierev.analysis.tradeoff import Floats, require_enough_models
from movierev.flexibility import Recovery, RecoverySettings
from movierev.models import PAPER_TABLE_1, Model, code_checksum
from movierev.progress import Progress, silent
from movierev.store.runs import checksum, record_run
from movierev.store.warehouse import Home, Warehouse
from movierev.tasks import count_workers


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`.

    Attributes:
        accuracy: One row a model: `accuracy` in the run's own draw; `mean`, `low` and `high`
            (5th and 95th percentiles) over the further draws; and its rank scores.
        tradeoffs: The regression and the contrast, for "measured" ranks and the "paper"'s.
        scores: Correct answers by draw, model and year. Draw 0 is the run's own.
        pairs: The pairs of the run's own draw.
        predictions: Each model's answer to each of its test pairs.
        selection: The films and cues used, and where they came from.
        recovery: The flexibility simulation, unless the paper's ranks were asked for.
        run_id: The run's number in the warehouse.
    """

    accuracy: pd.DataFrame
    tradeoffs: dict[str, Tradeoff]
    scores: pd.DataFrame
    pairs: pd.DataFrame
    predictions: pd.DataFrame
    selection: Selection
    recovery: Recovery | None
    run_id: int | None = None

    @property
    def settings(self) -> Settings:
        return self.selection.settings

    @property
    def tradeoff(self) -> Tradeoff:
        """On the scale of ranks that the run asked for."""
        return self.tradeoffs[self.settings.ranks]


def evaluate(
    train_year: int = 2000,
    *,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Evaluation:
    """Run Experiment 2 and record it. `settings` are those of `Settings`.

    A home without the training year's films gets the bundled snapshot first. A model's accuracy
    depends on the seed, but neither on `jobs` nor on the other `models`.
    """
    warehouse, chosen = Warehouse(home), chosen_models(models)
    wanted = Settings.of(train_year=train_year, **settings)
    RecoverySettings(replications=wanted.replications)
    require_enough_models(range(len(chosen)), "cubic")
    count_workers(jobs)
    selection, bundled = find_films(wanted, warehouse)
    warehouse.require_writable()
    keep_bundled(bundled, warehouse)
    result = run_experiment(selection, chosen, warehouse, jobs, progress)
    return replace(result, run_id=record_evaluation(result, warehouse))


def run_experiment(
    selection: Selection,
    models: Sequence[Model],
    warehouse: Warehouse,
    jobs: int | None,
    progress: Progress,
) -> Evaluation:
    settings, study = selection.settings, study_of(selection)
    names = [model.name for model in models]
    scales, recovery = {}, None
    if settings.ranks == "measured":
        simulation = RecoverySettings(replications=settings.replications)
        recovery = stored_recovery(models, simulation, warehouse, jobs, progress)
        scales["measured"] = recovery.table.set_index("model")["rank_score"]
    scales["paper"] = pd.Series({name: PAPER_TABLE_1[name].rank_score for name in names})
    require_enough_models(scales[settings.ranks], "cubic")

    correct = score_draws(study, models, range(settings.draws + 1), jobs, progress)
    tradeoffs = {
        scale: analyse(models, ranks, correct, study.trials, MOVIE_FORMS, progress)
        for scale, ranks in scales.items()
    }
    pairs = pair_table(selection)
    asked = pairs.loc[pairs["role"] == "test", ["year", "pair"]]
    predictions = pd.DataFrame({"model": names}).merge(asked, how="cross")
    cells = pd.MultiIndex.from_product(
        [range(len(correct)), names, selection.test_years], names=["draw", "model", "year"]
    )
    return Evaluation(
        accuracy=_accuracy_table(names, correct.sum(axis=2) / study.trials.sum(), scales),
        tradeoffs=tradeoffs,
        scores=cells.to_frame(index=False).assign(
            correct=correct.ravel().astype(int), trials=settings.test_pairs
        ),
        pairs=pairs,
        predictions=predictions.assign(chose_first=study.choices(models, 0)[0].ravel() == 1),
        selection=selection,
        recovery=recovery,
    )


def _accuracy_table(
    names: list[str], accuracy: Floats, scales: dict[str, "pd.Series[float]"]
) -> pd.DataFrame:
    further = pd.DataFrame(accuracy[1:], columns=names)
    table = {
        "accuracy": pd.Series(accuracy[0], index=names),
        "mean": further.mean(),
        "low": further.quantile(0.05),
        "high": further.quantile(0.95),
        "rank_score": scales.get("measured", np.nan),
        "paper_rank_score": scales["paper"],
    }
    return pd.DataFrame(table, index=pd.Index(names, name="model")).reset_index()


def record_evaluation(result: Evaluation, warehouse: Warehouse) -> int:
    selection, scores = result.selection, result.scores
    films = selection.films.melt(["year", "rank", "imdb_id", "title"], var_name="variable")
    results = {
        "run_films": films,
        "pairs": result.pairs,
        "predictions": result.predictions,
        "scores": scores[scores["draw"] == 0],
        "draw_scores": scores[scores["draw"] > 0],
    }
    if result.recovery is not None:
        results["flexibility"] = result.recovery.table
    return record_run(
        warehouse,
        "evaluate",
        asdict(result.settings) | {"models": list(result.accuracy["model"])},
        results,
        model_code=code_checksum(),
        data=selection.provenance,
        data_sha256=checksum(films.to_numpy().tolist()),
    )
