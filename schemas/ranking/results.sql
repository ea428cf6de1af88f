-- The rows of `results`, from the numbered steps beside this file.
SELECT
    cell.result_id, cell.entry_id, cell.board_id, board.task, board.dataset, board.split,
    board.metric, col.metric_text, cell.method, claim.method_text, cell.method_id, claim.submitter,
    claim.value, claim.value_text, col.unit, cell.score,
    board.direction, board.direction_basis, col.source_direction,
    CASE WHEN col.config = '{}' AND cell.corrected_config = '{}' THEN claim.config::JSON
        ELSE json_merge_patch(col.config, claim.config, cell.corrected_config) END AS config,
    cell.group_id,
    CASE WHEN cell.unranked_reason IS NULL THEN standing.rank END AS rank,
    CASE WHEN cell.unranked_reason IS NULL THEN standing.group_rank END AS group_rank,
    claim.stderr, claim.stddev, claim.ci_low, claim.ci_high, claim.n, claim.approximate,
    CASE WHEN cell.doubt IS NULL THEN 'high' ELSE 'low' END AS confidence,
    claim.provenance, claim.result_date,
    coalesce(cell.corrected_url, claim.paper_url) AS paper_url, claim.origin_paper_url, claim.code_url,
    claim.source, claim.source_url, claim.locator, claim.snapshot, claim.first_seen,
    cell.claim = cell.primary_claim AS is_primary, cell.copies, cell.role, claim.is_own,
    cell.unranked_reason, cell.protocol::JSON AS protocol, cell.factor AS scale_factor,
    claim.decimals, cell.standard_error, cell.error_basis,
    CASE WHEN cell.unranked_reason IS NULL THEN standing.tied_with_leader END AS tied_with_leader,
    coalesce(cell.corrected_title, claim.paper_title) AS paper_title, claim.paper_authors,
    derived.choose_fact(claim.organisation, facts.organisation, organisation_basis) AS organisation,
    derived.choose_fact(claim.parameters, facts.parameters, parameters_basis) AS parameters,
    derived.choose_fact(claim.open_weights, facts.open_weights, open_weights_basis) AS open_weights,
    claim.cost, claim.details::JSON AS details, claim.sentence,
    claim.external_id, cell.correction, claim.document,
    coalesce(facts.method, cell.method) AS display_name,
    coalesce(facts.family_id, cell.method_id) AS family_id, facts.active_parameters, facts.license,
    facts.release_date
FROM entered AS cell
JOIN (SELECT rowid AS claim, * FROM stored.claims SEMI JOIN scope USING (column_id)) AS claim
    ON claim.claim = cell.claim
JOIN live_columns AS col ON col.column_id = cell.column_id
JOIN headings AS board ON board.board_id = cell.board_id
LEFT JOIN derived.methods AS facts ON facts.method_id = cell.method_id
LEFT JOIN standings AS standing ON standing.claim = cell.primary_claim
