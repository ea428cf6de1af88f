-- Pairs of printed columns that give the same methods the same values.
CREATE OR REPLACE TEMP TABLE link_series AS
SELECT
    series_id, row_number() OVER (ORDER BY series_id)::INTEGER AS series, min(board_id) AS board_id,
    bool_or(percentable) AS percentable,
    bool_and(identified AND is_split_stated) AS is_complete
FROM derived.column_labels GROUP BY series_id;

CREATE OR REPLACE TEMP VIEW link_cells AS
SELECT
    series, method, method_key, value, value_text, 0.5 * 10.0 ** -decimals::INTEGER AS rounding,
    -- Unrelated columns share round numbers, such as 0, 50 and 100, by chance.
    CASE WHEN abs(value) <= 1 THEN value * 100 ELSE value END AS points,
    round(points, 6) % 5 != 0 AS is_distinctive
FROM stored.claims
JOIN derived.column_labels USING (column_id)
JOIN link_series USING (series_id)
JOIN derived.names USING (method)
WHERE valid_to IS NULL AND role = 'method' AND sentence IS NULL AND NOT method_guessed;

-- The index: a method with its value to three digits. Each column of a key is paired with the
-- key's first $max_partners columns only, so that a much-copied baseline costs linear time.
CREATE OR REPLACE TEMP TABLE link_candidates AS
WITH postings AS (
    SELECT *, row_number() OVER (PARTITION BY key ORDER BY series) AS position
    FROM (
        SELECT DISTINCT series,
            hash(method_key, round(points / 10 ** floor(log10(abs(points))) + 1e-9, 2)) AS key
        FROM link_cells WHERE is_distinctive
    )
    QUALIFY count(*) OVER (PARTITION BY key) > 1
),
pairs AS (
    SELECT earlier.series AS left_series, later.series AS right_series
    FROM (FROM postings WHERE position <= $max_partners) AS earlier
    JOIN postings AS later ON later.key = earlier.key AND later.series > earlier.series
    GROUP BY ALL HAVING count(*) >= $min_shared
)
SELECT left_series, right_series, l.percentable OR r.percentable AS percentable
FROM pairs
JOIN link_series AS l ON l.series = left_series
JOIN link_series AS r ON r.series = right_series
WHERE NOT (l.board_id = r.board_id AND l.is_complete AND r.is_complete);

CREATE OR REPLACE TEMP TABLE link_overlaps AS
WITH cells AS MATERIALIZED (
    FROM link_cells WHERE series IN (SELECT unnest([left_series, right_series]) FROM link_candidates)
),
compared AS (
    SELECT
        left_series, right_series, l.method_key, l.method, l.value, l.value_text, l.is_distinctive,
        r.value AS right_value,
        CASE WHEN percentable AND abs(l.value) <= 1 AND abs(r.value) > 1 THEN 100
            WHEN percentable AND abs(l.value) > 1 AND abs(r.value) <= 1 THEN 0.01 ELSE 1
        END AS factor,
        abs(l.value * factor - r.value) <= greatest(l.rounding * factor, r.rounding) * 1.000001
            AS is_equal
    FROM link_candidates
    JOIN cells AS l ON l.series = left_series
    JOIN cells AS r ON r.series = right_series AND r.method_key = l.method_key
),
methods AS (
    SELECT
        left_series, right_series, bool_or(is_equal) AS agrees,
        -- A column that gives a method several values, one for each horizon or split, is more
        -- than the other column even if it contains it.
        2 * count(DISTINCT value) FILTER (is_equal)
            > greatest(count(DISTINCT value), count(DISTINCT right_value)) AS is_covered,
        min(value) FILTER (is_equal AND is_distinctive) AS shared_value,
        min(method || ' ' || value_text) FILTER (is_equal AND is_distinctive) AS example
    FROM compared GROUP BY left_series, right_series, method_key
),
counted AS (
    SELECT
        left_series, right_series,
        count(DISTINCT shared_value) FILTER (is_covered) AS shared_count,
        count(*) FILTER (NOT agrees) AS contradiction_count, min(example, 3) AS examples
    FROM methods GROUP BY ALL
)
SELECT l.series_id AS left_id, r.series_id AS right_id, counted.* EXCLUDE (left_series, right_series)
FROM counted
JOIN link_series AS l ON l.series = left_series
JOIN link_series AS r ON r.series = right_series
WHERE shared_count >= $min_shared AND contradiction_count * 3 <= shared_count;

DROP VIEW temp.link_cells;
DROP TABLE temp.link_candidates;
DROP TABLE temp.link_series;
