-- Settles the key of a board that this transaction has made, once its cards are in. It takes those of _keys that
-- are free, the first as its own. Failing that, cards that came as ABC-1, ABC-2 and so on, and have those numbers, make it ABC.
-- The starts of other old keys are set aside, so that no later board gives them a new meaning.
CREATE OR REPLACE FUNCTION import_keys(_board_id bigint, _keys text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _key    text;
    _own    text;
    _prefix record;
BEGIN
    DELETE FROM board_keys WHERE board_id = _board_id; -- made from its name, and seen by nobody
    FOREACH _key IN ARRAY coalesce(_keys, '{}') LOOP
        IF claim_key(_key, _board_id) THEN
            _own := coalesce(_own, _key);
        END IF;
    END LOOP;

    FOR _prefix IN
        SELECT upper(split_part(old_key, '-', 1) COLLATE "C") AS prefix,
               bool_and(split_part(old_key, '-', 2) = number::text) AND count(*) OVER () = 1 AS fits
        FROM cards WHERE board_id = _board_id AND old_key ~ '^[A-Za-z][A-Za-z0-9]{1,9}-[0-9]+$'
        GROUP BY prefix ORDER BY count(*) DESC, prefix LIMIT 50
    LOOP
        _key := _prefix.prefix;
        IF claim_key(_key, CASE WHEN _prefix.fits THEN _board_id END) AND _prefix.fits THEN
            _own := coalesce(_own, _key);
        END IF;
    END LOOP;
    UPDATE boards SET key = _own WHERE id = _board_id; -- null makes one from its name
END $$;
