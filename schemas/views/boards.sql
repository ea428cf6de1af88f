-- One row for each dataset, split and metric that has current results.
CREATE VIEW boards AS SELECT
    board_id,  -- Id of the board, the same between runs and machines.
    task,  -- The task, where known.
    dataset,  -- The benchmark.
    split,  -- Split, subset or language; null when unstated.
    metric,  -- The metric.
    unit,  -- Unit of the board's scores: percent, fraction or as printed; null when unknown.
    direction,  -- higher, lower or unknown.
    direction_basis,  -- Strongest evidence for the direction.
    direction_reason,  -- That evidence in words.
    identified,  -- False when the dataset was only guessed, so that the board holds one document.
    results,  -- Number of results.
    entries,  -- Number of entries: results less copies.
    ranked,  -- Number of entries that have a rank.
    groups,  -- Number of protocol groups.
    sources,  -- Names of the sources.
    leader,  -- The rank 1 method; several are joined by commas.
    best_score,  -- The leader's score.
    margin,  -- Distance from the leader to the next entry.
    disputed OR disputed_by_related AS disputed,  -- A caveat puts the leader in doubt.
    tie_test,  -- The test behind `tied_with_leader`; null when the board has no uncertainty data.
    updated_at,  -- When the sources say that they were updated, else when we saw the last change.
    stale_since,  -- Since when a source of this board has given no fresh data.
    source_total,  -- Rows that a source says the board has.
    facts,  -- Sentences about the benchmark that were read from sources.
    corrections,  -- Corrections in sota.toml that apply, with their reasons.
    revision || related_digest AS revision,  -- Changes whenever anything on the board does.
    area,  -- The field that the task belongs to, such as Vision; null when unknown.
    dataset_aliases,  -- The registry's other names for the benchmark.
    is_primary_metric,  -- The metric by which the benchmark is usually ranked.
    coalesce(split_order = 1, false) AS is_primary_split,  -- The split on which the benchmark is usually ranked.
    split_order,  -- Position among the splits that papers tabulate, from 1; null for any other.
    split_basis  -- stated; conventional if a source states no split and the usual one is assumed; linked if shared rows settled it.
FROM derived.boards;
