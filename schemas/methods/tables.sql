-- The derived tables of method identity. `derived.sql` has the others.

-- What each distinct config and heading states about a method.
CREATE TABLE derived.method_contexts (
    config VARCHAR, heading VARCHAR, backbone VARCHAR, size VARCHAR, effort VARCHAR, variant VARCHAR
);

CREATE MACRO derived.method_context(backbone, size, effort, variant) AS
    {'backbone': backbone::VARCHAR, 'size': size::VARCHAR, 'effort': effort::VARCHAR,
        'variant': variant::VARCHAR};

-- "7b" is shown as "7B", and "large" as it is.
CREATE MACRO derived.format_size_label(size) AS
    CASE WHEN regexp_matches(size, '^a?[0-9]|^.$') THEN upper(size) ELSE size END;

-- The parser's result for each distinct name in each context.
CREATE TABLE derived.method_names (
    name VARCHAR,
    context STRUCT(backbone VARCHAR, size VARCHAR, effort VARCHAR, variant VARCHAR),
    key VARCHAR,
    family_key VARCHAR,
    weights_key VARCHAR,  -- `key` without effort and quantisation
    undated_key VARCHAR,
    unsized_key VARCHAR,  -- set when the name has a size
    short_keys VARCHAR[],  -- `key` without the owner or the backbone
    prefix VARCHAR,  -- only names with an equal prefix are compared
    stem VARCHAR,
    size VARCHAR,
    variant VARCHAR,  -- only if the name states it
    year INTEGER,
    month INTEGER,
    day INTEGER,
    has_owner BOOLEAN,
    has_backbone BOOLEAN,
    is_size_bracketed BOOLEAN,
    is_registered BOOLEAN,
    registry_facts STRUCT(
        organisation VARCHAR, parameters DOUBLE, active_parameters DOUBLE, open_weights BOOLEAN,
        license VARCHAR, release_date DATE
    ),
    name_facts STRUCT(
        organisation VARCHAR, parameters DOUBLE, active_parameters DOUBLE, open_weights BOOLEAN,
        license VARCHAR, release_date DATE
    )
);

-- The results whose `method_id` is not the key of their printed name, with the reason.
CREATE TABLE derived.method_assignments (
    column_id VARCHAR, result_id VARCHAR, method VARCHAR, method_id VARCHAR, evidence VARCHAR
);

CREATE TABLE derived.methods (
    method_id VARCHAR,
    family_id VARCHAR,
    method VARCHAR,
    aliases VARCHAR[],
    role VARCHAR,
    organisation VARCHAR,
    parameters DOUBLE,
    active_parameters DOUBLE,
    open_weights BOOLEAN,
    license VARCHAR,
    release_date DATE,
    organisation_basis VARCHAR,
    parameters_basis VARCHAR,
    active_parameters_basis VARCHAR,
    open_weights_basis VARCHAR,
    license_basis VARCHAR,
    release_date_basis VARCHAR
);

-- The parameter count, such as "22B", in the first detail whose key matches `key_pattern`.
CREATE MACRO derived.read_count(details, key_pattern) AS CASE WHEN contains(details, 'B"')
    THEN try_cast(
        regexp_extract(details, '"(?i:' || key_pattern || ')":"([0-9.]+) ?B"', 1) AS DOUBLE
    ) * 1e9
END;

-- A row's own statement outranks the other sources', and nothing else.
CREATE MACRO derived.choose_fact(of_row, of_method, basis) AS
    CASE WHEN basis = 'source' THEN coalesce(of_row, of_method) ELSE coalesce(of_method, of_row) END;
