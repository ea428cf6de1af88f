-- A match may lead to a key that has itself only one target, such as its repository.
WITH matched AS (
    SELECT keyed_rows.* EXCLUDE (evidence),
        coalesce(by_score.target, sole.target, key) AS matched_key,
        nullif(concat_ws('; ', keyed_rows.evidence, coalesce(by_score.evidence, sole.evidence)), '')
            AS evidence
    FROM keyed_rows
    LEFT JOIN score_matches AS by_score USING (table_key, key)
    LEFT JOIN sole_matches AS sole USING (table_key, key)
)
SELECT matched.*, coalesce(target, matched_key) AS resolved_key
FROM matched LEFT JOIN (FROM sole_targets WHERE NOT needs_agreement) AS owned ON owned.key = matched_key
