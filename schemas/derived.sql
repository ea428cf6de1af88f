-- What we make of the claims. All of it can be dropped and derived again.
CREATE SCHEMA derived;

CREATE TABLE derived.state (layout VARCHAR, registry VARCHAR, next_stale TIMESTAMP);

-- Each document as last derived, to find the ones that changed.
CREATE TABLE derived.documents (
    source VARCHAR, document VARCHAR, stale_since TIMESTAMP, digest UBIGINT,
    frozen_since TIMESTAMP, is_partial_import BOOLEAN
);

-- The next five tables hold the registry's reading of each distinct header, name and setting.
CREATE TABLE derived.columns (
    column_id VARCHAR,
    source VARCHAR,
    document VARCHAR,
    origin VARCHAR,  -- the document, with its further pages
    series_id VARCHAR,  -- one printed column, across the pages of its board
    board_id VARCHAR,
    task VARCHAR,
    dataset VARCHAR,
    split VARCHAR,
    metric VARCHAR,
    area VARCHAR,
    dataset_aliases VARCHAR[],
    split_basis VARCHAR,
    split_order INTEGER,
    is_primary_metric BOOLEAN,
    dataset_inferred BOOLEAN,
    protocol_keys VARCHAR[],
    method_keys VARCHAR[],
    metric_text VARCHAR,
    unit VARCHAR,
    source_direction VARCHAR,
    evidence STRUCT(direction VARCHAR, basis VARCHAR, strength INTEGER, reason VARCHAR)[],
    identified BOOLEAN,
    metric_guessed BOOLEAN,
    low DOUBLE,
    high DOUBLE,
    points DOUBLE,
    percentable BOOLEAN,
    proportion BOOLEAN,
    test_size INTEGER,
    closed_test_set BOOLEAN,
    config VARCHAR,
    corrections VARCHAR[]
);
CREATE TABLE derived.names (method VARCHAR, method_key VARCHAR, role VARCHAR);
CREATE TABLE derived.settings (
    config VARCHAR, printed_key VARCHAR, key VARCHAR, value VARCHAR, kind VARCHAR
);
CREATE TABLE derived.overrides (
    column_id VARCHAR,
    source VARCHAR,
    document VARCHAR,
    method_key VARCHAR,  -- null for every row of the column
    alias VARCHAR,
    alias_key VARCHAR,
    alias_role VARCHAR,
    excluded_because VARCHAR,
    exclusion_id VARCHAR,
    config VARCHAR,
    paper_url VARCHAR,
    paper_title VARCHAR,
    value_correction VARCHAR,  -- describes the three columns above
    correction VARCHAR
);
CREATE TABLE derived.facts (
    source VARCHAR, document VARCHAR, dataset VARCHAR, kind VARCHAR, sentence VARCHAR
);

-- Each column as its labels alone describe it; `columns` has it after linking.
CREATE TABLE derived.column_labels (
    column_id VARCHAR,
    source VARCHAR,
    document VARCHAR,
    series_id VARCHAR,
    board_id VARCHAR,
    task VARCHAR,
    dataset VARCHAR,
    split VARCHAR,
    metric VARCHAR,
    unit VARCHAR,
    direction VARCHAR,
    identified BOOLEAN,
    metric_guessed BOOLEAN,
    percentable BOOLEAN,
    is_split_stated BOOLEAN,
    is_corrected BOOLEAN,
    tables UBIGINT[]
);

-- The columns that shared numbers moved to another board.
CREATE TABLE derived.board_links (
    column_id VARCHAR,
    source VARCHAR,
    document VARCHAR,
    target STRUCT(
        board_id VARCHAR, task VARCHAR, dataset VARCHAR, split VARCHAR, metric VARCHAR,
        identified BOOLEAN, metric_guessed BOOLEAN
    ),
    evidence VARCHAR
);

CREATE TABLE derived.stability (
    board_id VARCHAR,
    entry_id VARCHAR,
    result_id VARCHAR,  -- the copy whose items were resampled
    score_factor DOUBLE,
    method VARCHAR,
    position INTEGER,
    items INTEGER,
    mean DOUBLE,
    mean_low DOUBLE,
    mean_high DOUBLE,
    rank_low INTEGER,
    rank_high INTEGER,
    p_beats_next DOUBLE,
    p_beats_leader DOUBLE
);

CREATE TABLE derived.caveats (
    board_id VARCHAR,
    kind VARCHAR,
    priority INTEGER,
    disputes_leader BOOLEAN,
    message VARCHAR,
    result_ids VARCHAR[],
    related_board_id VARCHAR
);

CREATE TABLE derived.boards (
    board_id VARCHAR,
    task VARCHAR,
    dataset VARCHAR,
    split VARCHAR,
    metric VARCHAR,
    area VARCHAR,
    dataset_aliases VARCHAR[],
    split_basis VARCHAR,
    split_order INTEGER,
    is_primary_metric BOOLEAN,
    unit VARCHAR,
    direction VARCHAR,
    direction_basis VARCHAR,
    direction_reason VARCHAR,
    identified BOOLEAN,
    results INTEGER,
    entries INTEGER,
    ranked INTEGER,
    groups INTEGER,
    sources VARCHAR[],
    leader VARCHAR,
    best_score DOUBLE,
    margin DOUBLE,
    disputed BOOLEAN,
    tie_test VARCHAR,
    updated_at TIMESTAMP,
    stale_since TIMESTAMP,
    source_total INTEGER,
    facts VARCHAR[],
    corrections VARCHAR[],
    revision VARCHAR,
    -- Set from other boards, after ranking.
    related_digest VARCHAR DEFAULT '',
    disputed_by_related BOOLEAN DEFAULT false
);

-- Two-sided z-test at 95%. With one error missing, only a tie can be established.
CREATE MACRO derived.indistinguishable(score_a, error_a, score_b, error_b) AS CASE
    WHEN error_a IS NULL AND error_b IS NULL THEN NULL
    WHEN abs(score_a - score_b)
        <= 1.96 * sqrt(coalesce(error_a, 0) ** 2 + coalesce(error_b, 0) ** 2) THEN true
    WHEN error_a IS NOT NULL AND error_b IS NOT NULL THEN false
END;

-- The length of a unit of time; NULL for any other unit.
CREATE MACRO derived.nanoseconds(unit) AS CASE
    WHEN unit = 'ns' THEN 1e0 WHEN unit IN ('us', 'µs', 'μs') THEN 1e3 WHEN unit = 'ms' THEN 1e6
    WHEN unit IN ('s', 'sec', 'secs', 'seconds') THEN 1e9 WHEN unit IN ('min', 'minutes') THEN 6e10
    WHEN unit = 'h' THEN 3.6e12
END;

-- Binomial standard error of a share of test items; `whole` is 1 or 100.
CREATE MACRO derived.sampling_error(score, whole, items) AS
    sqrt(score * (whole - score) / nullif(greatest(items, 0), 0));

CREATE MACRO derived.goodness(score, direction) AS
    CASE direction WHEN 'higher' THEN score WHEN 'lower' THEN -score END;

-- An absolute path would name the user and the machine.
CREATE MACRO derived.public_url(url, source, document) AS
    CASE WHEN starts_with(url, 'file:') THEN 'file:' || source || '/' || document ELSE url END;

CREATE MACRO derived.number(amount) AS printf('%.6g', amount::DOUBLE);

-- "a, b, c and 4 more", so that a message stays short on a long board.
CREATE MACRO derived.some_of(texts) AS array_to_string(texts[:4], ', ')
    || CASE WHEN len(texts) > 4 THEN ' and ' || (len(texts) - 4) || ' more' ELSE '' END;
