-- Replaces the stored links with `new_links`, and lists the documents to interpret again.
CREATE OR REPLACE TEMP TABLE column_links AS
SELECT column_id, source, document, target, evidence
FROM new_links JOIN derived.column_labels USING (series_id);

CREATE OR REPLACE TEMP TABLE relinked_documents AS
SELECT DISTINCT source, document
FROM column_links AS new FULL JOIN derived.board_links AS old USING (column_id, source, document)
WHERE new.target IS DISTINCT FROM old.target;

TRUNCATE derived.board_links;
INSERT INTO derived.board_links BY NAME FROM column_links;
DROP TABLE temp.column_links;
DROP TABLE temp.new_links;
