-- Results that beat every earlier one that meets a watch's condition, without a board's new_best.
-- `matching_changes` and `matching_claims` are the rows of `watched` and `described_claims` that do.
WITH arrivals AS (
    SELECT run_id, position, observed_at, board_id, result_id, entry_id, direction, scale_factor,
        derived.goodness(change.value * scale_factor, direction) AS goodness
    FROM matching_changes AS change JOIN results USING (board_id, result_id)
    WHERE kind IN ('added', 'revised') AND valid_from = observed_at AND rank IS NOT NULL
),
runs AS (SELECT DISTINCT run_id, observed_at, board_id, direction FROM arrivals),
board_results AS (FROM results SEMI JOIN runs USING (board_id)),
scales AS (
    SELECT board_id, source, document, min(scale_factor) AS scale_factor
    FROM board_results GROUP BY ALL
),
-- A result that has since been withdrawn takes the scale of its document.
earlier AS (
    SELECT runs.run_id, runs.board_id, claim.method, claim.result_id, entry_id,
        claim.value * coalesce(result.scale_factor, scales.scale_factor) AS score, runs.direction
    FROM runs JOIN matching_claims AS claim USING (board_id)
    LEFT JOIN board_results AS result USING (board_id, result_id)
    LEFT JOIN scales ON scales.board_id = runs.board_id AND scales.source = claim.source
        AND scales.document = claim.document
    WHERE valid_from < runs.observed_at AND coalesce(valid_to >= runs.observed_at, true)
        AND CASE WHEN entry_id IS NULL THEN claim.role = 'method' AND claim.unranked_reason IS NULL
            ELSE rank IS NOT NULL END
),
former AS (
    SELECT run_id, board_id, max(derived.goodness(score, direction)) AS best,
        arg_max((method, score), (derived.goodness(score, direction), method)) AS leader
    FROM earlier WHERE score IS NOT NULL GROUP BY ALL
),
top_arrivals AS (
    FROM arrivals QUALIFY rank() OVER (PARTITION BY run_id, board_id ORDER BY goodness DESC) = 1
),
bests AS (
    SELECT run_id, min(position) AS position, min(leader[1]) AS former_method,
        printf('%.12g', min(leader[2] / scale_factor))::DOUBLE AS former_value
    FROM top_arrivals LEFT JOIN former USING (run_id, board_id)
    WHERE coalesce(goodness > best + abs(best) * 1e-12, true)
        -- A more precise copy of a known number is no news.
        AND NOT EXISTS (
            FROM earlier WHERE earlier.run_id = top_arrivals.run_id
                AND earlier.entry_id = top_arrivals.entry_id AND earlier.result_id != top_arrivals.result_id
        )
        AND NOT EXISTS (
            FROM changes WHERE changes.run_id = top_arrivals.run_id AND changes.board_id = top_arrivals.board_id
                AND (kind IN ('rescaled', 'replaced')
                    OR (kind = 'new_best' AND changes.result_id = top_arrivals.result_id))
        )
    GROUP BY run_id, board_id, entry_id
)
SELECT changes.* REPLACE (
    'new_best' AS kind, former_method AS old_name, former_value AS old_value,
    printf('%s is the best that the watch matches, with %.12g', method, new_value)
        || coalesce(printf(' (the best was %.12g, by %s)', former_value, former_method), '') AS summary
), (SELECT max(position) FROM stored.changes AS run WHERE run.run_id = changes.run_id) AS last_position
FROM bests JOIN changes USING (run_id, position)
ORDER BY run_id, position
