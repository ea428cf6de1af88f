-- What the sources say of each method. Each document has one vote.
WITH statements AS (
    SELECT DISTINCT method_id, claim.document_key, organisation, parameters, open_weights,
        derived.read_count(details, '#? ?AP|[^"/]*activ[a-z]* param[^"/]*') AS active_parameters,
        CASE WHEN contains(details, 'icen') THEN coalesce(
            details ->> 'license', details ->> 'License', details ->> 'licence', details ->> 'Licence'
        ) END AS license,
        CASE WHEN contains(details, 'elease') THEN try_cast(coalesce(
            details ->> 'release_date', details ->> 'Release date', details ->> 'Release Date'
        ) AS DATE) END AS release_date
    FROM method_claims AS claim JOIN identified_rows USING (row_key)
    WHERE claim.is_current AND (
        organisation IS NOT NULL OR parameters IS NOT NULL OR open_weights IS NOT NULL
        OR contains(details, 'icen') OR contains(details, 'elease')
    )
),
voted AS (
    SELECT *,
        count(*) OVER (PARTITION BY method_id, organisation) AS organisation_votes,
        count(*) OVER (PARTITION BY method_id, license) AS license_votes,
        -- A count far below the known total is that of the active parameters.
        coalesce(parameters < 0.5 * coalesce(registry_facts.parameters, name_facts.parameters), false)
            AS is_partial_count
    FROM statements JOIN named_methods USING (method_id)
)
SELECT method_id,
    arg_min(organisation, (-organisation_votes, organisation)) AS organisation,
    quantile_disc(parameters, 0.5) FILTER (NOT is_partial_count) AS parameters,
    quantile_disc(active_parameters, 0.5) FILTER (active_parameters < parameters)
        AS active_parameters,
    nullif(avg(open_weights::INTEGER), 0.5) > 0.5 AS open_weights,
    arg_min(license, (-license_votes, license)) AS license,
    min(release_date) AS release_date
FROM voted GROUP BY method_id
