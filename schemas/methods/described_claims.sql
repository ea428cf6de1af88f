-- Every version of every claim with its board and its method's facts, as watches see it.
SELECT
    claim.* REPLACE (
        claim.config::JSON AS config, claim.details::JSON AS details,
        derived.choose_fact(claim.organisation, facts.organisation, organisation_basis) AS organisation,
        derived.choose_fact(claim.parameters, facts.parameters, parameters_basis) AS parameters,
        derived.choose_fact(claim.open_weights, facts.open_weights, open_weights_basis) AS open_weights
    ),
    board_id, task, dataset, split, metric, metric_text, measure, name.role,
    coalesce(assigned.method_id, name.method_key) AS method_id, family_id, active_parameters,
    license, release_date
FROM stored.claims AS claim
JOIN derived.columns USING (column_id)
JOIN stored.measures USING (column_id)
JOIN derived.names AS name USING (method)
LEFT JOIN derived.method_assignments AS assigned USING (column_id, result_id, method)
LEFT JOIN derived.methods AS facts ON facts.method_id = coalesce(assigned.method_id, name.method_key)
