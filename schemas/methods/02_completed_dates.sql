-- "0314" and "Mar 2023" are the snapshot 2023-03-14, unless another of that month could be meant.
WITH dated AS (
    SELECT DISTINCT key, undated_key, year, month, day FROM parsed_rows
    WHERE month IS NOT NULL AND is_current
)
SELECT key, CASE
    WHEN min(year) OVER same_month IS NOT DISTINCT FROM max(year) OVER same_month
        AND min(day) OVER same_month IS NOT DISTINCT FROM max(day) OVER same_month
        THEN arg_max(key, (day IS NOT NULL, length(key), key)) OVER same_month
    WHEN min(year) OVER same_day = max(year) OVER same_day
        THEN arg_max(key, length(key)) OVER same_day
    ELSE key
END AS completed_key
FROM dated
WINDOW same_month AS (PARTITION BY undated_key, month),
    same_day AS (PARTITION BY undated_key, month, day)
