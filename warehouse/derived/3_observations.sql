-- Every valid value of a known film, in order of preference.

CREATE OR REPLACE TABLE observations AS
WITH said AS (
    SELECT
        film_id AS imdb_id, variable, value, value_high, currency, source, collection,
        observed_at, raw_sha256, text
    FROM record_films
    UNION ALL BY NAME
    SELECT
        imdb_id, variable, value, 'correction' AS source, 'correction' AS collection,
        decided_at AS observed_at, reason AS text
    FROM current_decisions
    WHERE kind = 'correct'
),
-- A source has one voice, its newest. The checksum breaks ties without favouring high or low.
voiced AS MATERIALIZED (
    SELECT
        said.*,
        precedence,
        CASE WHEN grows THEN collection ELSE '' END AS within,
        coalesce(currency, 'USD') = 'USD' AS in_dollars,
        in_dollars AND 1 = row_number() OVER (
            PARTITION BY imdb_id, variable, source, within, in_dollars
            ORDER BY observed_at DESC, md5(concat_ws('|', value, value_high, currency, raw_sha256, collection, text))
        ) AS speaks
    FROM said
    JOIN variables USING (variable)
    JOIN sources USING (source)
    SEMI JOIN films USING (imdb_id)
),
support AS (
    SELECT
        imdb_id, variable, within, one.source,
        count(*) > 1
        AND 2 * count(*) FILTER (greatest(one.value, other.value) <= 1.1 * least(one.value, other.value))
            > count(*) AS majority
    FROM voiced AS one JOIN voiced AS other USING (imdb_id, variable, within)
    WHERE one.speaks AND other.speaks AND 'correction' NOT IN (one.source, other.source)
    GROUP BY ALL
),
judged AS (
    SELECT voiced.*, speaks AND coalesce(support.majority, false) AS majority
    FROM voiced LEFT JOIN support USING (imdb_id, variable, within, source)
)
SELECT
    * EXCLUDE (precedence, within, in_dollars, speaks, majority),
    CASE WHEN speaks THEN row_number() OVER (
        PARTITION BY imdb_id, variable, within, speaks
        ORDER BY source <> 'correction', NOT majority, precedence
    ) END AS preference,
    majority
FROM judged
ORDER BY ALL;
