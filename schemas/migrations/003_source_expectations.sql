-- What a source's definition expects of its updates, and a failure of the source as a whole.
ALTER TABLE stored.sources ADD COLUMN update_days INTEGER;
ALTER TABLE stored.sources ADD COLUMN frozen_since TIMESTAMP;
ALTER TABLE stored.sources ADD COLUMN problem VARCHAR;
