"""Tables that sections build in the same way."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from movierev.report.document import Facts, Table
from movierev.report.wording import model_name


def facts_table(facts: Sequence[tuple[str, str]], details: Sequence[tuple[str, str]] = ()) -> Facts:
    """A summary leaves out the `details`."""
    cells = pd.DataFrame([*facts, *details], columns=["What", "In this run"])
    return Facts("data", cells, "", 2, summary_rows=len(facts))


def table_of_models(
    name: str, cells: pd.DataFrame, caption: str, heading: str = "Model", **layout: Any
) -> Table:
    """A row a model. `cells` is indexed by their names, and its empty columns are left out."""
    shown = without_empty_columns(cells).reset_index(drop=True).rename_axis(columns=None)
    shown.insert(0, heading, cells.index.map(model_name), allow_duplicates=True)
    return Table(name, shown, caption, **layout)


def without_empty_columns(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.fillna("")
    return cells.loc[:, (cells != "").any().to_numpy()]
