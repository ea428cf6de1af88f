SELECT column_id, result_id, method, arg_max(method_id, valid_from) AS method_id,
    arg_max(evidence, valid_from) AS evidence
FROM method_claims JOIN (FROM identified_rows WHERE evidence IS NOT NULL) USING (row_key)
GROUP BY ALL
