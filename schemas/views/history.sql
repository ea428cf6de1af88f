-- Every version of every result, current or not, named by today's registry and corrections.
CREATE VIEW history AS SELECT
    result_id,  -- Shared by the versions of one result.
    valid_from,  -- When we first saw this version (UTC).
    valid_to,  -- When it was revised or withdrawn (UTC); null while it is current.
    board_id,  -- The board that the result is on.
    task,  -- The task, where known.
    dataset,  -- The benchmark.
    split,  -- Split, subset or language; null when unstated.
    metric,  -- The metric, under its registry name where it has one.
    metric_text,  -- The header as printed.
    method,  -- The printed name without citations, marks, medals or "(ours)".
    method_text,  -- The name as printed.
    submitter,  -- Who submitted the result, where the source says.
    value,  -- The number as printed, never rescaled.
    value_text,  -- The cell as printed.
    unit,  -- Unit of `value`; null when unstated.
    source_direction,  -- What the source said: higher, lower or unknown.
    claim.config::JSON AS config,  -- Evaluation settings as the source stated them.
    stderr,  -- Standard error as printed.
    stddev,  -- Standard deviation, or a spread printed after ±.
    ci_low,  -- Lower end of the printed interval.
    ci_high,  -- Upper end of the printed interval.
    n,  -- Number of test items, where the source says.
    provenance,  -- official, paper_reported, self_reported, reproduced, secondary or unknown.
    result_date,  -- The date that the source gives the result.
    paper_url,  -- The paper that reports the result.
    claim.source,  -- Name of the source in sota.toml.
    source_url,  -- The document that printed the number.
    locator,  -- The cell within the snapshot.
    snapshot,  -- SHA-256 of the saved bytes.
    first_seen  -- When we first saw any version, under this name or an earlier one (UTC).
FROM stored.claims AS claim
JOIN derived.columns USING (column_id);
