-- The overlaps between columns that stayed on different boards.
WITH placed AS (
    SELECT DISTINCT label.series_id, col.board_id
    FROM derived.column_labels AS label JOIN derived.columns AS col USING (column_id)
)
SELECT least(l.board_id, r.board_id), greatest(l.board_id, r.board_id), max(shared_count)
FROM link_overlaps
JOIN placed AS l ON l.series_id = left_id
JOIN placed AS r ON r.series_id = right_id
WHERE l.board_id != r.board_id GROUP BY ALL
