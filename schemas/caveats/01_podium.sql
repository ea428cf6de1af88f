-- Each board's leader and the entry after it, which most caveats weigh.
WITH leading_entries AS (
    SELECT board_id, min(score) AS best_score,
        list_sort(list(DISTINCT coalesce(named.method, standings.method))) AS leaders,
        list(result_id ORDER BY result_id) AS leader_ids
    FROM standings LEFT JOIN derived.methods AS named USING (method_id) WHERE rank = 1 GROUP BY ALL
),
following AS (
    SELECT board_id, min(rank) AS next_rank,
        arg_min(score, rank) AS next_score, arg_max(score, rank) AS last_score,
        arg_max(method, (rank, result_id)) AS last_method
    FROM standings WHERE rank > 1 GROUP BY ALL
)
SELECT *, derived.some_of(leaders) || ' (' || derived.number(best_score) || ')' AS leader
FROM leading_entries LEFT JOIN following USING (board_id)
