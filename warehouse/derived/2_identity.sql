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

CREATE OR REPLACE TEMP TABLE record_films AS FROM identified_records WHERE problem IS NULL;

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
        collection, raw_sha256, imdb_id AS given_id, title, year, count(*) AS records,
        max(value) FILTER (variable LIKE 'gross%') AS gross,
        max(value) FILTER (variable = 'gross_domestic' AND coalesce(currency, 'USD') = 'USD') AS domestic,
        max(value) FILTER (variable = 'gross_worldwide' AND coalesce(currency, 'USD') = 'USD') AS worldwide
    FROM record_films WHERE film_id IS NULL OR film_id IN (FROM doubted_films) GROUP BY ALL
)
SELECT
    unplaced.collection,
    unplaced.title,
    unplaced.year,
    CASE
        WHEN unplaced.title IS NULL THEN 'neither an IMDb id nor a title'
        WHEN unplaced.year IS NULL THEN 'neither an IMDb id nor a year'
        WHEN len(candidates) = 0 THEN 'no known film fits it'
        ELSE 'could be ' || array_to_string(candidates, ' or ')
    END AS reason,
    gross,
    records,
    domestic AS gross_domestic,
    worldwide AS gross_worldwide,
    candidates
FROM unplaced JOIN identities AS found
    ON (found.collection, found.raw_sha256) = (unplaced.collection, unplaced.raw_sha256)
    AND found.given_id IS NOT DISTINCT FROM unplaced.given_id
    AND found.title IS NOT DISTINCT FROM unplaced.title
    AND found.year IS NOT DISTINCT FROM unplaced.year
WHERE found.imdb_id IS NULL OR len(candidates) > 0
ORDER BY gross DESC, 1, 2, 3, domestic, records;
