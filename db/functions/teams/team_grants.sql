CREATE OR REPLACE FUNCTION set_team_grant(_actor bigint, _board_id bigint, _team_id bigint, _role board_role)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    PERFORM authorize_team(_actor, _team_id, _must_manage => false);
    INSERT INTO team_grants (board_id, team_id, role) VALUES (_board_id, _team_id, _role)
    ON CONFLICT (board_id, team_id) DO UPDATE SET role = _role WHERE team_grants.role <> _role;
END $$;

CREATE OR REPLACE FUNCTION remove_team_grant(_actor bigint, _board_id bigint, _team_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    PERFORM lock_teams(ARRAY[_team_id]); -- before the grant's row, as deleting the team does
    DELETE FROM team_grants WHERE board_id = _board_id AND team_id = _team_id;
    IF NOT FOUND THEN
        RAISE 'That team is not on the board.' USING ERRCODE = 'LW001';
    END IF;
END $$;
