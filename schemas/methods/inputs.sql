-- Every claim, past ones too, with what could identify its method. A row is a name in one table.
CREATE TEMP VIEW method_claims AS
SELECT *, hash(table_key, name, is_alias, config, heading, parameters, cited_url, cited_title) AS row_key
FROM (
    SELECT
        claim.rowid AS claim, claim.column_id, claim.result_id, claim.method, claim.valid_from,
        claim.valid_to IS NULL AS is_current, claim.value, claim.decimals,
        hash(col.dataset, col.metric) AS measure_key, col.origin,
        hash(claim.source, claim.document) AS document_key,
        hash(claim.source, claim.document, CASE
            WHEN starts_with(locator, 'table ') THEN split_part(locator, ',', 1)
        END) AS table_key,
        printed.method_key AS printed_key, coalesce(alias, claim.method) AS name,
        coalesce(alias_role, printed.role) AS role, alias IS NOT NULL AS is_alias,
        CASE WHEN alias IS NULL THEN claim.config ELSE '{}' END AS config,
        CASE WHEN contains(details, '"heading"') THEN details ->> 'heading'
            WHEN contains(details, '"group"') THEN details ->> 'group' ELSE '' END AS heading,
        coalesce(
            derived.read_count(details, '#? ?TP|[^"/]*total param[^"/]*'),
            CASE WHEN parameters > 0 THEN parameters END
        ) AS parameters,
        origin_paper_url AS cited_url,
        CASE WHEN contains(details, '"cited_title"') THEN details ->> 'cited_title' END AS cited_title,
        organisation, open_weights, details
    FROM stored.claims AS claim
    JOIN derived.columns AS col USING (column_id)
    JOIN derived.names AS printed USING (method)
    LEFT JOIN derived.overrides AS override
        ON override.column_id = claim.column_id AND override.method_key = printed.method_key
);

CREATE TEMP TABLE method_cells AS
SELECT claim, row_key, hash(column_id) AS column_key, measure_key, is_current,
    -- On one scale, and null for a number that is too round to be evidence.
    CASE WHEN is_current AND decimals > 0 AND value NOT IN (0, 1, 100)
        THEN round(CASE WHEN abs(value) < 1 THEN value * 100 ELSE value END, 6) END AS score
FROM method_claims;

CREATE TEMP TABLE printed_rows AS
SELECT row_key, table_key, document_key, origin, name, role, is_alias, config,
    coalesce(heading, '') AS heading, parameters, cited_url, cited_title,
    bool_or(is_current) AS is_current
FROM method_claims
GROUP BY row_key, table_key, document_key, origin, name, role, is_alias, config, heading,
    parameters, cited_url, cited_title;

CREATE TEMP TABLE catalog_models AS
SELECT unnest(from_json(models, '[{
    "names": ["VARCHAR"], "organisation": "VARCHAR", "parameters": "DOUBLE",
    "active_parameters": "DOUBLE", "open_weights": "BOOLEAN", "license": "VARCHAR",
    "release_date": "DATE"
}]'), max_depth := 2)
FROM stored.documents WHERE models IS NOT NULL AND state != 'archived';

CREATE TEMP TABLE corrected_methods (
    position INTEGER, key VARCHAR, organisation VARCHAR, parameters DOUBLE,
    active_parameters DOUBLE, open_weights BOOLEAN, license VARCHAR, release_date DATE
);

CREATE TEMP TABLE score_matches (table_key UBIGINT, key VARCHAR, target VARCHAR, evidence VARCHAR);
