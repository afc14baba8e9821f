-- A row of members is a person's effective access: its role is the stronger of direct_role and team_role.
-- Whoever writes role itself, as in psql, means the direct grant.
CREATE OR REPLACE FUNCTION derive_member_role() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.role IS DISTINCT FROM OLD.role THEN
        NEW.direct_role := NEW.role;
    END IF;
    NEW.role := greatest(NEW.direct_role, NEW.team_role);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_role BEFORE INSERT OR UPDATE ON members FOR EACH ROW EXECUTE FUNCTION derive_member_role();

-- Recounts what these people have on these boards through teams. The boards' rows are locked before the count, so of two
-- changes to different teams the second sees the first, or fails to serialize.
CREATE OR REPLACE FUNCTION refresh_members(_board_ids bigint[], _user_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce_members(_board_ids), signal_ids('users', _user_ids);

    WITH granted AS MATERIALIZED (
        SELECT * FROM team_access WHERE board_id = ANY (_board_ids) AND user_id = ANY (_user_ids)
    ), lost AS MATERIALIZED (
        SELECT board_id, user_id FROM members WHERE board_id = ANY (_board_ids) AND user_id = ANY (_user_ids) AND team_role IS NOT NULL
        EXCEPT
        SELECT board_id, user_id FROM granted
    ), removed AS (
        DELETE FROM members m USING lost WHERE (m.board_id, m.user_id) = (lost.board_id, lost.user_id) AND m.direct_role IS NULL
    ), kept AS (
        UPDATE members m SET team_role = NULL FROM lost WHERE (m.board_id, m.user_id) = (lost.board_id, lost.user_id) AND m.direct_role IS NOT NULL
    )
    INSERT INTO members (board_id, user_id, team_role) SELECT board_id, user_id, role FROM granted
    ON CONFLICT (board_id, user_id) DO UPDATE SET team_role = excluded.team_role WHERE members.team_role IS DISTINCT FROM excluded.team_role;
END $$;

-- Without this, a person who joins a team and a board that it gains at the same moment could miss each other.
-- It is an update, since a lock alone would not fail a transaction whose snapshot is older.
CREATE OR REPLACE FUNCTION lock_teams(_team_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE teams SET rev = rev + 1 WHERE id = ANY (ARRAY(SELECT id FROM teams WHERE id = ANY (_team_ids) ORDER BY id FOR NO KEY UPDATE));
END $$;

-- The teams' boards, in the order in which they must be locked.
CREATE OR REPLACE FUNCTION boards_of_teams(_team_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT DISTINCT board_id FROM team_grants WHERE team_id = ANY (_team_ids) ORDER BY board_id)
$$;

CREATE OR REPLACE FUNCTION follow_team_members() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _team_ids bigint[];
    _user_ids bigint[];
BEGIN
    IF TG_OP = 'UPDATE' THEN -- making a maintainer changes nobody's access
        SELECT array_agg(DISTINCT team_id), array_agg(DISTINCT user_id) INTO _team_ids, _user_ids
        FROM (SELECT team_id, user_id FROM old_rows UNION ALL SELECT team_id, user_id FROM changed_rows) both_sides
        WHERE (team_id, user_id) NOT IN (SELECT team_id, user_id FROM old_rows INTERSECT SELECT team_id, user_id FROM changed_rows);
    ELSE
        SELECT array_agg(DISTINCT team_id), array_agg(DISTINCT user_id) INTO _team_ids, _user_ids FROM changed_rows;
    END IF;
    IF _team_ids IS NOT NULL THEN
        PERFORM lock_teams(_team_ids);
        PERFORM refresh_members(boards_of_teams(_team_ids), _user_ids);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_insert AFTER INSERT ON team_members
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION follow_team_members();
CREATE OR REPLACE TRIGGER follow_update AFTER UPDATE ON team_members
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION follow_team_members();
CREATE OR REPLACE TRIGGER follow_delete AFTER DELETE ON team_members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION follow_team_members();

CREATE OR REPLACE FUNCTION follow_team_grants() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _team_ids  bigint[] := ARRAY(SELECT team_id FROM changed_rows);
    _board_ids bigint[] := ARRAY(SELECT board_id FROM changed_rows);
    _board_id  bigint;
BEGIN
    IF TG_OP = 'UPDATE' THEN
        _team_ids := _team_ids || ARRAY(SELECT team_id FROM old_rows);
        _board_ids := _board_ids || ARRAY(SELECT board_id FROM old_rows);
    END IF;
    PERFORM lock_teams(_team_ids);
    FOR _board_id IN SELECT DISTINCT unnest(_board_ids) ORDER BY 1 LOOP
        -- A deleted team's people are gone by now, so the board's own members are recounted too.
        PERFORM refresh_members(ARRAY[_board_id], ARRAY(
            SELECT user_id FROM team_members WHERE team_id = ANY (_team_ids)
            UNION
            SELECT user_id FROM members WHERE board_id = _board_id AND team_role IS NOT NULL));
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_insert AFTER INSERT ON team_grants
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION follow_team_grants();
CREATE OR REPLACE TRIGGER follow_update AFTER UPDATE ON team_grants
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION follow_team_grants();
CREATE OR REPLACE TRIGGER follow_delete AFTER DELETE ON team_grants
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION follow_team_grants();

CREATE OR REPLACE FUNCTION keep_members_of_teams() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM old_rows o JOIN team_grants g ON g.board_id = o.board_id
        WHERE EXISTS (SELECT FROM team_members t WHERE t.team_id = g.team_id AND t.user_id = o.user_id)
    ) THEN
        RAISE 'This person is on the board through a team. Take them off the team, or the team off the board.' USING ERRCODE = 'LW018';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_members_of_teams AFTER DELETE ON members
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION keep_members_of_teams();
