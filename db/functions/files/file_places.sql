-- A file's bytes are in file_chunks or in the bucket. These two switch it over once the other place holds all of them,
-- and say whether they did. They lock the file first, so that two commands that move it cannot leave it in neither place.

CREATE OR REPLACE FUNCTION switch_file_to_bucket(_file bigint, _key uuid) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE files SET object_key = _key WHERE id = _file AND object_key IS NULL;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    DELETE FROM unused_objects WHERE key = _key;
    DELETE FROM file_chunks WHERE file_id = _file;
    RETURN true;
END $$;

CREATE OR REPLACE FUNCTION switch_file_to_chunks(_file bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM files WHERE id = _file FOR NO KEY UPDATE;
    UPDATE files SET object_key = NULL
    WHERE id = _file AND object_key IS NOT NULL
      AND size = (SELECT coalesce(sum(length(data)), 0) FROM file_chunks WHERE file_id = _file);
    RETURN FOUND;
END $$;

-- Removes what an unfinished move out of the bucket has written.
CREATE OR REPLACE FUNCTION delete_spare_chunks(_file bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM files WHERE id = _file AND object_key IS NOT NULL FOR NO KEY UPDATE;
    IF FOUND THEN
        DELETE FROM file_chunks WHERE file_id = _file;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION release_object() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.object_key IS DISTINCT FROM NEW.object_key THEN
        INSERT INTO unused_objects (key) VALUES (OLD.object_key);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER release_object AFTER UPDATE OF object_key OR DELETE ON files
FOR EACH ROW WHEN (OLD.object_key IS NOT NULL) EXECUTE FUNCTION release_object();
