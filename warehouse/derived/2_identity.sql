-- Which film each record is about.

CREATE OR REPLACE MACRO is_imdb_id(id) AS regexp_full_match(id, 'tt(\d{7}|[1-9]\d{7,8})');

CREATE OR REPLACE TEMP TABLE record_films AS
WITH matches AS (
    SELECT title_key(title) AS title_key, year, imdb_id FROM current_decisions WHERE kind = 'match'
),
keyed AS MATERIALIZED (
    SELECT *, title_key(title) AS title_key FROM current_records WHERE problem IS NULL
)
SELECT
    keyed.*,
    CASE
        WHEN is_imdb_id(keyed.imdb_id) THEN keyed.imdb_id
        ELSE matches.imdb_id
    END AS film_id
FROM keyed
LEFT JOIN matches
    ON matches.title_key = keyed.title_key AND matches.year IS NOT DISTINCT FROM keyed.year;

-- IMDb merges duplicate entries, and an id may have been merged more than once.
UPDATE record_films SET film_id = final_id
FROM (
    WITH RECURSIVE merges AS (
        SELECT imdb_id AS old_id, first(text ORDER BY observed_at DESC, text) AS new_id
        FROM record_films
        WHERE variable = 'merged_into' AND is_imdb_id(text)
        GROUP BY imdb_id
    ),
    chains AS (
        SELECT old_id, new_id, 1 AS steps FROM merges
        UNION ALL
        SELECT chains.old_id, merges.new_id, steps + 1
        FROM chains JOIN merges ON merges.old_id = chains.new_id
        WHERE steps < 10
    )
    SELECT old_id, arg_max(new_id, steps) AS final_id FROM chains GROUP BY old_id
)
WHERE film_id = old_id;

CREATE OR REPLACE TABLE films AS
SELECT
    film_id AS imdb_id,
    first(title ORDER BY standing, title) FILTER (title IS NOT NULL) AS title,
    first(year ORDER BY standing, year) FILTER (year IS NOT NULL) AS year
FROM (
    SELECT
        *,
        (
            film_id IS DISTINCT FROM imdb_id,
            NOT names_from_imdb,
            precedence,
            coalesce(-epoch(observed_at), 'inf')
        ) AS standing
    FROM record_films JOIN sources USING (source)
)
WHERE film_id IS NOT NULL
GROUP BY film_id
ORDER BY film_id;

-- Films of the same title and year or, failing any, a year apart. Only a lone candidate is a match.
CREATE OR REPLACE TEMP TABLE candidates AS
WITH names AS (
    SELECT DISTINCT
        film_id, if(variable = 'other_title', title_key(text), title_key) AS title_key, films.year
    FROM record_films JOIN films ON films.imdb_id = film_id
),
unnamed AS (
    SELECT DISTINCT title_key, year FROM record_films WHERE film_id IS NULL
),
nearest AS (
    SELECT title_key, unnamed.year, film_id, abs(names.year - unnamed.year) AS years_apart
    FROM unnamed JOIN names USING (title_key)
    WHERE years_apart <= 1
    QUALIFY years_apart = min(years_apart) OVER (PARTITION BY title_key, unnamed.year)
)
SELECT title_key, year, list(film_id ORDER BY film_id) AS film_ids FROM nearest GROUP BY ALL;

UPDATE record_films SET film_id = film_ids[1]
FROM candidates
WHERE film_id IS NULL
    AND len(film_ids) = 1
    AND candidates.title_key = record_films.title_key
    AND candidates.year = record_films.year;

CREATE OR REPLACE TABLE waiting AS
SELECT
    collection,
    title,
    year,
    CASE
        WHEN title IS NULL THEN 'neither an IMDb id nor a title'
        WHEN year IS NULL THEN 'neither an IMDb id nor a year'
        WHEN film_ids IS NULL THEN 'no film of this title within a year'
        ELSE 'could be ' || array_to_string(film_ids, ' or ')
    END AS reason,
    max(value) FILTER (variable LIKE 'gross%') AS gross,
    count(*) AS records
FROM record_films LEFT JOIN candidates USING (title_key, year)
WHERE film_id IS NULL
GROUP BY ALL
ORDER BY gross DESC, collection, title, year;
