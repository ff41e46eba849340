"""Find grosses that were taken in mid-run, and worldwide ones that are only the US's."""

import pandas as pd
from duckdb import DuckDBPyConnection

from bundled.readers import STILL_EARNING
from movierev.sources.catalog import SOURCES

_GROSSES = """
CREATE TEMP TABLE grosses AS
SELECT
    records.rowid AS record, source, imdb_id, variable, value,
    observed_at, gross_domestic_usd, box_office,
    max(value) FILTER (variable = 'gross_domestic')
        OVER (PARTITION BY source, records.title, records.year) AS own_domestic,
    max(value) FILTER (source <> 'omdb' AND problem IS NULL)
        OVER (PARTITION BY imdb_id, variable) AS beside_omdb,
    released
FROM records LEFT JOIN movies USING (imdb_id) LEFT JOIN evidence USING (imdb_id)
WHERE variable IN ('gross_domestic', 'gross_worldwide')
"""

# OMDb stopped updating many grosses in the spring of 2010: Kick-Ass has its first weekend's.
_PROBLEMS = """
SELECT record, CASE
    WHEN source = 'omdb' THEN CASE
        WHEN value < 0.8 * beside_omdb THEN 'far below another source, so probably taken in mid-run'
        WHEN beside_omdb IS NOT NULL THEN NULL
        WHEN released BETWEEN '2010-03-01' AND '2010-04-30'
            THEN 'unconfirmed, and of spring 2010, when OMDb kept many grosses from mid-run'
        WHEN observed_at - released BETWEEN INTERVAL 0 DAY AND $us_run
            THEN 'still in cinemas when the table was made'
    END
    WHEN variable = 'gross_domestic' THEN NULL
    WHEN value <= own_domestic OR value <= gross_domestic_usd
        THEN 'no higher than the US gross, so the other territories are probably missing'
    WHEN box_office > 1.25 * value THEN 'far below the box office on Wikidata'
    WHEN released > $made_by - $world_run AND coalesce(box_office > 1.1 * value, true)
        THEN 'still in cinemas when the table was made, and not confirmed since'
END AS problem
FROM grosses
"""


def set_aside_partial(connection: DuckDBPyConnection, evidence: pd.DataFrame) -> None:
    """`evidence` has `imdb_id`, the day `released`, and a `box_office` of unstated territory."""
    connection.register("evidence", evidence)
    connection.execute(_GROSSES)
    runs = {
        "us_run": STILL_EARNING["gross_domestic"],
        "world_run": STILL_EARNING["gross_worldwide"],
    }
    connection.execute(
        f"UPDATE records SET problem = found.problem FROM ({_PROBLEMS}) AS found "
        "WHERE records.rowid = record AND records.problem IS NULL",
        runs | {"made_by": SOURCES["fivethirtyeight"].made_by},
    )
