CREATE TABLE format_versions (version BIGINT PRIMARY KEY);

CREATE TABLE records (
    source VARCHAR NOT NULL,
    collection VARCHAR NOT NULL,
    raw_sha256 VARCHAR NOT NULL,
    parser_version BIGINT NOT NULL,
    observed_at TIMESTAMP,
    imdb_id VARCHAR,
    title VARCHAR,
    year BIGINT,
    variable VARCHAR NOT NULL,
    value DOUBLE,
    value_high DOUBLE,
    currency VARCHAR,
    text VARCHAR,
    problem VARCHAR
);

CREATE TABLE origins (
    collection VARCHAR NOT NULL,
    raw_sha256 VARCHAR NOT NULL,
    location VARCHAR NOT NULL
);

CREATE TABLE decisions (
    decided_at TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL,
    undone BOOLEAN NOT NULL,
    imdb_id VARCHAR,
    variable VARCHAR,
    value DOUBLE,
    title VARCHAR,
    year BIGINT,
    collection VARCHAR,
    raw_sha256 VARCHAR,
    reason VARCHAR
);

CREATE TABLE arrivals (collection VARCHAR, raw_sha256 VARCHAR, ingested_at TIMESTAMP);

CREATE TABLE runs (
    run_id BIGINT PRIMARY KEY,
    command VARCHAR,
    finished_at TIMESTAMP,
    settings JSON,
    seed BIGINT,
    data_sha256 VARCHAR,
    data JSON,
    versions JSON
);

CREATE TABLE run_films (
    run_id BIGINT, variation BIGINT, year BIGINT, rank BIGINT, imdb_id VARCHAR, title VARCHAR,
    variable VARCHAR, value DOUBLE
);

CREATE TABLE pairs (
    run_id BIGINT, role VARCHAR, year BIGINT, pair BIGINT,
    first_id VARCHAR, second_id VARCHAR, first_wins BOOLEAN
);

CREATE TABLE predictions (
    run_id BIGINT, model VARCHAR, year BIGINT, pair BIGINT, chose_first BOOLEAN
);

CREATE TABLE scores (run_id BIGINT, model VARCHAR, year BIGINT, correct BIGINT, trials BIGINT);

CREATE TABLE draw_scores (
    run_id BIGINT, model VARCHAR, year BIGINT, correct BIGINT, trials BIGINT, draw BIGINT
);

CREATE TABLE flexibility (
    run_id BIGINT, model VARCHAR, accuracy DOUBLE, standard_error DOUBLE, rank_score DOUBLE
);

CREATE TABLE specifications (
    run_id BIGINT, variation BIGINT, varied VARCHAR, choice VARCHAR,
    train_year BIGINT, train_pairs BIGINT, cues VARCHAR, ranking VARCHAR, log BOOLEAN,
    scale VARCHAR, cue_users_only BOOLEAN, r DOUBLE, peak DOUBLE,
    contrast DOUBLE, contrast_low DOUBLE, contrast_high DOUBLE, tradeoff BOOLEAN,
    best_model VARCHAR, best_accuracy DOUBLE
);

CREATE TABLE variation_accuracy (run_id BIGINT, variation BIGINT, model VARCHAR, accuracy DOUBLE);

CREATE TABLE stored_results (key VARCHAR, part VARCHAR, content JSON, PRIMARY KEY (key, part));
