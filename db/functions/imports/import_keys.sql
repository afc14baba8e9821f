-- Settles the key of a board that this transaction has made, and returns it. The board takes those of _own that are
-- free, the first as its key. _others are set aside, so that no later board gives old keys a new meaning.
CREATE OR REPLACE FUNCTION import_keys(_board_id bigint, _own text[], _others text[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _key   text;
    _first text;
BEGIN
    DELETE FROM board_keys WHERE board_id = _board_id; -- made from its name, and seen by nobody
    FOREACH _key IN ARRAY coalesce(_own, '{}') LOOP
        IF claim_key(_key, _board_id) THEN
            _first := coalesce(_first, _key);
        END IF;
    END LOOP;
    PERFORM claim_key(key, NULL) FROM unnest(_others) AS key;
    UPDATE boards SET key = _first WHERE id = _board_id RETURNING key INTO _key; -- null makes one from its name
    RETURN _key;
END $$;
