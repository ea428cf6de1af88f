SELECT
    board_id, 'mixed_scale', CASE WHEN bool_or(rank = 1) THEN 170 ELSE 230 END, false,
    CASE WHEN max(scale_factor) = 100 THEN 'Sources mix fractions and percentages. Fractions from '
        WHEN bool_or(derived.nanoseconds(unit) IS NOT NULL)
            THEN 'Sources mix units of time. Times in larger units from '
        ELSE 'Sources mix points and percentages. Percentages from ' END
        || derived.some_of(list_sort(list(DISTINCT source))) || ' are multiplied by '
        || derived.number(max(scale_factor)) || ' for ranking: ' || arg_min(method || '''s ' || derived.number(value) || ' counts as '
            || derived.number(score), (coalesce(rank, 1e9), result_id)) || '.',
    min(result_id, 50)
FROM batch WHERE scale_factor != 1 GROUP BY board_id;

-- Columns far apart that nothing lets us convert.
SELECT
    board_id, 'mixed_scale', 120, true,
    'Values from ' || arg_min(source, (typical, source)) || ' are around '
        || derived.number(min(typical)) || ' and those from ' || arg_max(source, (typical, source))
        || ' around ' || derived.number(max(typical)) || '. They may be on different scales, and '
        || 'are ranked as printed. A correction in sota.toml can set the unit.',
    []
FROM scales WHERE board_unit IS NULL AND typical > 0
    AND series_id IN (SELECT series_id FROM standings)
GROUP BY board_id HAVING min(largest) <= 1 AND max(typical) / min(typical) BETWEEN 30 AND 300;

-- A few cells that would sit among the rest of their column with the decimal point moved by two.
-- Where scores spread widely, a tiny one is just a weak system.
WITH mixed AS (
    SELECT series_id, count(*) FILTER (abs(score) <= 1) * 2 < count(*) AS mostly_large,
        min(score) FILTER (score > 1) AS least_large, max(score) FILTER (score > 1) AS most_large,
        min(score) FILTER (score <= 1) AS least_small, max(score) FILTER (score <= 1) AS most_small
    FROM entered WHERE score > 0 AND factor = 1
    GROUP BY series_id HAVING count(*) >= 4 AND least_large > 10 * most_small
)
SELECT
    board_id, 'mixed_scale', CASE WHEN bool_or(rank = 1) THEN 125 ELSE 220 END,
    coalesce(bool_or(rank = 1 OR derived.goodness(moved, direction)
        > derived.goodness(best_score, direction)), false),
    'Likely slips of scale, kept as printed: ' || derived.some_of(list_sort(list(method || '''s '
        || derived.number(score) || ' would fit its column as ' || derived.number(moved)))) || '.',
    list_sort(list(result_id))
FROM (
    SELECT entered.*, CASE WHEN mostly_large THEN score * 100 ELSE score / 100 END AS moved
    FROM entered JOIN mixed USING (series_id)
    WHERE role != 'reference' AND CASE WHEN mostly_large
        THEN score <= 1 AND most_large <= 3 * least_large
            AND moved BETWEEN least_large / 1.5 AND most_large * 1.5
        ELSE score > 1 AND (whole = 100 OR most_small <= 3 * least_small)
            AND moved BETWEEN least_small / 1.5 AND most_small * 1.5 END
) LEFT JOIN (SELECT claim, rank FROM standings) USING (claim) LEFT JOIN podium USING (board_id)
GROUP BY board_id;

SELECT
    board_id, 'out_of_range', CASE WHEN bool_or(unranked_reason IS NULL) THEN 130 ELSE 215 END,
    coalesce(bool_or(list_contains(leader_ids, result_id)), false),
    metric || CASE WHEN high IS NULL THEN ' cannot be below ' || derived.number(low)
        ELSE ' cannot be ' || coalesce('below ' || derived.number(low * whole) || ' or ', '')
            || 'above ' || derived.number(high * whole) END
        || ', yet the sources print '
        || derived.some_of(list_sort(list(derived.number(score) || ' for ' || method))) || '.'
        || CASE WHEN bool_and(unranked_reason IS NOT NULL) THEN ' Not ranked.' ELSE '' END,
    min(result_id, 50)
FROM entered
JOIN (SELECT board_id, metric, low, high FROM headings) USING (board_id)
LEFT JOIN podium USING (board_id)
WHERE out_of_range GROUP BY board_id, metric, low, high, whole;
