-- Which records and decisions are in force.

CREATE OR REPLACE MACRO is_imdb_id(id) AS regexp_full_match(id, 'tt(\d{7}|[1-9]\d{7,8})');

-- For finding a title that a user types, whatever its case, accents, punctuation and articles.
CREATE OR REPLACE MACRO title_key(title) AS
    title.lower().strip_accents().replace('&', ' and ').replace('æ', 'ae').trim()
        .regexp_replace('\s*\((19|20)\d\d\)$', '')
        .regexp_replace('^(the|an?)\s+|,\s*(the|an?)$|\s+(in\s+)?3-?d$', '', 'g')
        .regexp_replace('\bii\b', '2', 'g')
        .regexp_replace('\biii\b', '3', 'g')
        .regexp_replace('\biv\b', '4', 'g')
        .regexp_replace('[^\p{L}\p{N}]', '', 'g')
        .nullif('');

CREATE OR REPLACE VIEW current_decisions AS
SELECT * FROM decisions
QUALIFY NOT undone AND 1 = row_number() OVER (
    PARTITION BY
        kind, collection, raw_sha256, title_key(title), year, variable,
        CASE kind WHEN 'correct' THEN imdb_id END
    ORDER BY decided_at DESC, undone, md5(concat_ws('|', imdb_id, value, reason, label))
);

-- Each file that is not withdrawn, as its latest parser read it.
CREATE OR REPLACE TABLE current_files AS
SELECT collection, raw_sha256, max(parser_version) AS parser_version FROM records
WHERE NOT EXISTS (
    FROM current_decisions AS withdrawal
    WHERE kind = 'withdraw'
        AND withdrawal.collection = records.collection
        AND coalesce(withdrawal.raw_sha256 = records.raw_sha256, true)
)
GROUP BY ALL ORDER BY ALL;

CREATE OR REPLACE VIEW current_records AS
FROM records SEMI JOIN current_files USING (collection, raw_sha256, parser_version);

CREATE OR REPLACE VIEW collections AS
SELECT
    collection,
    min(source) AS source,
    (SELECT min(location) FROM origins WHERE origins.collection = records.collection) AS location,
    count(*) AS records,
    min(observed_at) AS first_observed,
    max(observed_at) AS last_observed,
    collection NOT IN (SELECT collection FROM current_files) AS withdrawn
FROM records
GROUP BY collection
ORDER BY collection;
