"""Experiment 2: train on one year's films, test on later years', and look for a trade-off."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from importlib import import_module

import pandas as pd

from movierev.flexibility.scales import Flexibility
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.runs import RunRecord
from movierev.recording.study import Inputs, Study, run_study
from movierev.stats.curves import require_enough_models
from movierev.stats.tradeoff import MOVIE_FORMS, analyse
from movierev.store.warehouse import Home
from movierev.studies.accuracy import AccuracyResult, model_table
from movierev.studies.movies.draws import score_draws
from movierev.studies.movies.films import films_for_run
from movierev.studies.movies.pairs import pair_table, sampler_of
from movierev.studies.movies.selection import ItsSettings, Selection
from movierev.studies.movies.settings import EvaluationSettings
from movierev.years import Years


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Evaluation(AccuracyResult):
    """The result of `evaluate`. In `accuracy`, the column of that name is the run's own draw, and
    `low` and `high` are the 5th and 95th percentiles of the further draws.

    Attributes:
        scores: Correct answers by draw, model and year. Draw 0 is the run's own.
        pairs: The pairs of the run's own draw.
        predictions: Each model's answer to each of its test pairs.
        selection: The films and cues used, and where they came from.
    """

    study = "evaluate"

    settings: EvaluationSettings
    scores: pd.DataFrame
    pairs: pd.DataFrame
    predictions: pd.DataFrame
    selection: Selection[EvaluationSettings]


def evaluate(
    train_year: int = EvaluationSettings.train_year,
    *,
    test_years: Years | None = None,
    train_pairs: int = EvaluationSettings.train_pairs,
    test_pairs: int = EvaluationSettings.test_pairs,
    top: int = EvaluationSettings.top,
    ranking: str | None = None,
    criterion: str | None = None,
    cues: str | Iterable[str] | None = None,
    log: bool = EvaluationSettings.log,
    as_of: str | date | None = None,
    draws: int = EvaluationSettings.draws,
    resamples: int | None = None,
    ranks: str = EvaluationSettings.ranks,
    replications: int = EvaluationSettings.replications,
    seed: int = EvaluationSettings.seed,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Run Experiment 2 and record it. The defaults are the paper's.

    A home without the training year's films gets the bundled snapshot first. A model's accuracy
    depends on the seed, but neither on `jobs` nor on the other `models`.

    Args:
        train_year: The year whose films make the training pairs.
        test_years: The years that make the test pairs, as "2001-2010"; by default the next ten
            that have data.
        train_pairs: Pairs drawn from the training year.
        test_pairs: Pairs drawn from each test year.
        top: Films taken from each year.
        ranking: The variable that picks them; by default the gross.
        criterion: The variable to predict; by default the US gross, or the worldwide gross where
            only that covers the years.
        cues: The variables to predict from; by default the paper's four, or their stand-ins.
        log: Compare log(1 + cue) rather than the cue.
        as_of: Use only scores and counts observed by the end of this year, month or day.
        draws: Further draws of the pairs, for the spread.
        resamples: Bootstrap resamples of the films; by default half of `draws`, up to 100, and none
            under 20 draws. Without them, intervals are for these very films.
        ranks: "measured" for flexibility from the recovery simulation, "noise" for the fit to
            noise, "paper" for Table 1's.
        replications: Replications of that simulation.
        seed: Decides the pairs and the models' guesses.
        models: Names, import paths or scikit-learn classifiers; by default the paper's 21.
        home: The folder of your data; by default MOVIEREV_HOME, or the current folder.
        jobs: Cores to use; by default all.
        scheduler: The address of a Dask scheduler to run on instead.
        progress: Called with what is being done, the steps finished and the steps in all.
    """
    settings = EvaluationSettings(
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
        resamples=resamples,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    return run_study(STUDY, settings, (), models, home, jobs, scheduler, progress)


def read_films(settings: ItsSettings, inputs: Inputs) -> Selection[ItsSettings]:
    require_enough_models(range(len(inputs.context.models)), "cubic")
    inputs.context.progress("Selecting films", 0, 1)
    return films_for_run(settings, inputs.warehouse)


def _read(settings: EvaluationSettings, inputs: Inputs) -> Selection[EvaluationSettings]:
    has_worker = inputs.context.expect_fits(len(inputs.context.models) * settings.draws)
    selection = read_films(settings, inputs)
    if has_worker:
        # The summary needs it, and by then the second core would stand idle.
        import_module("statsmodels.genmod.generalized_linear_model")
    return selection


def score_films(
    selection: Selection[EvaluationSettings], context: RunContext, flexibility: Flexibility
) -> Evaluation:
    settings, sampler, scales = selection.settings, sampler_of(selection), flexibility.scales
    require_enough_models(scales[settings.ranks].scores, "cubic")
    scores = score_draws(sampler, settings.draws + 1, settings.resample_count, context)

    accuracy = model_table(scores, flexibility).assign(accuracy=scores.by_draw[0])
    further = pd.DataFrame(scores.by_draw[1:])
    accuracy.insert(2, "low", further.quantile(0.05))
    accuracy.insert(3, "high", further.quantile(0.95))
    accuracy.insert(2, "mean", scores.mean)
    cells = pd.MultiIndex.from_product(
        [range(settings.draws + 1), context.names, selection.test_years],
        names=["draw", "model", "year"],
    )
    pairs = pair_table(selection)
    asked = pairs.loc[pairs["role"] == "test", ["year", "pair"]]
    predictions = pd.DataFrame({"model": context.names}).merge(asked, how="cross")
    return Evaluation(
        settings=settings,
        accuracy=accuracy,
        tradeoffs={name: analyse(scores, scale, MOVIE_FORMS) for name, scale in scales.items()},
        recovery=flexibility.recovery,
        scores=cells.to_frame(index=False).assign(
            correct=scores.correct.ravel().astype(int), trials=settings.test_pairs
        ),
        pairs=pairs,
        predictions=predictions.assign(
            chose_first=sampler.choices(context.models, 0)[0].ravel() == 1
        ),
        selection=selection,
    )


def _record(selection: Selection[EvaluationSettings], result: Evaluation) -> RunRecord:
    scores = result.scores
    tables = {
        "run_films": selection.values,
        "pairs": result.pairs,
        "predictions": result.predictions,
        "scores": scores[scores["draw"] == 0],
        "draw_scores": scores[scores["draw"] > 0],
    }
    return RunRecord(result.settings, tables, asdict(selection.provenance), selection.checksum)


STUDY = Study(
    EvaluationSettings,
    read=_read,
    compute=score_films,
    record=_record,
    restore=lambda settings, record, _: Selection.recorded(settings, record),
    numbers=lambda record: [
        *record.tables["scores"]["correct"],
        *record.tables["draw_scores"]["correct"],
    ],
)
