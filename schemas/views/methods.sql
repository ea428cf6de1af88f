-- One row for each method that has a current result, with the facts that its results share.
CREATE VIEW methods AS SELECT
    method_id,  -- As in `results`.
    family_id,  -- Shared by methods that differ only in snapshot, reasoning effort or quantisation.
    method,  -- The display name.
    organisation,  -- Who made the method.
    parameters,  -- Total parameter count.
    active_parameters,  -- Parameters used for each token by a mixture of experts.
    open_weights,  -- Whether the weights are published.
    license,  -- The licence of the weights.
    release_date,  -- When the model was released.
    aliases,  -- Every spelling that a source prints.
    role,  -- method, reference (human or oracle) or local (a label such as "Baseline").
    organisation_basis,  -- Where `organisation` comes from: correction, catalog, source, registry or name.
    parameters_basis,  -- Where `parameters` comes from.
    active_parameters_basis,  -- Where `active_parameters` comes from.
    open_weights_basis,  -- Where `open_weights` comes from.
    license_basis,  -- Where `license` comes from.
    release_date_basis  -- Where `release_date` comes from.
FROM derived.methods;
