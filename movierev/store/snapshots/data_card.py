"""The data card that goes into every snapshot, written from the data."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from movierev.sources.catalog import Source
from movierev.store.known_variables import variables_in

_COVERAGE = """
WITH voices AS (
    SELECT imdb_id, variable AS ranked_by, count(*) AS sources FROM observations
    WHERE preference IS NOT NULL
    GROUP BY ALL
)
SELECT
    coalesce(year::VARCHAR, 'All') AS year,
    count(*) AS films,
    round(min(gross_usd) / 1e6, 1) AS "lowest gross ($M)",
    count(*) FILTER (sources = 1) AS "gross from one source",
    {counts}
FROM top_films JOIN movies USING (imdb_id, year) JOIN voices USING (imdb_id, ranked_by)
GROUP BY ROLLUP (top_films.year)
ORDER BY top_films.year
"""

_TOTALS = """
SELECT
    (SELECT count(*) FROM movies),
    (SELECT count(*) FROM records),
    (SELECT count(*) FROM set_aside),
    (SELECT count(*) FROM waiting),
    (SELECT count(*) FROM conflicts),
    (SELECT count(*) FROM current_decisions)
"""


def data_card(connection: DuckDBPyConnection, sources: Sequence[Source]) -> str:
    [(films, records, set_aside, waiting, conflicts, decisions)] = connection.execute(
        _TOTALS
    ).fetchall()
    measured = variables_in(connection)
    present = {name for (name,) in connection.execute("SELECT variable FROM chosen").fetchall()}
    counts = "".join(
        f'count("{variable.column}") AS "{variable.name}", '
        for variable in measured.values()
        if variable.name in present
    )
    coverage = connection.execute(_COVERAGE.format(counts=counts))
    header = [column[0] for column in coverage.description]
    terms = [
        (source.name, source.title, source.homepage or "", source.licence) for source in sources
    ]
    absent = ", ".join(name for name in measured if name not in present) or "none"
    return f"""# Data card

{films:,} films, from {records:,} records and {decisions:,} decisions. {set_aside:,} records are set
aside as invalid, {waiting:,} rows match no single film, and {conflicts:,} values are in wide
conflict. Variables with no value at all: {absent}.

`movies.csv` has one row a film. It follows from `records.csv` (what each source said),
`origins.csv` (where), `decisions.csv` (corrections, matches and withdrawals) and
`own_variables.csv` (variables that are not built in).
`datapackage.json` gives every column's type and meaning, and every file's SHA-256.

An empty cell is unknown. Amounts in `movies.csv` are US dollars of their day, and times are UTC.
Text that starts with `=`, `+`, `-` or `@`, after any apostrophes, has one more apostrophe in
front, so that a spreadsheet does not run it.

## Sources and terms

{_markdown(["Source", "What it is", "Address", "Terms"], terms)}

## Known values among each year's 100 highest grosses

{_markdown(header, coverage.fetchall())}
"""


def _markdown(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
