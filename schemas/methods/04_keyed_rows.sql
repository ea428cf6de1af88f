-- Each row with the key that its name, context, date and cited paper give it.
SELECT
    row_key, table_key, document_key, name, context, role, is_alias, is_current, is_registered,
    plain_key, paper IS NOT NULL AS has_paper, parsed_rows.key AS parsed_key,
    coalesce(completed_key, parsed_rows.key) || CASE
        WHEN role = 'local' AND NOT is_alias THEN '@' || origin ELSE coalesce('@' || paper, '')
    END AS key,
    nullif(concat_ws('; ',
        CASE WHEN is_alias THEN 'a correction renames it' END,
        CASE WHEN role = 'local' AND NOT is_alias THEN 'the label applies only within its source' END,
        CASE WHEN parsed_rows.key != plain_key THEN 'its row or table states ' || concat_ws(', ',
            'the backbone ' || context.backbone, 'the size ' || derived.format_size_label(context.size),
            'the effort ' || context.effort, 'the variant ' || context.variant
        ) END,
        CASE WHEN completed_key != parsed_rows.key THEN 'only one known snapshot fits its date' END,
        'several papers introduce this name, and the row cites ' || citation
    ), '') AS evidence
FROM parsed_rows LEFT JOIN completed_dates USING (key) LEFT JOIN homonyms USING (row_key)
