-- One method under one protocol with several numbers. Different submitters or sizes are different
-- systems, and so are namesakes that one table credits to different organisations.
WITH conflicts AS (
    SELECT board_id, min(method) AS method, min(rank) AS best_rank, max(rank) AS worst_rank,
        list(derived.number(score) || ' in ' || source ORDER BY rank, result_id) AS numbers,
        list(result_id ORDER BY rank, result_id) AS result_ids
    FROM standings SEMI JOIN (
        SELECT group_id, method_id FROM entered SEMI JOIN repeated USING (board_id, method_id)
        WHERE role = 'method' GROUP BY ALL
        HAVING coalesce(min(submitter) = max(submitter), true)
            AND coalesce(min(variant) = max(variant), true)
            AND coalesce(max(parameters) <= 1.25 * min(parameters), true)
            AND (min(origin) != max(origin) OR coalesce(min(organisation) = max(organisation), true))
    ) USING (group_id, method_id)
    GROUP BY board_id, group_id, method_id HAVING best_rank != worst_rank
),
judged AS (
    SELECT conflicts.*, best_rank = 1 AND worst_rank > next_rank AS could_lose_lead
    FROM conflicts JOIN podium USING (board_id)
)
SELECT
    board_id, 'conflicting_values', CASE WHEN bool_or(could_lose_lead) THEN 135 ELSE 205 END,
    bool_or(could_lose_lead),
    'Different numbers are given for the same method and protocol: ' || derived.some_of(
        list(method || ' (' || derived.some_of(numbers) || ')' ORDER BY best_rank, result_ids)
    ) || '.',
    flatten(list(result_ids ORDER BY best_rank, result_ids))
FROM judged GROUP BY board_id;

SELECT
    board_id, 'conflicting_values', CASE WHEN bool_or(rank = 1) THEN 134 ELSE 204 END,
    coalesce(bool_or(rank = 1), false),
    'The source contradicts itself: ' || derived.some_of(list(method || ' is printed as '
        || derived.number(value) || ' but its own per-item scores give ' || printf('%.3g', item_mean)
        ORDER BY rank, result_id)) || '.',
    list(result_id ORDER BY rank, result_id)
FROM itemised WHERE contradicted GROUP BY board_id;

SELECT
    board_id, 'approximate', CASE WHEN bool_or(rank = 1) THEN 180 ELSE 270 END, false,
    'Printed as approximate or read from prose: ' || derived.some_of(list(method || ' '
        || derived.number(value) || ' in ' || source
        || CASE WHEN NOT is_primary THEN ' (agrees with a more exact figure)'
            WHEN rank IS NULL THEN ' (not ranked)' ELSE '' END
        ORDER BY rank, method, result_id)) || '.',
    min(result_id, 50)
FROM batch WHERE approximate OR sentence IS NOT NULL GROUP BY board_id;
