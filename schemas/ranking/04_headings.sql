-- A board's names, range and direction. The strongest evidence that agrees with itself decides.
WITH unanimous AS (
    SELECT board_id, strength, min(direction) AS direction, min(basis) AS basis,
        min(reason) AS reason
    FROM evidence GROUP BY ALL HAVING min(direction) = max(direction)
),
strongest AS (
    FROM unanimous QUALIFY row_number() OVER (PARTITION BY board_id ORDER BY strength) = 1
),
named AS (
    SELECT
        board_id, min(task) AS task, min(dataset) AS dataset, min(split) AS split,
        min(metric) AS metric, bool_or(identified) AS identified,
        min(area) AS area, max(dataset_aliases) AS dataset_aliases, min(split_basis) AS split_basis,
        min(split_order) AS split_order, bool_or(is_primary_metric) AS is_primary_metric,
        max(points) AS points,
        max(protocol_keys) AS protocol_keys, max(method_keys) AS method_keys,
        min(low) AS low, max(high) AS high, bool_or(percentable) AS percentable,
        bool_or(proportion) AS proportion, max(test_size) AS test_size,
        bool_or(closed_test_set) AS closed_test_set,
        arg_min(unit, (derived.nanoseconds(unit), unit))
            FILTER (unit NOT IN ('percent', 'fraction')) AS printed_unit,
        min(origin) != max(origin) AS shared
    FROM live_columns GROUP BY board_id
)
SELECT named.*, coalesce(direction, 'unknown') AS direction, basis AS direction_basis,
    reason AS direction_reason
FROM named LEFT JOIN strongest USING (board_id)
