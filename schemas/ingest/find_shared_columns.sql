CREATE OR REPLACE TEMP TABLE erased_sources AS SELECT unnest($sources::JSON::VARCHAR[]) AS source;

-- The columns of other sources on a board where an erased source has or had results.
CREATE OR REPLACE TEMP TABLE shared_columns AS
SELECT column_id FROM derived.columns ANTI JOIN erased_sources USING (source)
WHERE board_id IN (SELECT board_id FROM derived.columns SEMI JOIN erased_sources USING (source));
