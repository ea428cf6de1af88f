-- An array of CatalogModel records, for a document that describes models.
ALTER TABLE stored.documents ADD COLUMN models JSON;
ALTER TABLE stored.past_documents ADD COLUMN models JSON;
