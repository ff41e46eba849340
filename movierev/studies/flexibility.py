"""The recovery simulation as a study of its own."""

from dataclasses import asdict, dataclass, replace

from movierev.errors import MovierevError
from movierev.flexibility.recovery import Recovery
from movierev.flexibility.scales import Flexibility
from movierev.flexibility.settings import RecoverySettings
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.runs import RunRecord
from movierev.recording.stored_flexibility import stored_noise_fit, stored_recovery
from movierev.recording.study import Inputs, Study, run_study
from movierev.store.warehouse import Home
from movierev.studies.movies.films import films_for_run
from movierev.studies.movies.pairs import real_differences
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import FilmSettings


@dataclass(frozen=True)
class RecoveryData:
    """With `films`, cues are the differences of their pairs; without, they are normal."""

    settings: RecoverySettings
    films: Selection[FilmSettings] | None = None


def measure_flexibility(
    models: Models = None,
    *,
    replications: int = RecoverySettings.replications,
    cues: int = RecoverySettings.cues,
    cue_sd: float = RecoverySettings.cue_sd,
    correlation: float = RecoverySettings.correlation,
    rows: int = RecoverySettings.rows,
    noise: float = RecoverySettings.noise,
    shift: float = RecoverySettings.shift,
    real_pairs: bool = False,
    seed: int = RecoverySettings.seed,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Recovery:
    """Rank models by how well they recover the choices that the paper's 21 generate.

    The result is stored, and reused while the settings and the code stay the same. `models`,
    `seed`, `home`, `jobs`, `scheduler` and `progress` are as for `evaluate`.

    Args:
        replications: Data sets that each generator makes.
        cues: How many normal cues there are.
        cue_sd: Their standard deviation.
        correlation: Between every two of them.
        rows: Size of the learning set and of the test set.
        noise: The chance that a generated choice is reversed, in both sets.
        shift: How far every cue's mean moves in the test set, in standard deviations.
        real_pairs: Draw the cues from the film pairs of the default `evaluate`.
    """
    settings = RecoverySettings(
        replications=replications,
        cues=cues,
        cue_sd=cue_sd,
        correlation=correlation,
        rows=rows,
        noise=noise,
        shift=shift,
        seed=seed,
    )
    study = replace(STUDY, read=_read_real_pairs) if real_pairs else STUDY
    return run_study(study, settings, (), models, home, jobs, scheduler, progress)


def rank_models(data: RecoveryData, context: RunContext, _: Flexibility) -> Recovery:
    settings, population = data.settings, None
    if data.films is not None:
        population = real_differences(data.films)
        settings = replace(settings, cues=population.shape[1])
    recovery = stored_recovery(settings, context, population)
    return recovery.beside(stored_noise_fit(settings, context, population))


def _read_real_pairs(settings: RecoverySettings, inputs: Inputs) -> RecoveryData:
    if settings.correlation or settings.cues != RecoverySettings.cues:
        raise MovierevError("Real pairs have their own cues. Leave out --cues and --correlation.")
    return RecoveryData(settings, films_for_run(FilmSettings(), inputs.warehouse))


def _record(data: RecoveryData, result: Recovery) -> RunRecord:
    tables, films = {"flexibility": result.table}, data.films
    if films is None:
        return RunRecord(result.settings, tables)
    seen = asdict(films.provenance) | {"settings": asdict(films.settings)}
    return RunRecord(result.settings, tables | {"run_films": films.values}, seen, films.checksum)


def _restore(settings: RecoverySettings, record: RunRecord, _: Inputs) -> RecoveryData:
    if not record.data:
        return RecoveryData(settings)
    film_settings = FilmSettings.recorded(record.data["settings"])
    return RecoveryData(settings, Selection.recorded(film_settings, record))


STUDY = Study(
    RecoverySettings,
    read=lambda settings, _: RecoveryData(settings),
    compute=rank_models,
    record=_record,
    restore=_restore,
    numbers=lambda record: record.tables["flexibility"]["accuracy"].tolist(),
)
