-- Every valid value of a known film, in order of preference.

-- Of a source's undated files the fullest speaks, for every film and variable that it has.
CREATE OR REPLACE TEMP TABLE files AS
SELECT
    collection, raw_sha256, any_value(parser_version) AS parser_version,
    row_number() OVER (ORDER BY count(*) DESC, collection, raw_sha256) AS file_order
FROM current_records GROUP BY collection, raw_sha256;

-- The planner underrates the records, and would hold them in memory instead of the short tables.
SET disabled_optimizers = 'join_order, build_side_probe_side';

-- `file_order` also stands for the file's checksum, which is longer than all the rest.
CREATE OR REPLACE TEMP TABLE said AS
WITH statements AS (
    SELECT
        film_id AS imdb_id, variable, value, value_high, currency, source, collection,
        observed_at, text, file_order,
        if(kind = 'number', NULL, text) AS label
    FROM identified_records JOIN files USING (collection, raw_sha256) JOIN variables USING (variable)
    WHERE problem IS NULL
        AND (NOT own OR (collection, variable) IN (SELECT collection, variable FROM own_variables))
    UNION ALL BY NAME
    SELECT
        coalesce(film_aliases.imdb_id, decided.imdb_id) AS imdb_id,
        variable, value, 'correction' AS source, 'correction' AS collection,
        decided_at AS observed_at, reason AS text, label
    FROM current_decisions AS decided LEFT JOIN film_aliases ON alias = decided.imdb_id
    WHERE kind = 'correct'
)
SELECT
    statements.*,
    precedence,
    is_copy,
    CASE WHEN grows THEN collection ELSE '' END AS within,
    coalesce(currency, 'USD') = 'USD' AS in_dollars,
    NULL::VARCHAR AS problem
FROM statements
JOIN variables USING (variable)
JOIN sources USING (source)
SEMI JOIN films USING (imdb_id);

RESET disabled_optimizers;

CREATE OR REPLACE TEMP TABLE contested AS
SELECT hash(imdb_id, variable) FROM said GROUP BY ALL HAVING count(*) > 1;

CREATE OR REPLACE TEMP MACRO agree(one, other) AS greatest(one, other) <= 1.1 * least(one, other);

-- The values of one variable, or of all for NULL, with the preference of each.
CREATE OR REPLACE TEMP MACRO preferred(wanted) AS TABLE
WITH valid AS NOT MATERIALIZED (
    -- Most values of a long table have no rival, and need no sorting.
    SELECT *, hash(imdb_id, variable) IN (FROM contested) AS has_rival
    FROM said WHERE problem IS NULL AND (wanted IS NULL OR variable = wanted)
),
-- A source has one voice, its newest. The checksum breaks ties without favouring high or low.
voiced AS MATERIALIZED (
    SELECT
        *,
        in_dollars AND 1 = row_number() OVER (
            PARTITION BY imdb_id, variable, source, within, in_dollars
            ORDER BY observed_at DESC, file_order, md5(concat_ws('|', value, value_high, currency, text))
        ) AS speaks
    FROM valid WHERE has_rival
),
-- Tables are mostly copies of a few sites, so their agreement with a source proves nothing.
voters AS (
    SELECT imdb_id, variable, source, value FROM voiced
    WHERE speaks AND within = '' AND source <> 'correction' AND NOT is_copy
),
support AS (
    SELECT
        imdb_id, variable, one.source,
        count(*) > 1 AND 2 * count(*) FILTER (agree(one.value, other.value)) > count(*) AS majority
    FROM voters AS one JOIN voters AS other USING (imdb_id, variable)
    GROUP BY ALL
),
judged AS (
    SELECT voiced.*, speaks AND coalesce(support.majority, false) AS majority
    FROM voiced LEFT JOIN support USING (imdb_id, variable, source)
),
ranked AS (
    SELECT *, CASE WHEN speaks THEN row_number() OVER (
        PARTITION BY imdb_id, variable, within, speaks
        ORDER BY source <> 'correction', NOT majority, precedence
    ) END AS preference
    FROM judged
    UNION ALL BY NAME
    SELECT *, if(in_dollars, 1, NULL) AS preference, false AS majority FROM valid WHERE NOT has_rival
)
SELECT
    imdb_id, variable, value, value_high, currency, source, ranked.collection, observed_at,
    raw_sha256, text, preference, majority, label
FROM ranked LEFT JOIN files USING (file_order);

-- A copy must not bring back a gross that was set aside where it came from, unless only for
-- its territory, which the copy may know.
UPDATE said SET problem = said.variable || ' repeats a value that is set aside in ' || doubted.collection
FROM (
    SELECT films.imdb_id, variable, value, min(collection) AS collection
    FROM (FROM current_records WHERE problem NOT LIKE '%territory%' AND variable LIKE 'gross%' AND currency = 'USD') AS bad
    JOIN sources USING (source)
    JOIN (SELECT DISTINCT imdb_id, variable, value FROM said WHERE is_copy) AS copied USING (variable, value)
    JOIN films ON films.imdb_id = copied.imdb_id
    WHERE NOT is_copy AND (bad.imdb_id = films.imdb_id OR bad.imdb_id IS NULL AND abs(bad.year - films.year) <= 1)
    GROUP BY ALL
) AS doubted
WHERE is_copy AND (said.imdb_id, said.variable, said.value) = (doubted.imdb_id, doubted.variable, doubted.value);

-- Nor may a copy's US gross cost a film its worldwide one, if that comes from the other sources or
-- the film has a US gross that fits it.
UPDATE said SET problem = 'gross_domestic is above every worldwide gross of the film'
FROM (
    SELECT
        imdb_id,
        max(value) FILTER (variable = 'gross_worldwide') AS worldwide,
        min(value) FILTER (variable = 'gross_domestic') AS least_domestic,
        bool_or(variable = 'gross_worldwide' AND NOT is_copy) AS is_trusted
    FROM said WHERE in_dollars AND problem IS NULL AND variable LIKE 'gross%'
    GROUP BY imdb_id
    HAVING NOT bool_or(variable = 'gross_domestic' AND NOT is_copy)
) AS known
WHERE said.imdb_id = known.imdb_id AND is_copy AND in_dollars AND problem IS NULL
    AND variable = 'gross_domestic' AND value > worldwide
    AND (is_trusted OR least_domestic < worldwide OR least_domestic = worldwide AND agree(value, worldwide));

-- A source that lacks the foreign takings often gives the US gross as the worldwide one.
UPDATE said
SET problem = if(
    value < domestic,
    'gross_worldwide is below the US gross',
    'gross_worldwide only repeats the US gross, and a larger one is known'
)
FROM (
    SELECT
        imdb_id, any_value(us.value) AS domestic, max(world.value) AS largest,
        any_value(us.source) IN (SELECT source FROM sources WHERE is_copy) AS is_copied
    FROM preferred('gross_domestic') AS us JOIN said AS world USING (imdb_id)
    WHERE preference = 1 AND world.variable = 'gross_worldwide' AND in_dollars AND problem IS NULL
    GROUP BY imdb_id
) AS known
JOIN (
    SELECT imdb_id, list(value) AS us_grosses FROM said
    WHERE variable = 'gross_domestic' AND in_dollars GROUP BY imdb_id
) USING (imdb_id)
WHERE said.imdb_id = known.imdb_id AND variable = 'gross_worldwide' AND in_dollars
    AND problem IS NULL AND source <> 'correction'
    AND (
        -- Between two copies nothing says which is wrong, so a last value stays, as a conflict.
        value < domestic AND (largest >= domestic OR NOT is_copied)
        OR largest > 1.02 * value AND (value <= 1.01 * domestic OR list_contains(us_grosses, value) AND agree(value, domestic))
    );

CREATE OR REPLACE TABLE rejected AS
SELECT
    source, said.collection, raw_sha256, parser_version, observed_at, imdb_id, title, year, variable,
    value, value_high, currency, text, problem
FROM said JOIN films USING (imdb_id) LEFT JOIN files USING (file_order)
WHERE problem IS NOT NULL
ORDER BY ALL;

CREATE OR REPLACE VIEW set_aside AS
SELECT * EXCLUDE (film_id) FROM identified_records WHERE problem IS NOT NULL UNION ALL FROM rejected;

CREATE OR REPLACE TABLE observations AS FROM preferred(NULL) ORDER BY ALL;

DROP TABLE said;
