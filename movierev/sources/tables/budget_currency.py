"""Lists copied from IMDb keep a foreign budget in its own currency, and drop the sign."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from movierev.schema import variables
from movierev.sources.records import Record
from movierev.sources.tables.agreement import Agreement
from movierev.sources.tables.column_meanings import texts_of
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.tabular.grid import Grid

_AMERICAN = re.compile(r"(?i)\b(USA?\b|U\.S\.|United States|America\b)")

log = logging.getLogger(__name__)


def without_foreign_budgets(
    budgets: dict[Any, Record],
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    known: pd.DataFrame,
) -> dict[Any, Record]:
    """A foreign film's bare figure is dollars only if its known budget, or nearly all, agree."""
    countries, languages = (texts_of(grid, mapping, name) for name in ("country", "language"))

    def is_foreign(line: Any) -> bool:
        if line in countries:
            return not _AMERICAN.search(countries[line])
        return not languages.get(line, "en").lower().startswith("en")

    bare = {
        line: record.value
        for line, record in budgets.items()
        if record.value and not (record.currency or record.problem) and is_foreign(line)
    }
    if not bare:
        return budgets
    dollars = known.get("budget", pd.Series(dtype=float))
    matching = Agreement.between(variables()["budget"], pd.Series(bare), dollars).matching
    doubted = bare.keys() - set(matching.index[matching])
    if not doubted or (len(matching) >= 10 and matching.mean() >= 0.9):
        return budgets
    option = column_option(mapping["budget"].column, "budget:USD")
    log.warning(
        "Budgets of films from outside the US state no currency, so %d are set aside. If they are "
        "dollars, add %s (or the code of their currency, such as GBP).",
        len(doubted),
        option,
    )
    problem = f"a foreign budget has no stated currency; for dollars, add {option}"
    return budgets | {line: budgets[line]._replace(problem=problem) for line in doubted}
