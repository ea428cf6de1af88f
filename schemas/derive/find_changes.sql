-- A digest of all that a document contributes, so that no caller has to say what it changed.
CREATE OR REPLACE TEMP TABLE seen_documents AS
WITH claimed AS (
    SELECT source, document, count(*) FILTER (valid_to IS NULL) AS results,
        sum(hash(
            result_id, column_id, valid_from, valid_to, value, value_text, decimals, method_text,
            snapshot, locator, digest
        )) AS versions
    FROM stored.claims GROUP BY ALL
),
-- When each source last changed: parsing a snapshot again with a newer reader does not count.
activity AS (
    SELECT source, max(first_used) AS changed_at
    FROM (
        SELECT source, min(valid_from) AS first_used FROM stored.claims
        SEMI JOIN (FROM stored.sources WHERE update_days IS NOT NULL OR frozen_since IS NOT NULL) USING (source)
        GROUP BY source, snapshot
    ) GROUP BY source
)
SELECT
    source, document, claimed.results,
    coalesce(page.stale_since, CASE WHEN origin.last_success < threshold THEN origin.last_success END)
        AS stale_from,
    CASE
        WHEN origin.frozen_since IS NOT NULL
            AND changed_at <= greatest(origin.frozen_since, coalesce(imported_at, changed_at))
            THEN origin.frozen_since
        WHEN origin.last_success > changed_at + to_days(update_days) THEN changed_at
    END AS frozen_from,
    -- A paper, or a page that states its board's size, does not depend on the rest of the crawl.
    (coalesce(imported_at > origin.last_attempt, resume_state IS NOT NULL)
        AND reached_by != 'paper' AND total IS NULL) IS TRUE AS is_partial_import,
    hash(versions, stale_from, first_page, loaded, total, updated_at, facts, frozen_from, is_partial_import,
        models, models IS NOT NULL AND state = 'archived') AS digest
FROM claimed
FULL JOIN stored.documents AS page USING (source, document)
LEFT JOIN activity USING (source)
LEFT JOIN stored.sources AS origin USING (source), staleness
WHERE versions IS NOT NULL OR models IS NOT NULL;

CREATE OR REPLACE TEMP TABLE changed_documents AS
SELECT source, document
FROM seen_documents AS seen FULL JOIN derived.documents AS known USING (source, document)
WHERE seen.digest IS DISTINCT FROM known.digest;
