-- Which film each record is about.

-- $identify: here movierev/store/identity/ writes `films` and `identities`.

CREATE OR REPLACE VIEW identified_records AS
SELECT
    current_records.* REPLACE (coalesce(current_records.problem, found.problem) AS problem),
    if(found.collection IS NULL, current_records.imdb_id, found.imdb_id) AS film_id
FROM current_records LEFT JOIN identities AS found
    ON found.collection = current_records.collection
    AND found.raw_sha256 = current_records.raw_sha256
    AND found.given_id IS NOT DISTINCT FROM current_records.imdb_id
    AND found.title IS NOT DISTINCT FROM current_records.title
    AND found.year IS NOT DISTINCT FROM current_records.year;

-- A decision keeps the id or key that its film had at the time.
CREATE OR REPLACE VIEW film_aliases AS
SELECT alias, min(imdb_id) AS imdb_id FROM identities
WHERE alias NOT IN (SELECT imdb_id FROM films)
GROUP BY alias;

-- Each may be another film, and so has no place in a ranking.
CREATE OR REPLACE VIEW doubted_films AS
SELECT DISTINCT imdb_id FROM identities WHERE imdb_id IS NOT NULL AND len(candidates) > 0;

CREATE OR REPLACE TABLE waiting AS
WITH unplaced AS (
    SELECT
        said.collection, said.title, said.year, any_value(candidates) AS candidates, count(*) AS records,
        max(value) FILTER (variable LIKE 'gross%') AS gross,
        max(value) FILTER (variable = 'gross_domestic' AND coalesce(currency, 'USD') = 'USD') AS domestic,
        max(value) FILTER (variable = 'gross_worldwide' AND coalesce(currency, 'USD') = 'USD') AS worldwide
    FROM current_records AS said JOIN identities AS found
        ON found.collection = said.collection AND found.raw_sha256 = said.raw_sha256
        AND found.given_id IS NOT DISTINCT FROM said.imdb_id
        AND found.title IS NOT DISTINCT FROM said.title
        AND found.year IS NOT DISTINCT FROM said.year
    WHERE said.problem IS NULL AND found.problem IS NULL
        AND (found.imdb_id IS NULL OR len(candidates) > 0)
    GROUP BY said.collection, said.raw_sha256, said.imdb_id, said.title, said.year
)
SELECT
    collection,
    title,
    year,
    CASE
        WHEN title IS NULL THEN 'neither an IMDb id nor a title'
        WHEN year IS NULL THEN 'neither an IMDb id nor a year'
        WHEN len(candidates) = 0 THEN 'no known film fits it'
        ELSE 'could be ' || array_to_string(candidates, ' or ')
    END AS reason,
    gross,
    records,
    domestic AS gross_domestic,
    worldwide AS gross_worldwide,
    candidates
FROM unplaced
ORDER BY gross DESC, 1, 2, 3, domestic, records;
