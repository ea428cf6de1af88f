-- One row for each key, with the parts of one of its spellings.
WITH counted AS (
    SELECT key, count(DISTINCT document_key) FILTER (is_current) AS document_count,
        bool_or(has_paper) AS has_paper, bool_and(role = 'method') AS is_method,
        arg_min((name, context), (NOT is_current, NOT starts_with(key, parsed_key), name, context))
            AS spelling
    FROM keyed_rows GROUP BY key
)
SELECT counted.* EXCLUDE (spelling), parsed.* EXCLUDE (key)
FROM counted JOIN derived.method_names AS parsed ON name = spelling[1] AND context = spelling[2]
