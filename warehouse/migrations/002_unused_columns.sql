-- Format 1 kept the whole text of a row with too many cells, unused columns included.
UPDATE records SET text = NULL WHERE problem LIKE 'line % has more cells than the header%';

ALTER TABLE flexibility ADD COLUMN noise_fit DOUBLE;
ALTER TABLE specifications ADD COLUMN flexibility_helps VARCHAR;
ALTER TABLE specifications ADD COLUMN simpler_model_wins VARCHAR;
ALTER TABLE specifications ADD COLUMN peak_replicates VARCHAR;

CREATE TABLE derivation (checksum VARCHAR);

CREATE TABLE own_variables (
    collection VARCHAR NOT NULL,
    variable VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    header VARCHAR NOT NULL
);

ALTER TABLE decisions ADD COLUMN label VARCHAR;

CREATE TABLE borrowed (lender VARCHAR, item VARCHAR, withdrawn_at TIMESTAMP);
