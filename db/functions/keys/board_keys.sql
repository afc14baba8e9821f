-- A board keeps every key that it has had, and nothing else can ever take one. No card stores its key,
-- so a change costs the same at any size.
CREATE OR REPLACE FUNCTION keep_board_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.key := upper(NEW.key COLLATE "C");
    IF NEW.key IS NULL THEN
        NEW.key := claim_key_for_name(NEW.name, NEW.id);
    ELSIF EXISTS (SELECT FROM board_keys WHERE key = NEW.key AND board_id = NEW.id) THEN
        RETURN NEW;
    ELSIF (SELECT count(*) FROM board_keys WHERE board_id = NEW.id) >= 50 THEN
        RAISE 'A board can have had at most 50 keys. Choose one of its earlier ones.' USING ERRCODE = 'LW009';
    ELSIF NOT claim_key(NEW.key, NEW.id) THEN
        RAISE 'The key % is or was in use, and its links must keep their meaning. Choose another.', NEW.key USING ERRCODE = 'LW090';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_key BEFORE INSERT OR UPDATE OF key ON boards FOR EACH ROW EXECUTE FUNCTION keep_board_key();

-- Returns whether the key was free. The lock is only tried, since an insert would wait for a whole import that has the same key.
CREATE OR REPLACE FUNCTION claim_key(_key text, _board_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM board_keys WHERE key = _key) THEN
        RETURN false;
    ELSIF NOT pg_try_advisory_xact_lock(hashtextextended((SELECT lock_salt FROM secrets WHERE only_row) || _key, 0)) THEN
        RETURN false;
    END IF;
    BEGIN
        INSERT INTO board_keys (key, board_id) VALUES (_key, _board_id);
        RETURN true;
    EXCEPTION WHEN unique_violation THEN -- taken since our snapshot
        RETURN false;
    END;
END $$;

-- WEB for "Website", or else WEB2, WEB3 and so on. A name with no Latin letters gives CARD.
CREATE OR REPLACE FUNCTION claim_key_for_name(_name text, _board_id bigint) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _stem text := coalesce(substring(upper(fold_text(_name) COLLATE "C") FROM '[A-Z][A-Z0-9]{1,2}'), 'CARD');
    _key  text := _stem;
    _try  integer := 1;
BEGIN
    WHILE NOT claim_key(_key, _board_id) LOOP
        _try := _try + 1;
        _key := _stem || _try;
    END LOOP;
    RETURN _key;
END $$;
