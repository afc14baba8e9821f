-- Adds an entry, with the names that things have now. What goes along with a deleted account, board or team gets
-- none of its own, and then this returns false.
CREATE OR REPLACE FUNCTION write_audit_entry(_subject text, _action text, _facts jsonb, _previous jsonb DEFAULT '{}')
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _user_id    bigint := _facts ->> 'user_id';
    _board_id   bigint := _facts ->> 'board_id';
    _team_id    bigint := _facts ->> 'team_id';
    _name       text := _facts ->> 'name';
    _user_name  text := CASE _subject WHEN 'account' THEN _name ELSE (SELECT name FROM users WHERE id = _user_id) END;
    _board_name text := CASE _subject WHEN 'board' THEN _name ELSE (SELECT name FROM boards WHERE id = _board_id AND deleted_at IS NULL) END;
    _team_name  text := CASE _subject WHEN 'team' THEN _name ELSE (SELECT name FROM teams WHERE id = _team_id) END;
    _actor_name text := coalesce((SELECT name FROM users WHERE id = current_actor()), current_actor_name());
    _source     text := coalesce(nullif(current_setting('laneway.source', true), ''), 'database');
    _login      text := CASE _source WHEN 'database' THEN session_user::text END;
BEGIN
    IF num_nulls(_user_name, _board_name, _team_name) > num_nulls(_user_id, _board_id, _team_id) THEN
        RETURN false;
    END IF;
    INSERT INTO audit_log (
        subject, action, source, database_login, actor_id, actor_name, user_id, user_name, board_id, board_name, team_id, team_name,
        details, previous, search_text
    ) VALUES (
        _subject, _action, _source, _login, current_actor(), _actor_name, _user_id, _user_name, _board_id, _board_name, _team_id, _team_name,
        _facts - '{user_id, board_id, team_id, secrets}'::text[], _previous,
        fold_text(concat_ws(E'\n', _actor_name, _login, _user_name, _board_name, _team_name, _name, _facts ->> 'email', _facts ->> 'login',
                            _facts ->> 'board_names', _previous ->> 'name', _previous ->> 'email')));
    PERFORM send_signal('{"audit_log": true}');
    RETURN true;
END $$;

-- What each fact that differs had been, with null in place of a secret.
CREATE OR REPLACE FUNCTION previous_facts(_old jsonb, _new jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_object_agg(key, value) FROM (
        SELECT key, value FROM jsonb_each(_old - 'secrets') WHERE value <> _new -> key
        UNION ALL
        SELECT key, NULL FROM jsonb_each(_old -> 'secrets') WHERE value <> _new -> 'secrets' -> key
    ) changed
$$;

-- Its argument is the entries' subject.
CREATE OR REPLACE FUNCTION audit_row() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _old      jsonb := CASE WHEN TG_OP <> 'INSERT' THEN audit_facts(OLD) END;
    _new      jsonb := CASE WHEN TG_OP <> 'DELETE' THEN audit_facts(NEW) END;
    _previous jsonb := previous_facts(_old, _new);
    _ending   text := CASE current_setting('laneway.using_link', true) WHEN 'on' THEN 'used' ELSE 'removed' END;
BEGIN
    IF _old IS NOT DISTINCT FROM _new THEN
        RETURN NULL;
    ELSIF _old IS NULL THEN
        PERFORM write_audit_entry(TG_ARGV[0], 'added', _new);
    ELSIF _new IS NULL THEN
        PERFORM write_audit_entry(TG_ARGV[0], _ending, _old);
    ELSIF NOT _previous ?| '{user_id, board_id, team_id}' THEN
        PERFORM write_audit_entry(TG_ARGV[0], 'changed', _new, _previous);
    ELSIF write_audit_entry(TG_ARGV[0], 'removed', _old) THEN -- the row has passed to another person, board or team
        PERFORM write_audit_entry(TG_ARGV[0], 'added', _new);
    END IF;
    RETURN NULL;
END $$;

-- Deletes an invitation or a reset link, so that the log says that the user used it, and not that it was withdrawn.
CREATE OR REPLACE FUNCTION use_up_link(_table regclass, _secret_hash bytea, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM act_as(_user_id), set_config('laneway.using_link', 'on', true);
    EXECUTE format('DELETE FROM %s WHERE secret_hash = $1', _table) USING _secret_hash;
    PERFORM set_config('laneway.using_link', 'off', true);
END $$;

-- The columns and conditions mostly spare busy tables the call. A condition has its row as %1$s.
DO $$
DECLARE
    _audited record;
    _create constant text := 'CREATE OR REPLACE TRIGGER %I AFTER %s ON %I FOR EACH ROW WHEN (%s) EXECUTE FUNCTION audit_row(%L)';
BEGIN
    FOR _audited IN SELECT * FROM (VALUES
        ('account',       'users',             'UPDATE', 'true'),
        ('second_factor', 'second_factors',    'UPDATE OF user_id, recovery_hashes', 'true'), -- not when its key is only sealed again
        ('identity',      'identities',        'UPDATE', 'true'),
        ('token',         'credentials',       'UPDATE', '%1$s.kind <> ''session'''),
        ('invitation',    'invitations',       'UPDATE', 'true'),
        ('reset_link',    'reset_links',       'UPDATE', 'true'),
        ('team',          'teams',             'UPDATE OF name, provider_group', 'true'),
        ('team_member',   'team_members',      'UPDATE', 'true'),
        ('team_grant',    'team_grants',       'UPDATE', 'true'),
        ('board',         'boards',            'UPDATE OF name, deleted_at', 'true'),
        ('member',        'members',           'UPDATE', '%1$s.direct_role IS NOT NULL'),
        ('open_board',    'board_profiles',    'UPDATE', 'true'),
        ('public_link',   'public_links',      'UPDATE', 'true'),
        ('analyst',       'analysts',          'UPDATE', 'true'),
        ('settings',      'instance_settings', 'UPDATE', 'true')
    ) AS audited (subject, table_name, update_event, condition) LOOP
        EXECUTE format(_create, 'audit_insert', 'INSERT', _audited.table_name, format(_audited.condition, 'NEW'), _audited.subject);
        EXECUTE format(_create, 'audit_delete', 'DELETE', _audited.table_name, format(_audited.condition, 'OLD'), _audited.subject);
        EXECUTE format(_create, 'audit_update', _audited.update_event, _audited.table_name,
                       format(_audited.condition, 'OLD') || ' OR ' || format(_audited.condition, 'NEW'), _audited.subject);
    END LOOP;
END $$;
