-- Whether each printed column holds fractions or percentages. No cell is rescaled on its own.
WITH sizes AS (
    SELECT series_id, max(abs(value)) AS largest, median(abs(value)) AS typical, count(*) AS size
    FROM cells GROUP BY ALL
),
series AS (
    SELECT DISTINCT board_id, series_id, source, unit, has_say FROM live_columns
    QUALIFY row_number() OVER (PARTITION BY series_id ORDER BY has_say DESC) = 1
),
classed AS (
    SELECT
        series.*, sizes.* EXCLUDE (series_id), percentable, points,
        derived.nanoseconds(unit) AS nanoseconds,
        CASE WHEN points > 100 THEN largest > 100 ELSE largest <= points END
            AND unit IS DISTINCT FROM 'percent' AS is_points,
        -- A rate with no ceiling, such as an error rate, can pass 1 and still be a fraction.
        unit IS NULL AND largest <= CASE WHEN percentable THEN coalesce(high, 2) ELSE 1 END
            AS could_be_fraction,
        coalesce(unit = 'percent', percentable AND largest > coalesce(high, 2)) AS is_percent
    FROM series JOIN sizes USING (series_id) JOIN headings USING (board_id)
),
compared AS (
    SELECT *, median(typical) FILTER (is_percent AND has_say) OVER (PARTITION BY board_id)
        AS typical_percent
    FROM classed
)
SELECT
    board_id, series_id, source, unit, size, largest, typical,
    CASE
        -- Times are compared in the smallest unit on their board.
        WHEN nanoseconds IS NOT NULL THEN nanoseconds / min(nanoseconds) OVER (PARTITION BY board_id)
        WHEN NOT is_points AND bool_or(is_points) OVER (PARTITION BY board_id) THEN points / 100
        WHEN typical_percent IS NULL OR is_points THEN 1
        WHEN unit = 'fraction' THEN 100
        -- An error rate of 0.9 beside others of 3% is a percentage: scale only if that is nearer.
        WHEN could_be_fraction AND typical * 10 <= typical_percent THEN 100
        ELSE 1
    END AS factor,
    CASE
        WHEN bool_or(is_points) OVER (PARTITION BY board_id) THEN NULL
        WHEN typical_percent IS NOT NULL THEN 'percent'
        WHEN bool_and(coalesce(unit = 'fraction', percentable AND largest <= 1))
            OVER (PARTITION BY board_id) THEN 'fraction'
    END AS board_unit
FROM compared
