"""The values against which a user's table is checked.

Users' tables are not among them: one may itself be wrong, and the result would depend on the order
in which they came.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from movierev.schema import variables
from movierev.sources.records import Film
from movierev.store.snapshots.read import load_movies
from movierev.store.warehouse import Warehouse
from movierev.tabular.grid import plain_name

# A count that grows compares only within one collection, so each comes from its fullest.
_COLLECTED = """
WITH trusted AS (
    SELECT * FROM observations JOIN variables USING (variable)
    WHERE source NOT IN ('table', 'imdb5000', 'correction') AND collection NOT LIKE 'bundled-%'
        AND preference IS NOT NULL AND value IS NOT NULL
),
fullest AS (
    SELECT variable, collection FROM trusted GROUP BY variable, collection
    QUALIFY 1 = row_number() OVER (PARTITION BY variable ORDER BY count(*) DESC, collection)
)
SELECT imdb_id, title, year, variable, arg_min(value, preference) AS value
FROM trusted JOIN films USING (imdb_id) LEFT JOIN fullest USING (variable)
WHERE NOT grows OR trusted.collection = fullest.collection
GROUP BY ALL
"""


class KnownFilms:
    """The bundled films and those that a warehouse has collected, read when first needed."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def values_of(self, rows: Mapping[Any, Film]) -> pd.DataFrame:
        """Each known film's values, under the first row that certainly names it."""
        lines: dict[str, Any] = {}
        for line, (imdb_id, title, year) in rows.items():
            if found := imdb_id or self._by_name.get((plain_name(title or ""), year)):
                lines.setdefault(found, line)
        values = self._films.drop(columns=["title", "year"]).reindex(list(lines))
        return values.set_axis(list(lines.values())).dropna(how="all").dropna(how="all", axis=1)

    @cached_property
    def _films(self) -> pd.DataFrame:
        bundled = load_movies().set_index("imdb_id")
        numeric = bundled.select_dtypes("number")
        names = {v.column: name for name, v in variables().items() if v.column in numeric}
        films = bundled[list(names)].rename(columns=names).astype(float)
        named = bundled[["title", "year"]]
        if self._warehouse.exists():
            with self._warehouse.reading() as connection:
                collected = connection.execute(_COLLECTED).df()
            named = pd.concat([named, collected.set_index("imdb_id")[["title", "year"]]])
            named = named[~named.index.duplicated()]
            films = films.reindex(named.index)
            for name, rows in collected[collected["variable"].isin(list(films))].groupby(
                "variable"
            ):
                values = rows.set_index("imdb_id")["value"].reindex(named.index)
                if not variables()[str(name)].grows:
                    films[name] = values.fillna(films[name])
                elif values.count() > films[name].count():
                    films[name] = values
        return named.join(films)

    @cached_property
    def _by_name(self) -> dict[tuple[str, int | None], str | None]:
        """None for namesakes of one year, since no value under test may choose between them."""
        films = self._films[["title", "year"]].dropna()
        found: dict[tuple[str, int | None], str | None] = {}
        for imdb_id, title, year in films.itertuples():
            name = plain_name(title), int(year)
            found[name] = None if name in found or not name[0] else imdb_id
        return found
