-- ASCII letters, digits and hyphens, and the letters of other scripts: everything
-- from U+00C0 on, less the blocks of punctuation, symbols and emoji.
CREATE OR REPLACE FUNCTION handle_pattern() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]+'
$$;

-- The handle that suits a name, or null if the name has no letters or digits.
CREATE OR REPLACE FUNCTION handle_of(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT nullif(rtrim(left(string_agg(word[1], '-' ORDER BY n), 40), '-'), '')
    FROM regexp_matches(replace(fold_text(_name), '-', ' '), handle_pattern(), 'g') WITH ORDINALITY AS words (word, n)
$$;

-- The handle, with a number after it if a person or a team has it.
CREATE OR REPLACE FUNCTION free_handle(_handle text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _free text := _handle;
    _try  integer := 1;
BEGIN
    WHILE EXISTS (SELECT FROM handles WHERE handle = _free) LOOP
        _try := _try + 1;
        _free := _handle || _try;
    END LOOP;
    RETURN _free;
END $$;

CREATE OR REPLACE FUNCTION claim_handle() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        DELETE FROM handles WHERE handle = OLD.handle;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO handles VALUES (NEW.handle);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER claim_handle AFTER INSERT OR DELETE OR UPDATE OF handle ON users FOR EACH ROW EXECUTE FUNCTION claim_handle();
CREATE OR REPLACE TRIGGER claim_handle AFTER INSERT OR DELETE OR UPDATE OF handle ON teams FOR EACH ROW EXECUTE FUNCTION claim_handle();
