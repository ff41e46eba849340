-- Where does each number of 2000's biggest film come from?
SELECT title, variable, value, source, observed_at, location, raw_sha256
FROM movies JOIN chosen USING (imdb_id) JOIN origins USING (collection, raw_sha256)
WHERE year = 2000 AND rank = 1
ORDER BY variable;
