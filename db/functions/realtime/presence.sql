-- A room reports who is in it. Others hear of it only when that changes.
CREATE OR REPLACE FUNCTION report_presence(_room text, _board_id bigint, _user_ids bigint[], _ttl interval)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _before bigint[];
BEGIN
    DELETE FROM presence WHERE board_id = _board_id AND room = _room
    RETURNING CASE WHEN expires_at > clock_timestamp() THEN user_ids END INTO _before;
    IF cardinality(_user_ids) > 0 THEN
        INSERT INTO presence VALUES (_board_id, _room, _user_ids, clock_timestamp() + _ttl);
    END IF;
    IF coalesce(_before, '{}') <> coalesce(_user_ids, '{}') THEN
        PERFORM send_signal(jsonb_build_object('presence', _board_id));
    END IF;
END $$;
