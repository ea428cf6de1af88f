INSERT INTO stored.past_documents BY NAME
SELECT
    d.* EXCLUDE (missing_since, skips, links, capture, reader, accepted_snapshot, accepted_reader),
    $now AS valid_to
FROM stored.documents d
JOIN document_edits e USING (source, document)
LEFT JOIN new_documents n USING (source, document)
WHERE e.same IS NOT TRUE AND (d.result_count > 0 OR d.models IS NOT NULL)
    AND (d.state, d.title, d.licence, d.updated_at, d.loaded, d.total, d.facts, d.stale_since,
        d.models)
    IS DISTINCT FROM
    (n.state, n.title, n.licence, n.updated_at, n.loaded, n.total, n.facts, n.stale_since,
        n.models);

UPDATE stored.documents d SET last_success = $now
FROM document_edits e WHERE e.same AND e.source = d.source AND e.document = d.document;

DELETE FROM stored.documents d USING document_edits e
WHERE e.same IS NOT TRUE AND e.source = d.source AND e.document = d.document;

INSERT INTO stored.documents FROM new_documents;
