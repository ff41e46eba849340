"""Fix each row to its film, and drop what would cost every load time without adding a value."""

from duckdb import DuckDBPyConnection

from movierev.sources.records import OTHER_TITLE, TITLE

# The first source that has a detail gives it. vega names one genre only, but has US dates.
DETAIL_SOURCES = {
    "runtime": ["omdb", "wikidata", "vega"],
    "genres": ["omdb", "wikidata", "vega"],
    "certificate": ["omdb", "vega", "wikidata"],
    "release_date": ["vega", "omdb"],
}

# A decided match, or the lone film of that title in the same year or, failing any, a year apart.
BY_NAME = """
WITH names AS (
    SELECT DISTINCT title_key(records.title) AS key, films.year, imdb_id
    FROM records JOIN films USING (imdb_id) WHERE problem IS NULL
),
unnamed AS (SELECT DISTINCT source, title, year FROM records WHERE is_imdb_id(imdb_id) IS NOT TRUE),
fits AS (
    SELECT unnamed.*, imdb_id, abs(names.year - unnamed.year) AS distance
    FROM unnamed JOIN names ON key = title_key(title) AND abs(names.year - unnamed.year) <= 1
    UNION ALL
    SELECT unnamed.*, imdb_id, -1 FROM unnamed JOIN current_decisions USING (title, year)
),
nearest AS (FROM fits QUALIFY distance = min(distance) OVER (PARTITION BY source, title, year))
SELECT source, title, year, min(imdb_id) AS film_id FROM nearest GROUP BY ALL HAVING count(*) = 1
"""
BY_EVIDENCE = """
SELECT DISTINCT source, title, year, film_id FROM identified_records
WHERE is_imdb_id(film_id) AND is_imdb_id(imdb_id) IS NOT TRUE
"""

# With an id, a row could rename a film that OMDb lacks. Its own title then stays as another one.
_PIN = f"""
CREATE OR REPLACE TEMP TABLE pins AS
SELECT
    matched.*, films.title AS film_title, films.year AS film_year,
    film_id IN (SELECT imdb_id FROM records WHERE source = 'omdb') AS is_named
FROM matched JOIN films ON films.imdb_id = film_id;

INSERT INTO records BY NAME
SELECT DISTINCT
    source, collection, raw_sha256, parser_version, film_id AS imdb_id, film_title AS title,
    film_year AS year, '{OTHER_TITLE}' AS variable, records.title AS text
FROM records JOIN pins USING (source, title, year)
WHERE NOT is_named AND records.title <> film_title;

UPDATE records SET
    imdb_id = film_id,
    title = if(is_named, records.title, film_title),
    year = if(is_named, records.year, film_year)
FROM pins
WHERE (records.source, records.title, records.year) = (pins.source, pins.title, pins.year)
    AND is_imdb_id(records.imdb_id) IS NOT TRUE
"""

_DROP_LESSER_DETAILS = """
DELETE FROM records WHERE variable = $variable AND rowid NOT IN (
    SELECT rowid FROM records
    WHERE variable = $variable AND problem IS NULL AND is_imdb_id(imdb_id)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY imdb_id ORDER BY list_position($sources, source), text, value, title, year
    )
)
"""

_DROP_REPEATED_NAMES = f"""
DELETE FROM records AS own
WHERE variable = '{TITLE}' AND problem IS NULL AND EXISTS (
    FROM records AS other
    WHERE other.variable <> '{TITLE}' AND other.problem IS NULL
        AND other.source IN (own.source, 'omdb')
        AND (other.imdb_id, title_key(other.title), other.year)
            = (own.imdb_id, title_key(own.title), own.year)
)
"""


def pin_matches(connection: DuckDBPyConnection, matches: str) -> None:
    """Write each matched row's film into its records, so that no later namesake can move it."""
    connection.execute(f"CREATE OR REPLACE TEMP TABLE matched AS {matches}")
    connection.execute(_PIN)


def drop_repeats(connection: DuckDBPyConnection) -> None:
    """Keep one valid record of each film's detail, and no bare name that others repeat."""
    for variable, sources in DETAIL_SOURCES.items():
        connection.execute(_DROP_LESSER_DETAILS, {"variable": variable, "sources": sources})
    connection.execute(_DROP_REPEATED_NAMES)
