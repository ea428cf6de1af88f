-- Extends each row of `exclusions` to the other spellings of its method, and to the board that its
-- column was merged into. Records those matches in `stored.exclusions`, and applies all recorded.
CREATE OR REPLACE TEMP TABLE indirect_exclusions AS
WITH selected AS (
    SELECT exclusion_id, source, column_id, override.method_key, alias, has_source,
        column_id IN (SELECT column_id FROM derived.board_links) AS is_linked
    FROM derived.overrides AS override JOIN exclusions USING (exclusion_id)
),
selected_columns AS (
    SELECT exclusion_id, column_id FROM selected WHERE method_key IS NOT NULL
    UNION
    SELECT exclusion_id, other.column_id
    FROM selected JOIN derived.columns AS own USING (column_id)
    JOIN derived.columns AS other USING (board_id)
    WHERE is_linked AND method_key IS NOT NULL AND (NOT has_source OR other.source = own.source)
),
method_ids AS (
    SELECT exclusion_id, method_key AS method_id FROM exclusions
    UNION
    SELECT exclusion_id, method_id
    FROM derived.method_assignments JOIN derived.names USING (method)
    JOIN selected USING (column_id, method_key) WHERE alias IS NULL
),
spellings AS (
    SELECT exclusion_id, method FROM method_ids JOIN derived.names ON method_key = method_id
    UNION
    SELECT exclusion_id, method FROM method_ids JOIN derived.method_assignments USING (method_id)
),
matches AS (
    SELECT spellings.exclusion_id, claim.source, claim.column_id, claim.method, name.method_key
    FROM stored.claims AS claim JOIN spellings USING (method)
    JOIN selected_columns USING (exclusion_id, column_id)
    JOIN derived.names AS name USING (method)
    LEFT JOIN derived.method_assignments AS assigned USING (column_id, result_id, method)
    LEFT JOIN method_ids ON method_ids.exclusion_id = spellings.exclusion_id
        AND method_ids.method_id = coalesce(assigned.method_id, name.method_key)
    WHERE valid_to IS NULL
    -- An override covers every row of a name, and rows with another backbone are another method.
    GROUP BY ALL HAVING bool_and(method_ids.method_id IS NOT NULL)
)
SELECT exclusion_id, source, column_id, method FROM matches
ANTI JOIN (FROM selected WHERE NOT is_linked) USING (exclusion_id, column_id, method_key)
UNION
SELECT exclusion_id, source, column_id, NULL FROM selected WHERE is_linked AND method_key IS NULL;

INSERT INTO stored.exclusions FROM indirect_exclusions EXCEPT FROM stored.exclusions;

CREATE OR REPLACE TEMP TABLE new_overrides AS
SELECT DISTINCT ON (column_id, name.method_key)
    column_id, col.source, col.document, board_id, name.method_key, exclusion_id, reason,
    coalesce(exclusions.method, 'A column from ' || col.source) || ' is excluded: ' || reason
        AS description
FROM stored.exclusions AS recorded JOIN exclusions USING (exclusion_id)
JOIN derived.columns AS col USING (column_id)
LEFT JOIN derived.names AS name ON name.method = recorded.method
WHERE NOT EXISTS (
    FROM derived.overrides AS present
    WHERE present.column_id = recorded.column_id AND excluded_because IS NOT NULL
        AND present.method_key IS NOT DISTINCT FROM name.method_key
)
ORDER BY column_id, name.method_key, description;

MERGE INTO derived.overrides AS present USING new_overrides AS new
ON present.column_id = new.column_id AND present.method_key IS NOT DISTINCT FROM new.method_key
WHEN MATCHED THEN UPDATE SET excluded_because = reason, exclusion_id = new.exclusion_id,
    correction = concat_ws(' ', correction, description)
WHEN NOT MATCHED THEN
    INSERT (column_id, source, document, method_key, excluded_because, exclusion_id, correction)
    VALUES (
        new.column_id, new.source, new.document, new.method_key, reason, new.exclusion_id,
        description
    );

INSERT INTO changed_boards SELECT DISTINCT board_id FROM new_overrides;
DROP TABLE temp.indirect_exclusions;
DROP TABLE temp.new_overrides;
