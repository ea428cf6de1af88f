-- The claims in force at the moment, with the registry's reading of each name.
WITH in_force AS (
    SELECT
        claim.rowid AS claim, scope.board_id, scope.series_id, scope.config AS label_config,
        scope.metric_guessed, scope.origin, claim.column_id, claim.result_id, claim.source,
        claim.document, claim.method, claim.submitter, claim.organisation, claim.parameters,
        claim.external_id, claim.valid_from, starts_with(claim.source_url, 'file:') AS is_file,
        claim.value, claim.decimals, claim.config, claim.provenance,
        claim.unranked_reason, claim.method_guessed, claim.sentence IS NOT NULL AS from_prose,
        claim.stderr, claim.ci_high - claim.ci_low AS interval_width, claim.n,
        claim.paper_url, claim.paper_title
    FROM stored.claims AS claim JOIN scope USING (column_id), moment
    WHERE claim.valid_from <= moment.time AND coalesce(claim.valid_to > moment.time, true)
),
-- A row with the site's own id can be reached by several URLs. Files may come from different
-- sites or days, so theirs are one result only where they say the same.
repeats AS (
    SELECT claim FROM in_force WHERE external_id IS NOT NULL
    QUALIFY row_number() OVER (
        PARTITION BY board_id, external_id, CASE WHEN is_file
            THEN json_array(method, submitter, value, config, label_config)::VARCHAR ELSE result_id
        END
        ORDER BY valid_from DESC, source, document, result_id
    ) > 1
)
SELECT
    cell.* EXCLUDE (
        method, external_id, valid_from, is_file, metric_guessed, method_guessed, from_prose,
        paper_url, paper_title
    ),
    coalesce(of_method.alias, cell.method) AS method,
    coalesce(of_method.alias_role, name.role) AS role,
    coalesce(assigned.method_id, name.method_key) AS method_id,
    coalesce(of_method.excluded_because, of_column.excluded_because) AS excluded_because,
    coalesce(of_method.config, of_column.config, '{}') AS corrected_config,
    coalesce(of_method.paper_url, of_column.paper_url) AS corrected_url,
    coalesce(of_method.paper_title, of_column.paper_title) AS corrected_title,
    -- Values that the source states already are no correction.
    nullif(concat_ws(' ', coalesce(of_method.correction, of_column.correction), CASE
        WHEN corrected_url != coalesce(cell.paper_url, '')
            OR corrected_title != coalesce(cell.paper_title, '')
            OR CASE WHEN corrected_config != '{}' THEN
                NOT json_contains(json_merge_patch(label_config, cell.config), corrected_config) END
        THEN concat_ws(' ', of_column.value_correction, of_method.value_correction)
    END), '') AS correction,
    CASE
        WHEN cell.from_prose THEN 'read from prose'
        WHEN cell.method_guessed AND of_method.alias IS NULL THEN 'the method is a guess'
        WHEN cell.metric_guessed THEN 'the metric is a guess'
    END AS doubt
FROM in_force AS cell
ANTI JOIN repeats USING (claim)
JOIN derived.names AS name USING (method)
LEFT JOIN derived.method_assignments AS assigned
    ON assigned.column_id = cell.column_id AND assigned.result_id = cell.result_id
    AND assigned.method = cell.method
LEFT JOIN derived.overrides AS of_method
    ON of_method.column_id = cell.column_id AND of_method.method_key = name.method_key
LEFT JOIN (FROM derived.overrides WHERE method_key IS NULL) AS of_column
    ON of_column.column_id = cell.column_id
