-- A card's key is its board's key and its number, such as WEB-12. Any key that the board has had, with a number
-- that the card has had there, leads to the card.

CREATE OR REPLACE FUNCTION card_key(_board_id bigint, _number bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT key || '-' || _number FROM boards WHERE id = _board_id);
END $$;

CREATE OR REPLACE FUNCTION keep_former_number() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM former_numbers WHERE board_id = NEW.board_id AND number = NEW.number AND card_id <> NEW.id) THEN
        RAISE '% was the key of another card.', card_key(NEW.board_id, NEW.number) USING ERRCODE = 'LW090';
    END IF;
    INSERT INTO former_numbers (board_id, number, card_id) VALUES (OLD.board_id, OLD.number, OLD.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_former_number AFTER UPDATE OF board_id, number ON cards
    FOR EACH ROW WHEN ((OLD.board_id, OLD.number) <> (NEW.board_id, NEW.number)) EXECUTE FUNCTION keep_former_number();

-- The board and number that a key stands for, in any letter case. Both are null if it is no board's.
CREATE OR REPLACE FUNCTION parse_card_key(_key text, OUT board_id bigint, OUT number bigint) LANGUAGE sql STABLE AS $$
    SELECT k.board_id, parts[2]::bigint
    FROM regexp_match(btrim(_key), '^([A-Za-z0-9]{2,10})-([1-9][0-9]{0,14})$') AS parts
    JOIN board_keys k ON k.key = upper(parts[1] COLLATE "C") COLLATE "default"
$$;

-- The card, now on one of these boards, that has or had a key. Failing that, the first that was imported with it.
CREATE OR REPLACE FUNCTION card_with_key(_board_ids bigint[], _key text) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _named record;
BEGIN
    SELECT * INTO _named FROM parse_card_key(_key);
    RETURN coalesce(
        (SELECT id FROM cards
         WHERE id = coalesce((SELECT id FROM cards WHERE board_id = _named.board_id AND number = _named.number),
                             (SELECT card_id FROM former_numbers WHERE board_id = _named.board_id AND number = _named.number))
           AND board_id + 0 = ANY (_board_ids) AND NOT card_is_deleted(id)), -- + 0 keeps to the other index
        (SELECT min(id + 0) FROM cards
         WHERE lower(old_key) = lower(btrim(_key)) AND board_id + 0 = ANY (_board_ids) AND NOT card_is_deleted(id)));
END $$;

-- A key that is written on a board means that board's card first. So imported texts keep their meaning
-- when another board, whose key has the same start, reaches the same numbers.
CREATE OR REPLACE FUNCTION card_with_key_on(_board_ids bigint[], _board_id bigint, _key text) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(CASE WHEN _board_id = ANY (_board_ids) THEN card_with_key(ARRAY[_board_id], _key) END, card_with_key(_board_ids, _key));
END $$;

-- The card, on one of these boards, that a search names by its key or its pasted address.
CREATE OR REPLACE FUNCTION card_sought(_board_ids bigint[], _query text) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _address text[];
BEGIN
    IF _query !~ '^\s*https?://\S+\s*$' THEN
        RETURN card_with_key(_board_ids, _query);
    END IF;
    _address := regexp_match((card_names_in(btrim(_query)))[1], '^([0-9]{1,15}):(?:([0-9]+)|(.+))$');
    RETURN coalesce(
        (SELECT id FROM cards WHERE id = _address[2]::bigint AND board_id + 0 = ANY (_board_ids) AND NOT card_is_deleted(id)),
        card_with_key_on(_board_ids, _address[1]::bigint, _address[3]));
END $$;

CREATE OR REPLACE FUNCTION visible_board_ids(_user_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT board_id FROM board_access WHERE user_id = _user_id)
$$;
