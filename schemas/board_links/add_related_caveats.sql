-- Writes a `related_board` caveat for the pairs in `board_pairs`. They span boards, so they are
-- replaced as a whole after every ranking.
DELETE FROM derived.caveats WHERE kind = 'related_board';

INSERT INTO derived.caveats BY NAME
WITH pairs AS (
    SELECT left_id AS board_id, right_id AS related_board_id, shared_count FROM board_pairs
    UNION ALL
    SELECT right_id, left_id, shared_count FROM board_pairs
),
-- A guessed metric or an unknown direction leaves a result unranked there, yet it may count here.
entries AS MATERIALIZED (
    SELECT board_id, result_id, method_id, method, score FROM derived.results
    WHERE board_id IN (SELECT board_id FROM pairs) AND role = 'method' AND sentence IS NULL
        AND (rank IS NOT NULL OR regexp_matches(unranked_reason, '^(low confidence|the direction)'))
),
ranges AS (
    SELECT
        board_id, min(score) AS lowest, max(score) AS highest, median(abs(score)) AS typical,
        arg_min(method, (score, result_id)) AS lowest_method,
        arg_max(method, (score, result_id)) AS highest_method
    FROM entries GROUP BY ALL
),
scaled AS (
    SELECT
        pairs.*, other.* EXCLUDE (board_id), own.typical AS own_typical,
        CASE WHEN own.highest > 1 AND other.highest <= 1 AND own.typical > 10 * other.typical THEN 100
            WHEN own.highest <= 1 AND other.highest > 1 AND other.typical > 10 * own.typical THEN 0.01
            ELSE 1
        END AS factor
    FROM pairs JOIN ranges AS own USING (board_id)
    JOIN ranges AS other ON other.board_id = related_board_id
),
common_methods AS (
    SELECT scaled.board_id, related_board_id,
        bool_or(abs(own.score - other.score * factor) <= abs(own.score) / 500) AS agrees
    FROM scaled JOIN entries AS own USING (board_id)
    JOIN entries AS other ON other.board_id = related_board_id AND other.method_id = own.method_id
    GROUP BY scaled.board_id, related_board_id, own.method_id
),
-- Boards that give most of their common methods other numbers are different benchmarks.
contradicted AS (
    SELECT board_id, related_board_id FROM common_methods GROUP BY ALL
    HAVING count(*) >= 3 AND count(*) FILTER (agrees) * 4 < count(*)
),
judged AS (
    SELECT
        scaled.board_id, related_board_id, shared_count, board.direction,
        concat_ws(', ', related.dataset, related.split, related.metric) AS title,
        CASE board.direction WHEN 'lower' THEN lowest ELSE highest END AS related_score,
        CASE board.direction WHEN 'lower' THEN lowest_method ELSE highest_method END AS method,
        coalesce(
            derived.goodness(related_score * factor - board.best_score, board.direction)
                > abs(board.best_score) / 1e6,
            false
        ) AS is_better
    FROM scaled
    JOIN derived.boards AS board USING (board_id)
    JOIN derived.boards AS related ON related.board_id = related_board_id
    WHERE shared_count > 0 OR (
        (scaled.board_id, related_board_id) NOT IN (FROM contradicted)
        AND typical * factor BETWEEN own_typical / 10 AND own_typical * 10
    )
)
SELECT
    board_id, 'related_board' AS kind, CASE WHEN is_better THEN 118 ELSE 265 END AS priority,
    is_better AS disputes_leader, related_board_id, []::VARCHAR[] AS result_ids,
    'The board "' || title || '" (' || related_board_id || ') may be the same benchmark: '
        || CASE WHEN shared_count > 0
            THEN shared_count || ' methods have the same numbers on both'
            ELSE 'no label tells them apart' END
        || CASE WHEN is_better
            THEN '. It holds a better score, ' || method || ' (' || derived.number(related_score) || ').'
            ELSE '.' END AS message
FROM judged
QUALIFY row_number() OVER (
    PARTITION BY board_id ORDER BY is_better DESC, shared_count DESC, related_board_id
) <= $max_related;

UPDATE derived.boards SET related_digest = '', disputed_by_related = false WHERE related_digest != '';

UPDATE derived.boards SET related_digest = digest, disputed_by_related = disputes
FROM (
    SELECT board_id, printf('%016x', bit_xor(hash(message))) AS digest,
        bool_or(disputes_leader) AS disputes
    FROM derived.caveats WHERE kind = 'related_board' GROUP BY ALL
) AS related
WHERE related.board_id = boards.board_id;

DROP TABLE temp.board_pairs;
DROP TABLE temp.link_overlaps;
