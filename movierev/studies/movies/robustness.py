"""Experiment 2 across defensible choices."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from movierev.checksum import code_checksum
from movierev.flexibility.scales import Flexibility
from movierev.models.base import Floats
from movierev.pairing import TRAINING_SIZES
from movierev.parallel.runner import run_tasks
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.runs import RunRecord, stored_runs, stored_tables
from movierev.recording.stored_flexibility import every_scale
from movierev.recording.study import Inputs, Study, run_study
from movierev.results import Result
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.stats.scores import Scores, replicates_of_mean
from movierev.stats.tradeoff import MOVIE_FORMS, Forms, Scale, analyse
from movierev.stats.verdicts import weigh_evidence
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.answers import QUESTIONS, Answer, count_answers
from movierev.studies.movies.evaluate import Evaluation, read_films
from movierev.studies.movies.resumable import score_resumably
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import RobustnessSettings
from movierev.studies.movies.variations import Variation, vary
from movierev.years import Years

_DEFINING = (
    "train_year",
    "train_pairs",
    "test_pairs",
    "criterion",
    "log",
    "seed",
    "ranks",
    "replications",
)


@dataclass(frozen=True, repr=False, eq=False)
class Robustness(Result):
    """The result of `robustness`.

    Attributes:
        table: One row a specification: a variation of the data, a scale of flexibility, and a set
            of models. Its columns are those of the table `specifications`.
        accuracy: Mean accuracy by variation and model.
        selection: The films and cues of the run that is varied.
    """

    study = "robustness"

    table: pd.DataFrame
    accuracy: pd.DataFrame
    settings: RobustnessSettings
    selection: Selection[Any]

    @property
    def answers(self) -> dict[str, Answer]:
        """The three answers, as far as the specifications agree on them."""
        return count_answers(self.table[list(QUESTIONS)], EXPERIMENT_2)

    @property
    def by_model(self) -> pd.DataFrame:
        """`accuracy`, with each variation's settings."""
        settings = self.table.loc[:, "variation":"log"].drop_duplicates("variation")
        return settings.merge(self.accuracy, on="variation")

    @property
    def learning_curves(self) -> pd.DataFrame:
        """Mean accuracy as training pairs x model, with the run's own cues."""
        rows = self.by_model
        rows = rows[
            rows["varied"].isin(["nothing", "train_pairs"]) & (rows["log"] == rows["log"].iloc[0])
        ]
        return rows.pivot(index="train_pairs", columns="model", values="accuracy")[
            rows["model"].unique()
        ]


def robustness(
    train_year: int = RobustnessSettings.train_year,
    *,
    test_years: Years | None = None,
    train_pairs: int = RobustnessSettings.train_pairs,
    test_pairs: int = RobustnessSettings.test_pairs,
    top: int = RobustnessSettings.top,
    ranking: str | None = None,
    criterion: str | None = None,
    cues: str | Iterable[str] | None = None,
    log: bool = RobustnessSettings.log,
    as_of: str | date | None = None,
    draws: int = RobustnessSettings.draws,
    ranks: str = RobustnessSettings.ranks,
    replications: int = RobustnessSettings.replications,
    seed: int = RobustnessSettings.seed,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Robustness:
    """Repeat Experiment 2, changing one choice at a time, on raw and log cues.

    The options are those of `evaluate`, and give the run that is varied. Each variation is analysed
    on every scale of flexibility, with and without the models that ignore the cues. Finished
    variations are stored, so an interrupted run resumes.
    """
    settings = RobustnessSettings(
        train_year=train_year,
        test_years=test_years,
        train_pairs=train_pairs,
        test_pairs=test_pairs,
        top=top,
        ranking=ranking,
        criterion=criterion,
        cues=cues,
        log=log,
        as_of=as_of,
        draws=draws,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    return run_study(STUDY, settings, (), models, home, jobs, scheduler, progress)


def _read(settings: RobustnessSettings, inputs: Inputs) -> list[Variation]:
    # Each training size is a variation, and there are more.
    inputs.context.expect_fits(len(inputs.context.models) * settings.draws * len(TRAINING_SIZES))
    return vary(read_films(settings, inputs), inputs.warehouse)


def score_variations(
    variations: Sequence[Variation], context: RunContext, flexibility: Flexibility
) -> Robustness:
    scored = score_resumably([variation.selection for variation in variations], context)
    all_scores = [
        _pooled(by_draw, variation.selection, context)
        for variation, by_draw in zip(variations, scored, strict=True)
    ]
    findings = run_tasks(
        partial(_on_every_scale, every_scale(flexibility, context)),
        all_scores,
        jobs=context.jobs,
        activity="Analysing",
        progress=context.progress,
    )
    rows, accuracies = [], []
    for number, (variation, scores) in enumerate(zip(variations, all_scores, strict=True)):
        settings = variation.selection.settings
        accuracies.append(
            pd.DataFrame({"variation": number, "model": context.names, "accuracy": scores.mean})
        )
        described = {
            "variation": number,
            "varied": variation.varied,
            "choice": variation.choice,
            "train_year": settings.train_year,
            "train_pairs": settings.train_pairs,
            "cues": ",".join(variation.selection.cues),
            "ranking": settings.ranking,
            "log": settings.log,
        }
        rows += [described | found for found in findings[number]]
    accuracy = pd.concat(accuracies, ignore_index=True)
    base = variations[0].selection
    return Robustness(pd.DataFrame(rows), accuracy, base.settings, base)


def _pooled(by_draw: Floats, selection: Selection[Any], context: RunContext) -> Scores:
    """Correct answers by draw and model, as one mean draw with its replicates."""
    trials = selection.settings.test_pairs * len(selection.test_years)
    replicates = replicates_of_mean(by_draw / trials, None, selection.settings.seed)[:500]
    mean = by_draw.mean(axis=0)[None, :, None]
    return Scores(context.models, mean, np.array([trials]), replicates)


def _on_every_scale(scales: dict[str, Scale], scores: Scores) -> list[dict[str, Any]]:
    """The findings on each scale, with and without the models that ignore the cues."""
    cue_users = [model.name for model in scores.models if not model.ignores_cues]
    rows = []
    for name, scale in scales.items():
        rows.append({"scale": name, "cue_users_only": False} | _findings(scores, scale))
        users = scale.of([model for model in cue_users if model in scale.scores])
        if 4 <= len(users.scores) < len(scale.scores):
            rows.append({"scale": name, "cue_users_only": True} | _findings(scores, users))
    return rows


def _findings(scores: Scores, scale: Scale) -> dict[str, Any]:
    tradeoff = analyse(scores, scale, Forms((MOVIE_FORMS.reported,), MOVIE_FORMS.reported))
    contrast, accuracy = tradeoff.contrast, pd.Series(scores.mean, scores.names)[scale.scores.index]
    return {
        "r": tradeoff.estimates["r"],
        "peak": tradeoff.estimates["peak"],
        "contrast": contrast.difference if contrast else np.nan,
        "contrast_low": contrast.low if contrast else np.nan,
        "contrast_high": contrast.high if contrast else np.nan,
        "tradeoff": tradeoff.shows_tradeoff,
        "best_model": accuracy.idxmax(),
        "best_accuracy": accuracy.max(),
        **weigh_evidence(tradeoff, EXPERIMENT_2["peak"]).verdicts,
    }


def _record(variations: Sequence[Variation], result: Robustness) -> RunRecord:
    base = variations[0].selection
    films = [one.selection.values.assign(variation=number) for number, one in enumerate(variations)]
    origin: dict[str, list[str]] = {}
    for one in variations:
        for variable, collections in one.selection.provenance.origin.items():
            origin[variable] = list(dict.fromkeys(origin.get(variable, []) + collections))
    listed = [[one.varied, one.choice, asdict(one.selection.settings)] for one in variations]
    tables = {
        "specifications": result.table,
        "variation_accuracy": result.accuracy,
        "run_films": pd.concat(films),
    }
    seen = asdict(replace(base.provenance, origin=origin)) | {"variations": listed}
    return RunRecord(base.settings, tables, seen, base.checksum)


def _restore(settings: RobustnessSettings, record: RunRecord, _: Inputs) -> list[Variation]:
    return [
        Variation(varied, choice, Selection.recorded(settings.recorded(its), record, number))
        for number, (varied, choice, its) in enumerate(record.data["variations"])
    ]


STUDY = Study(
    RobustnessSettings,
    read=_read,
    compute=score_variations,
    record=_record,
    restore=_restore,
    numbers=lambda record: record.tables["variation_accuracy"]["accuracy"].tolist(),
)


def latest_robustness(evaluation: Evaluation, warehouse: Warehouse) -> Robustness | None:
    """The last robustness run around the same experiment: its data, settings, models and code."""
    selection, seen = evaluation.selection, evaluation.selection.provenance
    for run in stored_runs(
        warehouse, "command = 'robustness' AND data_sha256 = ?", selection.checksum
    ):
        settings = RobustnessSettings.recorded(run.settings)
        if (
            run.models == list(evaluation.accuracy["model"])
            and all(getattr(settings, it) == getattr(selection.settings, it) for it in _DEFINING)
            and run.data["collections"] == seen.collections
            and run.data["decisions"] == seen.decisions
            and run.versions["model_code"] == code_checksum()
        ):
            tables = stored_tables(warehouse, run.run_id)
            return Robustness(
                tables["specifications"],
                tables["variation_accuracy"],
                settings,
                selection,
                run_id=run.run_id,
            )
    return None
