-- The columns of the shared boards that the run changed.
CREATE OR REPLACE TEMP TABLE scope AS
FROM derived.columns WHERE board_id IN (
    SELECT board_id FROM derived.columns SEMI JOIN shared_columns USING (column_id)
    WHERE column_id IN (SELECT column_ids[1] FROM stored.changes WHERE run_id = $run_id)
);
