-- Lists the files in a range of ids that no row refers to. It reads the foreign keys, so a new table of referrers needs no change here.
CREATE OR REPLACE FUNCTION unused_files(_first bigint, _last bigint, _created_before timestamptz, _limit integer)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _unreferenced text;
BEGIN
    SELECT string_agg(format('AND NOT EXISTS (SELECT FROM %s r WHERE r.%I = f.id)', k.conrelid::regclass, a.attname), ' ')
    INTO _unreferenced
    FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
    WHERE k.confrelid = 'files'::regclass AND k.conrelid <> 'file_chunks'::regclass;

    RETURN QUERY EXECUTE format('SELECT f.id FROM files f WHERE f.id BETWEEN $1 AND $2 AND f.created_at < $3 %s ORDER BY f.id LIMIT $4', _unreferenced)
    USING _first, _last, _created_before, _limit;
END $$;

-- Deletes a file unless a row refers to it, even one that is being committed. Returns the object that held it, if any.
-- It looks first, because a foreign key would object only after all the chunks had been deleted.
CREATE OR REPLACE FUNCTION delete_unused_file(_file bigint) RETURNS SETOF uuid LANGUAGE plpgsql AS $$
DECLARE
    _key uuid;
BEGIN
    DELETE FROM files WHERE id = (SELECT unused_files(_file, _file, 'infinity', 1)) RETURNING object_key INTO _key;
    RETURN QUERY SELECT _key WHERE _key IS NOT NULL;
EXCEPTION WHEN foreign_key_violation THEN
    RETURN;
END $$;
