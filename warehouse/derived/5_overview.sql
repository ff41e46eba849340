-- Summaries for people, and for `status`.

-- A year with enough US grosses for a top list is ranked by them, whatever worldwide ones arrive.
-- Wikipedia and Wikidata have US grosses for scattered films, so theirs make no such list.
-- Any other year takes the gross that leaves out fewer of the other's top films.
CREATE OR REPLACE MACRO ranking_gross(top) AS TABLE
SELECT
    year,
    if(
        count(gross_domestic_usd) FILTER (is_listed) >= least(any_value(top), 100)
        OR count(*) FILTER (world_place <= top AND gross_domestic_usd IS NULL)
            <= count(*) FILTER (us_place <= top AND gross_worldwide_usd IS NULL),
        'gross_domestic',
        'gross_worldwide'
    ) AS ranked_by
FROM (
    SELECT
        *,
        row_number() OVER (PARTITION BY year ORDER BY gross_worldwide_usd DESC, imdb_id) AS world_place,
        row_number() OVER (PARTITION BY year ORDER BY gross_domestic_usd DESC, imdb_id) AS us_place,
        imdb_id IN (
            SELECT imdb_id FROM observations
            WHERE variable = 'gross_domestic'
                AND (source NOT IN ('wikipedia', 'wikidata') OR collection LIKE 'bundled-%')
        ) AS is_listed
    FROM movies
    WHERE year IS NOT NULL AND coalesce(gross_domestic_usd, gross_worldwide_usd) IS NOT NULL
)
GROUP BY year;

-- The films that may belong among a year's `top`, but that its ranking cannot place. `ranking` is a
-- gross, or NULL for each year's own. Those of known size come first, the largest leading.
CREATE OR REPLACE MACRO unplaced_films(top, ranking := NULL) AS TABLE
WITH years AS MATERIALIZED (SELECT year, coalesce(ranking, ranked_by) AS ranked_by FROM ranking_gross(top)),
unused AS (
    SELECT
        imdb_id,
        max(value) FILTER (coalesce(currency, 'USD') = 'USD') AS set_aside_usd,
        max({currency: currency, value: value}) FILTER (currency <> 'USD') AS foreign_gross,
        bool_or(value IS NULL) AS is_unread
    FROM (
        SELECT imdb_id, variable, value, currency FROM observations WHERE currency <> 'USD'
        UNION ALL
        SELECT imdb_id, variable, value, currency FROM set_aside
        -- These are the film's own takings, though partial or unclear. Others are just wrong.
        WHERE regexp_matches(problem, 'territory|not a whole|another country|bare|readable|currency|disagree|mid-run|in cinemas')
            AND (value > 0 OR regexp_matches(text, '[1-9]'))
    )
    WHERE variable IN ('gross_domestic', 'gross_worldwide')
    GROUP BY imdb_id
),
known AS MATERIALIZED (
    SELECT
        imdb_id, title, year, imdb_votes, ranked_by, foreign_gross, is_unread, gross_worldwide_usd,
        if(ranked_by = 'gross_domestic', gross_domestic_usd, gross_worldwide_usd) AS gross,
        coalesce(gross_worldwide_usd, gross_domestic_usd) AS other_gross,
        if(gross IS NULL, coalesce(gross_worldwide_usd, greatest(gross_domestic_usd, set_aside_usd)), other_gross) AS size,
        row_number() OVER (PARTITION BY year ORDER BY gross DESC, imdb_id) AS place,
        row_number() OVER (PARTITION BY year ORDER BY size DESC, imdb_id) AS place_by_size
    FROM movies ANTI JOIN doubted_films USING (imdb_id) JOIN years USING (year) LEFT JOIN unused USING (imdb_id)
),
placed AS (SELECT imdb_id, title, year, gross FROM known WHERE gross IS NOT NULL AND place <= top),
unmatched AS (
    SELECT
        min(title) AS title, year, flatten(list(candidates)) AS candidates,
        max(if(ranked_by = 'gross_domestic', gross_domestic, gross_worldwide)) AS gross
    FROM waiting JOIN years USING (year) GROUP BY year, lower(title)
),
-- A row is not missing if a film that it may be is placed, with much the same gross.
missing AS (
    SELECT title, year, gross, true AS waits FROM unmatched
    WHERE gross IS NOT NULL AND NOT EXISTS (
        FROM placed
        WHERE list_contains(candidates, placed.imdb_id)
            AND placed.gross > unmatched.gross / 2 AND placed.gross < unmatched.gross * 2
    )
)
SELECT imdb_id, title, year, reason FROM (
    SELECT NULL::VARCHAR AS imdb_id, title, year, 'no match' AS reason, gross AS size
    FROM (FROM missing UNION ALL BY NAME SELECT year, gross, false AS waits FROM placed)
    QUALIFY waits AND row_number() OVER (PARTITION BY year ORDER BY gross DESC, waits, title) <= top
    UNION ALL BY NAME
    SELECT
        imdb_id, title, year, imdb_votes,
        CASE
            WHEN gross_worldwide_usd IS NULL AND foreign_gross IS NOT NULL THEN 'no gross in dollars'
            WHEN other_gross IS NULL THEN 'no usable gross'
            WHEN ranked_by = 'gross_domestic' THEN 'no US gross'
            ELSE 'no worldwide gross'
        END AS reason,
        if(place_by_size <= top, size, NULL) AS size,
        -- There are no exchange rates here, so each currency's largest lead.
        row_number() OVER (PARTITION BY foreign_gross.currency ORDER BY foreign_gross.value DESC, imdb_votes DESC, imdb_id) AS turn
    FROM known
    WHERE gross IS NULL AND (
        known.size IS NOT NULL AND place_by_size <= top
        OR gross_worldwide_usd IS NULL AND foreign_gross IS NOT NULL
        OR known.size IS NULL AND is_unread
    )
)
ORDER BY size DESC, turn, imdb_votes DESC, year, title, imdb_id;

CREATE OR REPLACE TABLE top_films AS
SELECT
    imdb_id,
    title,
    year,
    row_number() OVER (PARTITION BY year ORDER BY gross_usd DESC, imdb_votes DESC, imdb_id) AS place,
    ranked_by,
    gross_usd
FROM (
    SELECT *, if(ranked_by = 'gross_domestic', gross_domestic_usd, gross_worldwide_usd) AS gross_usd
    FROM movies ANTI JOIN doubted_films USING (imdb_id) LEFT JOIN ranking_gross(100) USING (year)
    WHERE year IS NOT NULL
)
QUALIFY place <= 100
ORDER BY year, place;

CREATE OR REPLACE TABLE coverage AS
WITH known AS (
    SELECT year, variable, count(*) FILTER (value IS NOT NULL OR label IS NOT NULL) AS known
    FROM top_films JOIN observations USING (imdb_id) JOIN variables USING (variable)
    WHERE preference = 1
    GROUP BY year, variable, if(grows, collection, '')
)
SELECT year, variable, films, coalesce(max(known), 0) AS known
FROM (SELECT year, count(*) AS films FROM top_films GROUP BY year)
CROSS JOIN variables
LEFT JOIN known USING (year, variable)
GROUP BY ALL
ORDER BY year, variable;

CREATE OR REPLACE VIEW accuracy AS
SELECT run_id, model, own.accuracy, further.mean, rank_score
FROM (SELECT run_id, model, sum(correct) / sum(trials) AS accuracy FROM scores GROUP BY ALL) AS own
LEFT JOIN (SELECT run_id, model, sum(correct) / sum(trials) AS mean FROM draw_scores GROUP BY ALL) AS further
    USING (run_id, model)
LEFT JOIN flexibility USING (run_id, model)
ORDER BY run_id, own.accuracy DESC, model;
