-- The boards that models can be compared on. `full_score` is the maximum of a bounded score.
WITH bounded AS (
    SELECT board_id, bool_or(percentable) AS percentable
    FROM derived.columns GROUP BY ALL
),
ranges AS (
    SELECT board_id, min(score) AS lowest, max(score) AS highest FROM results
    WHERE rank IS NOT NULL GROUP BY ALL
)
SELECT board_id, area, task, dataset, split, metric, unit, direction, ranked, identified,
    is_primary_metric, is_primary_split,
    CASE
        WHEN lowest < 0 OR coalesce(unit NOT IN ('percent', 'fraction'), false) THEN NULL
        WHEN unit = 'percent' AND highest <= 100 THEN 100
        WHEN highest <= 1 AND (direction = 'higher' OR percentable) THEN 1
        WHEN highest <= 100 AND percentable THEN 100
    END AS full_score
FROM boards JOIN bounded USING (board_id) JOIN ranges USING (board_id)
