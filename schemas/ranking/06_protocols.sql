-- The settings that change what a score means, for each distinct config on a board.
-- `terms` matches copies; `variant` separates a method's variants, such as two schedules.
WITH configs AS (
    SELECT board_id, source, label_config, config, corrected_config, count(*) AS size
    FROM cells GROUP BY ALL
),
printed AS (
    SELECT configs.*, key, value, kind, 0 AS precedence
    FROM configs JOIN derived.settings ON settings.config = corrected_config
    UNION ALL
    SELECT configs.*, key, value, kind, 1 FROM configs JOIN derived.settings USING (config)
    UNION ALL
    SELECT configs.*, key, value, kind, 2
    FROM configs JOIN derived.settings ON settings.config = label_config
),
-- The benchmark's schema says which keys matter there. A position in a document, such as a
-- section, means nothing beside the results of other documents.
stated AS (
    SELECT printed.* REPLACE (CASE
        WHEN list_contains(method_keys, key) AND precedence > 0 THEN 'method'
        WHEN kind = 'method' AND (list_contains(protocol_keys, key) OR precedence = 0) THEN 'protocol'
        WHEN kind = 'place' AND shared AND key NOT IN ('study', 'ablation', 'column') THEN 'descriptive'
        ELSE kind
    END AS kind)
    FROM printed JOIN headings USING (board_id)
),
-- A key that gives nearly every row of a long board its own value only describes the rows.
describing AS (
    SELECT board_id, key FROM stated WHERE kind = 'unfamiliar'
    GROUP BY board_id, source, key
    HAVING sum(size) >= 10 AND count(DISTINCT value) >= 0.8 * sum(size)
),
protocol_settings AS (
    SELECT board_id, label_config, config, corrected_config, key,
        arg_min(value, (precedence, value)) AS value, arg_min(kind, (precedence, kind)) AS kind
    FROM stated ANTI JOIN describing USING (board_id, key)
    WHERE kind != 'descriptive' GROUP BY ALL
),
listed AS (
    SELECT board_id, label_config, config, corrected_config,
        list_sort(list(term) FILTER (kind != 'method')) AS all_terms,
        list_sort(list(term) FILTER (kind NOT IN ('place', 'method'))) AS terms,
        bit_xor(hash(term)) FILTER (kind = 'method') AS variant
    FROM (SELECT *, to_json(key) || ':' || to_json(value) AS term FROM protocol_settings)
    GROUP BY ALL
)
SELECT
    board_id, label_config, config, corrected_config, coalesce(listed.terms, []) AS terms, variant,
    '{' || coalesce(array_to_string(all_terms, ','), '') || '}' AS protocol,
    md5(board_id || protocol)[:16] AS group_id
FROM (SELECT DISTINCT board_id, label_config, config, corrected_config FROM configs)
LEFT JOIN listed USING (board_id, label_config, config, corrected_config)
