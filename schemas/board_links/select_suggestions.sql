-- Related boards, with the sources in which a correction can select the first board alone: a
-- correction's split also matches the splits that extend it.
WITH placed AS (
    SELECT DISTINCT board_id, source, dataset, metric,
        CASE WHEN split_basis = 'stated' THEN split ELSE '' END AS split
    FROM derived.columns SEMI JOIN derived.boards USING (board_id)
),
selectable AS (
    SELECT board_id, list_sort(list(DISTINCT source)) AS sources
    FROM placed AS own
    WHERE NOT EXISTS (
        FROM placed AS other
        WHERE (other.source, other.dataset, other.metric) = (own.source, own.dataset, own.metric)
            AND other.split != own.split AND contains(other.split, own.split)
    )
    GROUP BY ALL
)
SELECT board_id, related_board_id, sources FROM derived.caveats JOIN selectable USING (board_id)
WHERE kind = 'related_board' ORDER BY ALL
