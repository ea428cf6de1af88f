-- Every current printed column of the boards that have an overlap.
SELECT
    series_id, min(board_id), min(task), min(dataset), min(split), min(metric), min(unit),
    min(direction), bool_or(identified), bool_or(is_split_stated), bool_and(metric_guessed),
    bool_or(is_corrected), min(source), flatten(list(tables)) AS all_tables
FROM derived.column_labels
WHERE board_id IN (
    SELECT board_id FROM derived.column_labels
    WHERE series_id IN (SELECT unnest([left_id, right_id]) FROM link_overlaps)
)
GROUP BY series_id HAVING len(all_tables) > 0 ORDER BY series_id
