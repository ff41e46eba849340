-- Summaries for people, and for `status`.

-- A year is ranked by US gross, unless too few films have one and its biggest mostly lack it.
-- Once it has enough for a top list, no number of worldwide grosses changes that.
CREATE OR REPLACE MACRO ranking_gross(top) AS TABLE
SELECT
    year,
    if(
        count(gross_domestic_usd) >= least(any_value(top), count(gross_worldwide_usd))
        OR avg((gross_domestic_usd IS NOT NULL)::INTEGER) FILTER (place <= top) >= 0.75,
        'gross_domestic',
        'gross_worldwide'
    ) AS ranked_by
FROM (
    SELECT *, row_number() OVER (PARTITION BY year ORDER BY gross_worldwide_usd DESC, imdb_id) AS place
    FROM movies
    WHERE year IS NOT NULL AND coalesce(gross_domestic_usd, gross_worldwide_usd) IS NOT NULL
)
GROUP BY year;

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
