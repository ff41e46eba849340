-- How often does the film with the higher budget, score or votes gross more?
SELECT
    a.year,
    avg((a.budget_usd > b.budget_usd)::INTEGER) FILTER (a.budget_usd <> b.budget_usd) AS budget,
    avg((a.imdb_score > b.imdb_score)::INTEGER) FILTER (a.imdb_score <> b.imdb_score) AS score,
    avg((a.imdb_votes > b.imdb_votes)::INTEGER) FILTER (a.imdb_votes <> b.imdb_votes) AS votes
FROM movies AS a JOIN movies AS b ON a.year = b.year AND a.gross_domestic_usd > b.gross_domestic_usd
WHERE a.rank <= 100 AND b.rank <= 100
GROUP BY a.year
ORDER BY a.year;
