-- Each change after a run, with the results that it touched: one, or those of a whole column.
WITH recent AS (FROM stored.changes WHERE observed_at >= $after),
valid AS (
    SELECT * EXCLUDE (run_id, position, kind, old_name, observed_at)
    FROM described_claims SEMI JOIN recent USING (source, document)
    WHERE valid_to IS NULL OR valid_to >= $after
),
touched AS (
    SELECT run_id, position, kind, old_name, observed_at, claim.*
    FROM recent JOIN valid AS claim USING (source, document, result_id)
    UNION ALL
    SELECT run_id, position, kind, NULL, observed_at, claim.*
    FROM (SELECT *, unnest(column_ids) AS column_id FROM recent WHERE result_id IS NULL)
    JOIN valid AS claim USING (column_id)
)
FROM touched WHERE valid_from <= observed_at AND (valid_to IS NULL OR valid_to >= observed_at)
