-- One result for each method on each board of `candidates`: the most direct provenance, then the
-- board's most common protocol, then the most copies, then the best score.
WITH group_sizes AS (SELECT group_id, count(*) AS group_size FROM candidates GROUP BY ALL)
SELECT method_id, board_id, unnest(arg_min({'result_id': result_id, 'score': score}, (
        coalesce(list_position(
            ['official', 'reproduced', 'paper_reported', 'self_reported', 'secondary'], provenance
        ), 5),
        -group_size, -copies, rank, result_id
    ))),
    count(DISTINCT entry_id) - 1 AS other_count, min(score) AS lowest, max(score) AS highest
FROM candidates JOIN group_sizes USING (group_id) GROUP BY method_id, board_id
