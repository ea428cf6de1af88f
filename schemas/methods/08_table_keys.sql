SELECT DISTINCT table_key, key FROM keyed_rows WHERE is_current
