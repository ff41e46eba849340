"""Experiment 2 across defensible choices."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from movierev.checksum import code_checksum
from movierev.errors import MovierevError
from movierev.flexibility.recovery import Recovery
from movierev.progress import Progress, silent
from movierev.stats.scores import Scores, replicates_of_mean
from movierev.stats.tradeoff import MOVIE_FORMS, Forms, Scale, analyse
from movierev.store.film_data import FilmData, film_data
from movierev.store.typed_frames import select_frame
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.flexibility import Bench, Models, flexibility_scales
from movierev.studies.movies.evaluate import prepared_films
from movierev.studies.movies.resumable import score_resumably
from movierev.studies.movies.selection import GROSSES, Selection, select_films
from movierev.studies.movies.settings import Settings

TRAINING_SIZES = (10, 20, 40, 80, 160, 320, 1000)

_KNOWN_BEFORE_RELEASE = ("budget",)
_AUDIENCE_COUNTS = (
    "imdb_votes",
    "facebook_likes",
    "facebook_fans",
    "search_hits",
    "wikipedia_views",
)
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

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Variation:
    varied: str
    choice: str
    selection: Selection


@dataclass(frozen=True)
class Robustness:
    """The result of `robustness`.

    Attributes:
        table: One row a specification: a variation of the data, a scale of flexibility, and a set
            of models. Its columns are those of the table `specifications`.
        accuracy: Mean accuracy by variation and model.
    """

    table: pd.DataFrame
    accuracy: pd.DataFrame
    settings: Settings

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
    train_year: int = 2000,
    *,
    draws: int = 100,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Robustness:
    """Repeat Experiment 2, changing one choice at a time from `settings`, on raw and log cues.

    Each variation is analysed on every scale of flexibility, with and without the models that
    ignore the cues. Finished variations are stored, so an interrupted run resumes.
    """
    bench = Bench.of(models, home, jobs, scheduler, progress)
    if draws < 2:
        raise MovierevError("--draws must be 2 or more.")
    asked = Settings.of(train_year=train_year, draws=draws, **settings)
    base = prepared_films(bench, asked)
    with film_data(bench.warehouse, as_of=asked.as_of) as data:
        variations = [Variation("nothing", "", base), *_variations(data, base.settings)]
    for variation in list(variations):
        other = replace(variation.selection.settings, log=not asked.log)
        variations.append(
            replace(variation, selection=replace(variation.selection, settings=other))
        )
    return run_variations(variations, bench)


def _variations(data: FilmData, base: Settings) -> Iterator[Variation]:
    cues = base.cues or ()
    cue_sets = {
        "known before release": tuple(cue for cue in cues if cue in _KNOWN_BEFORE_RELEASE),
        "no audience counts": tuple(cue for cue in cues if cue not in _AUDIENCE_COUNTS),
        "no budget": tuple(cue for cue in cues if cue != "budget"),
    }
    changes: list[tuple[str, str, Any]] = [
        *(("train_year", str(year), year) for year in data.counts(str(base.criterion))),
        *(("train_pairs", str(size), size) for size in TRAINING_SIZES),
        *(("cues", name, chosen) for name, chosen in cue_sets.items() if chosen),
        *(("ranking", name, name) for name in (*GROSSES, "imdb_votes", "imdb_score")),
    ]
    impossible = []
    for name, choice, value in changes:
        if value == getattr(base, name):
            continue
        try:
            years = None if name == "train_year" else base.test_years
            selection = select_films(data, replace(base, test_years=years, **{name: value}))
        except MovierevError:
            impossible.append(f"{name} {choice}")
        else:
            yield Variation(name, choice, selection)
    if impossible:
        log.info("Left out for lack of films: %.300s.", ", ".join(impossible))


def run_variations(variations: Sequence[Variation], bench: Bench) -> Robustness:
    base = variations[0].selection
    scales, recovery = flexibility_scales(bench, base.settings.ranks, base.settings.replications)
    if recovery is not None:
        scales["raw"] = _raw_scale(recovery)
    cue_users = [model.name for model in bench.models if not model.ignores_cues]
    scored = score_resumably([variation.selection for variation in variations], bench)
    rows, accuracies = [], []
    for number, (variation, by_draw) in enumerate(zip(variations, scored, strict=True)):
        bench.progress("Analysing", number, len(variations))
        settings = variation.selection.settings
        trials = settings.test_pairs * len(variation.selection.test_years)
        replicates = replicates_of_mean(by_draw / trials, None, settings.seed)[:500]
        scores = Scores(
            bench.models, by_draw.mean(axis=0)[None, :, None], np.array([trials]), replicates
        )
        accuracies.append(
            pd.DataFrame({"variation": number, "model": bench.names, "accuracy": scores.mean})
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
        for name, scale in scales.items():
            users = scale.of([model for model in cue_users if model in scale.scores])
            rows.append(
                described | {"scale": name, "cue_users_only": False} | _findings(scores, scale)
            )
            if 4 <= len(users.scores) < len(scale.scores):
                rows.append(
                    described | {"scale": name, "cue_users_only": True} | _findings(scores, users)
                )

    result = Robustness(pd.DataFrame(rows), pd.concat(accuracies, ignore_index=True), base.settings)
    films = [one.selection.values.assign(variation=number) for number, one in enumerate(variations)]
    origin: dict[str, list[str]] = {}
    for one in variations:
        for variable, collections in one.selection.provenance["origin"].items():
            origin[variable] = list(dict.fromkeys(origin.get(variable, []) + collections))
    listed = [[one.varied, one.choice, asdict(one.selection.settings)] for one in variations]
    bench.record(
        "robustness",
        asdict(base.settings),
        {
            "specifications": result.table,
            "variation_accuracy": result.accuracy,
            "run_films": pd.concat(films),
        },
        data=base.provenance | {"origin": origin, "variations": listed},
        data_sha256=base.checksum,
    )
    return result


def _raw_scale(recovery: Recovery) -> Scale:
    """Recovery accuracy itself, stretched to run from 0 to 1."""
    accuracy = recovery.table.set_index("model")["accuracy"]
    lowest, span = accuracy.min(), accuracy.max() - accuracy.min()
    return Scale((accuracy - lowest) / span, (recovery.replicates - lowest) / span)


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
    }


def latest_robustness(
    selection: Selection, models: Sequence[str], warehouse: Warehouse
) -> Robustness | None:
    """The last robustness run around the same experiment: its data, settings, models and code."""
    with warehouse.reading() as connection:
        clause = "WHERE command = 'robustness' AND data_sha256 = ? ORDER BY run_id DESC"
        for run in select_frame(connection, "runs", clause, [selection.checksum]).to_dict(
            "records"
        ):
            data, recorded = json.loads(run["data"]), json.loads(run["settings"])
            its_models, settings = recorded.pop("models"), Settings.of(**recorded)
            if (
                its_models == list(models)
                and all(
                    getattr(settings, name) == getattr(selection.settings, name)
                    for name in _DEFINING
                )
                and all(
                    data[name] == selection.provenance[name]
                    for name in ("collections", "decisions")
                )
                and json.loads(run["versions"])["model_code"] == code_checksum()
            ):
                table, accuracy = (
                    select_frame(connection, name, "WHERE run_id = ?", [run["run_id"]]).drop(
                        columns="run_id"
                    )
                    for name in ("specifications", "variation_accuracy")
                )
                return Robustness(table, accuracy, settings)
    return None
