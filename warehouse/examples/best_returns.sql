-- Which top films earned the most for each dollar of budget?
SELECT title, year, round(gross_domestic_usd / budget_usd, 1) AS times_budget
FROM movies
WHERE rank <= 100 AND budget_usd IS NOT NULL
ORDER BY times_budget DESC
LIMIT 10;
