-- A result that came or was revised tonight, leads its board, and beats the board's former best.
INSERT INTO stored.changes BY NAME
WITH tonight AS (
    SELECT c.*, board_id FROM stored.changes c
    JOIN derived.columns ON column_id = column_ids[1] WHERE run_id = $run_id
),
-- The boards that tonight's columns were on. Links move columns between boards.
predecessors AS (
    SELECT old.board_id AS former_id, new.board_id
    FROM former_columns old JOIN derived.columns new USING (column_id)
    WHERE new.board_id IN (SELECT board_id FROM tonight)
    UNION  -- a renamed column takes its record to its new board
    SELECT old.board_id, t.board_id FROM tonight t
    JOIN former_columns old ON old.column_id = t.column_ids[2]
    WHERE t.kind = 'renamed' AND t.board_id NOT IN (SELECT board_id FROM former_leaders)
),
scales AS (
    SELECT board_id, source, document, min(scale_factor) AS scale_factor
    FROM results WHERE board_id IN (SELECT board_id FROM tonight) GROUP BY ALL
),
-- A board of fractions turns to percentages when a column of percentages joins it.
ratios AS (
    SELECT former_id, p.board_id, mode(new.scale_factor / old.scale_factor) AS ratio
    FROM predecessors p JOIN former_scales old ON old.board_id = former_id
    JOIN scales new
        ON new.board_id = p.board_id AND new.source = old.source AND new.document = old.document
    GROUP BY ALL
),
former AS (
    SELECT p.board_id, leader, direction,
        CASE WHEN ratio != 1 THEN printf('%.15g', f.best_score * ratio)::DOUBLE
            ELSE f.best_score END AS former_score
    FROM predecessors p LEFT JOIN ratios USING (former_id, board_id)
    JOIN former_leaders f ON f.board_id = former_id
    QUALIFY row_number() OVER (
        PARTITION BY p.board_id, direction
        ORDER BY derived.goodness(former_score, direction) DESC, leader
    ) = 1
),
not_comparable AS (
    SELECT board_id FROM derived.columns
    WHERE column_id IN (SELECT unnest(column_ids) FROM tonight WHERE kind IN ('rescaled', 'replaced'))
),
top AS (
    SELECT
        t.* EXCLUDE (board_id), r.board_id, r.entry_id, r.score, r.scale_factor, r.direction,
        -- A more precise copy of a known number is no news.
        bool_and(t.kind IS NOT NULL OR r.first_seen = $now) OVER (PARTITION BY r.board_id, r.entry_id)
            AS is_unheard_of
    FROM results r
    LEFT JOIN (FROM tonight WHERE kind IN ('added', 'revised')) t USING (board_id, result_id)
    WHERE r.rank = 1 AND r.board_id IN (SELECT board_id FROM tonight)
),
bests AS (
    SELECT top.*, leader, former_score
    FROM top JOIN former USING (board_id, direction) ANTI JOIN not_comparable USING (board_id)
    WHERE kind IS NOT NULL AND is_unheard_of
        AND derived.goodness(score, direction) > derived.goodness(former_score, direction)
        -- A result that was unranked may lead now, but not by a revision for the worse.
        AND (kind = 'added'
            OR derived.goodness(new_value, direction) > derived.goodness(old_value, direction))
    QUALIFY row_number() OVER (PARTITION BY board_id, entry_id ORDER BY position) = 1
)
SELECT
    run_id, $after + row_number() OVER (ORDER BY position) AS position, observed_at,
    'new_best' AS kind, source, document, column_ids, result_id, method, note, leader AS old_name,
    printf('%.12g', former_score / scale_factor)::DOUBLE AS old_value, new_value
FROM bests;
