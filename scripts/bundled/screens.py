"""Find figures that an upstream table attached to the wrong film.

FiveThirtyEight looked its money up by title, and OMDb its critics' data, so an original, a remake
or a television namesake often carries another film's figures.
"""

from pathlib import Path

from duckdb import DuckDBPyConnection

BORROWED = "the same gross stands under another film, and no second source confirms it for this one"
OBSCURE = "a large gross from one source on an entry with under 1,000 votes"

_SUSPECTS = """
WITH grosses AS (
    SELECT imdb_id, title_key(title) AS title_key, year, source, value, imdb_votes
    FROM observations JOIN movies USING (imdb_id)
    WHERE variable = 'gross_domestic'
),
unconfirmed AS (
    SELECT * FROM grosses AS own
    WHERE source <> 'vega' AND NOT EXISTS (
        FROM grosses AS other
        WHERE other.imdb_id = own.imdb_id AND other.source <> own.source
            AND abs(other.value / own.value - 1) < 0.2
    )
)
SELECT imdb_id, source, CASE
    WHEN EXISTS (
        FROM grosses AS other
        WHERE other.imdb_id <> own.imdb_id AND (
            other.title_key = own.title_key AND abs(other.value / own.value - 1) < 0.02
            OR other.value = own.value AND own.value % 100 <> 0
        )
    ) THEN $borrowed
    -- Large-format documentaries really do earn much on few votes; OMDb's have no namesake.
    WHEN value > 1e7 AND imdb_votes < 1000 AND (source <> 'omdb' OR EXISTS (
        FROM films
        WHERE films.imdb_id <> own.imdb_id AND title_key(films.title) = own.title_key
    )) THEN $obscure
END AS problem
FROM unconfirmed AS own
WHERE problem IS NOT NULL
"""

_SET_ASIDE = """
UPDATE records SET problem = suspects.problem
FROM suspects
WHERE records.imdb_id = suspects.imdb_id AND records.source = suspects.source
    AND records.variable IN ('budget', 'gross_domestic', 'gross_worldwide', 'critic_reviews')
"""

_SET_ASIDE_DOUBTED = """
UPDATE records SET problem = 'model-labelled: ' || doubt
FROM read_csv($file) AS doubted
WHERE (records.source, records.title, records.year) = (doubted.source, doubted.title, doubted.year)
    AND records.variable = doubted.variable
"""


def set_aside_misattributed(connection: DuckDBPyConnection) -> None:
    """Mark all that a suspect row says, but for what OMDb has from IMDb by id."""
    reasons = {"borrowed": BORROWED, "obscure": OBSCURE}
    connection.execute(f"CREATE TEMP TABLE suspects AS {_SUSPECTS}", reasons)
    connection.execute(_SET_ASIDE)
    connection.execute(_SET_ASIDE_DOUBTED, {"file": str(Path(__file__).with_name("doubted.csv"))})
