-- The warehouse's own variables join the built-in ones, while a collection that has them is in force.

CREATE OR REPLACE VIEW current_own_variables AS
FROM own_variables SEMI JOIN current_files USING (collection);

-- A later built-in variable of the same name must not change what the user's queries mean.
DELETE FROM variables
WHERE EXISTS (
    FROM current_own_variables AS theirs
    WHERE theirs.variable IN (variables.variable, variables.variable || '_usd')
);

INSERT INTO variables BY NAME
SELECT
    variable, '' AS unit, false AS grows, 'Added from the column ' || min(header) AS description,
    kind, true AS own
FROM current_own_variables
GROUP BY variable, kind
ORDER BY variable;
