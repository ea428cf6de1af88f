-- One row for each task and dataset: the boards that people look for under one name.
-- Pages, `search` and `show` all take their order from this view.
CREATE VIEW benchmarks AS
WITH origins AS (
    SELECT board_id, list(DISTINCT origin) AS origins
    FROM derived.columns SEMI JOIN derived.documents USING (source, document) GROUP BY board_id
),
dated AS (
    SELECT board_id, max(result_date) AS result_date
    FROM derived.results WHERE result_date IS NOT NULL GROUP BY board_id
),
board_documents AS (
    SELECT board_id, lower(dataset) AS dataset_key, lower(task) AS task_key, entries,
        unnest(origins) AS origin
    FROM boards JOIN origins USING (board_id) WHERE identified
),
-- A board of no task, such as a latency, joins the task that its documents report on that dataset.
inferred_tasks AS (
    SELECT board_id, arg_min(known.task_key, (-known.entries, known.task_key)) AS inferred_task
    FROM (FROM board_documents WHERE task_key IS NULL) JOIN (
        SELECT dataset_key, origin, task_key, max(entries) AS entries
        FROM board_documents WHERE task_key IS NOT NULL GROUP BY ALL
    ) AS known USING (dataset_key, origin)
    GROUP BY board_id
),
weighted AS (
    SELECT
        boards.*, result_date, coalesce(origins, sources) AS documents,
        -- A guessed dataset name identifies nothing outside its own document.
        md5(concat_ws(chr(31), lower(dataset), coalesce(lower(task), inferred_task, ''),
            CASE WHEN NOT identified THEN list_min(documents) END))[:16] AS benchmark_id,
        ln(1 + ranked) + ln(1 + len(sources)) + ln(least(len(documents), 10)) / 2
            + 3 * is_primary_metric::INTEGER + coalesce(1.5 + 1.5 / split_order, 0)
            + regexp_matches(coalesce(split, 'all'), '^(all|overall|average)$', 'i')::INTEGER / 2
            + regexp_matches(metric, '\b(overall|average|avg|total)\b', 'i')::INTEGER / 4 AS weight
    FROM boards LEFT JOIN origins USING (board_id) LEFT JOIN dated USING (board_id)
    LEFT JOIN inferred_tasks USING (board_id)
),
grouped AS (
    SELECT
        benchmark_id,
        list(board_id ORDER BY
            task IS NULL, round(weight, 6) DESC, split NULLS FIRST, lower(metric), board_id
        ) AS board_ids,
        sum(entries)::BIGINT AS total_entries, max(entries) AS max_entries,
        list_sort(list_distinct(flatten(list(sources)))) AS all_sources,
        len(list_distinct(flatten(list(documents)))) AS document_count,
        max(result_date) AS latest_result_date
    FROM weighted GROUP BY benchmark_id
),
scored AS (
    SELECT
        *,
        -- Recency counts from the latest result of the workspace, so the order needs no clock.
        year(max(latest_result_date) OVER ()) - year(latest_result_date) AS age_in_years,
        round(
            ln(1 + ranked) + 1.5 * ln(len(all_sources)) + ln(least(document_count, 30))
            + coalesce(greatest(0, 1 - age_in_years / 5), 0.5)
            + is_primary_metric::INTEGER + identified::INTEGER - 10 * (max_entries = 1)::INTEGER,
            2
        ) AS importance
    FROM grouped JOIN weighted USING (benchmark_id) WHERE board_id = board_ids[1]
)
SELECT
    benchmark_id,  -- Id of the benchmark, the same between runs and machines.
    row_number() OVER (ORDER BY importance DESC, lower(dataset), benchmark_id)
        AS position,  -- Order by importance, from 1.
    importance,  -- Grows with sources, documents, ranked entries, recency and a registered primary metric; negative when no board has two entries.
    area,  -- The research area, where known.
    task,  -- The task, where known.
    dataset,  -- The benchmark's name.
    dataset_aliases AS aliases,  -- Its other names in the registry.
    identified,  -- False when the dataset was only guessed, so that the benchmark holds one document.
    board_id,  -- The main board: the primary split and metric, else the best-attested board.
    split,  -- Split of the main board.
    metric,  -- Metric of the main board.
    direction,  -- Direction of the main board.
    leader,  -- Leader of the main board.
    best_score,  -- That leader's score.
    disputed,  -- A caveat puts that leader in doubt.
    entries,  -- Number of entries on the main board.
    total_entries,  -- Number of entries on all its boards.
    board_ids,  -- All its boards, most important first.
    all_sources AS sources,  -- Names of the sources of all its boards.
    document_count AS documents,  -- Number of documents behind its boards.
    latest_result_date  -- The latest date that a source gives one of its results.
FROM scored;
