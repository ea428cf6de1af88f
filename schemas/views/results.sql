-- Current results, one row for each number that a source prints.
CREATE VIEW results AS SELECT
    result_id,  -- Id of this result, the same between runs and machines.
    entry_id,  -- Shared by the copies of one number.
    board_id,  -- The board that the result is on.
    task,  -- The task, where known.
    dataset,  -- The benchmark, under its registry name where it has one.
    split,  -- Split, subset or language; null when unstated.
    metric,  -- The metric, under its registry name where it has one.
    metric_text,  -- The header as printed.
    method,  -- The printed name without citations, marks, medals or "(ours)".
    method_text,  -- The name as printed.
    method_id,  -- Joins the spellings of one method.
    submitter,  -- Who submitted the result, where the source says.
    value,  -- The number as printed, never rescaled.
    value_text,  -- The cell as printed.
    unit,  -- Unit of `value`: percent, fraction or as printed; null when unstated.
    score,  -- The value on the board's common scale.
    direction,  -- higher, lower or unknown.
    direction_basis,  -- Strongest evidence for the direction: correction, benchmark, authors, metric, rank_column, aggregator, name or table.
    source_direction,  -- What the source said: higher, lower or unknown.
    config,  -- Evaluation settings as the source states them, as a JSON object.
    group_id,  -- Shared by the results of a board that have the same protocol.
    rank,  -- Place on the board, from 1; equal scores share one; null when unranked.
    group_rank,  -- Place within the group.
    stderr,  -- Standard error as printed.
    stddev,  -- Standard deviation, or a spread printed after ±.
    ci_low,  -- Lower end of the printed interval.
    ci_high,  -- Upper end of the printed interval.
    n,  -- Number of test items, where the source says.
    approximate,  -- The source says "about" or the like.
    confidence,  -- low for prose or a guessed method or metric, else high.
    provenance,  -- official, paper_reported, self_reported, reproduced, secondary or unknown.
    result_date,  -- The date that the source gives the result.
    paper_url,  -- The paper that reports the result.
    origin_paper_url,  -- The paper that introduced the method.
    code_url,  -- The implementation.
    source,  -- Name of the source in sota.toml.
    source_url,  -- The document that printed the number.
    locator,  -- The cell within the snapshot.
    snapshot,  -- SHA-256 of the saved bytes.
    first_seen,  -- When we first saw the result (UTC).
    is_primary,  -- True for exactly one row of each entry: the most direct and precise copy.
    copies,  -- Number of rows that share the entry.
    role,  -- method, reference (human or oracle) or local (a label such as "Baseline").
    is_own,  -- The method that the reporting paper proposes.
    unranked_reason,  -- Why the row has no rank.
    protocol,  -- The settings that define the group, as a JSON object.
    scale_factor,  -- `score` is `value` times this.
    decimals,  -- Printed decimal places of `value`.
    standard_error,  -- Standard error of `score`, where one is printed or can be computed.
    error_basis,  -- Where `standard_error` comes from: stderr, interval or test_size.
    tied_with_leader,  -- Cannot be told from the leader; null for leaders and without evidence.
    paper_title,  -- Title of the reporting paper.
    paper_authors,  -- Authors of the reporting paper.
    organisation,  -- Who made the system. This and the next two are completed from `methods`.
    parameters,  -- Parameter count.
    open_weights,  -- Whether the weights are published.
    cost,  -- Cost of the run in US dollars.
    details,  -- Whatever else the source says of the row, as a JSON object.
    sentence,  -- The sentence that a number was read from.
    external_id,  -- The source's own id for the row.
    correction,  -- The correction in sota.toml that renames or excludes this row, with its reason.
    document,  -- The document's key within its source.
    display_name,  -- The one name shown for all spellings of the method.
    family_id,  -- Shared by methods that differ only in snapshot, reasoning effort or quantisation.
    active_parameters,  -- Parameters used for each token by a mixture of experts.
    license,  -- The licence of the method's weights.
    release_date  -- When the method was released.
FROM derived.results;
