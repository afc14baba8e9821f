-- With null for _maintainer, a newcomer is not one, and anyone else stays as they are.
-- Someone who was put here by a provider's group no longer depends on it.
CREATE OR REPLACE FUNCTION set_team_member(_actor bigint, _team_id bigint, _user_id bigint, _maintainer boolean DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_team(_actor, _team_id);
    INSERT INTO team_members (team_id, user_id, maintainer) VALUES (_team_id, _user_id, coalesce(_maintainer, false))
    ON CONFLICT (team_id, user_id) DO UPDATE SET maintainer = coalesce(_maintainer, team_members.maintainer), from_provider = false
    WHERE team_members.maintainer <> _maintainer OR team_members.from_provider;
END $$;

-- Anyone may leave.
CREATE OR REPLACE FUNCTION remove_team_member(_actor bigint, _team_id bigint, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_team(_actor, _team_id, _must_manage => _user_id <> _actor);
    DELETE FROM team_members WHERE team_id = _team_id AND user_id = _user_id;
    IF NOT FOUND THEN
        RAISE 'That person is not on the team.' USING ERRCODE = 'LW001';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION has_active_maintainer(_team_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM team_members m JOIN users u ON u.id = m.user_id WHERE m.team_id = _team_id AND m.maintainer AND u.deactivated_at IS NULL)
$$;

-- Admins look after a team whose last maintainer is deactivated or made a guest, and one that a provider's group fills.
CREATE OR REPLACE FUNCTION keep_a_maintainer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_teams(ARRAY[OLD.team_id]);
    IF EXISTS (SELECT FROM teams WHERE id = OLD.team_id AND provider_group IS NULL)
       AND EXISTS (SELECT FROM users WHERE id = OLD.user_id AND deactivated_at IS NULL AND NOT is_guest)
       AND NOT has_active_maintainer(OLD.team_id) THEN
        RAISE 'A team needs an active maintainer. Make someone else a maintainer first, or delete the team.' USING ERRCODE = 'LW017';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_a_maintainer AFTER UPDATE OR DELETE ON team_members
    FOR EACH ROW WHEN (OLD.maintainer) EXECUTE FUNCTION keep_a_maintainer();

-- A team would lead a guest onto boards whose owners never chose them. The user is locked against becoming one meanwhile.
CREATE OR REPLACE FUNCTION refuse_guest_on_team() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT is_guest FROM users WHERE id = NEW.user_id FOR SHARE) THEN
        RAISE 'A guest cannot be on a team. Add them to each board instead.' USING ERRCODE = 'LW003';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER refuse_guest BEFORE INSERT OR UPDATE OF user_id ON team_members FOR EACH ROW EXECUTE FUNCTION refuse_guest_on_team();

CREATE OR REPLACE FUNCTION take_guest_off_teams() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM team_members WHERE user_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER take_off_teams AFTER UPDATE OF is_guest ON users
    FOR EACH ROW WHEN (NEW.is_guest AND NOT OLD.is_guest) EXECUTE FUNCTION take_guest_off_teams();

-- A team must fit on a board, and a change to it locks all of its boards at once.
CREATE OR REPLACE FUNCTION limit_rows_per_team() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _limit constant integer := TG_ARGV[0];
    _most  bigint;
BEGIN
    EXECUTE format('SELECT count(*) FROM %I WHERE team_id IN (SELECT team_id FROM new_rows) GROUP BY team_id ORDER BY 1 DESC', TG_TABLE_NAME)
    INTO _most;
    IF _most > _limit THEN
        RAISE 'A team can have at most % %.', _limit, TG_ARGV[1] USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_per_team AFTER INSERT ON team_members
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_team(5000, 'people');
CREATE OR REPLACE TRIGGER limit_per_team AFTER INSERT ON team_grants
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_team(1000, 'boards');
