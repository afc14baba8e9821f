CREATE OR REPLACE FUNCTION create_board(_actor bigint, _name text, _time_zone text DEFAULT 'UTC')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
BEGIN
    PERFORM refuse_guest(_actor, 'create boards'), act_as(_actor);
    INSERT INTO boards (name, time_zone) VALUES (_name, _time_zone) RETURNING id INTO _board_id;
    INSERT INTO members (board_id, user_id, role) VALUES (_board_id, _actor, 'owner');
    RETURN _board_id;
END $$;

-- Applies the fields present in _patch.
CREATE OR REPLACE FUNCTION edit_board(_actor bigint, _board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE boards b SET (name, key, time_zone, rollup) = (SELECT name, key, time_zone, rollup FROM jsonb_populate_record(b, _patch))
    WHERE id = _board_id AND jsonb_populate_record(b, _patch) IS DISTINCT FROM b;
    PERFORM write_board_profile(_board_id, _patch);
END $$;

CREATE OR REPLACE FUNCTION set_board_archived(_actor bigint, _board_id bigint, _archived boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    UPDATE boards SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _board_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

-- Every read starts from a member, so a board with none is out of everyone's sight. This also cuts
-- whatever else leads to it or from it, and leaves the rest to purge.sql.
CREATE OR REPLACE FUNCTION delete_board(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    UPDATE boards SET deleted_at = clock_timestamp() WHERE id = _board_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the board before deleting it.' USING ERRCODE = 'LW005';
    END IF;
    UPDATE webhooks SET paused = true WHERE board_id = _board_id;
    DELETE FROM trackers WHERE board_id = _board_id;
    UPDATE invitations SET board_id = NULL WHERE board_id = _board_id;
    UPDATE cards SET parent_id = NULL WHERE id = ANY ((SELECT cards_linked_elsewhere(ARRAY[_board_id]))::bigint[]);

    PERFORM set_config('laneway.importing', 'on', true); -- so that the members' cards are unassigned with no record
    DELETE FROM team_grants WHERE board_id = _board_id;
    DELETE FROM members WHERE board_id = _board_id;
    PERFORM set_config('laneway.importing', 'off', true), enqueue_job('purge_deleted', '{}');
END $$;
