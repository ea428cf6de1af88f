-- For a key in one table, each similar key that has equal scores in another document.
WITH shared AS (
    SELECT prefix_hash, measure_key, score FROM table_scores GROUP BY ALL
    HAVING min(document_key) != max(document_key) AND min(key_hash) != max(key_hash)
),
key_scores AS (
    SELECT prefix_hash, measure_key, score, key_hash AS target_hash,
        min(document_key) AS first_document, max(document_key) AS last_document
    FROM table_scores SEMI JOIN shared USING (prefix_hash, measure_key, score) GROUP BY ALL
),
-- A score that many keys have is no evidence. The limit also keeps the join linear.
rare_scores AS (
    FROM key_scores QUALIFY count(*) OVER (PARTITION BY prefix_hash, measure_key, score) <= 6
)
SELECT table_key, key_hash, target_hash, count(DISTINCT measure_key) AS equal_count
FROM table_scores JOIN rare_scores USING (prefix_hash, measure_key, score)
WHERE key_hash != target_hash AND NOT (first_document = document_key AND last_document = document_key)
GROUP BY ALL
