-- Copies each exclusion and alias one rename further. It is run until it inserts nothing.
INSERT INTO derived.overrides
WITH followed AS (
    SELECT override.* REPLACE (new.method_key AS method_key)
    FROM derived.overrides AS override
    JOIN (FROM stored.renames WHERE kind = 'method') AS rename USING (source, document)
    JOIN derived.names AS old ON old.method = old_name AND old.method_key = override.method_key
    JOIN derived.names AS new ON new.method = new_name
    -- A column that already had the new name lists another system under it.
    ANTI JOIN stored.claims AS claim
        ON claim.column_id = override.column_id AND claim.method = new_name
        AND valid_from < observed_at AND coalesce(valid_to >= observed_at, true)
    UNION ALL
    SELECT override.* REPLACE (new_name AS column_id)
    FROM derived.overrides AS override
    JOIN stored.renames ON kind != 'method' AND old_name = column_id
)
SELECT DISTINCT ON (column_id, method_key) * FROM followed
ANTI JOIN derived.overrides AS present ON present.column_id = followed.column_id
    AND present.method_key IS NOT DISTINCT FROM followed.method_key
ORDER BY column_id, method_key, correction
