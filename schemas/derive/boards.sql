-- One row of `boards` for each board of the batch.
WITH counted AS (
    SELECT board_id, count(*) AS results, count(*) FILTER (is_primary) AS entries,
        count(rank) FILTER (is_primary) AS ranked, count(DISTINCT group_id) AS groups,
        list_sort(list(DISTINCT source)) AS sources,
        list(DISTINCT correction) FILTER (correction IS NOT NULL) AS row_corrections,
        bit_xor(hash(batch)) AS digest
    FROM batch GROUP BY board_id
),
changed AS (
    SELECT board_id, max(greatest(valid_from, valid_to)) AS changed_at
    FROM stored.claims JOIN scope USING (column_id) GROUP BY ALL
),
of_documents AS (
    SELECT board_id, max(updated_at) AS stated_update, bool_and(updated_at IS NOT NULL) AS all_state,
        min(stale_since) AS stale_since, max(total) AS source_total
    FROM board_documents GROUP BY ALL
),
of_columns AS (
    SELECT board_id, flatten(list(corrections)) AS column_corrections FROM live_columns GROUP BY ALL
),
of_caveats AS (
    SELECT board_id, bool_or(disputes_leader) AS disputed, bit_xor(hash(message)) AS caveat_digest
    FROM derived.caveats SEMI JOIN headings USING (board_id) GROUP BY ALL
),
of_facts AS (SELECT board_id, list_sort(list(DISTINCT sentence)) AS facts FROM board_facts GROUP BY ALL),
units AS (SELECT board_id, min(board_unit) AS board_unit FROM scales GROUP BY ALL),
described AS (
    SELECT
        board_id, task, dataset, split, metric,
        area, dataset_aliases, split_basis, split_order, is_primary_metric,
        coalesce(board_unit, printed_unit) AS unit,
        direction, direction_basis, direction_reason, identified, results, entries, ranked, groups,
        sources, derived.some_of(leaders) AS leader, best_score,
        derived.number(CASE WHEN len(leaders) > 1 THEN 0 ELSE abs(best_score - next_score) END)
            ::DOUBLE AS margin,
        coalesce(disputed AND leaders IS NOT NULL, false) AS disputed, tie_test,
        CASE WHEN all_state THEN stated_update ELSE greatest(stated_update, changed_at) END
            AS updated_at,
        stale_since, source_total, coalesce(facts, []) AS facts,
        list_sort(list_distinct(column_corrections || coalesce(row_corrections, [])))
            AS corrections,
        digest, caveat_digest
    FROM headings
    JOIN counted USING (board_id)
    JOIN changed USING (board_id)
    JOIN units USING (board_id)
    JOIN of_documents USING (board_id)
    JOIN of_columns USING (board_id)
    LEFT JOIN podium USING (board_id)
    LEFT JOIN tie_tests USING (board_id)
    LEFT JOIN of_caveats USING (board_id)
    LEFT JOIN of_facts USING (board_id)
)
SELECT * EXCLUDE (digest, caveat_digest), printf('%016x', hash(described)) AS revision
FROM described
