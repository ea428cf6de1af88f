-- `arg_min` skips nulls, so each fact comes from the strongest statement that has it.
WITH facts AS (
    SELECT method_id,
        arg_min(organisation, (priority, distance, tiebreak, organisation)) AS organisation,
        arg_min(parameters, (priority, distance, tiebreak, parameters)) AS parameters,
        arg_min(active_parameters, (priority, distance, tiebreak, active_parameters)) AS active_parameters,
        arg_min(open_weights, (priority, distance, tiebreak, open_weights)) AS open_weights,
        arg_min(license, (priority, distance, tiebreak, license)) AS license,
        arg_min(release_date, (priority, distance, tiebreak, release_date)) AS release_date,
        arg_min(basis, priority) FILTER (stated.organisation IS NOT NULL) AS organisation_basis,
        arg_min(basis, priority) FILTER (stated.parameters IS NOT NULL) AS parameters_basis,
        arg_min(basis, priority) FILTER (stated.active_parameters IS NOT NULL) AS active_parameters_basis,
        arg_min(basis, priority) FILTER (stated.open_weights IS NOT NULL) AS open_weights_basis,
        arg_min(basis, priority) FILTER (stated.license IS NOT NULL) AS license_basis,
        arg_min(basis, priority) FILTER (stated.release_date IS NOT NULL) AS release_date_basis
    FROM stated_facts AS stated GROUP BY method_id
)
SELECT method_id, family_id, method, aliases, role, facts.* EXCLUDE (method_id)
FROM named_methods LEFT JOIN facts USING (method_id)
