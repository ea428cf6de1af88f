-- A result carries its method's id, name and facts, so a change to any of them changes its board.
INSERT INTO changed_boards
WITH changed_methods AS (
    SELECT method_id FROM (
        SELECT * EXCLUDE (aliases) FROM new_methods
        EXCEPT SELECT * EXCLUDE (aliases) FROM derived.methods
    )
),
changed_assignments AS (
    (FROM new_assignments EXCEPT FROM derived.method_assignments)
    UNION ALL (FROM derived.method_assignments EXCEPT FROM new_assignments)
)
SELECT board_id FROM derived.results SEMI JOIN changed_methods USING (method_id)
UNION SELECT board_id FROM derived.columns SEMI JOIN changed_assignments USING (column_id);

TRUNCATE derived.method_assignments;
INSERT INTO derived.method_assignments FROM new_assignments;
TRUNCATE derived.methods;
INSERT INTO derived.methods FROM new_methods ORDER BY method_id;
