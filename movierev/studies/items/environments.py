"""An environment is one table of items, ready to be scored."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from movierev import limits
from movierev.errors import MovierevError
from movierev.models.base import Floats
from movierev.pairing import count_pairs
from movierev.studies.items.item_table import ItemTable, criterion_column, read_items
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.items.splits import Split, split_items
from movierev.studies.items.summary_rows import without_summary_rows
from movierev.studies.items.tables import NamedTables
from movierev.tabular.columns import UserTable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Environment:
    """There are no `splits` in sample."""

    name: str
    source: UserTable
    items: ItemTable
    summary_rows: list[str]
    splits: list[Split]

    @cached_property
    def cues(self) -> Floats:
        return np.ascontiguousarray(self.items.cues, np.float64)

    @cached_property
    def criterion(self) -> Floats:
        return np.asarray(self.items.criterion, np.float64)


@dataclass(frozen=True)
class ComparisonData:
    """`left_out` has the cause for each table that gave no environment."""

    settings: ComparisonSettings
    given: NamedTables
    environments: list[Environment]
    left_out: dict[str, str]


def prepare_environments(settings: ComparisonSettings, given: NamedTables) -> ComparisonData:
    environments, left_out = [], dict(given.unread)
    for name, source in given.tables.items():
        try:
            environments.append(_environment(name, source, settings))
        except MovierevError as error:
            left_out[name] = str(error)
    name_left_out(left_out, any_remains=bool(environments))
    if len(environments) == 1:
        items = environments[0].items
        settings = replace(
            settings, criterion=str(items.criterion.name), cues=list(items.cues.columns)
        )
    return ComparisonData(settings, given, environments, left_out)


def name_left_out(causes: Mapping[str, str], any_remains: bool) -> None:
    if any_remains:
        for name, cause in causes.items():
            log.warning("%s is left out: %s", name, cause)
    elif len(distinct := set(causes.values())) == 1:
        raise MovierevError(distinct.pop())
    else:
        each = "".join(f"\n{name}: {cause}" for name, cause in causes.items())
        raise MovierevError(f"None of the {len(causes)} tables can be used.{each}")


def _environment(name: str, source: UserTable, settings: ComparisonSettings) -> Environment:
    grid, summaries, cues = source.grid, list[str](), settings.cues
    column = criterion_column(grid, settings.criterion, (name, source.name))
    if source.citation:
        # A published environment has the cues that its authors used, even a constant one.
        cues = cues or [it for it in grid.columns if it.startswith("cue") and it != column]
    elif source.path:
        grid, summaries = without_summary_rows(grid, source.name)
    items = read_items(grid, column, cues)
    source.grid.forget_readings()
    criterion = np.asarray(items.criterion, np.float64)
    if not (pairs := count_pairs(criterion)):
        raise MovierevError(f"No two items differ on {column}, so there are no pairs.")
    limits.require_to_fit(
        min(pairs, settings.most_pairs) * items.cues.shape[1],
        limits.CUE_VALUES,
        "Pairs times cues",
        "Lower --pairs.",
    )
    splits = [] if settings.in_sample else split_items(criterion, settings)
    return Environment(name, source, items, summaries, splits)
