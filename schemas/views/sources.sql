-- The health of each source that has been refreshed and not removed.
CREATE VIEW sources AS SELECT
    source,  -- Name in sota.toml.
    location,  -- Its URL, file or folder.
    coalesce(origin.title, pages.title) AS title,  -- Its title in sota.toml or the catalog.
    credit,  -- Whom to credit for the data.
    coalesce(origin.licence, pages.licence) AS licence,  -- The licence of the data, where stated; a list where its files differ.
    CASE
        WHEN failed > 0 OR origin.problem IS NOT NULL THEN 'failed'
        WHEN held > 0 THEN 'held'
        WHEN archived > 0 AND healthy = 0 THEN 'archived'
        WHEN imported_at IS NULL AND resume_state IS NOT NULL THEN 'incomplete'
        WHEN activity.frozen_since IS NOT NULL THEN 'frozen'
        ELSE 'ok'
    END AS state,  -- ok, held, failed, archived (every page is), incomplete (first crawl unfinished) or frozen.
    last_success,  -- The last run that could read any of it (UTC).
    last_attempt,  -- The last run that tried (UTC).
    stale_since,  -- Since when we keep old results for a page that we cannot take (UTC).
    coalesce(results, 0)::BIGINT AS results,  -- Current results.
    coalesce(documents, 0) AS documents,  -- Documents that we know of.
    coalesce(held, 0) AS held,  -- Documents whose old results the guard keeps.
    coalesce(failed, 0) AS failed,  -- Documents that could not be retrieved or read.
    coalesce(archived, 0) AS archived,  -- Documents gone for seven nights, whose results stay.
    coalesce(skipped, 0) AS skipped,  -- Documents with no results, where that is no fault.
    coalesce(skips, 0)::BIGINT AS skips,  -- Rows or cells left out of the documents that were read.
    coalesce(error, origin.problem) AS error,  -- The first held or failed document's problem, or an unmet expectation.
    activity.frozen_since  -- Since when a frozen source has not changed (UTC).
FROM stored.sources AS origin
LEFT JOIN (
    SELECT
        source,
        -- A saved copy of a catalog source has that entry's title and licence.
        list_sort(list(DISTINCT coalesce(licence, 'not stated')) FILTER (result_count > 0)) AS licences,
        CASE
            WHEN len(licences) > 1 THEN 'differs by file (' || array_to_string(licences, '; ') || ')'
            ELSE min(licence) FILTER (result_count > 0)
        END AS licence,
        CASE WHEN bool_and(licence IS NOT NULL) FILTER (result_count > 0)
            AND count(DISTINCT title) FILTER (result_count > 0) = 1
            THEN min(title) FILTER (result_count > 0) END AS title,
        min(stale_since) AS stale_since,
        sum(result_count) AS results,
        count(*) AS documents,
        count(*) FILTER (state = 'ok') AS healthy,
        count(*) FILTER (state = 'held') AS held,
        count(*) FILTER (state = 'failed') AS failed,
        count(*) FILTER (state = 'archived') AS archived,
        count(*) FILTER (state = 'skipped') AS skipped,
        sum(list_sum(map_values(skips::MAP(VARCHAR, BIGINT)))) AS skips,
        arg_min(
            CASE WHEN contains(problem, document) THEN problem ELSE document || ': ' || problem END,
            (reached_by != 'start', document)
        ) FILTER (state IN ('held', 'failed')) AS error
    FROM stored.documents GROUP BY source
) AS pages USING (source)
LEFT JOIN (SELECT source, min(frozen_since) AS frozen_since FROM derived.documents GROUP BY source) AS activity USING (source)
WHERE removed_at IS NULL;
