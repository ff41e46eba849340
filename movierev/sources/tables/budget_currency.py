"""Lists copied from IMDb keep a foreign budget in its own currency, and drop the sign."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from movierev.schema import variables
from movierev.sources.tables.agreement import Agreement
from movierev.sources.tables.cell_values import with_problem
from movierev.sources.tables.column_meanings import texts_of
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.tabular.grid import Grid

_AMERICAN = re.compile(r"(?i)\b(USA?\b|U\.S\.|United States|America\b)")

log = logging.getLogger(__name__)


def without_foreign_budgets(
    budgets: pd.DataFrame,
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    known: pd.DataFrame,
) -> pd.DataFrame:
    """A foreign film's bare figure is dollars only if its known budget, or nearly all, agree."""
    countries, languages = (texts_of(grid, mapping, name) for name in ("country", "language"))

    def is_foreign(line: Any) -> bool:
        if line in countries:
            return not _AMERICAN.search(countries[line])
        return not languages.get(line, "en").lower().startswith("en")

    bare = budgets["value"][budgets["currency"].isna() & budgets["problem"].isna()].dropna()
    bare = bare.loc[list(filter(is_foreign, bare.index))]
    if bare.empty:
        return budgets
    dollars = known.get("budget", pd.Series(dtype=float))
    matching = Agreement.between(variables()["budget"], bare, dollars).matching
    doubted = bare.index.difference(matching.index[matching])
    if doubted.empty or (len(matching) >= 10 and matching.mean() >= 0.9):
        return budgets
    option = column_option(mapping["budget"].column, "budget:USD")
    log.warning(
        "Budgets of films from outside the US state no currency, so they are set aside. If they "
        "are dollars, add %s (or the code of their currency, such as GBP).",
        option,
    )
    problem = f"a foreign budget has no stated currency; for dollars, add {option}"
    return with_problem(budgets, doubted, problem)
