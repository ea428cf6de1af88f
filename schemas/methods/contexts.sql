-- The context of each row: its own columns and heading, then what the other rows imply.
WITH plain_names AS (
    FROM derived.method_names WHERE context = derived.method_context(NULL, NULL, NULL, NULL)
),
stated AS (
    SELECT printed_rows.*, context.backbone, context.size, context.effort, context.variant,
        plain.key AS plain_key, plain.size AS name_size, plain.variant AS name_variant,
        plain.unsized_key, plain.name_facts.parameters AS name_parameters
    FROM printed_rows
    JOIN derived.method_contexts AS context USING (config, heading)
    JOIN plain_names AS plain USING (name)
),
-- Where several names say "base" and none says otherwise, the unmarked ones are base models too.
base_tables AS (
    SELECT table_key, 'base' AS table_variant FROM stated
    WHERE is_current AND name_variant IS NOT NULL
    GROUP BY table_key HAVING count(DISTINCT name) >= 2 AND bool_and(name_variant = 'base')
),
unsized AS (FROM stated WHERE name_size IS NULL AND parameters >= 1e7 AND role = 'method'),
-- "Net" with 6.7B parameters is the "Net-7B" of other sources.
named_sizes AS (
    SELECT plain_key, parameters,
        arg_min(name_size, (abs(name_parameters - parameters), name_size)) AS named_size
    FROM (SELECT DISTINCT plain_key, parameters FROM unsized)
    JOIN (
        SELECT DISTINCT unsized_key, name_size, name_parameters FROM stated
        WHERE is_current AND name_parameters IS NOT NULL
    ) ON unsized_key = plain_key AND abs(name_parameters - parameters) <= 0.15 * name_parameters
    GROUP BY ALL
),
-- One name with several parameter counts in one table is several methods.
size_series AS (
    SELECT table_key, plain_key, coalesce(backbone, '') AS series_backbone, true AS is_series
    FROM unsized WHERE is_current GROUP BY ALL HAVING max(parameters) > 1.25 * min(parameters)
)
SELECT
    stated.* EXCLUDE (
        config, heading, backbone, size, effort, variant, name_size, name_variant, unsized_key,
        name_parameters
    ),
    derived.method_context(
        backbone,
        coalesce(size, named_size, CASE WHEN is_series AND name_size IS NULL THEN CASE
            WHEN stated.parameters >= 1e9 THEN printf('%.4gb', stated.parameters / 1e9)
            ELSE printf('%.4gm', stated.parameters / 1e6)
        END END),
        effort,
        coalesce(variant, table_variant)
    ) AS context
FROM stated
LEFT JOIN base_tables USING (table_key)
LEFT JOIN named_sizes USING (plain_key, parameters)
LEFT JOIN size_series AS series ON series.table_key = stated.table_key
    AND series.plain_key = stated.plain_key AND series_backbone = coalesce(backbone, '')
