-- The display name is the most used spelling, preferring one that is complete and meant for reading.
WITH spellings AS (
    SELECT method_id, name, min(role) AS role, bool_or(is_alias) AS is_alias,
        min(resolved_key) AS resolved_key, bool_or(is_current) AS is_current,
        count(DISTINCT document_key) FILTER (is_current) AS document_count
    FROM identified_rows GROUP BY ALL
),
chosen AS (
    SELECT method_id, min(resolved_key) AS resolved_key, min(role) AS role,
        arg_min(name, (
            NOT is_alias, plain.key != resolved_key AND NOT coalesce(target.has_owner, false),
            contains(name, '/'), name = lower(name), -document_count, length(name), name
        )) AS name,
        list_sort(list(name)) AS aliases, bool_or(plain.key = resolved_key) AS is_complete
    FROM spellings
    JOIN (
        SELECT name, key FROM derived.method_names
        WHERE context = derived.method_context(NULL, NULL, NULL, NULL)
    ) AS plain USING (name)
    JOIN (SELECT key, has_owner FROM method_keys) AS target ON target.key = resolved_key
    WHERE is_current GROUP BY method_id
)
SELECT
    method_id, resolved_key, role, aliases, weights_key, family_key, registry_facts, name_facts,
    -- The suffix of a local label or a homonym keeps its family separate too.
    family_key || regexp_extract(method_id, '[@#][0-9a-f.]{8,}.*$') AS family_id,
    CASE WHEN is_complete THEN chosen.name ELSE chosen.name || coalesce(' (' || nullif(concat_ws(', ',
        CASE WHEN has_backbone THEN context.backbone END, derived.format_size_label(context.size),
        context.variant, context.effort
    ), '') || ')', '') END AS method
FROM chosen JOIN method_keys ON key = resolved_key
