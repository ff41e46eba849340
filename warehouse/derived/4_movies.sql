-- One value for each film and variable. `years` is NULL for all, or a run's years with its training
-- year first: a run takes each growing count from the collection that is fullest in those, and from
-- no other. For all years, the next fullest fill its gaps, so that no import takes a count away.

CREATE OR REPLACE MACRO chosen_in(years) AS TABLE
WITH speaking AS NOT MATERIALIZED (
    SELECT observations.*, year, grows
    FROM observations JOIN films USING (imdb_id) JOIN variables USING (variable)
    WHERE preference = 1 AND (years IS NULL OR list_contains(years, year))
),
best AS MATERIALIZED (
    SELECT imdb_id, variable, value, source, collection, observed_at, year, grows FROM speaking
),
top AS (
    SELECT DISTINCT imdb_id, true AS is_top FROM best
    WHERE variable LIKE 'gross%' AND year IS NOT NULL AND value IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY year, variable ORDER BY value DESC, imdb_id) <= 100
),
-- A count that these films lack is what would cost the default run a film.
ready AS (
    SELECT imdb_id, count(*) OVER (PARTITION BY any_value(year)) AS ready_films
    FROM best SEMI JOIN top USING (imdb_id)
    WHERE variable IN ('budget', 'imdb_score') AND value IS NOT NULL
    GROUP BY imdb_id HAVING count(DISTINCT variable) = 2
),
-- A film without critic reviews is lost to that run anyway, so it speaks for no other count.
reviews AS (FROM best SEMI JOIN top USING (imdb_id) WHERE variable = 'critic_reviews'),
reviewed AS (
    SELECT imdb_id, count(ready_films) OVER (PARTITION BY year) AS reviewed_films
    FROM reviews LEFT JOIN ready USING (imdb_id)
    WHERE collection = (SELECT collection FROM reviews GROUP BY ALL ORDER BY count(*) DESC, 1 LIMIT 1)
    QUALIFY ready_films IS NOT NULL AND count(*) OVER (PARTITION BY year) >= 50
),
yearly AS (
    SELECT
        variable, collection, year,
        count(is_top) AS top_films, count(*) AS all_films, max(observed_at) AS newest,
        if(
            variable <> 'critic_reviews' AND count(reviewed_films) > 0,
            count(reviewed_films) / max(reviewed_films),
            count(ready_films) / max(ready_films)
        ) AS ready_share
    FROM best
    LEFT JOIN top USING (imdb_id) LEFT JOIN ready USING (imdb_id) LEFT JOIN reviewed USING (imdb_id)
    WHERE grows AND source <> 'correction'
    GROUP BY variable, collection, year
),
fullest AS (
    SELECT variable, collection, row_number() OVER (
        PARTITION BY variable
        ORDER BY
            count(*) FILTER (top_films >= 50 AND year = years[1]) DESC,
            count(*) FILTER (top_films >= 50) DESC,
            min(ready_share) FILTER (top_films >= 50) DESC,
            min(top_films) FILTER (top_films >= 50) DESC,
            sum(top_films) DESC, sum(all_films) DESC, max(newest) DESC, collection
    ) AS place
    FROM yearly
    GROUP BY variable, collection
)
SELECT * EXCLUDE (year, grows) FROM speaking WHERE NOT grows
UNION ALL
SELECT speaking.* EXCLUDE (year, grows)
FROM speaking LEFT JOIN fullest USING (variable, collection)
WHERE grows AND (source = 'correction' OR place = 1 OR years IS NULL)
QUALIFY 1 = row_number() OVER (PARTITION BY imdb_id, variable ORDER BY source <> 'correction', place);

CREATE OR REPLACE TABLE chosen AS FROM chosen_in(NULL::BIGINT[]) ORDER BY imdb_id, variable;

-- store/derive.py fills in a column for each row of `variables`.
CREATE OR REPLACE TABLE movies AS
WITH wide AS (
    SELECT imdb_id, title, year, $variable_columns
    FROM films LEFT JOIN chosen USING (imdb_id)
    GROUP BY imdb_id, title, year
)
SELECT
    imdb_id,
    title,
    year,
    CASE WHEN gross_domestic_usd IS NOT NULL AND year IS NOT NULL AND NOT "is doubted" THEN
        row_number() OVER (PARTITION BY year, "is doubted" ORDER BY gross_domestic_usd DESC, imdb_id)
    END AS rank,
    * EXCLUDE (imdb_id, title, year, "is doubted")
FROM (SELECT *, imdb_id IN (FROM doubted_films) AS "is doubted" FROM wide)
ORDER BY year, rank, imdb_id;

CREATE OR REPLACE VIEW conflicts AS
FROM (
    SELECT
        imdb_id, title, year, variable, chosen.value, chosen.source,
        other.value AS other_value, other.source AS other_source
    FROM chosen
    JOIN observations AS other USING (imdb_id, variable)
    JOIN films USING (imdb_id)
    JOIN variables USING (variable)
    -- One source also conflicts with itself, where no date says which of its values is the newer.
    WHERE (
            other.preference > 1
            OR other.source = chosen.source
            AND other.observed_at IS NOT DISTINCT FROM chosen.observed_at
            AND coalesce(other.currency, 'USD') = 'USD'
            AND (NOT grows OR other.collection = chosen.collection)
        )
        AND chosen.source <> 'correction'
        AND abs(chosen.value - other.value) > 0.25 * least(abs(chosen.value), abs(other.value))
    UNION ALL
    SELECT imdb_id, title, year, world.variable, world.value, world.source, us.value, 'the US gross of ' || us.source
    FROM chosen AS world JOIN chosen AS us USING (imdb_id) JOIN films USING (imdb_id)
    WHERE world.variable = 'gross_worldwide' AND us.variable = 'gross_domestic' AND world.value < us.value
)
ORDER BY abs(value - other_value) DESC, imdb_id, variable, other_source, other_value;
