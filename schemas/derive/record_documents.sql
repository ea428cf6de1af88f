DELETE FROM derived.documents WHERE (source, document) IN (FROM changed_documents);
INSERT INTO derived.documents
SELECT source, document, stale_from, digest, frozen_from, is_partial_import
FROM seen_documents SEMI JOIN changed_documents USING (source, document);
