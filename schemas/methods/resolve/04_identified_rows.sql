-- Two spellings that one column lists as separate rows stay separate throughout its document,
-- unless the registry knows the family and so that they are the same.
WITH respelled AS (
    FROM resolved_rows WHERE is_current AND NOT is_registered AND NOT is_alias
    WINDOW same_key AS (PARTITION BY document_key, key)
    QUALIFY min(name) OVER same_key != max(name) OVER same_key
),
listed_apart AS (
    SELECT DISTINCT document_key, key, true AS is_apart
    FROM respelled JOIN method_cells AS cell USING (row_key) WHERE cell.is_current
    GROUP BY document_key, key, column_key HAVING min(name) != max(name)
)
SELECT row_key, document_key, name, role, is_alias, is_current, key, resolved_key,
    CASE WHEN is_apart AND NOT is_alias THEN key || '#' || md5(name)[:8] ELSE resolved_key END
        AS method_id,
    CASE WHEN is_apart AND NOT is_alias THEN 'its table lists another spelling as a separate row'
        ELSE evidence END AS evidence
FROM resolved_rows LEFT JOIN listed_apart USING (document_key, key)
