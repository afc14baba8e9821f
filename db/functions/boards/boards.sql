CREATE OR REPLACE FUNCTION create_board(_actor bigint, _name text, _time_zone text DEFAULT 'UTC')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
BEGIN
    INSERT INTO boards (name, time_zone) VALUES (_name, _time_zone) RETURNING id INTO _board_id;
    INSERT INTO members (board_id, user_id, role) VALUES (_board_id, _actor, 'owner');
    RETURN _board_id;
END $$;

-- Applies the fields present in _patch.
CREATE OR REPLACE FUNCTION edit_board(_actor bigint, _board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE boards b SET (name, time_zone, rollup) = (SELECT name, time_zone, rollup FROM jsonb_populate_record(b, _patch))
    WHERE id = _board_id AND jsonb_populate_record(b, _patch) IS DISTINCT FROM b;
END $$;

CREATE OR REPLACE FUNCTION set_board_archived(_actor bigint, _board_id bigint, _archived boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    UPDATE boards SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _board_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

CREATE OR REPLACE FUNCTION delete_board(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM boards WHERE id = _board_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the board before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;
