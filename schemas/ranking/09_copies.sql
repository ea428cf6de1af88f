-- Joins the copies of one number: the same method, equal but for rounding, under a protocol that
-- is the same or that another document states less fully.
-- Only a cell with a near neighbour can be a copy, which keeps the pairs few.
WITH near AS (
    SELECT scored.*,
        (doubt IS NOT NULL, -len(terms), len(protocol), rounding, result_id) AS preference
    FROM scored JOIN repeated USING (board_id, method_id)
    WINDOW by_score AS (PARTITION BY board_id, method_id ORDER BY score)
    QUALIFY least(score - lag(score) OVER by_score, lead(score) OVER by_score - score)
        <= reach * 1.000001
),
pairs AS (
    SELECT copy.claim, original.claim AS original, original.preference
    FROM near AS copy JOIN near AS original USING (board_id, method_id)
    WHERE abs(copy.score - original.score) <= greatest(copy.rounding, original.rounding) * 1.000001
        AND coalesce(copy.submitter = original.submitter, true)
        AND coalesce(abs(copy.parameters - original.parameters) <= copy.parameters / 4, true)
        AND CASE
            WHEN copy.series_id = original.series_id
                THEN copy.terms = original.terms AND copy.score = original.score
                    AND copy.variant IS NOT DISTINCT FROM original.variant
            WHEN copy.origin = original.origin THEN copy.terms = original.terms
            ELSE list_has_all(original.terms, copy.terms)
        END
),
originals AS (SELECT claim, arg_min(original, preference) AS original FROM pairs GROUP BY claim),
members AS (
    SELECT near.*, root.result_id AS entry_id, root.protocol AS entry_protocol,
        root.group_id AS entry_group
    FROM near
    JOIN originals AS first_hop USING (claim)
    JOIN originals AS second_hop ON second_hop.claim = first_hop.original
    JOIN near AS root ON root.claim = second_hop.original
)
SELECT
    claim, entry_id, entry_protocol, entry_group,
    count(*) OVER entry AS copies,
    min(source_objection) OVER entry AS entry_objection,
    first_value(claim) OVER (entry ORDER BY
        unranked_reason IS NOT NULL, rounding,
        list_position(
            ['official', 'reproduced', 'paper_reported', 'self_reported', 'unknown'], provenance
        ) NULLS LAST,
        result_id
    ) AS primary_claim
FROM members
WINDOW entry AS (PARTITION BY board_id, entry_id)
