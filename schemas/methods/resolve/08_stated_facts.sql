-- Every statement about each method. A lower `priority` wins, and then a lower `distance`.
WITH lookups AS (
    -- A method takes the facts of its own spellings, then of its weights, then of its family.
    SELECT DISTINCT method_id, key, 0 AS distance FROM identified_rows
    WHERE is_current AND (key = resolved_key OR (key, resolved_key) IN (
        SELECT (key, target) FROM sole_targets WHERE NOT needs_agreement
        UNION ALL SELECT (key, completed_key) FROM completed_dates
    ))
    UNION ALL SELECT method_id, weights_key, 1 FROM named_methods
    WHERE weights_key != resolved_key AND family_id = family_key
    UNION ALL SELECT method_id, family_key, 2 FROM named_methods
    WHERE family_key != weights_key AND family_id = family_key
),
plain_names AS (
    FROM derived.method_names WHERE context = derived.method_context(NULL, NULL, NULL, NULL)
),
catalog_names AS (SELECT unnest(names) AS name, * EXCLUDE (names) FROM catalog_models),
by_key AS (
    SELECT key, 'correction' AS basis, 1 AS priority, -position AS tiebreak,
        * EXCLUDE (key, position)
    FROM corrected_methods
    UNION ALL BY NAME
    SELECT unnest([key, weights_key]) AS key, 'catalog' AS basis, 2 AS priority, 0 AS tiebreak,
        catalog_names.* EXCLUDE (name)
    FROM catalog_names JOIN plain_names USING (name)
    UNION ALL BY NAME
    SELECT method_id AS key, 'source' AS basis, 3 AS priority, 0 AS tiebreak, * EXCLUDE (method_id)
    FROM source_facts
)
SELECT method_id, distance,
    -- Another snapshot has another release date.
    by_key.* EXCLUDE (key) REPLACE (CASE WHEN distance < 2 THEN release_date END AS release_date)
FROM (FROM lookups UNION SELECT method_id, method_id, 0 FROM named_methods) JOIN by_key USING (key)
UNION ALL BY NAME
SELECT method_id, 0 AS distance, 'registry' AS basis, 4 AS priority, 0 AS tiebreak,
    unnest(registry_facts)
FROM named_methods WHERE registry_facts IS NOT NULL
UNION ALL BY NAME
SELECT method_id, 0 AS distance, 'name' AS basis, 5 AS priority, 0 AS tiebreak, unnest(name_facts)
FROM named_methods WHERE name_facts IS NOT NULL
