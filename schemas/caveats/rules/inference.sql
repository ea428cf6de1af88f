-- A benchmark that the table does not name is a weaker basis than one that it prints. It puts the
-- leader in doubt when no other source places the same number on the board.
WITH inferred AS (
    SELECT board_id, entry_id, min(source) AS source, min(result_id) AS result_id
    FROM entered JOIN (SELECT column_id, dataset_inferred FROM live_columns) USING (column_id)
    SEMI JOIN (FROM headings WHERE shared) USING (board_id)
    WHERE board_id IN (SELECT board_id FROM live_columns WHERE dataset_inferred)
    GROUP BY ALL HAVING bool_and(dataset_inferred)
),
ranked AS (
    SELECT inferred.*, rank FROM inferred JOIN standings USING (board_id, entry_id)
)
SELECT
    board_id, 'inferred_dataset', CASE WHEN min(rank) = 1 THEN 145 ELSE 255 END, min(rank) = 1,
    count(*) || ' ranked results' || CASE WHEN min(rank) = 1 THEN ', the leader among them,' ELSE '' END
        || ' come from tables that do not name the benchmark, which was taken from the rest of '
        || 'the document (' || derived.some_of(list_sort(list(DISTINCT source))) || ').',
    list(result_id ORDER BY rank, result_id)
FROM ranked GROUP BY board_id;

-- A better score that has no rank only because its row is in doubt may well be the real best.
SELECT
    board_id, 'better_unranked', 146, true,
    'A better score than the leader''s is listed but not ranked: '
        || derived.some_of(list(method || ' ' || derived.number(score) || ' in ' || source || ' ('
            || unranked_reason || ')' ORDER BY derived.goodness(score, direction) DESC, result_id))
        || '.',
    list(result_id ORDER BY derived.goodness(score, direction) DESC, result_id)
FROM entered JOIN (SELECT board_id, best_score FROM podium) USING (board_id)
WHERE claim = primary_claim AND NOT out_of_range
    AND regexp_matches(unranked_reason, '^(low confidence|the name means)')
    AND derived.goodness(score, direction) > derived.goodness(best_score, direction)
GROUP BY board_id;
