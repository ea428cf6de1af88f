-- `store/redact_stored.py` then masks the URLs and shortens the paths that format 1 stored.

-- Whether a token was sent for the source's last complete crawl, or for a later one.
ALTER TABLE stored.sources ADD COLUMN authenticated BOOLEAN;

-- What sources renamed, for corrections to follow: a method within a document, or a column.
CREATE TABLE stored.renames (
    source VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,  -- method, column, or rescaled_column if its values changed scale too
    old_name VARCHAR NOT NULL,  -- for a column, its column_id
    new_name VARCHAR NOT NULL,
    observed_at TIMESTAMP NOT NULL
);

INSERT INTO stored.renames
SELECT DISTINCT
    source, document,
    CASE
        WHEN method IS NOT NULL THEN 'method'
        WHEN (run_id, column_ids) IN (
            SELECT (run_id, column_ids) FROM stored.changes WHERE kind = 'rescaled'
        ) THEN 'rescaled_column'
        ELSE 'column'
    END,
    if(method IS NULL, column_ids[2], old_name), coalesce(method, column_ids[1]), observed_at
FROM stored.changes WHERE kind = 'renamed';

-- Snapshots that were there before this database. A backup of the lost one may cite them.
CREATE TABLE stored.inherited_snapshots (snapshot VARCHAR NOT NULL);
