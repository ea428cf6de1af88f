-- The tables in which such a key means its only target: nothing there contradicts it.
WITH candidates AS (
    SELECT table_key, sole_targets.* FROM table_keys JOIN sole_targets USING (key)
),
unlisted AS (
    FROM candidates ANTI JOIN table_keys AS other
        ON other.table_key = candidates.table_key AND other.key = target AND needs_agreement
),
contradicted AS (
    SELECT own.table_key, key
    FROM (FROM unlisted WHERE needs_agreement) AS candidate
    JOIN table_scores AS own ON own.table_key = candidate.table_key AND own.key_hash = hash(key)
    SEMI JOIN table_scores AS other
        ON other.key_hash = hash(target) AND other.measure_key = own.measure_key
)
SELECT table_key, key, target, evidence FROM unlisted ANTI JOIN contradicted USING (table_key, key)
