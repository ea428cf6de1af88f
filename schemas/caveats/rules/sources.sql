SELECT
    board_id, 'incomplete', 115, true,
    'The first crawl of ' || source || ' is unfinished, so the best result may be missing.',
    []
FROM board_documents JOIN derived.documents USING (source, document)
WHERE is_partial_import GROUP BY board_id, source;

SELECT
    board_id, 'frozen', 165, false,
    'Source ' || source || ' is frozen: it has not changed since ' || min(frozen_since)::DATE
        || ', so newer methods are missing from it.',
    []
FROM board_documents JOIN derived.documents USING (source, document)
WHERE frozen_since IS NOT NULL GROUP BY board_id, source;
