-- Keys that leave out a part, where the workspace knows only one method that they could mean.
WITH current_keys AS (FROM method_keys WHERE is_method AND document_count > 0),
short_keys AS (
    SELECT DISTINCT unnest(short_keys) AS key, keyed_rows.key AS target,
        has_backbone AND NOT (has_owner AND parsed_key = plain_key) AS omits_backbone
    FROM keyed_rows JOIN derived.method_names USING (name, context)
    WHERE is_current AND role = 'method' AND len(short_keys) > 0
),
candidates AS (
    SELECT key, target, omits_backbone AS needs_agreement,
        CASE WHEN omits_backbone THEN 'the name occurs with only one backbone'
            ELSE 'only one owner has a repository of this name' END AS evidence
    FROM short_keys
    UNION ALL  -- "Net (7B)" describes the repository "acme/net", if Net has no other size
    SELECT sized.key, target, false, 'only one repository and one size have this name'
    FROM (
        FROM current_keys WHERE unsized_key IS NOT NULL
        QUALIFY count(*) OVER (PARTITION BY unsized_key) = 1
    ) AS sized
    JOIN short_keys ON short_keys.key = sized.unsized_key
    WHERE sized.is_size_bracketed AND NOT short_keys.omits_backbone
    UNION ALL  -- another snapshot or effort may exist that no source names, so those are left out
    SELECT key, target, true, 'equal scores in another table identify this name'
    FROM score_matches
    JOIN (FROM current_keys QUALIFY count(*) OVER (PARTITION BY stem) <= 2) AS own USING (key)
    JOIN current_keys AS other ON other.key = target
    WHERE other.stem = own.stem AND other.family_key != own.family_key
)
SELECT key, min(target) AS target, bool_and(needs_agreement) AS needs_agreement,
    min(evidence) AS evidence
FROM candidates SEMI JOIN current_keys USING (key)
GROUP BY key HAVING min(target) = max(target) AND min(target) != key
