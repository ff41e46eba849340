"""The zoo on any tables of items: which of two is higher on the criterion?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from movierev.datasets.catalog import DATASETS
from movierev.progress import Progress, silent
from movierev.recording.context import Models
from movierev.recording.runs import RunRecord
from movierev.recording.study import Inputs, Study, run_study
from movierev.store.warehouse import Home
from movierev.studies.items.comparison import Comparison, score_items
from movierev.studies.items.environments import ComparisonData, prepare_environments
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.items.tables import NamedTables, TablesLike, published_tables, read_tables
from movierev.studies.own_tables import record_tables, unchanged_table


def compare(
    table: TablesLike,
    criterion: str | Iterable[str] | Mapping[str, str] | None = None,
    *,
    cues: str | Iterable[str] | None = None,
    in_sample: bool = ComparisonSettings.in_sample,
    folds: int = ComparisonSettings.folds,
    repeats: int = ComparisonSettings.repeats,
    train_items: int | None = None,
    median_split: bool = ComparisonSettings.median_split,
    pairs: int | None = None,
    ranks: str = ComparisonSettings.ranks,
    replications: int = ComparisonSettings.replications,
    seed: int = ComparisonSettings.seed,
    encoding: str | None = None,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Have the models say which of two items is higher on `criterion`.

    Each table is an environment, and counts once. One of many that cannot be used is left out, and
    named. A missing cue does not tell two items apart. Tied pairs, repeated rows and items without
    a criterion are left out. `replications`, `seed`, `models`, `home`, `jobs`, `scheduler` and
    `progress` are as for `evaluate`.

    Args:
        table: A file or a DataFrame, one row an item. Or many: a list of them, a dict of them by
            name, a folder, or the name of a published data set.
        criterion: The column on which items are compared; by default the one named "criterion".
            Where tables differ, a list of which each has one, or a dict by the tables' names.
        cues: Columns; by default every one that is neither text nor like an id.
        in_sample: Fit and score all pairs, rather than cross-validate by item.
        folds: Parts into which the items are split.
        repeats: How often they are split.
        train_items: Learn from this many items and test on the rest, twice in each repeat.
        median_split: Make each cue binary, at the median of the training items.
        pairs: The most pairs to train or test on at once; beyond it they are drawn at random.
        encoding: That of a text file which is not Unicode, such as "cp1250".
        ranks: "measured", "noise", "paper", or "none" to leave flexibility out.
    """
    settings = ComparisonSettings(
        criterion=criterion,
        cues=cues,
        in_sample=in_sample,
        folds=folds,
        repeats=repeats,
        train_items=train_items,
        median_split=median_split,
        pairs=pairs,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    given = read_tables(table, encoding)
    study = replace(STUDY, read=lambda settings, inputs: prepare_environments(settings, given))
    tables = list(given.tables.values())
    return run_study(study, settings, tables, models, home, jobs, scheduler, progress)


def _read(settings: ComparisonSettings, inputs: Inputs) -> ComparisonData:
    return prepare_environments(settings, NamedTables({it.name: it for it in inputs.tables}, {}))


def _record(data: ComparisonData, result: Comparison) -> RunRecord:
    """The tables that were left out are not needed again, so only their causes are kept."""
    record = record_tables(data, result)
    used = {name: data.given.tables[name] for name in result.environments["environment"]}
    places = {name: [it.path, it.sha256, it.encoding] for name, it in used.items()}
    return replace(record, data={**record.data, "tables": places, "left_out": result.left_out})


def _restore(settings: ComparisonSettings, record: RunRecord, inputs: Inputs) -> ComparisonData:
    if "tables" not in record.data:  # recorded by 0.1.0
        return _read(settings, replace(inputs, tables=[unchanged_table(*record.data["files"][0])]))
    published = cache(published_tables)
    tables = {
        name: published(DATASETS[path])[name.removeprefix(f"{path}/")]
        if path in DATASETS
        else unchanged_table(path, *checks)
        for name, (path, *checks) in record.data["tables"].items()
    }
    return prepare_environments(settings, NamedTables(tables, record.data["left_out"]))


STUDY = Study(
    ComparisonSettings, _read, score_items, _record, _restore, lambda kept: kept.data["accuracy"]
)
