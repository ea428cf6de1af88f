-- Results that an exclusion reached through a board link or a method's identity. Both depend on
-- other sources, so the match is kept for as long as the correction selects the same names.
CREATE TABLE stored.exclusions (
    exclusion_id VARCHAR NOT NULL,  -- a hash of the names that the correction selects
    source VARCHAR NOT NULL,
    column_id VARCHAR NOT NULL,
    method VARCHAR  -- as printed; null for every row of the column
);
