-- Amounts in another year's dollars.

CREATE OR REPLACE TABLE price_index AS
SELECT
    unnest(map_keys(price_levels()))::BIGINT AS year,
    unnest(map_values(price_levels()))::DOUBLE AS cpi;

CREATE OR REPLACE MACRO real_usd(amount, year, base_year) AS
    amount * (price_levels()[base_year] / price_levels()[year]);
