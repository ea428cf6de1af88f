-- The inputs of new_bests.sql that describe the boards before a run.
CREATE OR REPLACE TEMP TABLE former_leaders AS
SELECT board_id, derived.some_of(list_sort(list(DISTINCT display_name))) AS leader,
    min(score) AS best_score, min(direction) AS direction
FROM results WHERE rank = 1 AND is_primary GROUP BY board_id;

CREATE OR REPLACE TEMP TABLE former_scales AS
SELECT board_id, source, document, min(scale_factor) AS scale_factor FROM results GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE former_columns AS SELECT column_id, board_id FROM derived.columns;
