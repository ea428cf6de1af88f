-- Each cell on its board's scale, with its error and any reason of its own not to be ranked.
WITH scaled AS (
    SELECT
        cells.*, terms, variant, protocol, group_id, factor, direction, shared, scales.size AS series_size,
        -- Multiplying as text keeps 0.4336 equal to a printed 43.36.
        CASE WHEN factor = 1 THEN value ELSE printf('%.15g', value * factor)::DOUBLE END AS score,
        CASE WHEN percentable AND board_unit = 'percent' THEN 100 ELSE 1 END AS whole,
        coalesce(score < low * whole OR score > high * whole, false) AS out_of_range,
        CASE WHEN proportion AND board_unit IS NOT NULL AND score BETWEEN 0 AND whole
            THEN derived.sampling_error(score, whole, coalesce(n, test_size))
        END AS sampling_error
    FROM cells
    JOIN scales USING (board_id, series_id)
    JOIN headings USING (board_id)
    JOIN protocols USING (board_id, label_config, config, corrected_config)
),
-- When most of a column is out of range, the range is more likely wrong than the numbers.
strays AS (
    SELECT series_id AS stray_series FROM scaled WHERE out_of_range
    GROUP BY series_id HAVING count(*) * 2 <= min(series_size)
)
SELECT
    claim, board_id, series_id, column_id, result_id, source, document, origin, method, method_id,
    role, organisation, parameters, provenance, terms, variant, protocol, group_id, factor, score,
    -- A secondary source names whom it quotes, which does not make the system another one.
    CASE WHEN provenance != 'secondary' THEN submitter END AS submitter,
    corrected_config, corrected_url, corrected_title,
    direction, whole, out_of_range, doubt, correction, unranked_reason AS source_objection,
    -- Half a unit of the last printed digit. JSON prints 0.50 as 0.5, so assume two digits.
    least(0.5 * 10.0 ** -decimals::INTEGER * factor, abs(score) / 20) AS rounding,
    coalesce(stderr * factor, interval_width * factor / 3.92, sampling_error) AS standard_error,
    CASE
        WHEN stderr IS NOT NULL THEN 'stderr'
        WHEN interval_width IS NOT NULL THEN 'interval'
        WHEN sampling_error IS NOT NULL THEN 'test_size'
    END AS error_basis,
    coalesce('excluded: ' || excluded_because, unranked_reason, CASE
        WHEN role = 'reference' THEN 'a reference, not a competing system'
        WHEN doubt IS NOT NULL THEN 'low confidence: ' || doubt
        WHEN role = 'local' AND shared THEN 'the name means something only in its own source'
        WHEN out_of_range AND stray_series IS NOT NULL THEN 'outside the range of the metric'
        WHEN direction = 'unknown' THEN 'the direction of the metric is unknown'
    END) AS unranked_reason
FROM scaled LEFT JOIN strays ON series_id = stray_series
