-- Saves what the labels alone say of the changed documents' columns, before any link moves them.
DELETE FROM derived.column_labels WHERE (source, document) IN (FROM changed_documents);
INSERT INTO derived.column_labels BY NAME
WITH column_tables AS (
    -- A locator with no row, such as a JSON pointer, makes the whole document one table.
    SELECT column_id, list(DISTINCT hash(source, document,
        CASE WHEN contains(locator, ', row ') THEN split_part(locator, ', row ', 1) END)) AS tables
    FROM stored.claims SEMI JOIN changed_documents USING (source, document)
    WHERE valid_to IS NULL GROUP BY ALL
)
SELECT
    column_id, source, document, series_id, board_id, task, dataset, split, metric, unit,
    identified, metric_guessed, percentable, evidence[1].direction AS direction,
    coalesce(split_basis = 'stated', false) AS is_split_stated,
    len(corrections) > 0 AS is_corrected,
    coalesce(tables, []) AS tables
FROM derived.columns SEMI JOIN changed_documents USING (source, document)
LEFT JOIN column_tables USING (column_id);
