CREATE OR REPLACE FUNCTION manages_team(_user_id bigint, _team_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM users WHERE id = _user_id AND is_admin)
        OR EXISTS (SELECT FROM team_members WHERE team_id = _team_id AND user_id = _user_id AND maintainer)
$$;

-- For a team's maintainers and for admins. The team is locked first, so that a maintainer who is being removed at this
-- moment cannot still act.
CREATE OR REPLACE FUNCTION authorize_team(_actor bigint, _team_id bigint, _must_manage boolean DEFAULT true)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM refuse_guest(_actor, 'manage teams');
    PERFORM FROM teams WHERE id = _team_id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such team.' USING ERRCODE = 'LW001';
    ELSIF _must_manage AND NOT manages_team(_actor, _team_id) THEN
        RAISE 'Only the team''s maintainers and admins can do this.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM act_as(_actor);
END $$;

-- An API token manages only the teams that its owner maintains. With an admin's rights it could reach every team's boards.
CREATE OR REPLACE FUNCTION authorize_team_credential(_credential_id bigint, _team_id bigint, _needs_admin boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM credentials c JOIN users u ON u.id = c.user_id
        WHERE c.id = _credential_id AND c.kind <> 'session' AND u.is_admin
          AND (_needs_admin OR NOT EXISTS (SELECT FROM team_members WHERE team_id = _team_id AND user_id = u.id AND maintainer))
    ) THEN
        RAISE 'Sign in to do this. An API token cannot use an admin''s rights over teams.' USING ERRCODE = 'LW002';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION create_team(_actor bigint, _name text, _description text DEFAULT '') RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _team_id bigint;
BEGIN
    PERFORM refuse_guest(_actor, 'create teams'), act_as(_actor);
    WHILE _team_id IS NULL LOOP -- again if another team takes the handle meanwhile
        INSERT INTO teams (name, handle, description) VALUES (_name, free_handle(coalesce(handle_of(_name), 'team')), _description)
        ON CONFLICT (handle) DO NOTHING
        RETURNING id INTO _team_id;
    END LOOP;
    INSERT INTO team_members (team_id, user_id, maintainer) VALUES (_team_id, _actor, true);
    RETURN _team_id;
END $$;

-- Applies the fields present in _patch. A new name leaves the handle alone, so that mentions keep their meaning.
CREATE OR REPLACE FUNCTION edit_team(_actor bigint, _team_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old teams;
    _new teams;
BEGIN
    PERFORM authorize_team(_actor, _team_id);
    SELECT * INTO _old FROM teams WHERE id = _team_id;
    _new := jsonb_populate_record(_old, _patch);
    IF _new.provider_group IS DISTINCT FROM _old.provider_group THEN
        PERFORM authorize_admin(_actor);
    END IF;
    IF _new.handle <> _old.handle AND _new.handle IS DISTINCT FROM handle_of(_new.handle) THEN
        RAISE 'A handle is up to 40 small letters and digits, without accents, and with a hyphen between words.' USING ERRCODE = 'LW003';
    END IF;
    UPDATE teams SET name = _new.name, handle = _new.handle, description = _new.description, provider_group = _new.provider_group
    WHERE id = _team_id AND _new IS DISTINCT FROM _old;
END $$;

CREATE OR REPLACE FUNCTION delete_team(_actor bigint, _team_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_team(_actor, _team_id);
    DELETE FROM teams WHERE id = _team_id;
END $$;

-- Every change to a team's people or boards updates its row, so this keeps all lists of teams current.
CREATE OR REPLACE FUNCTION signal_teams() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM send_signal('{"teams": true}');
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_teams AFTER INSERT OR UPDATE OR DELETE ON teams FOR EACH ROW EXECUTE FUNCTION signal_teams();
CREATE OR REPLACE TRIGGER signal_teams AFTER UPDATE OF maintainer ON team_members FOR EACH ROW EXECUTE FUNCTION signal_teams();
