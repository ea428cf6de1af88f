-- The scores of each key in each table, where another key has the same prefix.
SELECT DISTINCT table_key, document_key, hash(key) AS key_hash, hash(prefix) AS prefix_hash,
    measure_key, score
FROM method_cells
JOIN keyed_rows USING (row_key)
JOIN (
    SELECT key, prefix FROM method_keys WHERE is_method AND document_count > 0
    QUALIFY count(*) OVER (PARTITION BY prefix) > 1
) USING (key)
WHERE score IS NOT NULL
