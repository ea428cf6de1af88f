DELETE FROM stored.changes WHERE kind = 'new_best' AND column_ids[1] IN (FROM shared_columns);

UPDATE stored.runs
SET sources = list_filter(sources, lambda name: NOT list_contains($sources::JSON::VARCHAR[], name))
WHERE list_has_any(sources, $sources::JSON::VARCHAR[]);
