-- Every current board, in the shape of select_series.sql.
SELECT
    col.board_id, col.board_id, min(col.task), min(col.dataset), min(col.split), min(col.metric),
    min(col.unit), min(board.direction), bool_or(col.identified),
    bool_or(label.is_split_stated), bool_and(col.metric_guessed), false, min(col.source),
    list_distinct(flatten(list(label.tables)))
FROM derived.columns AS col
JOIN derived.column_labels AS label USING (column_id)
JOIN derived.boards AS board ON board.board_id = col.board_id
WHERE len(label.tables) > 0
GROUP BY col.board_id ORDER BY col.board_id
