-- The pairs that their scores support, for the name comparison to judge.
WITH pairs AS (
    SELECT table_key, key_hash, target_hash, equal_count, own.key, target.key AS target,
        own.name, own.context, target.name AS target_name, target.context AS target_context,
        own.document_count, target.document_count AS target_document_count,
        own.has_paper, target.has_paper AS target_has_paper
    FROM equal_scores
    JOIN method_keys AS own ON hash(own.key) = key_hash
    JOIN method_keys AS target ON hash(target.key) = target_hash
    -- One score is enough when only a backbone or a cited paper tells the keys apart.
    WHERE equal_count >= 2 OR (own.stem = target.stem AND target.has_paper)
        OR (starts_with(own.stem, target.stem) AND target.has_backbone)
),
separate_rows AS (
    SELECT DISTINCT own.table_key, own.key, target
    FROM (SELECT DISTINCT key, target FROM pairs) AS pair
    JOIN table_keys AS own USING (key)
    SEMI JOIN table_keys AS other ON other.table_key = own.table_key AND other.key = target
),
compared AS (
    SELECT pairs.table_key, pairs.key_hash, target_hash, count(DISTINCT measure_key) AS shared_count
    FROM pairs JOIN table_scores AS own USING (table_key, key_hash)
    SEMI JOIN table_scores AS other
        ON other.key_hash = target_hash AND other.measure_key = own.measure_key
    GROUP BY ALL
)
SELECT table_key, key, target, name, context, target_name, target_context, equal_count,
    document_count, target_document_count, has_paper, target_has_paper,
    (key, target) IN (SELECT (key, target) FROM separate_rows) AS is_listed_apart
FROM pairs
JOIN compared USING (table_key, key_hash, target_hash)
ANTI JOIN separate_rows USING (table_key, key, target)
WHERE 2 * equal_count >= shared_count
ORDER BY table_key, key, target
