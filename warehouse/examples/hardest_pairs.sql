-- Which test pairs of the latest run did the fewest models get right?
SELECT a.title AS first, b.title AS second, first_wins, avg((chose_first = first_wins)::INTEGER) AS right_share
FROM pairs
JOIN predictions USING (run_id, year, pair)
JOIN films AS a ON a.imdb_id = first_id
JOIN films AS b ON b.imdb_id = second_id
WHERE run_id = (SELECT max(run_id) FROM pairs)
GROUP BY ALL
ORDER BY right_share, first, second
LIMIT 10;
