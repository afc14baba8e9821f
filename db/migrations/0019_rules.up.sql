-- Files are copied in order of name, so a body may call a function defined further down.
SET LOCAL check_function_bodies = off;

-- source: db/functions/history/activity_changes.sql
-- An event's changes as a board's members read them: columns by name, unless on another board, and a comment as it is now.
CREATE OR REPLACE FUNCTION activity_changes(_board_id bigint, _changes jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(CASE
            WHEN c.field IN ('column', 'position', 'left', 'copy') THEN jsonb_build_object(
                'field', CASE c.field WHEN 'left' THEN 'column' ELSE c.field END,
                'from', (SELECT name FROM columns WHERE board_id = _board_id AND id = c.from_id),
                'to', (SELECT name FROM columns WHERE board_id = _board_id AND id = c.to_id))
            WHEN c.field = 'comment' THEN jsonb_build_object('field', c.field, 'to', (
                SELECT left(m.body, 1000) FROM comments m
                WHERE m.id = c.to_id AND (SELECT board_id FROM cards WHERE id = m.card_id) = _board_id))
            ELSE jsonb_build_object('field', history_field(c.field), 'from', c."from", 'to', c."to")
        END), '[]')
        FROM jsonb_to_recordset(_changes) AS c (field text, "from" text, "to" text, from_id bigint, to_id bigint)
        WHERE c.field <> 'deleted');
END $$;

-- source: db/functions/access/actor.sql
-- Who is acting, for triggers that record it. authorize sets a user's id, and a sync, a provider or an automation has a name.
-- A change that is typed straight into the database has neither.
CREATE OR REPLACE FUNCTION current_actor() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN ascii(current_setting('laneway.actor', true)) BETWEEN ascii('0') AND ascii('9') THEN current_setting('laneway.actor')::bigint END
$$;

CREATE OR REPLACE FUNCTION current_actor_name() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN current_actor() IS NULL THEN nullif(current_setting('laneway.actor', true), '') END
$$;

-- The name of the board's rule or schedule that is acting, if any.
CREATE OR REPLACE FUNCTION current_automation() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT nullif(current_setting('laneway.automation', true), '')
$$;

-- What the user is acting through, as history words it. The words keep a token's name from passing for a rule's or a sync's.
CREATE OR REPLACE FUNCTION current_token(_actor bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN _actor IS NOT NULL THEN 'API token “' || nullif(current_setting('laneway.token', true), '') || '”' END
$$;

-- False for a sync and for psql, whose assignments and mentions notify nobody.
CREATE OR REPLACE FUNCTION acting_for_member() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN current_actor() IS NOT NULL OR current_automation() IS NOT NULL;
END $$;

-- Writes share transactions, so a command that authorizes nobody must still replace the actor of the write before it.
CREATE OR REPLACE FUNCTION act_as(_user_id bigint) RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.actor', coalesce(_user_id::text, ''), true)
$$;

CREATE OR REPLACE FUNCTION act_as_provider() RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.actor', 'Single sign-on', true)
$$;

-- An import sets this for its transaction: what it brings in did not happen just now.
-- Not LANGUAGE sql, which a trigger's WHEN would parse again for every statement.
CREATE OR REPLACE FUNCTION importing() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(current_setting('laneway.importing', true) = 'on', false);
END $$;

-- source: db/functions/accounts/admin.sql
-- Returns the admin. Their row is locked first, or one who is being removed at this moment could still act, and
-- even undo it. The user whom they act on is locked with them, in order, so that two admins cannot deadlock.
CREATE OR REPLACE FUNCTION authorize_admin_session(_credential_id bigint, _user_id bigint DEFAULT NULL)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint;
BEGIN
    PERFORM FROM users WHERE id IN (_user_id, (SELECT user_id FROM credentials WHERE id = _credential_id)) ORDER BY id FOR NO KEY UPDATE;
    _actor := authorize_session(_credential_id);
    PERFORM authorize_admin(_actor);
    RETURN _actor;
END $$;

-- Locks the user, and returns whether they are active.
CREATE OR REPLACE FUNCTION lock_user(_user_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _active boolean;
BEGIN
    SELECT deactivated_at IS NULL INTO _active FROM users WHERE id = _user_id FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such user.' USING ERRCODE = 'LW001';
    END IF;
    RETURN _active;
END $$;

-- Null leaves a field alone.
CREATE OR REPLACE FUNCTION edit_account(_credential_id bigint, _user_id bigint, _email text, _is_admin boolean, _is_guest boolean, _active boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    UPDATE users SET email = coalesce(_email, email), is_admin = coalesce(_is_admin, is_admin), is_guest = coalesce(_is_guest, is_guest),
        deactivated_at = CASE WHEN NOT coalesce(_active, deactivated_at IS NULL) THEN coalesce(deactivated_at, clock_timestamp()) END
    WHERE id = _user_id;
    IF NOT FOUND THEN
        RAISE 'There is no such user.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Of two admins who go at the same moment, the lock makes the second see that the first has gone.
CREATE OR REPLACE FUNCTION keep_an_admin() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(lock_salt || 'admins', 0)) FROM secrets WHERE only_row;
    IF NOT EXISTS (SELECT FROM users WHERE is_admin AND deactivated_at IS NULL) THEN
        RAISE 'Laneway needs an active admin. Make someone else an admin first.' USING ERRCODE = 'LW020';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_admin AFTER UPDATE OF is_admin, deactivated_at ON users
    FOR EACH ROW WHEN (OLD.is_admin AND OLD.deactivated_at IS NULL AND (NOT NEW.is_admin OR NEW.deactivated_at IS NOT NULL))
    EXECUTE FUNCTION keep_an_admin();

-- A link lends its maker's authority, so it ends with that. It also ends with their
-- password, since whoever knew that could have made it.
CREATE OR REPLACE FUNCTION end_links_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM invitations WHERE invited_by = NEW.id;
    DELETE FROM reset_links WHERE made_by = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_links_with_rights AFTER UPDATE OF is_admin, deactivated_at ON users
    FOR EACH ROW WHEN (OLD.is_admin AND NOT NEW.is_admin OR NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION end_links_of_user();
CREATE OR REPLACE TRIGGER end_links_with_password AFTER UPDATE OF password_hash ON users
    FOR EACH ROW EXECUTE FUNCTION end_links_of_user();

-- The boards that the user owns, and no other active user does.
CREATE OR REPLACE FUNCTION boards_owned_alone(_user_id bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT m.board_id FROM members m
    WHERE m.user_id = _user_id AND m.role = 'owner' AND NOT EXISTS (
        SELECT FROM board_access other WHERE other.board_id = m.board_id AND other.role = 'owner' AND other.user_id <> _user_id
    )
$$;

-- The former owner stays one, so that reactivating them gives everything back.
CREATE OR REPLACE FUNCTION hand_over_boards(_credential_id bigint, _user_id bigint, _heir_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    IF lock_user(_user_id) THEN
        RAISE 'Only a deactivated account''s boards can be handed over.' USING ERRCODE = 'LW002';
    ELSIF NOT lock_user(_heir_id) THEN
        RAISE 'The new owner is deactivated.' USING ERRCODE = 'LW022';
    END IF;
    INSERT INTO members (board_id, user_id, role)
    SELECT board_id, _heir_id, 'owner' FROM boards_owned_alone(_user_id) AS board_id ORDER BY board_id
    ON CONFLICT (board_id, user_id) DO UPDATE SET role = 'owner';
END $$;

-- Keeps the admins' lists of people and invitations current.
CREATE OR REPLACE FUNCTION signal_admins() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_admins AFTER INSERT OR UPDATE ON users EXECUTE FUNCTION signal_admins();
CREATE OR REPLACE TRIGGER signal_admins AFTER INSERT OR UPDATE OF expires_at OR DELETE ON invitations FOR EACH ROW EXECUTE FUNCTION signal_admins();

-- source: db/functions/listing/all_cards.sql
-- The user's boards among those chosen, or among those teams' boards. With neither, all of them. Archived boards are left out.
-- The choice is api.BoardChoice as JSON: {"board": ["4"], "team": ["2", "mine"]}
CREATE OR REPLACE FUNCTION chosen_board_ids(_user_id bigint, _choice jsonb) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _boards bigint[] := ARRAY(SELECT jsonb_array_elements_text(_choice -> 'board'));
    _teams  text[] := ARRAY(SELECT jsonb_array_elements_text(_choice -> 'team'));
    _team_ids bigint[] := array_remove(_teams, 'mine')::bigint[]
        || ARRAY(SELECT team_id FROM team_members WHERE user_id = _user_id AND 'mine' = ANY (_teams));
BEGIN
    RETURN ARRAY(
        SELECT b.id FROM board_access m JOIN boards b ON b.id = m.board_id
        WHERE m.user_id = _user_id AND b.archived_at IS NULL AND (
            _boards = '{}' AND _teams = '{}' OR b.id = ANY (_boards)
            OR b.id IN (SELECT board_id FROM team_grants WHERE team_id = ANY (_team_ids)))
        ORDER BY b.id);
END $$;

-- The ids of the next cards of several boards, in order. Each large board gives its own next page, from its own plan
-- and indexes, so the cost follows the number of boards and not of cards. Small ones take longer to plan than to sort, and share a query.
CREATE OR REPLACE FUNCTION all_card_ids(
    _board_ids bigint[], _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _direction text := CASE WHEN _sort LIKE '-%' THEN ' DESC' ELSE '' END;
    _order     text;
    _ids       bigint[] := '{}';
    _small     bigint[];
    _columns   bigint[];
BEGIN
    SELECT array_agg(DISTINCT board_id), array_agg(id) FILTER (WHERE archived_at IS NULL) INTO _small, _columns
    FROM (SELECT *, sum(card_count) OVER (PARTITION BY board_id) AS on_board FROM counted_columns WHERE board_id = ANY (_board_ids)) counted
    WHERE on_board <= 100;
    IF _columns IS NOT NULL THEN
        _ids := sorted_card_ids(NULL, columns_condition(_columns) || ' AND ' || boards_filter(_small, _user_id, _filter), _sort, _after_key, _after_id, _limit);
        _board_ids := ARRAY(SELECT unnest(_board_ids) EXCEPT SELECT unnest(_small));
    END IF;

    _ids := _ids || ARRAY(
        SELECT unnest(sorted_card_ids(
            board_id, part || ' AND ' || boards_filter(ARRAY[board_id], _user_id, _filter), _sort, _after_key, _after_id, _limit))
        FROM (
            SELECT board_id, columns_condition(ARRAY[id]) FROM counted_columns -- this sort's index is by column
            WHERE ltrim(_sort, '-') = 'updated' AND board_id = ANY (_board_ids) AND archived_at IS NULL AND card_count > 0
            UNION ALL
            -- The other sorts keep to the board by themselves. Naming its columns too would make matches look rarer than they are.
            SELECT board_id, format('m.column_id <> ALL (%L)', coalesce(array_agg(id) FILTER (WHERE archived_at IS NOT NULL), '{}'))
            FROM counted_columns WHERE ltrim(_sort, '-') <> 'updated' AND board_id = ANY (_board_ids) AND card_count > 0 GROUP BY board_id
        ) parts (board_id, part));

    SELECT concat_ws(', ', 'CASE ' || string_agg(format('WHEN %s THEN %s', condition, n), ' ') || ' END', max(keys[1]) || _direction, 'c.id' || _direction)
    INTO _order FROM sort_runs(NULL, _sort, NULL) WITH ORDINALITY AS runs (condition, keys, id, after, n);
    EXECUTE format(
        'SELECT ARRAY(
            SELECT c.id FROM cards c LEFT JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
            WHERE c.id = ANY ($1) ORDER BY %s LIMIT $2
        )', _order
    ) INTO _ids USING _ids, _limit;
    RETURN _ids;
END $$;

-- source: db/functions/flow/analytics_keys.sql
-- Keeps the ids that the analytics views start from: each board's, and those of the cards that are or were on it.
-- A move within a board fires none of these triggers.
CREATE OR REPLACE FUNCTION follow_board_id() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO analytics_keys.board_ids VALUES (NEW.id);
    ELSE
        DELETE FROM analytics_keys.board_ids WHERE board_id = OLD.id;
        DELETE FROM analytics_keys.card_ids WHERE board_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_id AFTER INSERT OR DELETE ON boards FOR EACH ROW EXECUTE FUNCTION follow_board_id();

CREATE OR REPLACE FUNCTION follow_card_ids() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _card_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'departures' THEN -- an import's card that had left
        INSERT INTO analytics_keys.card_ids SELECT board_id, card_id FROM new_rows ON CONFLICT DO NOTHING;
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO analytics_keys.card_ids SELECT board_id, id FROM new_rows;
    ELSIF TG_OP = 'UPDATE' THEN
        INSERT INTO analytics_keys.card_ids VALUES (NEW.board_id, NEW.id) ON CONFLICT DO NOTHING;
    ELSE
        FOR _board_id, _card_ids IN SELECT board_id, array_agg(id) FROM old_rows GROUP BY board_id LOOP
            DELETE FROM analytics_keys.card_ids WHERE card_id = ANY (_card_ids) AND board_id + 0 = _board_id; -- + 0 keeps to the card's index
        END LOOP;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER add_ids AFTER INSERT ON departures REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER add_ids AFTER INSERT ON cards REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER follow_id AFTER UPDATE OF board_id ON cards
    FOR EACH ROW WHEN (OLD.board_id <> NEW.board_id) EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER delete_ids AFTER DELETE ON cards REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION follow_card_ids();

-- source: db/functions/realtime/announce.sql
-- Notes that these cards, notes or canvases changed, or with null that the whole board must be read
-- again. The first call for a board in a transaction raises its revision, and that update queues the one
-- notification, which goes out at commit. Returns that revision, or null if the board has been deleted.
--
-- What is pending lives in a transaction-local setting, so it vanishes with a rollback, to a savepoint too.
-- It is plain words, since every write comes here several times: "4:rev:41 4:cards:7 4:notes:2 9:rev:3 9:all: ".
CREATE OR REPLACE FUNCTION announce(_board_id bigint, _ids bigint[], _kind text DEFAULT 'cards') RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _pending text := coalesce(current_setting('laneway.pending', true), '');
    _board   text := ' ' || _board_id || ':';
    _rev     bigint := nullif(split_part(split_part(_pending, _board || 'rev:', 2), ' ', 1), '');
    _words   text := CASE
        WHEN _ids IS NULL OR cardinality(_ids) > 200 OR octet_length(_pending) > 32000 THEN _board || 'all:'
        ELSE _board || _kind || ':' || array_to_string(_ids, _board || _kind || ':') END;
BEGIN
    IF strpos(_pending, _board || 'all:') = 0 AND strpos(_pending || ' ', _words || ' ') = 0 THEN
        _pending := set_config('laneway.pending', _pending || _words, true); -- PERFORM would start an executor
    END IF;
    IF _rev IS NULL THEN
        PERFORM check_locked(_board_id);
        UPDATE boards SET rev = rev + 1 WHERE id = _board_id RETURNING rev INTO _rev;
        -- Under SET CONSTRAINTS IMMEDIATE the notification has gone already, and later changes start afresh.
        _pending := current_setting('laneway.pending');
        IF _rev IS NOT NULL AND strpos(_pending, _board) > 0 THEN
            _pending := set_config('laneway.pending', _pending || _board || 'rev:' || _rev, true);
        END IF;
    END IF;
    RETURN _rev;
END $$;

-- The board's revision, leaving out the one that this transaction may be making.
CREATE OR REPLACE FUNCTION committed_revision(_board_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT rev - (strpos(coalesce(current_setting('laneway.pending', true), ''), ' ' || id || ':rev:') > 0)::integer FROM boards WHERE id = _board_id
$$;

CREATE OR REPLACE FUNCTION send_announcement() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _pending text := coalesce(current_setting('laneway.pending', true), '');
    _board   text := ' ' || NEW.id || ':';
    _payload jsonb := jsonb_build_object('board', NEW.id, 'rev', NEW.rev);
    _cards   bigint[];
    _notes   bigint[];
    _canvases bigint[];
    _members boolean := false;
BEGIN
    IF strpos(_pending, _board || 'all:') = 0 THEN
        _members := strpos(_pending, _board || 'members:') > 0;
        _cards := pending_ids(_pending, _board || 'cards:');
        _notes := pending_ids(_pending, _board || 'notes:');
        _canvases := pending_ids(_pending, _board || 'canvases:');
    END IF;
    IF _members AND _cards IS NULL THEN
        PERFORM send_signal(_payload);
    -- At these limits the ids fit NOTIFY's 8,000 bytes, and the cards fit one read by ids.
    ELSIF coalesce(_cards, _notes, _canvases) IS NULL OR cardinality(_cards) > 200 OR cardinality(_notes) > 50 OR cardinality(_canvases) > 50 THEN
        PERFORM send_signal(_payload), signal_ids('users', ARRAY(SELECT user_id FROM members WHERE board_id = NEW.id));
    ELSE
        IF NOT _members THEN -- with no ids, screens reload
            _payload := _payload || jsonb_strip_nulls(jsonb_build_object('cards', _cards, 'notes', _notes, 'canvases', _canvases));
        END IF;
        PERFORM send_signal(_payload), signal_ids('assignees', ARRAY(SELECT DISTINCT user_id FROM card_assignees WHERE card_id = ANY (_cards)));
    END IF;
    IF split_part(_pending, ':rev:', 3) = '' AND strpos(_pending, _board || 'rev:') > 0 THEN -- no other board is pending
        _pending := '';
    ELSE
        -- A team's change has only these two words for each of many boards, and compiling a pattern for each is slow.
        _pending := replace(replace(_pending, _board || 'members:', ''), _board || 'rev:' || NEW.rev, '');
        IF strpos(_pending, _board) > 0 THEN
            _pending := regexp_replace(_pending, _board || '\S*', '', 'g');
        END IF;
    END IF;
    _pending := set_config('laneway.pending', _pending, true);
    RETURN NULL;
END $$;

-- The ids that follow a prefix, each once. Null if there are none.
CREATE OR REPLACE FUNCTION pending_ids(_pending text, _prefix text) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _rest text;
    _ids  bigint[];
BEGIN
    FOREACH _rest IN ARRAY (string_to_array(_pending, _prefix))[2:] LOOP -- no query, which would cost more to start
        _ids := array_remove(_ids, split_part(_rest, ' ', 1)::bigint) || split_part(_rest, ' ', 1)::bigint;
    END LOOP;
    RETURN _ids;
END $$;

-- Constraint triggers have no OR REPLACE.
DROP TRIGGER IF EXISTS send_announcement ON boards;
CREATE CONSTRAINT TRIGGER send_announcement AFTER UPDATE OF rev ON boards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION send_announcement();

-- source: db/functions/realtime/announce_board.sql
-- A change to the board itself, or to its columns, labels or fields, has every screen reload.
CREATE OR REPLACE FUNCTION announce_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        -- No row is left to carry a revision. Rooms look, find no members, and close.
        PERFORM send_signal(jsonb_build_object('board', OLD.id, 'rev', OLD.rev + 1));
    ELSE
        PERFORM announce(NEW.id, NULL);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER DELETE OR UPDATE OF name, key, time_zone, rollup, archived_at ON boards
    FOR EACH ROW EXECUTE FUNCTION announce_board();

CREATE OR REPLACE FUNCTION announce_board_of_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD IS DISTINCT FROM NEW THEN
        PERFORM announce(board_id, NULL) FROM unnest(ARRAY[OLD.board_id, NEW.board_id]) AS board_id WHERE board_id IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce
    AFTER INSERT OR DELETE OR UPDATE OF name, kind, position, progress, wip_limit, wip_mode, waiting, archived_at, deleted_at ON columns
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON labels
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON card_templates
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON custom_fields
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON field_options
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE OF secret_hash ON public_links
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();

CREATE OR REPLACE FUNCTION announce_boards_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, NULL) FROM members WHERE user_id = NEW.id ORDER BY board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE OF name, handle, is_guest, picture_id, deactivated_at ON users
    FOR EACH ROW WHEN ((OLD.name, OLD.handle, OLD.is_guest, OLD.picture_id, OLD.deactivated_at)
        IS DISTINCT FROM (NEW.name, NEW.handle, NEW.is_guest, NEW.picture_id, NEW.deactivated_at))
    EXECUTE FUNCTION announce_boards_of_user();

-- source: db/functions/realtime/announce_cards.sql
-- These triggers announce every change to a card, whoever makes it. An update
-- announces its old rows too, since a card may have left for another board.
-- Memberships, labels and assignees are announced as they are recorded or counted.
CREATE OR REPLACE FUNCTION announce_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM announce(board_id, array_agg(id)) FROM old_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        PERFORM announce(board_id, array_agg(id)) FROM new_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_cards();

-- source: db/functions/realtime/announce_members.sql
-- A change to a board's members has its screens reload. Unlike a change to the board itself, it does not tell every member
-- that their list of boards changed: one person joining a team would cost its people times its boards.
CREATE OR REPLACE FUNCTION announce_members(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(id, '{}', 'members') FROM (SELECT DISTINCT unnest(_board_ids) AS id ORDER BY 1) boards;
END $$;

CREATE OR REPLACE FUNCTION announce_changed_members() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        PERFORM announce_members(ARRAY(
            SELECT board_id FROM ((TABLE old_rows EXCEPT TABLE changed_rows) UNION (TABLE changed_rows EXCEPT TABLE old_rows)) differing));
    ELSE
        PERFORM announce_members(ARRAY(SELECT board_id FROM changed_rows));
        PERFORM announce(board_id, NULL) FROM changed_rows WHERE direct_role IS NOT NULL GROUP BY board_id; -- for the count in lists
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON members
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON members
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();

-- source: db/functions/accounts/api_tokens.sql
CREATE OR REPLACE FUNCTION create_api_token(
    _credential_id bigint, _secret_hash bytea, _name text, _scope text, _expires_at timestamptz, _board_ids bigint[]
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id  bigint;
    _token_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this token or revoke it.
    PERFORM FROM users WHERE id = (SELECT user_id FROM credentials WHERE id = _credential_id) FOR SHARE;
    _user_id := authorize_session(_credential_id);
    IF _expires_at <= clock_timestamp() THEN
        RAISE 'The expiry must be in the future.' USING ERRCODE = 'LW003';
    ELSIF NOT _board_ids <@ ARRAY(SELECT board_id FROM board_access WHERE user_id = _user_id) THEN
        RAISE 'A token can be limited only to boards that you are on.' USING ERRCODE = 'LW003';
    ELSIF (SELECT count(*) FROM api_tokens WHERE user_id = _user_id) >= 200 THEN
        RAISE 'You can have at most 200 API tokens.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, board_ids)
    VALUES (_user_id, _scope, _name, _secret_hash, least(_expires_at, '9999-01-01Z'), _board_ids)
    RETURNING id INTO _token_id;
    RETURN _token_id;
END $$;

CREATE OR REPLACE FUNCTION revoke_api_token(_credential_id bigint, _token_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _token_id AND user_id = _user_id AND kind IN ('read', 'write');
    IF NOT FOUND THEN
        RAISE 'There is no such token.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- source: db/functions/cards/apply_move.sql
-- With _undoable, returns the Moves that take these back, in the order to make them.
CREATE OR REPLACE FUNCTION apply_moves(_actor bigint, _moves jsonb, _undoable boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    IF NOT _undoable AND jsonb_array_length(_moves) > 1 AND move_all_at_once(_actor, _moves) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_agg(reverse ORDER BY n DESC) FROM (
            SELECT n, apply_move(_actor, move, _undoable) AS reverse FROM jsonb_array_elements(_moves) WITH ORDINALITY AS asked (move, n) ORDER BY n
        ) applied);
END $$;

-- Makes one move, given as the API's Move: to a column, to a swimlane, both, or back.
-- With _undoable, returns the Move that takes it back.
CREATE OR REPLACE FUNCTION apply_move(_actor bigint, _move jsonb, _undoable boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _card_id   bigint := _move ->> 'card_id';
    _column_id bigint := _move ->> 'column_id';
    _before    jsonb := CASE WHEN _undoable THEN card_before_move(_card_id) END;
    _kind      text := coalesce(_move #>> '{lane,kind}', _move #>> '{revert,value,kind}');
    _old_value jsonb := lane_value(_card_id, _kind);
    _reverse   jsonb;
BEGIN
    IF _move ? 'revert' THEN
        PERFORM revert_move(_actor, _card_id, _column_id, _move -> 'revert');
    ELSIF _column_id IS NOT NULL THEN
        PERFORM move_card(_actor, _card_id, _column_id, (_move ->> 'before_id')::bigint, (_move ->> 'after_id')::bigint);
    END IF;
    IF _move ? 'lane' THEN
        _old_value := lane_value(_card_id, _kind); -- a move to another board may have changed it
        PERFORM change_lane(_actor, _card_id, _move -> 'lane');
    END IF;
    IF NOT _undoable THEN
        RETURN NULL;
    END IF;

    _reverse := reverse_move(_actor, _card_id, _before, _column_id IS NOT NULL);
    RETURN CASE WHEN lane_value(_card_id, _kind) IS NOT DISTINCT FROM _old_value THEN _reverse ELSE jsonb_set(_reverse, '{revert,value}',
        jsonb_strip_nulls(jsonb_build_object('kind', _kind, 'from', lane_value(_card_id, _kind), 'to', _old_value))) END;
END $$;

-- source: db/functions/cards/archive_card.sql
-- Archiving and restoring are both safe to repeat.
CREATE OR REPLACE FUNCTION archive_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _now timestamptz;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    UPDATE memberships SET left_at = greatest(clock_timestamp(), entered_at),
        above_id = card_above(column_id, position, card_id), below_id = card_below(column_id, position, card_id)
    WHERE card_id = _card_id AND left_at IS NULL
    RETURNING left_at INTO _now;
    IF FOUND THEN
        UPDATE cards SET archived_at = _now WHERE id = _card_id;
    END IF;
END $$;

-- The card returns to its old place, or to the end of the first column if its own is gone.
CREATE OR REPLACE FUNCTION restore_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    _last      memberships;
    _column_id bigint;
BEGIN
    SELECT * INTO _last FROM memberships WHERE card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 1;
    IF _last.left_at IS NULL THEN
        RETURN;
    END IF;

    SELECT id INTO _column_id FROM columns
    WHERE board_id = _board_id AND archived_at IS NULL
    ORDER BY id <> _last.column_id, position, id LIMIT 1;
    IF NOT FOUND THEN
        RAISE 'The board has no column to restore the card to.' USING ERRCODE = 'LW004';
    ELSIF _column_id <> _last.column_id THEN
        _last.position := find_position(_column_id, _card_id, NULL, NULL);
    ELSE
        _last.position := find_old_position(_column_id, _card_id, _last.position, _last.above_id, _last.below_id);
    END IF;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_board_id, _column_id, _card_id, _last.position, greatest(clock_timestamp(), _last.left_at), _actor);
    UPDATE cards SET archived_at = NULL WHERE id = _card_id;
END $$;

CREATE OR REPLACE FUNCTION delete_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'owner', _even_if_archived => true);
    DELETE FROM cards WHERE id = _card_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the card before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;

-- source: db/functions/inbox/archived_columns.sql
-- Archiving a column changes none of its cards, so the record has nothing to tell their watchers. A job does, since a column may be large.
CREATE OR REPLACE FUNCTION queue_column_news() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('notify_of_column', jsonb_build_object(
        'column_id', NEW.id, 'archived', NEW.archived_at IS NOT NULL, 'actor_id', current_actor(), 'at', clock_timestamp()));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify AFTER UPDATE OF archived_at ON columns
    FOR EACH ROW WHEN ((OLD.archived_at IS NULL) <> (NEW.archived_at IS NULL) AND NOT importing()) EXECUTE FUNCTION queue_column_news();

-- Says nothing if it is no longer true. Cards are taken in parts as large as notify_watchers takes.
CREATE OR REPLACE FUNCTION notify_of_column(_column_id bigint, _archived boolean, _actor_id bigint, _at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM add_to_inboxes(items_for_watchers(board_id, array_agg(item)))
    FROM (
        SELECT col.board_id, (row_number() OVER () - 1) / 20000 AS part,
               (NULL, col.board_id, CASE WHEN _archived THEN 'archived' ELSE 'restored' END, m.card_id, NULL, NULL, col.name, 1,
                _actor_id, NULL, _at, NULL, NULL, false)::new_inbox_item AS item
        FROM columns col JOIN memberships m ON m.column_id = col.id AND m.left_at IS NULL
        WHERE col.id = _column_id AND (col.archived_at IS NOT NULL) = _archived AND col.deleted_at IS NULL
    ) news
    GROUP BY board_id, part;
END $$;

-- source: db/functions/cards/assign_next_card.sql
-- Assigns the actor the top card that has no assignee and is not blocked, and returns it, or null.
-- The caller holds the board's lock, or is serializable, so two people never get the same card.
CREATE OR REPLACE FUNCTION assign_next_card(_actor bigint, _board_id bigint, _from_column_id bigint, _label_ids bigint[], _to_column_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _filter    constant jsonb := jsonb_strip_nulls(jsonb_build_object(
        'assignee', ARRAY['none'], 'blocked', 'false', 'label', nullif(_label_ids, '{}')::text[]));
    _column_id bigint;
    _card_id   bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    IF NOT array_remove(ARRAY[_from_column_id, _to_column_id], NULL) <@ open_column_ids(_board_id) THEN
        RAISE 'The column is not on this board, or is archived.' USING ERRCODE = 'LW001';
    END IF;

    -- Work is pulled from the right: Ready comes before Backlog.
    FOR _column_id IN
        SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL AND coalesce(id = _from_column_id, kind = 'todo')
        ORDER BY position DESC, id DESC
    LOOP
        _card_id := (page_card_ids(_board_id, _column_id, _actor, _filter, 'manual', NULL, NULL, 1))[1];
        CONTINUE WHEN _card_id IS NULL;
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, ARRAY[_actor], NULL);
        IF _to_column_id <> _column_id THEN
            PERFORM move_card(_actor, _card_id, _to_column_id);
        END IF;
        RETURN _card_id;
    END LOOP;
    RETURN NULL;
END $$;

-- source: db/functions/listing/assigned_cards.sql
-- The ids of the next cards that are assigned to a user: unfinished ones first, and then by due date and id.
-- _after_due is null on a first page.
CREATE OR REPLACE FUNCTION assigned_card_ids(_user_id bigint, _after_finished boolean, _after_due text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_ids bigint[] := chosen_board_ids(_user_id, '{}');
    _due       date := coalesce(_after_due, '-infinity');
    _ids       bigint[] := '{}';
BEGIN
    IF NOT _after_finished THEN
        _ids := assigned_page_ids(_board_ids, _user_id, '{todo, doing}', _due, coalesce(_after_id, 0), _limit);
        _due := '-infinity';
    END IF;
    IF cardinality(_ids) < _limit THEN
        _ids := _ids || assigned_page_ids(_board_ids, _user_id, '{done, dropped}', _due, coalesce(_after_id, 0), _limit - cardinality(_ids));
    END IF;
    RETURN _ids;
END $$;

-- The same for the cards in columns of these kinds. Where the user has few of a board's cards, all are sorted.
-- The planner is given no choices here, since it cannot know that the earliest dates are mostly those of finished cards.
CREATE OR REPLACE FUNCTION assigned_page_ids(
    _board_ids bigint[], _user_id bigint, _kinds column_kind[], _after_due date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT c.id
        FROM unnest(_board_ids) AS b (id)
        CROSS JOIN LATERAL (
            SELECT array_agg(col.id) AS ids, sum(n.cards) AS cards, ceil(sqrt(_limit * sum(n.cards)::float8))::integer AS few
            FROM columns col, LATERAL (SELECT cards FROM column_counts WHERE column_id = col.id OFFSET 0) n
            WHERE col.board_id = b.id AND col.kind = ANY (_kinds) AND col.archived_at IS NULL
            HAVING sum(n.cards) > 0
        ) wanted
        CROSS JOIN LATERAL (
            SELECT ARRAY(SELECT card_id FROM card_assignees WHERE board_id = b.id AND user_id = _user_id ORDER BY card_id LIMIT wanted.few) AS ids OFFSET 0
        ) own
        CROSS JOIN LATERAL unnest(CASE
            WHEN cardinality(own.ids) < wanted.few
            THEN ARRAY(
                SELECT card.id FROM unnest(own.ids) AS card (id)
                WHERE (SELECT column_id FROM memberships WHERE card_id = card.id AND left_at IS NULL) = ANY (wanted.ids))
            ELSE assigned_candidates(b.id, wanted.ids, wanted.cards, _user_id, _after_due, _after_id, _limit)
        END) AS candidate (id)
        CROSS JOIN LATERAL (SELECT id, coalesce(due_date, 'infinity') AS due FROM cards WHERE id = candidate.id OFFSET 0) c
        WHERE (c.due, c.id) > (_after_due, _after_id)
        ORDER BY c.due, c.id LIMIT _limit);
END $$;

-- At least the user's next cards in some columns of one board, which hold _cards in all. It goes through the board by due date,
-- but gives up once reading those columns whole would have been as quick. So the other columns' size does not matter.
CREATE OR REPLACE FUNCTION assigned_candidates(
    _board_id bigint, _column_ids bigint[], _cards bigint, _user_id bigint, _after_due date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    _ids bigint[];
BEGIN
    _ids := ARRAY(
        SELECT c.id FROM (
            SELECT id FROM cards
            WHERE board_id = _board_id AND archived_at IS NULL AND (coalesce(due_date, 'infinity'), id) > (_after_due, _after_id)
            ORDER BY coalesce(due_date, 'infinity'), id LIMIT _cards
        ) c
        WHERE (SELECT true FROM card_assignees WHERE card_id = c.id AND user_id = _user_id)
          AND (SELECT column_id FROM memberships WHERE card_id = c.id AND left_at IS NULL) = ANY (_column_ids)
        LIMIT _limit);
    -- A short page will do if it is the board's last.
    IF cardinality(_ids) = _limit OR NOT EXISTS (
        SELECT FROM cards WHERE board_id = _board_id AND archived_at IS NULL AND (coalesce(due_date, 'infinity'), id) > (_after_due, _after_id)
        ORDER BY coalesce(due_date, 'infinity'), id OFFSET _cards
    ) THEN
        RETURN _ids;
    END IF;
    RETURN ARRAY(
        SELECT m.card_id FROM unnest(_column_ids) AS col (id),
            LATERAL (SELECT card_id FROM memberships WHERE column_id = col.id AND left_at IS NULL OFFSET 0) m
        WHERE (SELECT true FROM card_assignees WHERE card_id = m.card_id AND user_id = _user_id));
END $$;

-- source: db/functions/attachments/attach_linked_file.sql
-- Attaches a file that a card's description links to, and points the link at it. An archived card is not refused,
-- since its file would be lost with the tool that holds it. Nothing happens if the link has gone meanwhile.
CREATE OR REPLACE FUNCTION attach_linked_file(
    _actor bigint, _card_id bigint, _link text, _file_id bigint, _name text, _media_type text, _width integer, _height integer
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'owner', _even_if_archived => true);
    _id       bigint;
BEGIN
    PERFORM FROM cards WHERE id = _card_id AND strpos(description, '](' || _link) > 0 FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    INSERT INTO attachments (board_id, card_id, file_id, name, media_type, size, width, height, created_by)
    VALUES (_board_id, _card_id, _file_id, _name, _media_type, (SELECT size FROM files WHERE id = _file_id), _width, _height, _actor)
    RETURNING id INTO _id;
    UPDATE cards SET description = replace(description, '](' || _link, '](attachment:' || _id) WHERE id = _card_id;
END $$;

-- source: db/functions/attachments/attachment_links.sql
-- Markdown links to a file as attachment:ID, which holds at any address and on any board.

CREATE OR REPLACE FUNCTION linked_attachments(_text text) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT found[1]::bigint FROM regexp_matches(_text, 'attachment:([0-9]{1,18})\M', 'g') found)
$$;

-- _new_ids is an object from old ids to new ones. Other links stay as they are.
CREATE OR REPLACE FUNCTION relink_attachments(_text text, _new_ids jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(string_agg(coalesce(_new_ids ->> id || substr(piece, length(id) + 1), piece), 'attachment:' ORDER BY place), '')
    FROM string_to_table(_text, 'attachment:') WITH ORDINALITY AS pieces (piece, place)
    LEFT JOIN substring(piece FROM '^[0-9]+') AS id ON place > 1
$$;

-- A comment takes those of its author's drafts that it links to. A file that is edited out of it is a draft again.
CREATE OR REPLACE FUNCTION claim_attachments() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _linked bigint[] := linked_attachments(NEW.body);
BEGIN
    UPDATE attachments SET comment_id = NULL, drafted_at = clock_timestamp(), is_cover = false WHERE comment_id = NEW.id AND id <> ALL (_linked);
    UPDATE attachments SET comment_id = NEW.id, drafted_at = NULL
    WHERE card_id = NEW.card_id AND id = ANY (_linked) AND drafted_at IS NOT NULL AND created_by IS NOT DISTINCT FROM NEW.author_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER claim_insert AFTER INSERT ON comments
    FOR EACH ROW WHEN (strpos(NEW.body, 'attachment:') > 0) EXECUTE FUNCTION claim_attachments();
CREATE OR REPLACE TRIGGER claim_update AFTER UPDATE OF body ON comments
    FOR EACH ROW WHEN (strpos(OLD.body || NEW.body, 'attachment:') > 0) EXECUTE FUNCTION claim_attachments();

-- source: db/functions/attachments/attachment_triggers.sql
-- Keeps what follows from attachments, whoever changes them.
CREATE OR REPLACE FUNCTION follow_attachments() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _old attachments[] := '{}';
    _new attachments[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        _old := ARRAY(SELECT o::attachments FROM old_rows o);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _new := ARRAY(SELECT n::attachments FROM new_rows n);
    END IF;
    IF cardinality(_old || _new) > 0 THEN
        PERFORM count_storage(_old, _new);
        PERFORM record_attachments(_old, _new);
        PERFORM summarize_attachments(ARRAY(SELECT DISTINCT card_id FROM unnest(_old || _new) WHERE shown));
        PERFORM announce(board_id, array_agg(DISTINCT note_id), 'notes')
        FROM unnest(_old || _new) WHERE shown AND note_id IS NOT NULL GROUP BY board_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_insert AFTER INSERT ON attachments
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_attachments();
CREATE OR REPLACE TRIGGER follow_update AFTER UPDATE ON attachments
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION follow_attachments();
CREATE OR REPLACE TRIGGER follow_delete AFTER DELETE ON attachments
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION follow_attachments();

CREATE OR REPLACE FUNCTION summarize_attachments(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET attachment_count = found.count, cover_id = found.cover_id
    FROM unnest(_card_ids) AS changed (id)
    CROSS JOIN LATERAL (SELECT count(*), min(id) FILTER (WHERE is_cover) AS cover_id FROM attachments WHERE card_id = changed.id AND shown) found
    WHERE c.id = changed.id AND (c.attachment_count, c.cover_id) IS DISTINCT FROM (found.count, found.cover_id);
END $$;

-- Files are recorded by name. Those that come or go with a comment make no event beside the comment's own,
-- and nothing is recorded for those that go with their card.
CREATE OR REPLACE FUNCTION record_attachments(_old attachments[], _new attachments[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        WITH pairs AS (
            SELECT coalesce(n.card_id, o.card_id) AS card_id, id,
                   CASE WHEN o.shown THEN o.name END AS old_name, CASE WHEN n.shown THEN n.name END AS new_name,
                   o.shown AND o.is_cover AS was_cover, n.shown AND n.is_cover AS is_cover,
                   o.comment_id IS DISTINCT FROM n.comment_id AS with_comment
            FROM unnest(_old) o FULL JOIN unnest(_new) n USING (id)
        ), found (card_id, field, old_value, new_value, id) AS (
            SELECT card_id, 'attachment', old_name, new_name, id FROM pairs WHERE old_name IS DISTINCT FROM new_name AND NOT with_comment
            UNION ALL
            SELECT card_id, 'cover', max(old_name) FILTER (WHERE was_cover), max(new_name) FILTER (WHERE is_cover), NULL
            FROM pairs WHERE (was_cover IS TRUE) <> (is_cover IS TRUE) GROUP BY card_id
        )
        SELECT new_change(c.board_id, c.id, f.field, f.old_value, f.new_value)
        FROM found f JOIN cards c ON c.id = f.card_id ORDER BY c.id, f.id));
END $$;

-- source: db/functions/attachments/attachments.sql
-- For a new file on a card or a note, of which one is null. Returns the board.
CREATE OR REPLACE FUNCTION authorize_attaching(_actor bigint, _card_id bigint, _note_id bigint, _for_comment boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := CASE
        WHEN _card_id IS NULL THEN authorize_note(_actor, _note_id, 'editor')
        WHEN _for_comment THEN authorize_card(_actor, _card_id, 'commenter')
        ELSE authorize_card(_actor, _card_id, 'editor')
    END;
BEGIN
    PERFORM require_room_in_list(_card_id, _note_id);
    RETURN _board_id;
END $$;

-- Attachments are listed whole, without paging, so they have a ceiling.
CREATE OR REPLACE FUNCTION require_room_in_list(_card_id bigint, _note_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT count(*) FROM attachments WHERE (card_id = _card_id OR note_id = _note_id) AND removed_at IS NULL) >= 500 THEN
        RAISE 'A card or a note can have at most 500 files.' USING ERRCODE = 'LW009';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION add_attachment(
    _actor bigint, _card_id bigint, _note_id bigint, _for_comment boolean,
    _file_id bigint, _name text, _media_type text, _width integer, _height integer
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_attaching(_actor, _card_id, _note_id, _for_comment);
    _id       bigint;
BEGIN
    INSERT INTO attachments (board_id, card_id, note_id, file_id, name, media_type, size, width, height, created_by, drafted_at)
    VALUES (_board_id, _card_id, _note_id, _file_id, _name, _media_type, (SELECT size FROM files WHERE id = _file_id), _width, _height,
            _actor, CASE WHEN _for_comment THEN clock_timestamp() END)
    RETURNING id INTO _id;
    RETURN _id;
END $$;

-- A card's or a note's own files are for editors to change. A comment's are for its author, and the board's owners.
CREATE OR REPLACE FUNCTION authorize_attachment(_actor bigint, _id bigint, _even_if_removed boolean DEFAULT false)
RETURNS attachments LANGUAGE plpgsql AS $$
DECLARE
    _attachment attachments;
    _needs      board_role;
BEGIN
    SELECT * INTO _attachment FROM attachments
    WHERE id = _id AND taken_card_id IS NULL AND (drafted_at IS NULL OR created_by = _actor) AND (removed_at IS NULL OR _even_if_removed);
    _needs := CASE
        WHEN _attachment.comment_id IS NULL AND _attachment.drafted_at IS NULL THEN 'editor'
        WHEN _attachment.created_by = _actor THEN 'commenter'
        ELSE 'owner'
    END;
    PERFORM authorize(_actor, _attachment.board_id, _needs, 'attachment');
    -- These refuse what is archived.
    IF _attachment.card_id IS NULL THEN
        PERFORM authorize_note(_actor, _attachment.note_id, _needs);
    ELSE
        PERFORM authorize_card(_actor, _attachment.card_id, _needs);
    END IF;
    RETURN _attachment;
END $$;

CREATE OR REPLACE FUNCTION rename_attachment(_actor bigint, _id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_attachment(_actor, _id);
    UPDATE attachments SET name = _name WHERE id = _id AND name <> _name;
END $$;

-- Removing and restoring are both safe to repeat.
CREATE OR REPLACE FUNCTION set_attachment_removed(_actor bigint, _id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _attachment attachments := authorize_attachment(_actor, _id, _even_if_removed => true);
BEGIN
    IF _removed = (_attachment.removed_at IS NOT NULL) THEN
        RETURN;
    ELSIF NOT _removed THEN
        PERFORM require_room_in_list(_attachment.card_id, _attachment.note_id);
    END IF;
    UPDATE attachments SET removed_at = CASE WHEN _removed THEN clock_timestamp() END WHERE id = _id;
END $$;

-- Null leaves the card without a cover.
CREATE OR REPLACE FUNCTION set_cover(_actor bigint, _card_id bigint, _attachment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF _attachment_id IS NOT NULL AND NOT EXISTS (SELECT FROM attachments WHERE id = _attachment_id AND card_id = _card_id AND shown) THEN
        RAISE 'The card has no such attachment.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE attachments SET is_cover = (id = _attachment_id) IS TRUE
    WHERE card_id = _card_id AND is_cover <> ((id = _attachment_id) IS TRUE);
END $$;

-- source: db/functions/audit/audit_facts.sql
-- What the audit log knows of a row: null if the row is of no interest to it, and otherwise the facts whose change makes an entry.
-- user_id, board_id and team_id say what the row is about. What is under "secrets" is compared, and never stored.

CREATE OR REPLACE FUNCTION audit_facts(u users) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', u.id, 'name', u.name, 'email', u.email, 'is_admin', u.is_admin, 'is_guest', u.is_guest,
        'active', u.deactivated_at IS NULL, 'has_password', u.password_hash <> '', 'secrets', jsonb_build_object('password', u.password_hash))
$$;

CREATE OR REPLACE FUNCTION audit_facts(f second_factors) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', f.user_id, 'recovery_codes_left', cardinality(f.recovery_hashes),
        'secrets', jsonb_build_object('key', f.sealed_key, 'recovery_codes', f.recovery_hashes))
$$;

CREATE OR REPLACE FUNCTION audit_facts(i identities) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('user_id', i.user_id, 'issuer', i.issuer, 'subject', i.subject, 'lapsed', i.lapsed)
$$;

CREATE OR REPLACE FUNCTION audit_facts(c credentials) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', c.user_id, 'token_id', c.id, 'name', c.name, 'scope', c.kind,
        'expires_at', CASE WHEN c.expires_at < '9999-01-01Z' THEN c.expires_at END,
        'board_ids', c.board_ids, 'board_names', (SELECT jsonb_agg(name ORDER BY id) FROM boards WHERE id = ANY (c.board_ids)),
        'secrets', jsonb_build_object('secret', c.secret_hash))
    WHERE c.kind <> 'session'
$$;

-- A link that has expired gives nothing, so clearing it away is no change. The link for the first admin is made anew at each start.
CREATE OR REPLACE FUNCTION audit_facts(i invitations) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'board_id', i.board_id, 'team_id', i.team_id, 'invitation_id', i.id, 'invited_by', i.invited_by, 'email', i.email,
        'role', CASE WHEN i.board_id IS NOT NULL THEN i.role END, 'maintainer', i.maintainer, 'is_guest', i.is_guest,
        'expires_at', i.expires_at)
    WHERE i.expires_at > now() AND i.invited_by IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(l reset_links) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', l.user_id, 'mailed', l.made_by IS NULL, 'expires_at', l.expires_at, 'secrets', jsonb_build_object('secret', l.secret_hash))
    WHERE l.expires_at > now()
$$;

CREATE OR REPLACE FUNCTION audit_facts(t teams) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('team_id', t.id, 'name', t.name, 'provider_group', t.provider_group)
$$;

CREATE OR REPLACE FUNCTION audit_facts(m team_members) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('team_id', m.team_id, 'user_id', m.user_id, 'maintainer', m.maintainer, 'from_provider', m.from_provider)
$$;

CREATE OR REPLACE FUNCTION audit_facts(g team_grants) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', g.board_id, 'team_id', g.team_id, 'role', g.role)
$$;

CREATE OR REPLACE FUNCTION audit_facts(b boards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', b.id, 'name', b.name) WHERE b.deleted_at IS NULL
$$;

-- What someone has through a team follows from that team's entries.
CREATE OR REPLACE FUNCTION audit_facts(m members) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', m.board_id, 'user_id', m.user_id, 'role', m.direct_role) WHERE m.direct_role IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(p board_profiles) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', p.board_id, 'role', p.join_role) WHERE p.join_role IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(l public_links) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', l.board_id, 'secrets', jsonb_build_object('secret', l.secret_hash))
$$;

CREATE OR REPLACE FUNCTION audit_facts(a analysts) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('user_id', a.user_id, 'login', a.login)
$$;

CREATE OR REPLACE FUNCTION audit_facts(s instance_settings) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'public_links', s.public_links, 'owners_invite_guests', s.owners_invite_guests, 'require_second_factor', s.require_second_factor)
$$;

-- source: db/functions/audit/audit_log.sql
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

-- source: db/functions/audit/audit_page.sql
-- The ids of the latest entries below _before_id that pass the filters. One that is 0, empty or null admits any. It is planned for
-- each call, so that a filter can use its index. A search also finds people by the names and addresses that they have now.
CREATE OR REPLACE FUNCTION audit_page_ids(
    _subjects text[], _actor_id bigint, _user_id bigint, _board_id bigint, _team_id bigint,
    _since timestamptz, _until timestamptz, _query text, _before_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    _pattern text := like_pattern(fold_text(_query));
    _people  bigint[] := ARRAY(SELECT id FROM users WHERE _query <> '' AND fold_text(name || ' @' || handle || ' ' || email) LIKE _pattern);
BEGIN
    RETURN ARRAY(
        SELECT id FROM audit_log
        WHERE id < _before_id
          AND (coalesce(cardinality(_subjects), 0) = 0 OR subject = ANY (_subjects))
          AND (_actor_id = 0 OR actor_id = _actor_id)
          AND (_user_id = 0 OR user_id = _user_id)
          AND (_board_id = 0 OR board_id = _board_id OR subject = 'token' AND details -> 'board_ids' @> to_jsonb(_board_id))
          AND (_team_id = 0 OR team_id = _team_id)
          AND (_since IS NULL OR at >= _since)
          AND (_until IS NULL OR at < _until)
          AND (_query = '' OR search_text LIKE _pattern OR user_id = ANY (_people) OR actor_id = ANY (_people))
        ORDER BY id DESC LIMIT _limit);
END $$;

-- source: db/functions/access/authorize.sql
-- Every command starts here. What the actor may not see looks exactly like what does not exist.
-- Returns the board.
CREATE OR REPLACE FUNCTION authorize(
    _actor bigint, _board_id bigint, _needs board_role,
    _noun text DEFAULT 'board', _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _role     board_role;
    _archived boolean;
BEGIN
    SELECT role, (SELECT true FROM boards WHERE id = _board_id AND archived_at IS NOT NULL) IS NOT NULL INTO _role, _archived
    FROM board_access WHERE board_id = _board_id AND user_id = _actor;
    RETURN admit(_actor, _board_id, _role, _needs, _noun, _archived AND NOT _even_if_archived);
END $$;

-- The verdict, once the actor's role has been looked up. Returns the board.
CREATE OR REPLACE FUNCTION admit(_actor bigint, _board_id bigint, _role board_role, _needs board_role, _noun text, _refuse_as_archived boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    IF _role IS NULL THEN
        RAISE 'There is no such %.', _noun USING ERRCODE = 'LW001';
    ELSIF _role < _needs THEN
        RAISE 'This needs the % role on the board.', _needs USING ERRCODE = 'LW002';
    ELSIF _refuse_as_archived THEN
        RAISE 'The board is archived. Restore it first.' USING ERRCODE = 'LW004';
    END IF;

    IF current_automation() IS NULL THEN
        _actor := set_config('laneway.actor', _actor::text, true); -- PERFORM would start an executor
    END IF;
    RETURN _board_id;
END $$;

-- For something on a board that can be archived. Returns the board.
CREATE OR REPLACE FUNCTION authorize_item(_actor bigint, _board_id bigint, _needs board_role, _noun text, _refuse_as_archived boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    _board_id := authorize(_actor, _board_id, _needs, _noun);
    IF _refuse_as_archived THEN
        RAISE 'The % is archived. Restore it first.', _noun USING ERRCODE = 'LW004';
    END IF;
    RETURN _board_id;
END $$;

-- Returns the card's board.
CREATE OR REPLACE FUNCTION authorize_card(
    _actor bigint, _card_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id       bigint;
    _role           board_role;
    _archived       boolean;
    _board_archived boolean;
BEGIN
    SELECT board_id, role, archived, board_archived INTO _board_id, _role, _archived, _board_archived FROM card_access(_actor, _card_id);
    _board_id := admit(_actor, _board_id, _role, _needs, 'card', _board_archived);
    IF _archived AND NOT _even_if_archived THEN
        RAISE 'The card is archived. Restore it first.' USING ERRCODE = 'LW004';
    END IF;
    RETURN _board_id;
END $$;

-- All that authorize_card asks, in one query, since every move starts here.
CREATE OR REPLACE FUNCTION card_access(_actor bigint, _card_id bigint)
RETURNS TABLE (board_id bigint, parent_id bigint, role board_role, archived boolean, board_archived boolean) LANGUAGE sql STABLE AS $$
    SELECT c.board_id, c.parent_id, (SELECT a.role FROM board_access a WHERE a.board_id = c.board_id AND user_id = _actor),
           archived_at IS NOT NULL, (SELECT true FROM boards WHERE id = c.board_id AND archived_at IS NOT NULL) IS NOT NULL
    FROM cards c
    WHERE id = _card_id AND (NOT EXISTS (SELECT FROM columns WHERE board_id = c.board_id AND deleted_at IS NOT NULL) OR NOT card_is_deleted(id))
$$;

-- Has a row if authorize_card would admit the actor.
CREATE OR REPLACE FUNCTION changeable_card(_actor bigint, _card_id bigint, _needs board_role)
RETURNS TABLE (board_id bigint, parent_id bigint) LANGUAGE sql STABLE AS $$
    SELECT board_id, parent_id FROM card_access(_actor, _card_id) WHERE role >= _needs AND NOT archived AND NOT board_archived
$$;

-- Checks each actor for the card in the same place. It does not say who is acting.
CREATE OR REPLACE FUNCTION authorize_each_card(_actors bigint[], _card_ids bigint[], _needs board_role) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(actor, card_id, _needs) FROM unnest(_actors, _card_ids) AS asked (actor, card_id)
    WHERE (SELECT true FROM changeable_card(actor, card_id, _needs)) IS NULL;
END $$;

CREATE OR REPLACE FUNCTION can_see_card(_user_id bigint, _card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = (SELECT board_id FROM cards WHERE id = _card_id) AND user_id = _user_id)
        AND NOT card_is_deleted(_card_id);
END $$;

-- Returns the column's board.
CREATE OR REPLACE FUNCTION authorize_column(
    _actor bigint, _column_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived
    FROM columns WHERE id = _column_id AND deleted_at IS NULL;
    RETURN authorize_item(_actor, _board_id, _needs, 'column', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION authorize_admin(_actor bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM users WHERE id = _actor AND is_admin) THEN
        RAISE 'Only an admin can do this.' USING ERRCODE = 'LW002';
    END IF;
END $$;

-- source: db/functions/access/authorize_batch.sql
-- A batch is addressed to one board, and every card in it must be there.
CREATE OR REPLACE FUNCTION authorize_batch(_actor bigint, _board_id bigint, _card_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _stranger bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    SELECT asked INTO _stranger FROM unnest(_card_ids) AS asked
    WHERE NOT EXISTS (SELECT FROM cards WHERE id = asked AND board_id = _board_id) LIMIT 1;
    IF FOUND THEN
        RAISE 'One of the cards is not on this board.' USING ERRCODE = 'LW001', DETAIL = jsonb_build_object('id', _stranger);
    END IF;
END $$;

-- source: db/functions/automation/automation.sql
-- What a board's rules and schedules share. Each acts through the commands that people use, with its author's rights and under its own name.

-- Until end_automation, what the commands do is recorded under the name and under no user. The name must not start with a digit.
-- It begins a new command, so no other write may follow in the transaction: see postgres.Touches.Last.
CREATE OR REPLACE FUNCTION begin_automation(_name text) RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.automation', _name, true), set_config('laneway.actor', _name, true),
           set_config('laneway.command', (current_command() + 1)::text, true)
$$;

CREATE OR REPLACE FUNCTION end_automation() RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.automation', '', true), set_config('laneway.actor', '', true)
$$;

-- Whether an error is the action's own, to be logged. Any other must be raised again, so that the whole write is retried.
CREATE OR REPLACE FUNCTION is_refusal(_sqlstate text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _sqlstate <> 'LW000' AND left(_sqlstate, 2) NOT IN ('08', '25', '40', '53', '55', '57', '58', 'XX')
$$;

CREATE OR REPLACE FUNCTION is_active_editor(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id AND role >= 'editor')
$$;

-- Why something paused whose author is no active editor.
CREATE OR REPLACE FUNCTION lost_rights_reason(_author_id bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('%s, whose rights it used, %s.', name, CASE WHEN deactivated_at IS NULL THEN 'can no longer edit the board' ELSE 'was deactivated' END)
    FROM users WHERE id = _author_id
$$;

-- source: db/functions/keys/board_keys.sql
-- A board keeps every key that it has had, and nothing else can ever take one. No card stores its key,
-- so a change costs the same at any size.
CREATE OR REPLACE FUNCTION keep_board_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.key := upper(NEW.key COLLATE "C");
    IF NEW.key IS NULL THEN
        NEW.key := claim_key_for_name(NEW.name, NEW.id);
    ELSIF EXISTS (SELECT FROM board_keys WHERE key = NEW.key AND board_id = NEW.id) THEN
        RETURN NEW;
    ELSIF (SELECT count(*) FROM board_keys WHERE board_id = NEW.id) >= 50 THEN
        RAISE 'A board can have had at most 50 keys. Choose one of its earlier ones.' USING ERRCODE = 'LW009';
    ELSIF NOT claim_key(NEW.key, NEW.id) THEN
        RAISE 'The key % is or was in use, and its links must keep their meaning. Choose another.', NEW.key USING ERRCODE = 'LW090';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_key BEFORE INSERT OR UPDATE OF key ON boards FOR EACH ROW EXECUTE FUNCTION keep_board_key();

-- Returns whether the key was free. The lock is only tried, since an insert would wait for a whole import that has the same key.
CREATE OR REPLACE FUNCTION claim_key(_key text, _board_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM board_keys WHERE key = _key) THEN
        RETURN false;
    ELSIF NOT pg_try_advisory_xact_lock(hashtextextended((SELECT lock_salt FROM secrets WHERE only_row) || _key, 0)) THEN
        RETURN false;
    END IF;
    BEGIN
        INSERT INTO board_keys (key, board_id) VALUES (_key, _board_id);
        RETURN true;
    EXCEPTION WHEN unique_violation THEN -- taken since our snapshot
        RETURN false;
    END;
END $$;

-- WEB for "Website", or else WEB2, WEB3 and so on. A name with no Latin letters gives CARD.
CREATE OR REPLACE FUNCTION claim_key_for_name(_name text, _board_id bigint) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _stem text := coalesce(substring(upper(fold_text(_name) COLLATE "C") FROM '[A-Z][A-Z0-9]{1,2}'), 'CARD');
    _key  text := _stem;
    _try  integer := 1;
BEGIN
    WHILE NOT claim_key(_key, _board_id) LOOP
        _try := _try + 1;
        _key := _stem || _try;
    END LOOP;
    RETURN _key;
END $$;

-- source: db/functions/boards/board_limits.sql
-- These are listed whole, without paging, so each has a ceiling. The arguments are that, which rows count, and what to call them.
CREATE OR REPLACE FUNCTION limit_rows_per_board() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _limit constant integer := TG_ARGV[0];
    _most  bigint;
BEGIN
    EXECUTE format(
        'SELECT count(*) FROM %I WHERE board_id = ANY (ARRAY(SELECT DISTINCT board_id FROM new_rows)) AND %s GROUP BY board_id ORDER BY 1 DESC',
        TG_TABLE_NAME, coalesce(TG_ARGV[1], 'true')
    ) INTO _most;
    IF _most > _limit THEN
        RAISE 'A board can have at most % %.', _limit, coalesce(TG_ARGV[2], TG_TABLE_NAME) USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON columns
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'deleted_at IS NULL');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON labels
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON notes
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON canvases
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON card_templates
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'true', 'card templates');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON schedules
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON team_grants
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100, 'true', 'teams');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON custom_fields
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'removed_at IS NULL', 'custom fields');
CREATE OR REPLACE TRIGGER limit_restored AFTER UPDATE ON custom_fields
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'removed_at IS NULL', 'custom fields');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON field_options
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'removed_at IS NULL', 'options in its fields');
CREATE OR REPLACE TRIGGER limit_restored AFTER UPDATE ON field_options
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'removed_at IS NULL', 'options in its fields');

-- source: db/functions/boards/board_marks.sql
-- Null leaves the star, or the time of the last opening, as it is.
CREATE OR REPLACE FUNCTION mark_board(_actor bigint, _board_id bigint, _starred boolean, _opened_at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Marks are written without the board's lock, so this keeps the member from being removed meanwhile.
    PERFORM FROM board_access WHERE board_id = _board_id AND user_id = _actor FOR KEY SHARE;
    PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    INSERT INTO board_marks AS old VALUES (_board_id, _actor, _starred IS TRUE, _opened_at)
    ON CONFLICT (board_id, user_id) DO UPDATE SET starred = coalesce(_starred, old.starred), opened_at = coalesce(_opened_at, old.opened_at);
    IF _starred IS NOT NULL THEN
        PERFORM signal_ids('users', ARRAY[_actor]);
    END IF;
END $$;

-- source: db/functions/boards/board_profiles.sql
-- Applies the fields of a profile that are present in _patch. The caller authorizes.
CREATE OR REPLACE FUNCTION write_board_profile(_board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old board_profiles := coalesce((SELECT p FROM board_profiles p WHERE board_id = _board_id), ROW(_board_id, '', NULL, NULL, false, '')::board_profiles);
    _new board_profiles := jsonb_populate_record(_old, _patch);
BEGIN
    IF _new IS DISTINCT FROM _old THEN
        INSERT INTO board_profiles VALUES (_new.*)
        ON CONFLICT (board_id) DO UPDATE SET (description, color, join_role, is_template) = (_new.description, _new.color, _new.join_role, _new.is_template);
    END IF;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON board_profiles
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();

CREATE OR REPLACE FUNCTION set_name_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.name_key := coalesce((SELECT fold_text(name) FROM boards WHERE id = NEW.board_id), '');
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER set_name_key BEFORE INSERT ON board_profiles FOR EACH ROW EXECUTE FUNCTION set_name_key();

CREATE OR REPLACE FUNCTION update_name_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_profiles SET name_key = fold_text(NEW.name) WHERE board_id = NEW.id AND name_key <> fold_text(NEW.name);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER update_name_key AFTER UPDATE OF name ON boards FOR EACH ROW EXECUTE FUNCTION update_name_key();

-- Safe to repeat. A role that an owner has given the actor stays as it is.
CREATE OR REPLACE FUNCTION join_open_board(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _role board_role := (SELECT join_role::board_role FROM open_boards WHERE id = _board_id);
BEGIN
    PERFORM refuse_guest(_actor, 'join boards');
    PERFORM admit(_actor, _board_id, _role, 'viewer', 'open board', false);
    PERFORM add_member(_board_id, _actor, _role);
END $$;

-- source: db/functions/attachments/board_quota.sql
-- Only growth is refused, so a board that is past a lowered quota can still shrink.
-- The row's lock keeps the sum right for writers that do not hold the board's.
CREATE OR REPLACE FUNCTION count_storage(_old attachments[], _new attachments[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _growth   bigint;
BEGIN
    FOR _board_id, _growth IN
        SELECT board_id, sum(size * sign)
        FROM (SELECT *, -1 AS sign FROM unnest(_old) UNION ALL SELECT *, 1 FROM unnest(_new)) changed
        WHERE removed_at IS NULL AND taken_card_id IS NULL GROUP BY board_id ORDER BY board_id
    LOOP
        IF _growth < 0 THEN
            UPDATE board_storage SET used = used + _growth WHERE board_id = _board_id;
        ELSIF _growth > 0 THEN
            INSERT INTO board_storage AS s VALUES (_board_id, _growth) ON CONFLICT (board_id) DO UPDATE SET used = s.used + _growth;
            PERFORM forget_removed_beyond(_board_id, require_storage(_board_id, 0));
        END IF;
    END LOOP;
END $$;

-- Refuses unless the board has room for this many more bytes. Returns all the room that it has.
CREATE OR REPLACE FUNCTION require_storage(_board_id bigint, _bytes bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _quota bigint := (SELECT board_quota FROM file_limits WHERE only_row);
    _room  bigint := _quota - coalesce((SELECT used FROM board_storage WHERE board_id = _board_id), 0);
BEGIN
    IF _room < _bytes THEN
        RAISE 'The board has no room for this: its files may take % in all. Remove some first.', pg_size_pretty(_quota) USING ERRCODE = 'LW040';
    END IF;
    RETURN _room;
END $$;

-- Removed files wait for an undo only in the room that is left, so that adding and removing cannot fill the disk.
CREATE OR REPLACE FUNCTION forget_removed_beyond(_board_id bigint, _room bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM attachments WHERE id = ANY (ARRAY(
        SELECT id FROM (
            SELECT id, sum(size) OVER (ORDER BY removed_at DESC, id) AS total
            FROM attachments WHERE board_id = _board_id AND NOT shown AND removed_at IS NOT NULL
        ) removed WHERE total > _room));
END $$;

-- source: db/functions/automation/board_rules.sql
-- The commands for the rules that people give their boards. docs/automation.md describes them.

CREATE OR REPLACE FUNCTION create_rule(
    _actor bigint, _board_id bigint, _name text, _trigger jsonb, _condition jsonb, _actions jsonb, _paused boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _rule_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    PERFORM check_rule_form(_trigger, _actions);
    _condition := with_people_by_id(_board_id, _actor, _condition);
    -- An import may bring a rule whose column or label is gone.
    IF NOT importing() THEN
        PERFORM check_rule_fits(_board_id, _actor, _trigger, _condition, _actions);
    END IF;
    INSERT INTO board_rules (board_id, name, trigger, condition, actions, author_id, paused, after_rev)
    VALUES (_board_id, _name, _trigger, _condition, _actions, _actor, _paused, committed_revision(_board_id))
    RETURNING id INTO _rule_id;
    RETURN _rule_id;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON board_rules
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100, 'true', 'rules');

CREATE OR REPLACE FUNCTION authorize_rule(_actor bigint, _rule_id bigint, _needs board_role) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM board_rules WHERE id = _rule_id), _needs, 'rule', _even_if_archived => _needs = 'viewer');
END $$;

-- Null leaves a part alone. The actor becomes the author on changing what the rule does, or on resuming it when its author cannot edit.
CREATE OR REPLACE FUNCTION edit_rule(
    _actor bigint, _rule_id bigint, _name text, _trigger jsonb, _condition jsonb, _actions jsonb, _paused boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old       board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _resumed   boolean := _old.paused AND _paused IS FALSE;
    _rewritten boolean;
BEGIN
    PERFORM authorize_rule(_actor, _rule_id, 'editor');
    _trigger := coalesce(_trigger, _old.trigger);
    _condition := coalesce(with_people_by_id(_old.board_id, _actor, _condition), _old.condition);
    _actions := coalesce(_actions, _old.actions);
    _rewritten := (_trigger, _condition, _actions) <> (_old.trigger, _old.condition, _old.actions);
    IF _rewritten OR _resumed THEN
        PERFORM check_rule_form(_trigger, _actions), check_rule_fits(_old.board_id, _actor, _trigger, _condition, _actions);
    END IF;
    UPDATE board_rules SET
        name = coalesce(_name, name), trigger = _trigger, condition = _condition, actions = _actions, paused = coalesce(_paused, paused),
        pause_reason = CASE WHEN _resumed THEN '' ELSE pause_reason END,
        author_id = CASE WHEN _rewritten OR _resumed AND NOT is_active_editor(author_id, board_id) THEN _actor ELSE author_id END,
        after_rev = CASE WHEN _resumed OR _trigger <> trigger THEN committed_revision(board_id) ELSE after_rev END
    WHERE id = _rule_id;
END $$;

CREATE OR REPLACE FUNCTION delete_rule(_actor bigint, _rule_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_rule(_actor, _rule_id, 'editor');
    DELETE FROM board_rules WHERE id = _rule_id;
END $$;

-- A board has a cursor only while one of its rules waits for events, so other boards cost nothing. A timed rule has its first turn at once.
CREATE OR REPLACE FUNCTION start_or_stop_rule() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := coalesce(NEW.board_id, OLD.board_id);
BEGIN
    IF NOT NEW.paused AND NOT NEW.timed THEN
        INSERT INTO record_cursors (reader, board_id, rev)
        SELECT 'automation', _board_id, NEW.after_rev + 1
        WHERE NOT EXISTS (SELECT FROM record_cursors WHERE board_id = _board_id AND reader = 'automation');
    ELSIF NOT EXISTS (SELECT FROM board_rules WHERE board_id = _board_id AND NOT paused AND NOT timed) THEN
        DELETE FROM record_cursors WHERE board_id = _board_id AND reader = 'automation';
    END IF;
    IF NOT NEW.paused AND NEW.timed THEN
        PERFORM enqueue_job('run_timed_rules', jsonb_build_object('rule_id', NEW.id));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_or_stop AFTER INSERT OR UPDATE OR DELETE ON board_rules FOR EACH ROW EXECUTE FUNCTION start_or_stop_rule();

CREATE OR REPLACE FUNCTION pause_rules_of_former_editor() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _rule_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'users' THEN
        _rule_ids := ARRAY(SELECT id FROM board_rules WHERE author_id = OLD.id);
    ELSE
        _rule_ids := ARRAY(SELECT id FROM board_rules WHERE board_id = OLD.board_id AND author_id = OLD.user_id);
    END IF;
    IF _rule_ids <> '{}' THEN
        UPDATE board_rules SET paused = true, pause_reason = lost_rights_reason(author_id)
        WHERE id = ANY (_rule_ids) AND NOT paused AND NOT is_active_editor(author_id, board_id);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_rules AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role >= 'editor') EXECUTE FUNCTION pause_rules_of_former_editor();
CREATE OR REPLACE TRIGGER pause_rules AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION pause_rules_of_former_editor();

-- source: db/functions/boards/board_templates.sql
-- Members may copy a board, as they may export it. So may anyone who could join a template.
CREATE OR REPLACE FUNCTION may_copy_board(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id)
        OR EXISTS (SELECT FROM open_boards o JOIN board_profiles p ON p.board_id = o.id WHERE o.id = _board_id AND p.is_template);
END $$;

-- source: db/functions/boards/boards.sql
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

-- source: db/functions/cards/bulk_archives.sql
-- Archiving a whole column goes in small steps, so that other writes pass between them.
-- The request takes the first step, and a job the rest.

CREATE OR REPLACE FUNCTION start_bulk_archive(_actor bigint, _column_id bigint, _filter jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _step_size constant integer := 50;
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _ids       bigint[];
    _id        bigint;
BEGIN
    PERFORM refuse_second_bulk_archive(_board_id, _column_id, _except => 0);
    DELETE FROM bulk_archives WHERE board_id = _board_id AND created_at < now() - interval '7 days' AND state IN ('archived', 'restored');

    -- From the bottom up, so that screens need not load one page after another as the cards go.
    EXECUTE format(
        'SELECT ARRAY(
            SELECT m.id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
            WHERE m.column_id = %s AND m.left_at IS NULL AND %s ORDER BY m.position DESC, m.card_id DESC
        )', _column_id, card_filter(_board_id, _actor, _filter)
    ) INTO _ids;

    INSERT INTO bulk_archives (board_id, column_id, actor_id, total) VALUES (_board_id, _column_id, _actor, cardinality(_ids))
    RETURNING id INTO _id;
    INSERT INTO bulk_archive_steps
    SELECT _id, number, _ids[first:first + _step_size - 1]
    FROM generate_series(1, cardinality(_ids), _step_size) WITH ORDINALITY AS steps (first, number);
    PERFORM run_bulk_archive(_id);
    RETURN _id;
END $$;

-- Also while the cards are still being archived. Safe to repeat.
CREATE OR REPLACE FUNCTION undo_bulk_archive(_actor bigint, _id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bulk bulk_archives;
BEGIN
    SELECT * INTO _bulk FROM bulk_archives WHERE id = _id;
    PERFORM authorize(_actor, _bulk.board_id, 'editor', 'bulk archive');
    PERFORM authorize_column(_actor, _bulk.column_id, 'editor');
    IF _bulk.state IN ('archiving', 'archived') THEN
        PERFORM refuse_second_bulk_archive(_bulk.board_id, _bulk.column_id, _except => _id);
        UPDATE bulk_archives SET state = 'restoring', actor_id = _actor, refusal = NULL WHERE id = _id;
        PERFORM run_bulk_archive(_id);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION refuse_second_bulk_archive(_board_id bigint, _column_id bigint, _except bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM bulk_archives
        WHERE board_id = _board_id AND column_id = _column_id AND state IN ('archiving', 'restoring') AND id <> _except
    ) THEN
        RAISE 'This column''s cards are still being archived or restored.' USING ERRCODE = 'LW170';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION run_bulk_archive(_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM advance_bulk_archive(_id);
    IF (SELECT state IN ('archiving', 'restoring') FROM bulk_archives WHERE id = _id) THEN
        PERFORM enqueue_job('advance_bulk_archives', '{}');
    END IF;
END $$;

-- Takes one step, if any is left. A refusal ends the work, and what is archived by then can still be restored.
CREATE OR REPLACE FUNCTION advance_bulk_archive(_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bulk bulk_archives;
BEGIN
    SELECT * INTO _bulk FROM bulk_archives WHERE id = _id AND state IN ('archiving', 'restoring');
    IF NOT FOUND THEN
        RETURN;
    END IF;
    PERFORM authorize_column(_bulk.actor_id, _bulk.column_id, 'editor');
    IF _bulk.state = 'archiving' THEN
        PERFORM archive_next_step(_id, _bulk.actor_id, _bulk.steps_done + 1);
    ELSE
        PERFORM restore_last_step(_id, _bulk.actor_id, _bulk.steps_done);
    END IF;
EXCEPTION WHEN SQLSTATE 'LW001' OR SQLSTATE 'LW002' OR SQLSTATE 'LW004' OR SQLSTATE 'LW008' THEN -- gone, forbidden, archived, full
    UPDATE bulk_archives SET state = 'archived', refusal = SQLERRM WHERE id = _id;
END $$;

CREATE OR REPLACE FUNCTION archive_next_step(_id bigint, _actor bigint, _number integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _live  record;
    _ended bigint[] := '{}';
BEGIN
    FOR _live IN
        SELECT m.id, m.card_id
        FROM bulk_archive_steps s, unnest(s.membership_ids) WITH ORDINALITY AS listed (id, n),
             LATERAL (SELECT id, card_id, left_at FROM memberships WHERE id = listed.id OFFSET 0) m -- by its key, whatever the plan
        WHERE s.bulk_archive_id = _id AND s.number = _number AND m.left_at IS NULL ORDER BY listed.n
    LOOP
        PERFORM archive_card(_actor, _live.card_id);
        _ended := _ended || _live.id;
    END LOOP;

    UPDATE bulk_archive_steps SET membership_ids = _ended WHERE bulk_archive_id = _id AND number = _number;
    UPDATE bulk_archives SET steps_done = _number, archived = archived + cardinality(_ended),
        state = CASE WHEN EXISTS (SELECT FROM bulk_archive_steps WHERE bulk_archive_id = _id AND number = _number + 1) THEN state ELSE 'archived' END
    WHERE id = _id;
END $$;

-- The last to leave is the first back, so that each finds the neighbours that it left.
CREATE OR REPLACE FUNCTION restore_last_step(_id bigint, _actor bigint, _number integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id  bigint;
    _restored integer := 0;
BEGIN
    FOR _card_id IN
        SELECT latest.card_id
        FROM bulk_archive_steps s, unnest(s.membership_ids) WITH ORDINALITY AS listed (id, n),
             LATERAL (
                 SELECT id, card_id FROM memberships WHERE card_id = (SELECT card_id FROM memberships WHERE id = listed.id)
                 ORDER BY left_at DESC, id DESC LIMIT 1
             ) latest
        WHERE s.bulk_archive_id = _id AND s.number = _number AND latest.id = listed.id ORDER BY listed.n DESC
    LOOP
        PERFORM restore_card(_actor, _card_id);
        _restored := _restored + 1;
    END LOOP;

    UPDATE bulk_archives SET steps_done = greatest(_number - 1, 0), restored = restored + _restored,
        state = CASE WHEN _number > 1 THEN state ELSE 'restored' END
    WHERE id = _id;
END $$;

-- source: db/functions/saved_views/calendar_feeds.sql
-- Replaces the user's feed of that view, if they have one.
CREATE OR REPLACE FUNCTION create_calendar_feed(_credential_id bigint, _view_id bigint, _secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
    _name    text;
    _feed_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this feed or revoke it.
    PERFORM lock_user(user_id) FROM credentials WHERE id = _credential_id;
    _user_id := authorize_session(_credential_id);
    SELECT name INTO _name FROM saved_views
    WHERE id = _view_id AND EXISTS (SELECT FROM visible_views WHERE id = _view_id AND user_id = _user_id) FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE 'There is no such view.' USING ERRCODE = 'LW001';
    END IF;
    DELETE FROM credentials WHERE view_id = _view_id AND user_id = _user_id;
    IF (SELECT count(*) FROM credentials WHERE user_id = _user_id AND kind = 'calendar') >= 100 THEN
        RAISE 'You can have at most 100 calendar feeds.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, view_id)
    VALUES (_user_id, 'calendar', _name, _secret_hash, '9999-01-01Z', _view_id)
    RETURNING id INTO _feed_id;
    RETURN _feed_id;
END $$;

CREATE OR REPLACE FUNCTION revoke_calendar_feed(_credential_id bigint, _feed_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _feed_id AND user_id = _user_id AND kind = 'calendar';
    IF NOT FOUND THEN
        RAISE 'There is no such calendar feed.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- source: db/functions/history/card_as_of.sql
-- A card as a revision of this board left it: as it is now, with every later change taken back.
-- Null once it has been deleted.
CREATE OR REPLACE FUNCTION card_as_of(_board_id bigint, _card_id bigint, _rev bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _later changes[] := ARRAY(
        SELECT c FROM changes c WHERE card_id = _card_id AND board_id = _board_id AND rev >= _rev AND (rev > _rev OR field = 'left'));
    _visit  memberships;
    _card   jsonb;
    _was    jsonb;
    _labels bigint[];
    _people bigint[];
    _values jsonb;
BEGIN
    SELECT tracked_fields(c),
           ARRAY(SELECT label_id FROM card_labels WHERE card_id = c.id AND board_id + 0 = _board_id ORDER BY 1), -- + 0 keeps to the card's index
           ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id ORDER BY 1),
           CASE c.board_id WHEN _board_id THEN shown_on_board(c.field_values, _board_id) ELSE '{}' END
    INTO _card, _labels, _people, _values
    FROM cards c WHERE id = _card_id;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    SELECT * INTO _visit FROM memberships
    WHERE board_id = _board_id AND card_id = _card_id AND rev + 0 <= _rev ORDER BY entered_at DESC, id DESC LIMIT 1;

    IF cardinality(_later) > 0 THEN
        -- It may have been edited on another board since. One card's rows are in order of id, on all boards.
        IF EXISTS (SELECT FROM unnest(_later) WHERE field = 'left') THEN
            _later := ARRAY(SELECT c FROM changes c WHERE card_id = _card_id AND id + 0 >= (SELECT min(id) FROM unnest(_later)));
        END IF;
        -- The record has null for an empty text.
        SELECT coalesce(jsonb_object_agg(field, coalesce(old_value, CASE field WHEN 'blocked_reason' THEN '' END)), '{}') INTO _was
        FROM (SELECT DISTINCT ON (field) field, old_value FROM unnest(_later) WHERE _card ? field ORDER BY field, id) earliest;
        -- Passing through the row type turns the record's texts back into numbers and dates.
        _card := tracked_fields(jsonb_populate_record(NULL::cards, _card || _was))
            || jsonb_build_object('archived', ((_card || _was) ->> 'archived')::boolean);
        _visit.position := coalesce((
            SELECT old_value::bigint FROM unnest(_later)
            WHERE field IN ('position', 'spacing') AND at <= coalesce(_visit.left_at, 'infinity') ORDER BY id LIMIT 1), _visit.position);
        _labels := ids_before(_labels, ARRAY(SELECT c FROM unnest(_later) c WHERE field = 'label_ids' AND board_id = _board_id));
        _people := ids_before(_people, ARRAY(SELECT c FROM unnest(_later) c WHERE field = 'assignee_ids'));
        SELECT jsonb_strip_nulls(_values || coalesce(jsonb_object_agg(new_id, old_value::jsonb), '{}')) INTO _values
        FROM (
            SELECT DISTINCT ON (new_id) new_id, old_value FROM unnest(_later)
            WHERE field LIKE 'field:%' AND board_id = _board_id AND new_id IS NOT NULL ORDER BY new_id, id
        ) earliest;
    END IF;

    RETURN (_card - 'archived') || jsonb_build_object(
        'id', _card_id, 'column_id', _visit.column_id, 'position', _visit.position, 'label_ids', _labels, 'assignee_ids', _people,
        'fields', nullif(_values, '{}'), 'archived_at', CASE WHEN _card -> 'archived' = 'true' THEN _visit.left_at END);
END $$;

-- A set of labels or assignees as it was before these changes to it. The first change to an id tells whether it was in the set.
CREATE OR REPLACE FUNCTION ids_before(_ids bigint[], _changes changes[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN CASE WHEN cardinality(_changes) = 0 THEN _ids ELSE ARRAY(
        (SELECT unnest(_ids) EXCEPT SELECT coalesce(old_id, new_id) FROM unnest(_changes))
        UNION
        SELECT old_id FROM (
            SELECT DISTINCT ON (coalesce(old_id, new_id)) old_id FROM unnest(_changes) ORDER BY coalesce(old_id, new_id), id
        ) earliest WHERE old_id IS NOT NULL
        ORDER BY 1) END;
END $$;

-- source: db/functions/listing/card_filter.sql
-- Listings build their SQL, because the planner can only pick the right index for a
-- filter when it sees just the conditions in use, with their values. Every value goes
-- through format's %L or a cast.

-- The condition, on a live membership m and its card c, that a filter stands for when _user_id reads it.
-- A filter is api.Filter as JSON, whose fields are the query parameters:
--   {"q": "login", "label": ["4", "none"], "assignee": ["me"], "field": ["6:12"], "not": ["label"], "lane": "priority:high"}
-- With the key archived_too, the condition also suits cards that have no live membership.
CREATE OR REPLACE FUNCTION card_filter(_board_id bigint, _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _filter = '{}' THEN
        RETURN 'true';
    END IF;
    PERFORM check_filter_ids(_board_id, kind, ARRAY(SELECT v FROM jsonb_array_elements_text(_filter -> kind) AS v WHERE v NOT LIKE 'name:%'))
    FROM unnest('{label, assignee}'::text[]) AS kind;
    RETURN concat_ws(' AND ',
        boards_filter(ARRAY[_board_id], _user_id, _filter),
        CASE WHEN _filter ->> 'lane' <> '' THEN
            card_filter(_board_id, _user_id, lane_filter(_filter ->> 'lane') || jsonb_strip_nulls(jsonb_build_object('archived_too', _filter -> 'archived_too')))
        END);
END $$;

-- The same for the cards of several boards, each in its own time zone. It ignores the lane, takes anyone as an
-- assignee, and leaves it to the caller to keep to those boards' columns.
CREATE OR REPLACE FUNCTION boards_filter(_board_ids bigint[], _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _asked record;
BEGIN
    SELECT * INTO _asked FROM jsonb_to_record(_filter) AS (
        q text, label text[], label_name text[], assignee text[], parent text[], due text, start text, priority text[],
        blocked text, "column" bigint[], state text, field text[], "not" text[]);
    RETURN (
        SELECT concat_ws(' AND ', 'true',
            CASE WHEN bool_or(reads_card) AND NOT _filter ? 'archived_too' THEN live_cards_condition(_board_ids) END,
            string_agg(CASE WHEN name = ANY (_asked."not") THEN negated(condition) ELSE condition END, ' AND '))
        FROM (
            VALUES
                ('label', false, tag_condition(_board_ids, 'label', _asked.label)),
                ('label_name', false, label_name_condition(_board_ids, _asked.label_name)),
                ('assignee', array_to_string(_asked.assignee, ',') LIKE '%name:%', assignee_condition(_board_ids, array_replace(_asked.assignee, 'me', _user_id::text))),
                ('column', false, columns_condition(nullif(_asked."column", '{}'))),
                ('state', false, state_condition(_board_ids, nullif(_asked.state, ''))),
                ('parent', true, one_of_condition('c.parent_id', _asked.parent)),
                ('priority', true, one_of_condition('c.priority', _asked.priority)),
                ('blocked', true, CASE _asked.blocked WHEN 'true' THEN blocked_condition() WHEN 'false' THEN 'NOT ' || blocked_condition() END),
                ('due', true, due_condition(_board_ids, nullif(_asked.due, ''))),
                ('start', true, start_condition(_board_ids, nullif(_asked.start, ''))),
                ('q', false, text_condition(_board_ids, 'm.card_id', nullif(_asked.q, '')))
            UNION ALL
            SELECT 'field:' || id, false, field_condition(listed_field(_board_ids, id::bigint), array_agg(substr(item, length(id) + 2)))
            FROM unnest(_asked.field) AS item, split_part(item, ':', 1) AS id GROUP BY id
        ) AS parts (name, reads_card, condition)
        WHERE condition IS NOT NULL);
END $$;

-- A lane is a filter with one value: "label:4" is {"label": ["4"]}.
CREATE OR REPLACE FUNCTION lane_filter(_lane text) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(part[1], CASE part[1] WHEN 'blocked' THEN to_jsonb(part[2]) ELSE to_jsonb(part[2:]) END)
    FROM regexp_match(_lane, '^(\w+):(.*)$') AS part
$$;

CREATE OR REPLACE FUNCTION check_filter_ids(_board_id bigint, _kind text, _values text[]) RETURNS void LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _ids bigint[] := array_remove(array_remove(_values, 'none'), 'me');
BEGIN
    IF _ids <> '{}' AND NOT _ids <@ ARRAY(
        SELECT id FROM labels WHERE _kind = 'label' AND board_id = _board_id
        UNION ALL
        SELECT user_id FROM members WHERE _kind = 'assignee' AND board_id = _board_id
    ) THEN
        RAISE 'The filter names % that this board does not have.', CASE _kind WHEN 'label' THEN 'a label' ELSE 'a member' END
            USING ERRCODE = 'LW003';
    END IF;
END $$;

-- A condition that begins with NOT or EXISTS must be one term. Those stay in the forms that the planner turns into joins.
CREATE OR REPLACE FUNCTION negated(_condition text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _condition LIKE 'NOT %' THEN substr(_condition, 5)
        WHEN _condition LIKE 'EXISTS %' THEN 'NOT ' || _condition
        ELSE '(' || _condition || ') IS NOT TRUE'
    END
$$;

-- True where any of the conditions is. Null ones are left out, and with none left so is the result.
CREATE OR REPLACE FUNCTION any_condition(VARIADIC _conditions text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    _conditions := array_remove(_conditions, NULL);
    RETURN CASE WHEN cardinality(_conditions) > 1 THEN '(' || array_to_string(_conditions, ' OR ') || ')' ELSE _conditions[1] END;
END $$;

-- One value is compared with =, which lets an index give its rows in the order of its next column.
CREATE OR REPLACE FUNCTION in_condition(_expression text, _values anyarray) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE cardinality(_values) WHEN 1 THEN format('%s = %L', _expression, _values[1]) ELSE format('%s = ANY (%L)', _expression, _values) END;
END $$;

-- Says nothing new about a card with a live membership, but the indexes on cards need it.
CREATE OR REPLACE FUNCTION live_cards_condition(_board_ids bigint[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT in_condition('c.board_id', _board_ids) || ' AND c.archived_at IS NULL'
$$;

-- In the rest, 'none' stands for having no value, and a filter that is not set gives null.

CREATE OR REPLACE FUNCTION one_of_condition(_column text, _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _named text[] := array_remove(_values, 'none');
BEGIN
    RETURN any_condition(
        CASE WHEN _named <> '{}' THEN in_condition(_column, _named) END,
        CASE WHEN _named <> _values THEN _column || ' IS NULL' END);
END $$;

-- True of a card that has any of these labels or assignees.
CREATE OR REPLACE FUNCTION tag_condition(_board_ids bigint[], _kind text, _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _ids    bigint[] := array_remove(_values, 'none');
    _column text := CASE _kind WHEN 'label' THEN 't.label_id' ELSE 't.user_id' END;
    _rows   text := format('SELECT FROM %I t WHERE %s AND t.card_id = m.card_id',
        CASE _kind WHEN 'label' THEN 'card_labels' ELSE 'card_assignees' END, in_condition('t.board_id', _board_ids));
BEGIN
    RETURN any_condition(
        CASE WHEN _ids <> '{}' THEN format('EXISTS (%s AND %s)', _rows, in_condition(_column, _ids)) END,
        CASE WHEN 'none' = ANY (_values) THEN format('NOT EXISTS (%s)', _rows) END);
END $$;

-- Commas separate a URL's values, so a space stands for one in a name.
CREATE OR REPLACE FUNCTION loose_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT lower(replace(_name, ',', ' ') COLLATE "und-x-icu")
$$;

CREATE OR REPLACE FUNCTION label_name_condition(_board_ids bigint[], _names text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE WHEN _names <> '{}' THEN coalesce(tag_condition(_board_ids, 'label', ARRAY(
        SELECT id::text FROM labels
        WHERE board_id = ANY (_board_ids) AND loose_name(name) IN (SELECT loose_name(asked) FROM unnest(_names) AS asked)
    )), 'false') END;
END $$;

-- Among the ids may be the names of imported people, such as 'name:Ann Lee', which are written like those of labels.
CREATE OR REPLACE FUNCTION assignee_condition(_board_ids bigint[], _values text[]) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _names text[] := ARRAY(SELECT loose_name(substr(v, 6)) FROM unnest(_values) AS v WHERE v LIKE 'name:%');
BEGIN
    RETURN any_condition(
        tag_condition(_board_ids, 'assignee', ARRAY(SELECT v FROM unnest(_values) AS v WHERE v NOT LIKE 'name:%')),
        CASE WHEN _names <> '{}' THEN format('(c.old_assignees <> ''{}'' AND c.old_assignees && %L)', ARRAY(
            SELECT name FROM imported_people WHERE board_id = ANY (_board_ids) AND loose_name(name) = ANY (_names))) END);
END $$;

CREATE OR REPLACE FUNCTION columns_condition(_column_ids bigint[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT in_condition('m.column_id', _column_ids)
$$;

CREATE OR REPLACE FUNCTION state_condition(_board_ids bigint[], _state text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN columns_condition(ARRAY(
        SELECT id FROM columns WHERE board_id = ANY (_board_ids) AND (kind IN ('todo', 'doing')) = (_state = 'open')));
END $$;

CREATE OR REPLACE FUNCTION blocked_condition() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(c.blocked OR c.open_blockers > 0)'
$$;

-- The due date of a card c as it is indexed, so that those with none come last.
CREATE OR REPLACE FUNCTION indexed_due_date() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'coalesce(c.due_date, ''infinity'')'
$$;

CREATE OR REPLACE FUNCTION due_condition(_board_ids bigint[], _due text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _date constant text := indexed_due_date();
BEGIN
    RETURN CASE _due
        WHEN 'none' THEN _date || ' = ''infinity'''
        WHEN 'any' THEN _date || ' < ''infinity'''
        WHEN 'overdue' THEN days_condition(_board_ids, _date, 'past') || ' AND ' || state_condition(_board_ids, 'open')
        ELSE days_condition(_board_ids, _date, _due)
    END;
END $$;

CREATE OR REPLACE FUNCTION start_condition(_board_ids bigint[], _start text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN CASE _start
        WHEN 'none' THEN 'c.start_date IS NULL'
        WHEN 'any' THEN 'c.start_date IS NOT NULL'
        ELSE days_condition(_board_ids, 'c.start_date', _start)
    END;
END $$;

-- True where the date is in the past, today, this week or the future, as the card's own board counts days.
CREATE OR REPLACE FUNCTION days_condition(_board_ids bigint[], _date text, _days text) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(any_condition(VARIADIC ARRAY(
        SELECT concat_ws(' AND ',
            _date || ' ' || days_comparison(_days, today),
            CASE WHEN count(*) OVER () > 1 THEN in_condition('c.board_id', array_agg(id)) END)
        FROM boards, today_in(time_zone) AS today WHERE id = ANY (_board_ids) GROUP BY today
    )), 'false');
END $$;

CREATE OR REPLACE FUNCTION days_comparison(_days text, _today date) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format(
        CASE _days WHEN 'past' THEN '< %L' WHEN 'today' THEN '= %L' WHEN 'week' THEN 'BETWEEN %L AND %L' WHEN 'future' THEN '> %L' END,
        to_char(_today, 'YYYY-MM-DD'), to_char(_today + 6, 'YYYY-MM-DD'))
$$;

-- source: db/functions/imports/card_imports.sql
-- Puts a board's imported comments into its record, which COPY cannot do before they have ids.
CREATE OR REPLACE FUNCTION import_comment_history(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO changes (board_id, command, card_id, field, new_id, actor_id, actor_name, at)
    SELECT c.board_id, extract(epoch FROM m.created_at) * 1000000, c.id, 'comment', m.id, m.author_id, m.author_name, m.created_at
    FROM cards c JOIN comments m ON m.card_id = c.id WHERE c.board_id = _board_id;
END $$;

-- source: db/functions/keys/card_keys.sql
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

-- source: db/functions/keys/card_mentions.sql
-- The other cards, and then the notes, on the user's boards whose text names a card, each newest first. A comment stands for its card.
-- It gives at least the next _limit after (_after_kind, _before_id), in no order, and one can come more than once.
-- A table scan would parse every text, however small the table.
CREATE OR REPLACE FUNCTION card_mentions(_user_id bigint, _card_id bigint, _after_kind text, _before_id bigint, _limit integer)
RETURNS TABLE (kind text, id bigint, board_id bigint, number bigint, title text) LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    _visible   bigint[] := visible_board_ids(_user_id);
    _board_ids bigint[];
    _names     text[];
BEGIN
    FOR _board_ids, _names IN SELECT board_ids, array_agg(name) FROM names_of_card(_visible, _card_id) GROUP BY 1 LOOP
        RETURN QUERY
        SELECT 'card', c.id, c.board_id, c.number, c.title
        FROM (
            SELECT found.id, bool_or(found.in_comment) AS in_comment FROM (
                SELECT t.id, false AS in_comment FROM card_texts t WHERE t.named_cards && _names
                UNION ALL
                SELECT m.card_id, true FROM comments m WHERE card_names_in(m.body) && _names
            ) found
            GROUP BY 1 ORDER BY 1 DESC OFFSET 0 -- so that only the page's cards are read
        ) naming, LATERAL (SELECT * FROM cards WHERE cards.id = naming.id OFFSET 0) c
        WHERE (_after_kind < 'card' OR _after_kind = 'card' AND naming.id < _before_id)
          AND naming.id <> _card_id AND c.board_id = ANY (_board_ids) AND NOT card_is_deleted(c.id)
          AND (naming.in_comment OR shows_name(c.id, _names))
        ORDER BY naming.id DESC LIMIT _limit;

        RETURN QUERY
        SELECT 'note', n.id, n.board_id, NULL::bigint, n.title::text FROM notes n
        WHERE card_names_in(n.body) && _names AND n.board_id + 0 = ANY (_board_ids) -- + 0 keeps to the other index
          AND (_after_kind < 'note' OR _after_kind = 'note' AND n.id + 0 < _before_id);
    END LOOP;
END $$;

-- For a card that holds one of the names: whether that is in a text that people see, and not only in a removed field or an option.
CREATE OR REPLACE FUNCTION shows_name(_card_id bigint, _names text[]) RETURNS boolean LANGUAGE sql STABLE COST 1000 AS $$
    SELECT (cards_named_by_values(c.field_values) && _names) IS NOT TRUE
        OR cards_named_by(c.title, c.description, c.blocked_reason, (
            SELECT jsonb_object_agg(f.id, c.field_values -> f.id::text) FROM custom_fields f
            WHERE f.board_id = c.board_id AND f.type IN ('text', 'url') AND f.removed_at IS NULL)) && _names
    FROM cards c WHERE c.id = _card_id
$$;

-- Whatever card_names_in can give that leads a reader of these boards to the card, each with the boards on which it does.
CREATE OR REPLACE FUNCTION names_of_card(_board_ids bigint[], _card_id bigint)
RETURNS TABLE (name text, board_ids bigint[]) LANGUAGE sql STABLE AS $$
    WITH held AS (
        SELECT board_id, number FROM cards WHERE id = _card_id
        UNION
        SELECT board_id, number FROM former_numbers WHERE card_id = _card_id
    ), keys (key) AS (
        SELECT k.key || '-' || held.number FROM held JOIN board_keys k USING (board_id)
        UNION
        SELECT upper(old_key) FROM cards WHERE id = _card_id AND old_key IS NOT NULL
    )
    SELECT key, ARRAY(
        SELECT unnest(_board_ids) WHERE card_with_key(_board_ids, key) = _card_id
        EXCEPT
        SELECT board_id FROM cards WHERE lower(old_key) = lower(key)
        UNION
        SELECT board_id FROM cards WHERE id = _card_id AND card_with_key_on(_board_ids, board_id, key) = _card_id)
    FROM keys
    UNION ALL
    SELECT board_id || ':' || key, _board_ids FROM held, keys WHERE card_with_key_on(_board_ids, board_id, key) = _card_id
    UNION ALL
    SELECT board_id || ':' || _card_id, _board_ids FROM memberships WHERE card_id = _card_id GROUP BY board_id
$$;

-- source: db/functions/keys/card_names_in.sql
-- The cards that a text names outside code and labelled links: WEB-12 for a key, and 3:WEB-12 or 3:21 for an address on board 3.
-- ui/markdown/card-marks.ts has the same rule. Only names are indexed, so saving a text touches no other card or board.
CREATE OR REPLACE FUNCTION card_names_in(_markdown text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
DECLARE
    _prose text;
BEGIN
    IF _markdown !~ '-[1-9]|card=' THEN
        RETURN NULL;
    END IF;
    -- Every other piece is inside a fence.
    SELECT string_agg(E'.\n\n' || piece, E'\n' ORDER BY n) INTO _prose
    FROM regexp_split_to_table(_markdown, '(?n)^[-*+>.0-9 \t]*(?:```+[^`]*|~~~.*)$') WITH ORDINALITY AS pieces (piece, n)
    WHERE n % 2 = 1;
    -- What is indented after a blank line is code, unless it continues a list.
    IF _prose ~ '\n\s*\n( {4}|\t)' THEN
        SELECT string_agg(CASE WHEN block ~ '^( |[-*+]\s|\d+[.)]\s)' THEN block ELSE regexp_replace(block, '\n[ \t\r]*\n(?: {4}|\t).*', '') END,
                          E'\n' ORDER BY n) INTO _prose
        FROM regexp_split_to_table(_prose, '\n(?= {0,3}\S)') WITH ORDINALITY AS blocks (block, n);
    END IF;
    _prose := regexp_replace(_prose, '`+[^`\n]+`+', ' ', 'g');
    _prose := regexp_replace(_prose, '\[(?!https?://)[^][\n]*\]\([^()\n]*\)', ' ', 'g');

    RETURN (
        SELECT array_agg(DISTINCT name) FILTER (WHERE name IS NOT NULL)
        FROM (
            SELECT left(hit[1], 2000) AS word
            FROM regexp_matches(_prose, 'https?://\S+|(?<![A-Za-z0-9-])[A-Z][A-Z0-9]{1,9}-[1-9][0-9]{0,14}(?![A-Za-z0-9])', 'g') AS hit
            LIMIT 1000
        ) words
        CROSS JOIN regexp_match(word, '/boards/([0-9]+).*[?&]card=([A-Za-z0-9]{1,15})(-[0-9]{1,15})?') AS address
        CROSS JOIN LATERAL (SELECT CASE
            WHEN word !~ '^http' THEN word
            ELSE left(address[1], 20) || ':' || upper(address[2] COLLATE "C") COLLATE "default" || coalesce(address[3], '')
        END) named (name));
END $$;

CREATE OR REPLACE FUNCTION cards_named_by_values(_field_values jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT array_agg(name) FROM jsonb_each(_field_values), unnest(card_names_in(value #>> '{}')) AS name WHERE jsonb_typeof(value) = 'string'
$$;

-- This counts the values of removed fields and of selects too, so card_mentions looks again.
CREATE OR REPLACE FUNCTION cards_named_by(_title text, _description text, _blocked_reason text, _field_values jsonb)
RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT card_names_in(_title) || card_names_in(nullif(_description, '')) || card_names_in(nullif(_blocked_reason, ''))
        || cards_named_by_values(nullif(_field_values, '{}'))
$$;

-- These hold what the function returned, so they are made again whenever it changes.
UPDATE card_texts t SET named_cards = names FROM cards c, cards_named_by(c.title, c.description, c.blocked_reason, c.field_values) AS names
WHERE c.id = t.id AND t.named_cards IS DISTINCT FROM names;
DROP INDEX IF EXISTS comments_by_named_card, notes_by_named_card;
CREATE INDEX comments_by_named_card ON comments USING gin (card_names_in(body));
CREATE INDEX notes_by_named_card ON notes USING gin (card_names_in(body));

-- Else every ANALYZE would parse its whole sample of texts.
ALTER INDEX comments_by_named_card ALTER 1 SET STATISTICS 0;
ALTER INDEX notes_by_named_card ALTER 1 SET STATISTICS 0;

-- source: db/functions/cards/card_numbers.sql
-- Returns the last of them.
CREATE OR REPLACE FUNCTION take_card_numbers(_board_id bigint, _count integer) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _last bigint;
BEGIN
    UPDATE boards SET last_card_number = last_card_number + _count WHERE id = _board_id RETURNING last_card_number INTO _last;
    RETURN _last;
END $$;

CREATE OR REPLACE FUNCTION next_card_number(_board_id bigint) RETURNS bigint LANGUAGE sql AS $$
    SELECT take_card_numbers(_board_id, 1)
$$;

-- source: db/functions/listing/card_pages.sql
-- Pages of what gathers on one card. The planner expects a card to have only a few rows, and would sort them all, so
-- the settings keep it to an index's order. Callers have already checked that the user may see the card.

CREATE OR REPLACE FUNCTION comment_page_ids(_card_id bigint, _latest_first boolean, _last_at timestamptz, _last_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    IF _latest_first THEN
        RETURN ARRAY(
            SELECT id FROM comments WHERE card_id = _card_id AND (created_at, id) < (_last_at, _last_id) ORDER BY created_at DESC, id DESC LIMIT _limit);
    END IF;
    RETURN ARRAY(SELECT id FROM comments WHERE card_id = _card_id AND (created_at, id) > (_last_at, _last_id) ORDER BY created_at, id LIMIT _limit);
END $$;

-- At least the next _limit rows of a card's history before (_before_at, _before_seq), in no order.
-- A card's memberships never overlap, so the order in which they ended, which is indexed, is that in which they began.
CREATE OR REPLACE FUNCTION history_page(_card_id bigint, _user_id bigint, _before_at timestamptz, _before_seq bigint, _limit integer)
RETURNS TABLE (
    seq bigint, at timestamptz, field text, old_value text, new_value text, actor_id bigint, actor_name text, history_missing boolean
) LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
#variable_conflict use_column
DECLARE
    _last_end timestamptz := (SELECT left_at FROM memberships WHERE card_id = _card_id AND left_at > _before_at ORDER BY left_at LIMIT 1);
BEGIN
    RETURN QUERY
    WITH earlier AS NOT MATERIALIZED (
        SELECT * FROM card_history WHERE card_id = _card_id AND reader_id = _user_id AND (at, seq) < (_before_at, _before_seq)
    )
    SELECT seq, at, field, old_value, new_value, actor_id, actor_name, history_missing FROM (
        (SELECT * FROM earlier WHERE NOT is_membership ORDER BY at DESC, seq DESC LIMIT _limit)
        UNION ALL
        (SELECT * FROM earlier WHERE is_membership AND left_at IS NULL)
        UNION ALL
        (SELECT * FROM earlier WHERE is_membership AND left_at <= coalesce(_last_end, 'infinity') ORDER BY left_at DESC FETCH FIRST _limit ROWS WITH TIES)
    ) page;
END $$;

-- The version of the nth stored revision below _before, or 0 if there are fewer. A query on all_revisions can stop there.
CREATE OR REPLACE FUNCTION nth_version_before(_kind text, _id bigint, _before bigint, _n integer)
RETURNS bigint LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
BEGIN
    RETURN coalesce(CASE _kind
        WHEN 'card' THEN (SELECT version FROM revisions WHERE card_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
        WHEN 'note' THEN (SELECT version FROM revisions WHERE note_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
        WHEN 'canvas' THEN (SELECT version FROM revisions WHERE canvas_id = _id AND version < _before ORDER BY version DESC OFFSET _n - 1 LIMIT 1)
    END, 0);
END $$;

-- It reads only the descendants that are parents, or whose date has passed somewhere on Earth.
CREATE OR REPLACE FUNCTION count_overdue_descendants(_card_id bigint)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        WITH RECURSIVE parents AS (
            SELECT _card_id AS id
            UNION ALL
            SELECT r.card_id FROM parents p, LATERAL (SELECT card_id FROM rollups WHERE parent_id = p.id OFFSET 0) r
        ), dated AS (
            SELECT c.board_id, array_agg(c.id) AS ids, array_agg(c.due_date) AS dates
            FROM parents p, LATERAL (SELECT id, board_id, due_date FROM cards WHERE parent_id = p.id AND due_date <= current_date + 1 OFFSET 0) c
            GROUP BY c.board_id
        )
        SELECT coalesce(sum(overdue.cards), 0) FROM dated, count_among(
            ARRAY(SELECT id FROM columns WHERE board_id = dated.board_id AND kind IN ('todo', 'doing') AND deleted_at IS NULL),
            ARRAY(SELECT id FROM unnest(ids, dates) AS card (id, due) WHERE due < (SELECT today_in(time_zone) FROM boards b WHERE b.id = dated.board_id))
        ) overdue);
END $$;

-- source: db/functions/cards/card_placement.sql
-- The partial unique index allows a card at most one live membership. This adds the
-- other half at commit: it has one, on its own board, unless it is archived.
CREATE OR REPLACE FUNCTION check_card_placement() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint;
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        _card_id := NEW.id;
    ELSE
        _card_id := coalesce(OLD.card_id, NEW.card_id);
    END IF;

    PERFORM refuse_placement(id) FROM misplaced_cards WHERE id = _card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION refuse_placement(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'card % must have a live membership on its board, or be archived and have left its last one', _card_id
        USING ERRCODE = 'integrity_constraint_violation',
              HINT = 'Use create_card, move_card, archive_card or restore_card.';
END $$;

DROP TRIGGER IF EXISTS check_first_placement ON cards;
CREATE CONSTRAINT TRIGGER check_first_placement AFTER INSERT ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION check_card_placement();

DROP TRIGGER IF EXISTS check_placement ON cards;
CREATE CONSTRAINT TRIGGER check_placement AFTER UPDATE OF board_id, archived_at ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();

DROP TRIGGER IF EXISTS check_placement ON memberships;
CREATE CONSTRAINT TRIGGER check_placement AFTER DELETE OR UPDATE OF board_id, card_id, left_at ON memberships
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();

-- source: db/functions/routines/card_templates.sql
CREATE OR REPLACE FUNCTION create_card_template(_actor bigint, _board_id bigint, _patch jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _template_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO card_templates (board_id, name) VALUES (_board_id, _patch ->> 'name') RETURNING id INTO _template_id;
    PERFORM edit_card_template(_actor, _template_id, _patch);
    RETURN _template_id;
END $$;

-- Returns the template.
CREATE OR REPLACE FUNCTION authorize_card_template(_actor bigint, _template_id bigint) RETURNS card_templates LANGUAGE plpgsql AS $$
DECLARE
    _template card_templates;
BEGIN
    SELECT * INTO _template FROM card_templates WHERE id = _template_id;
    PERFORM authorize(_actor, _template.board_id, 'editor', 'template');
    RETURN _template;
END $$;

-- Applies the keys present in _patch, where null clears. Custom fields are set one by one, as on a card.
CREATE OR REPLACE FUNCTION edit_card_template(_actor bigint, _template_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _new card_templates := jsonb_populate_record(authorize_card_template(_actor, _template_id), _patch);
BEGIN
    IF _patch ? 'label_ids' AND NOT _new.label_ids <@ ARRAY(SELECT id FROM labels WHERE board_id = _new.board_id) THEN
        RAISE 'That label is not on the template''s board.' USING ERRCODE = 'LW003';
    ELSIF _patch ? 'assignee_ids' AND NOT _new.assignee_ids <@ ARRAY(SELECT user_id FROM members WHERE board_id = _new.board_id) THEN
        RAISE 'Only members of the board can be assigned.' USING ERRCODE = 'LW003';
    END IF;
    _new.field_values := patched_values(_new.board_id, _new.field_values, _patch -> 'fields');
    PERFORM check_field_values(_new.board_id, _new.field_values);

    UPDATE card_templates
    SET (name, title, description, priority, estimate, due_in_days, label_ids, assignee_ids, field_values) = (
        _new.name, _new.title, _new.description, _new.priority, _new.estimate, _new.due_in_days, _new.label_ids, _new.assignee_ids, _new.field_values)
    WHERE id = _template_id;
END $$;

CREATE OR REPLACE FUNCTION delete_card_template(_actor bigint, _template_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card_template(_actor, _template_id);
    DELETE FROM card_templates WHERE id = _template_id;
END $$;

-- Lays a new card, in the API's form, over its template. _date stands for {date} in the title, and the due date counts from it.
CREATE OR REPLACE FUNCTION with_template(_board_id bigint, _card jsonb, _date date DEFAULT NULL) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _template record;
    _title    text;
BEGIN
    SELECT * INTO _template FROM card_template_summaries WHERE id = (_card ->> 'template_id')::bigint AND board_id = _board_id;
    IF NOT FOUND THEN
        RAISE 'The board has no such template.' USING ERRCODE = 'LW001';
    END IF;
    _date := coalesce(_date, (SELECT today_in(time_zone) FROM boards WHERE id = _board_id));
    _title := CASE WHEN _card ->> 'title' <> '' THEN _card ->> 'title' WHEN _template.title ~ '\S' THEN _template.title ELSE _template.name END;

    RETURN jsonb_build_object('priority', _template.priority, 'estimate', _template.estimate, 'due_date', _date + _template.due_in_days)
        || (_card - 'template_id') || jsonb_build_object(
            'title', left(replace(_title, '{date}', to_char(_date, 'YYYY-MM-DD')), 1000),
            'description', coalesce(nullif(_card ->> 'description', ''), _template.description),
            'fields', _template.field_values || coalesce(_card -> 'fields', '{}'),
            'label_ids', to_jsonb(_template.label_ids) || coalesce(_card -> 'label_ids', '[]'),
            'assignee_ids', to_jsonb(_template.assignee_ids) || coalesce(_card -> 'assignee_ids', '[]'));
END $$;

-- A short request could ask for a large template many times, so what templates add has the limits of what a request holds.
CREATE OR REPLACE FUNCTION with_templates(_board_id bigint, _cards jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM FROM jsonb_array_elements(_cards) AS card JOIN card_templates t ON t.id = (card ->> 'template_id')::bigint AND t.board_id = _board_id
    HAVING sum(octet_length(description)) > 6000000
        OR sum(cardinality(label_ids || assignee_ids) + (SELECT count(*) FROM jsonb_object_keys(field_values))) > 20000;
    IF FOUND THEN
        RAISE 'The templates of one batch can add at most 6 MB of descriptions, and 20,000 labels, assignees and values.' USING ERRCODE = 'LW003';
    END IF;
    RETURN (
        SELECT jsonb_agg(CASE WHEN card ? 'template_id' THEN with_template(_board_id, card) ELSE card END ORDER BY n)
        FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n));
END $$;

CREATE OR REPLACE FUNCTION create_card_from_template(_actor bigint, _column_id bigint, _template_id bigint, _date date DEFAULT NULL)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_column(_actor, _column_id, 'editor');
    _card     jsonb := with_template(_board_id, jsonb_build_object('column_id', _column_id, 'template_id', _template_id), _date);
BEGIN
    RETURN (create_cards(_actor, jsonb_build_array(_card)))[1];
END $$;

-- Adds those of the template's tasks that the card does not have yet, ticked or not, to the end of its description.
CREATE OR REPLACE FUNCTION add_template_checklist(_actor bigint, _card_id bigint, _template_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'editor');
    _text     text := (SELECT rtrim(description, E' \r\n') FROM cards WHERE id = _card_id);
    _template text := (SELECT description FROM card_templates WHERE id = _template_id AND board_id = _board_id);
    _missing  text;
BEGIN
    IF _template IS NULL THEN
        RAISE 'The board has no such template.' USING ERRCODE = 'LW001';
    END IF;
    SELECT string_agg(item, E'\n' ORDER BY place) INTO _missing
    FROM checklist_items(_template) WHERE task <> '' AND task NOT IN (SELECT words FROM find_tasks(_text));
    IF _missing IS NOT NULL THEN
        PERFORM write_card_fields(_card_id, jsonb_build_object('description', concat_ws(E'\n\n', nullif(_text, ''), ltrim(_missing, E' \t'))));
    END IF;
END $$;

-- Each task, unticked and out of any quote, with the lines that are indented beneath it.
CREATE OR REPLACE FUNCTION checklist_items(_markdown text) RETURNS TABLE (place integer, task text, item text) LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN QUERY
    WITH lines AS (
        SELECT n, words, max(line_number) OVER (ORDER BY n) AS head,
               CASE WHEN words IS NULL THEN line ELSE regexp_replace(regexp_replace(line, '^( *> ?)+', ''), '\[[ xX]\]', '[ ]') END AS line
        FROM string_to_table(replace(_markdown, E'\r', ''), E'\n') WITH ORDINALITY AS given (line, n)
        LEFT JOIN find_tasks(_markdown) ON line_number = n
    )
    SELECT head, min(words), substring(string_agg(line, E'\n' ORDER BY n) FROM '^[^\n]*(?:\n+[ \t]+[^\n]*)*')
    FROM lines WHERE head IS NOT NULL GROUP BY head;
END $$;

-- source: db/functions/cards/card_text.sql
-- Keeps what derives from a card's text.
CREATE OR REPLACE FUNCTION derive_from_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND (NEW.title, NEW.description) = (OLD.title, OLD.description) THEN
        RETURN NEW;
    END IF;
    NEW.title_key := left(btrim(fold_text(NEW.title)), 500); -- at most 2,000 bytes, to fit an index entry
    IF TG_OP = 'UPDATE' OR strpos(NEW.description, '[') > 0 THEN
        SELECT * INTO NEW.tasks_done, NEW.tasks_total FROM count_tasks(NEW.description);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_from_text BEFORE INSERT OR UPDATE OF title, description ON cards
    FOR EACH ROW EXECUTE FUNCTION derive_from_card_text();

-- source: db/functions/listing/card_texts.sql
-- Keeps a row of card_texts for each card.

CREATE OR REPLACE FUNCTION card_search_text(_title text, _description text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT fold_text(_title || E'\n' || _description)
$$;

-- Indexing its text is most of the cost of a card. So when hundreds come at once, that is left to index_card_texts.
CREATE OR REPLACE FUNCTION add_card_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_texts (id, board_id, indexed, title_key, search_text, named_cards)
    SELECT id, board_id, (SELECT count(*) < 500 FROM new_rows), title_key,
           card_search_text(title, description), cards_named_by(title, description, blocked_reason, field_values)
    FROM new_rows;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER add_texts AFTER INSERT ON cards REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION add_card_texts();

CREATE OR REPLACE FUNCTION update_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (NEW.title, NEW.description, NEW.blocked_reason, NEW.board_id) <> (OLD.title, OLD.description, OLD.blocked_reason, OLD.board_id)
        OR NEW.field_values <> OLD.field_values AND cards_named_by_values(NEW.field_values) IS DISTINCT FROM cards_named_by_values(OLD.field_values)
    THEN
        UPDATE card_texts SET board_id = NEW.board_id, title_key = NEW.title_key,
            search_text = card_search_text(NEW.title, NEW.description),
            named_cards = cards_named_by(NEW.title, NEW.description, NEW.blocked_reason, NEW.field_values)
        WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER update_text AFTER UPDATE OF title, description, blocked_reason, field_values, board_id ON cards
    FOR EACH ROW EXECUTE FUNCTION update_card_text();

CREATE OR REPLACE FUNCTION delete_card_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_texts WHERE id = ANY (ARRAY(SELECT id FROM old_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_texts AFTER DELETE ON cards REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION delete_card_texts();

-- Indexes a few texts that are waiting, and returns whether there were any. It is quick, since an edit of one of them waits for it.
-- The indexes take new entries far faster in large, sorted chunks than a few at a time.
CREATE OR REPLACE FUNCTION index_card_texts() RETURNS boolean LANGUAGE plpgsql SET gin_pending_list_limit = '16MB' SET work_mem = '64MB' AS $$
BEGIN
    WITH waiting AS (
        SELECT id, octet_length(search_text) AS bytes FROM card_texts WHERE NOT indexed ORDER BY board_id LIMIT 500 FOR UPDATE SKIP LOCKED
    )
    UPDATE card_texts SET indexed = true
    WHERE id = ANY (ARRAY(
        SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS before FROM waiting) running WHERE before < 200000));
    RETURN FOUND;
END $$;

-- Else every search would read the indexes' pending lists, and the next edit would have to empty them.
CREATE OR REPLACE FUNCTION settle_text_indexes(_table regclass) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM gin_clean_pending_list(i.indexrelid) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
    WHERE i.indrelid = _table AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'gin');
    EXECUTE format('ANALYZE (SKIP_LOCKED) %s', _table);
END $$;

-- source: db/functions/flow/cards_ever_matching.sql
-- The cards that pass a filter, of all that are or were on a board, each with its last column there. An archived card is
-- judged as it stands. One that has left has the labels and assignees that it had then, and no other field.
CREATE OR REPLACE FUNCTION cards_ever_matching(_board_id bigint, _user_id bigint, _filter jsonb)
RETURNS TABLE (card_id bigint, column_id bigint, live boolean) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT m.card_id, m.column_id, true FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
        WHERE m.column_id = ANY ($2) AND m.left_at IS NULL AND %1$s
        UNION ALL
        SELECT m.card_id, m.column_id, false FROM exits m JOIN cards c ON c.id = m.card_id
        WHERE m.board_id = $1 AND c.board_id = $1 AND c.archived_at IS NOT NULL AND %2$s
        UNION ALL (
            -- These stand in for the tables that the condition names.
            WITH card_labels AS NOT MATERIALIZED (SELECT board_id, card_id, label_id FROM departures, unnest(label_ids) AS label_id),
                 card_assignees AS NOT MATERIALIZED (SELECT board_id, card_id, user_id FROM departures, unnest(assignee_ids) AS user_id)
            SELECT m.card_id, m.column_id, false
            FROM flow_left d JOIN exits m USING (board_id, card_id),
                 jsonb_populate_record(NULL::cards, jsonb_build_object('old_assignees', d.old_assignees, 'blocked', false, 'open_blockers', 0)) c
            WHERE d.board_id = $1 AND %2$s
        )$query$,
        card_filter(_board_id, _user_id, _filter), card_filter(_board_id, _user_id, _filter || '{"archived_too": true}')
    ) USING _board_id, ARRAY(SELECT id FROM columns WHERE board_id = _board_id);
END $$;

-- source: db/functions/imports/cards_to_compare.sql
-- All that a file can say of these cards, as they are now. Those that no earlier file is remembered for also
-- have their comments, and what has been changed of them here.
CREATE OR REPLACE FUNCTION cards_to_compare(_board_id bigint, _card_ids bigint[], _adopted_ids bigint[])
RETURNS SETOF jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT short_fields(c) || jsonb_build_object(
        'id', c.id, 'title', c.title, 'description', c.description, 'fields', c.field_values, 'parent_id', c.parent_id, 'names', c.old_assignees,
        'visit', to_jsonb(visit), 'known_until', greatest(c.archived_at, known_until(c, NULL)), 'known_before', known_until(c, visit.id),
        'label_ids', ARRAY(SELECT label_id FROM card_labels WHERE card_id = c.id),
        'assignee_ids', ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id),
        'links', ARRAY(
            SELECT jsonb_build_object('kind', kind, 'other_id', other_id) FROM card_links WHERE card_id = c.id
            UNION ALL
            SELECT jsonb_build_object('kind', kind, 'other_id', card_id) FROM card_links WHERE other_id = c.id AND kind = 'related'),
        'files', ARRAY(SELECT jsonb_build_object('id', id, 'name', name, 'size', size) FROM attachments WHERE card_id = c.id),
        'comments', ARRAY(SELECT body FROM comments WHERE card_id = c.id AND c.id = ANY (_adopted_ids)),
        'changed', CASE WHEN c.id = ANY (_adopted_ids) THEN changed_since_import(_board_id, c.id) END)
    FROM cards c, LATERAL (SELECT * FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1) visit
    WHERE c.id = ANY (_card_ids) AND c.board_id + 0 = _board_id AND NOT card_is_deleted(c.id); -- + 0 keeps to the card's index
END $$;

-- The last time of a card's creation and moves that an import did not have to guess, or null.
CREATE OR REPLACE FUNCTION known_until(c cards, _except_visit_id bigint) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(CASE WHEN NOT c.created_at_estimated THEN c.created_at END, (
        SELECT max(entered_at) FROM memberships m
        WHERE card_id = c.id AND id IS DISTINCT FROM _except_visit_id AND NOT entry_unknown AND NOT (
            (SELECT kind FROM columns WHERE id = m.column_id) = 'todo'
            AND (history_missing OR c.created_at_estimated AND date_trunc('milliseconds', entered_at) <= c.created_at))));
END $$;

-- Goes by time as well, since what happened before there was a record is revision 0 too.
CREATE OR REPLACE FUNCTION changed_since_import(_board_id bigint, _card_id bigint) RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT DISTINCT CASE field WHEN 'archived' THEN 'column' WHEN 'blocked_reason' THEN 'blocked' ELSE history_field(split_part(field, ':', 1)) END
        FROM card_events WHERE card_id = _card_id AND (rev > 0 OR at > (SELECT created_at FROM boards WHERE id = _board_id)))
$$;

-- source: db/functions/fields/carry_values.sql
-- Each of a card's values, or each option chosen, with the field on the other board that can take it: one
-- of the same type and name, in any case, with an option of that name. to_field_id is null for what is lost.
CREATE OR REPLACE FUNCTION match_values(_values jsonb, _from_board bigint, _to_board bigint)
RETURNS TABLE (field_id bigint, field_name text, type field_type, value jsonb, item text, to_field_id bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT f.id, f.name::text, f.type, v.value, chosen, (
        SELECT twin.id FROM custom_fields twin
        WHERE twin.board_id = _to_board AND twin.removed_at IS NULL AND twin.type = f.type
          AND lower(twin.name COLLATE "und-x-icu") = lower(f.name COLLATE "und-x-icu")
          AND (f.type NOT IN ('select', 'multi_select') OR option_key(twin.id, chosen) IS NOT NULL))
    FROM jsonb_each(shown_on_board(_values, _from_board)) v
    JOIN custom_fields f ON f.id = v.key::bigint
    CROSS JOIN options_in(v.value) AS chosen;
END $$;

-- The values that a card has once it is on the other board.
CREATE OR REPLACE FUNCTION carried_values(_values jsonb, _from_board bigint, _to_board bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_object_agg(twin.id, stored_value(twin, kept.value, NULL)), '{}')
        FROM (
            SELECT to_field_id, CASE type WHEN 'multi_select' THEN jsonb_agg(item) ELSE value END AS value
            FROM match_values(_values, _from_board, _to_board) GROUP BY to_field_id, type, value
        ) kept
        JOIN custom_fields twin ON twin.id = kept.to_field_id);
END $$;

-- The stored values that did not arrive whole, for an undo to put back. Null if there are none.
CREATE OR REPLACE FUNCTION values_left_behind(_values jsonb, _from_board bigint, _to_board bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_object_agg(field_id, _values -> field_id::text) FROM match_values(_values, _from_board, _to_board) WHERE to_field_id IS NULL);
END $$;

-- source: db/functions/cards/change_card_board.sql
-- The card takes a new number and leaves its notes. It keeps the labels, assignees and custom fields that the other board has too.
CREATE OR REPLACE FUNCTION change_card_board(_card_id bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _label_ids bigint[] := ARRAY(SELECT matching_label(label_id, _board_id) FROM card_labels WHERE card_id = _card_id);
BEGIN
    PERFORM record_departure(_card_id);
    DELETE FROM departures WHERE board_id = _board_id AND card_id = _card_id;

    DELETE FROM card_labels WHERE card_id = _card_id;
    DELETE FROM card_notes WHERE card_id = _card_id;
    DELETE FROM card_assignees a
    WHERE a.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = a.user_id);

    -- One statement, so that the assignees' keys are checked with the card already moved.
    WITH assignees AS (UPDATE card_assignees SET board_id = _board_id WHERE card_id = _card_id)
    UPDATE cards SET board_id = _board_id, number = next_card_number(_board_id), field_values = carried_values(field_values, board_id, _board_id)
    WHERE id = _card_id;
    INSERT INTO card_labels (board_id, card_id, label_id) SELECT _board_id, _card_id, id FROM unnest(_label_ids) AS id WHERE id IS NOT NULL;
END $$;

-- The board's label of the same name, in any case, if it has one.
CREATE OR REPLACE FUNCTION matching_label(_label_id bigint, _board_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT id FROM labels
    WHERE board_id = _board_id AND lower(name COLLATE "und-x-icu") = (SELECT lower(name COLLATE "und-x-icu") FROM labels WHERE id = _label_id)
$$;

CREATE OR REPLACE FUNCTION record_departure(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card cards := (SELECT c FROM cards c WHERE id = _card_id);
BEGIN
    DELETE FROM departures WHERE board_id = _card.board_id AND card_id = _card_id; -- left by a return that was typed in psql
    INSERT INTO departures (board_id, card_id, created_at, created_at_estimated, old_assignees, label_ids, assignee_ids)
    VALUES (_card.board_id, _card_id, _card.created_at, _card.created_at_estimated, _card.old_assignees,
            ARRAY(SELECT label_id FROM card_labels WHERE card_id = _card_id ORDER BY 1),
            ARRAY(SELECT user_id FROM card_assignees WHERE card_id = _card_id ORDER BY 1));

    -- Only owners may delete, and a move to a board of one's own would otherwise be a way around that.
    IF NOT is_active_owner(current_actor(), _card.board_id) THEN
        PERFORM keep_taken_card(_card);
    END IF;
END $$;

-- What change_card_board would drop, by kind and name.
CREATE OR REPLACE FUNCTION losses_of_move(_actor bigint, _card_id bigint, _board_id bigint)
RETURNS TABLE (kind text, name text) LANGUAGE plpgsql AS $$
BEGIN
    IF authorize_card(_actor, _card_id, 'editor') = authorize(_actor, _board_id, 'editor') THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT 'label', l.name::text FROM card_labels t JOIN labels l ON l.id = t.label_id
    WHERE t.card_id = _card_id AND matching_label(l.id, _board_id) IS NULL
    UNION ALL
    SELECT 'assignee', u.name FROM card_assignees t JOIN users u ON u.id = t.user_id
    WHERE t.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = u.id)
    UNION ALL
    SELECT 'field', m.field_name || ': ' || string_agg(m.item, ', ')
    FROM cards c, match_values(c.field_values, c.board_id, _board_id) m WHERE c.id = _card_id AND m.to_field_id IS NULL GROUP BY m.field_name
    UNION ALL
    SELECT 'note', n.title FROM card_notes t JOIN notes n ON n.id = t.note_id WHERE t.card_id = _card_id
    UNION ALL
    SELECT 'issue', t.repository || '#' || l.issue_number
    FROM cards c JOIN trackers t ON t.board_id = c.board_id
    JOIN issue_links l ON (l.card_id, l.host, l.repository_id, l.board_id) = (c.id, t.host, t.repository_id, t.board_id)
    WHERE c.id = _card_id AND l.issue_number IS NOT NULL AND t.sync_issues
      AND NOT EXISTS (SELECT FROM trackers WHERE (board_id, host, repository_id) = (_board_id, t.host, t.repository_id) AND sync_issues)
    ORDER BY 1, 2;
END $$;

-- source: db/functions/cards/change_lane.sql
-- Does to a card what dragging it to another swimlane does. _lane is the API's LaneChange.
CREATE OR REPLACE FUNCTION change_lane(_actor bigint, _card_id bigint, _lane jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _add    bigint[] := array_remove(ARRAY[(_lane ->> 'to')::bigint], NULL);
    _remove bigint[] := array_remove(ARRAY[(_lane ->> 'from')::bigint], NULL);
BEGIN
    CASE _lane ->> 'kind'
        WHEN 'label' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], _add, _remove, NULL, NULL);
        WHEN 'assignee' THEN PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, _add, _remove);
        WHEN 'parent' THEN PERFORM set_parent(_actor, _card_id, _add[1]);
        WHEN 'priority' THEN PERFORM edit_card(_actor, _card_id, jsonb_build_object('priority', _lane -> 'value'));
        WHEN 'blocked' THEN PERFORM change_blocked_lane(_actor, _card_id, _lane ->> 'value' = 'true');
        ELSE PERFORM change_field_lane(_actor, _card_id, _lane);
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION change_blocked_lane(_actor bigint, _card_id bigint, _blocked boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _waiting text;
BEGIN
    PERFORM edit_card(_actor, _card_id, jsonb_build_object('blocked', _blocked));
    SELECT card_key(board_id, number) INTO _waiting FROM cards WHERE id = _card_id AND NOT _blocked AND open_blockers > 0;
    IF FOUND THEN
        RAISE '% is blocked by another card. Finish that one, or remove the link.', _waiting USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION change_field_lane(_actor bigint, _card_id bigint, _lane jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _field custom_fields := lane_field(authorize_card(_actor, _card_id, 'editor'), _lane ->> 'kind');
    _from  bigint := _lane ->> 'from';
    _to    bigint := _lane ->> 'to';
    _held  jsonb := CASE _field.type WHEN 'multi_select' THEN lane_value(_card_id, _lane ->> 'kind') END;
BEGIN
    IF (_field.type = 'checkbox') <> (_lane ? 'value') THEN
        RAISE 'A checkbox''s lane takes a value, and a select''s takes an option''s id.' USING ERRCODE = 'LW003';
    ELSIF _to IS NOT NULL AND NOT EXISTS (SELECT FROM field_options WHERE id = _to AND field_id = _field.id AND removed_at IS NULL) THEN
        RAISE 'The field “%” has no such option.', _field.name USING ERRCODE = 'LW003';
    END IF;
    PERFORM set_field_values(_card_id, jsonb_build_object(_field.id, CASE _field.type
        WHEN 'checkbox' THEN to_jsonb((_lane ->> 'value')::boolean)
        ELSE options_as_value(_field.type, ARRAY(
            SELECT name FROM field_options
            WHERE field_id = _field.id AND removed_at IS NULL AND (id = _to OR _held ? key AND id IS DISTINCT FROM _from)))
    END));
END $$;

-- The field of lanes such as "field:6", and null for other kinds.
CREATE OR REPLACE FUNCTION lane_field(_board_id bigint, _kind text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := listed_field(ARRAY[_board_id], substring(_kind FROM '^field:(.*)')::bigint);
BEGIN
    IF _field.type NOT IN ('select', 'multi_select', 'checkbox') THEN
        RAISE 'The field “%” cannot make lanes: only a select, a multi-select or a checkbox can.', _field.name USING ERRCODE = 'LW003';
    END IF;
    RETURN _field;
END $$;

-- What an undo has to put back after a change of lane: the priority, the reason if the card is marked as blocked, or
-- the field's stored value. Null for the other kinds, which reverse_move compares by itself.
CREATE OR REPLACE FUNCTION lane_value(_card_id bigint, _kind text) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT CASE _kind
            WHEN 'priority' THEN to_jsonb(priority)
            WHEN 'blocked' THEN CASE WHEN blocked THEN to_jsonb(blocked_reason) END
            ELSE field_values -> substring(_kind FROM '^field:(.*)')
        END
        FROM cards WHERE id = _card_id);
END $$;

CREATE OR REPLACE FUNCTION restore_lane_value(_actor bigint, _card_id bigint, _kind text, _from jsonb, _to jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'editor');
    _field    custom_fields := lane_field(_board_id, _kind);
BEGIN
    IF lane_value(_card_id, _kind) IS DISTINCT FROM _from THEN
        RAISE '% has been changed since.', (SELECT card_key(board_id, number) FROM cards WHERE id = _card_id) USING ERRCODE = 'LW016';
    ELSIF _kind = 'priority' THEN
        PERFORM write_card_fields(_card_id, jsonb_build_object('priority', _to));
    ELSIF _kind = 'blocked' THEN
        PERFORM write_card_fields(_card_id, jsonb_build_object('blocked', _to IS NOT NULL, 'blocked_reason', _to));
    ELSIF _field.id IS NOT NULL THEN
        UPDATE cards SET field_values = jsonb_set_lax(field_values, ARRAY[_field.id::text], _to, true, 'delete_key') WHERE id = _card_id;
    END IF;
END $$;

-- source: db/functions/history/change_types.sql
-- The type of event that a row of changes belongs to. It is null for bookkeeping that nobody is told of.
CREATE OR REPLACE FUNCTION change_type(c changes) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN c.field IN ('position', 'left') THEN 'card.moved'
        WHEN c.field = 'copy' THEN 'card.created' -- of a taken card
        WHEN c.field = 'deleted' THEN 'card.deleted'
        WHEN c.field = 'archived' THEN CASE c.new_value WHEN 'true' THEN 'card.archived' ELSE 'card.restored' END
        WHEN c.field = 'comment' THEN CASE WHEN c.old_id IS NULL THEN 'card.commented' END
        WHEN c.field = 'open_blockers' AND '0' NOT IN (c.old_value, c.new_value) THEN NULL -- it was blocked, and still is
        WHEN c.field IN ('number', 'version', 'spacing', 'derived', 'title_clash', 'description_clash') OR c.old_id = c.new_id THEN NULL
        WHEN c.field IN ('tasks_done', 'children_done') THEN NULL
        ELSE 'card.updated'
    END
$$;

-- A card's history and its export leave out comments, which stand by themselves, and reordering.
CREATE OR REPLACE FUNCTION in_history(_field text, _type text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _type IS NOT NULL AND _field NOT IN ('comment', 'position', 'left', 'deleted', 'copy') OR _field IN ('title_clash', 'description_clash')
$$;

-- What history and exports call a field.
CREATE OR REPLACE FUNCTION history_field(_field text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE _field WHEN 'parent_id' THEN 'parent' WHEN 'label_ids' THEN 'label' WHEN 'assignee_ids' THEN 'assignee' ELSE _field END
$$;

-- Whether a row of the record names something of its board's, and so is seen only through that board.
CREATE OR REPLACE FUNCTION belongs_to_board(_field text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _field IN ('column', 'label_ids', 'assignee_ids') OR _field LIKE 'field:%'
$$;

-- source: db/functions/fields/check_field_values.sql
CREATE OR REPLACE FUNCTION refuse_field_value(_field_id text, _message text) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    RAISE '%', _message USING ERRCODE = 'LW003', DETAIL = jsonb_build_object(
        'errors', jsonb_build_array(jsonb_build_object('location', 'body.fields.' || left(_field_id, 40), 'message', _message)));
END $$;

-- The field, even if removed, that a key of the values names.
CREATE OR REPLACE FUNCTION field_on_board(_board_id bigint, _key text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field_id bigint := substring(_key FROM '^[1-9][0-9]{0,17}$');
    _field    custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE board_id = _board_id AND id = _field_id;
    IF NOT FOUND THEN
        PERFORM refuse_field_value(_key, format('The card''s board has no field with the id “%s”.', left(_key, 40)));
    END IF;
    RETURN _field;
END $$;

CREATE OR REPLACE FUNCTION is_list_of_texts(_value jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_typeof(_value) = 'array' AND NOT _value @? 'strict $[*] ? (@.type() != "string")'
$$;

-- Refuses stored values that do not suit their fields.
CREATE OR REPLACE FUNCTION check_field_values(_board_id bigint, _values jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM check_field_value(field_on_board(_board_id, key), value) FROM jsonb_each(_values);
END $$;

CREATE OR REPLACE FUNCTION check_field_value(_field custom_fields, _value jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    _text  text := CASE jsonb_typeof(_value) WHEN 'string' THEN _value #>> '{}' END;
    _suits boolean;
BEGIN
    CASE _field.type
        WHEN 'text' THEN _suits := length(_text) BETWEEN 1 AND 1000 AND _text !~ '[\n\r]';
        WHEN 'number' THEN _suits := jsonb_typeof(_value) = 'number' AND _value BETWEEN '-1e15' AND '1e15';
        WHEN 'date' THEN _suits := _text ~ '^(19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}$' AND _value @? '$.datetime("YYYY-MM-DD")';
        WHEN 'checkbox' THEN _suits := jsonb_typeof(_value) = 'boolean';
        WHEN 'url' THEN _suits := length(_text) <= 2000 AND _text ~* '^(https?://|mailto:)[^[:space:][:cntrl:]]+$';
        WHEN 'select' THEN _suits := EXISTS (SELECT FROM field_options WHERE field_id = _field.id AND key = _text);
        WHEN 'multi_select' THEN _suits := CASE WHEN is_list_of_texts(_value) THEN nullif(jsonb_array_length(_value), 0) = (
            SELECT count(*) FROM field_options WHERE field_id = _field.id AND key = ANY (ARRAY(SELECT options_in(_value)))) END;
    END CASE;
    IF _suits IS NOT TRUE THEN
        PERFORM refuse_field_value(_field.id::text, format('The field “%s” takes %s.', _field.name, CASE _field.type
            WHEN 'text' THEN 'one line of text, of at most 1,000 characters'
            WHEN 'number' THEN 'a number from -10¹⁵ to 10¹⁵'
            WHEN 'date' THEN 'a date such as 2027-03-12, in the years 1900 to 9999'
            WHEN 'checkbox' THEN 'true or false'
            WHEN 'url' THEN 'an address that starts with https://, http:// or mailto:, with no spaces and at most 2,000 characters'
            WHEN 'select' THEN 'the name of one of its options'
            WHEN 'multi_select' THEN 'a list of the names of its options'
        END));
    END IF;
END $$;

-- Or an import could leave a copy that cannot be restored.
CREATE OR REPLACE FUNCTION check_taken_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_field_values(NEW.board_id, NEW.field_values);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_values AFTER INSERT ON taken_cards FOR EACH ROW EXECUTE FUNCTION check_taken_values();

-- source: db/functions/links/check_link.sql
CREATE OR REPLACE FUNCTION most_links_of_card() RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT 500 $$;

-- Refuses a new link that gives either card too many, or closes a cycle.
CREATE OR REPLACE FUNCTION check_link(l card_links) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM unnest(ARRAY[l.card_id, l.other_id]) AS id
        WHERE (SELECT count(*) FROM card_links WHERE card_id = id OR other_id = id) > most_links_of_card()
    ) THEN
        RAISE 'A card can have at most % links.', most_links_of_card() USING ERRCODE = 'LW009';
    ELSIF l.kind = 'related' THEN
        RETURN;
    ELSIF l.card_id = ANY (lock_chain(l.other_id, l.kind)) THEN
        RAISE 'That would make a cycle: a card cannot be % itself, even through other cards.',
            CASE l.kind WHEN 'blocked_by' THEN 'blocked by' ELSE 'a duplicate of' END USING ERRCODE = 'LW011';
    END IF;
END $$;

-- Returns a card and all that its links of one kind lead to, with their boards locked. Two new links that would close a
-- cycle together may share no board, but each leads to the other's card, so they take turns at any isolation level.
CREATE OR REPLACE FUNCTION lock_chain(_card_id bigint, _kind link_kind) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _card_ids  bigint[];
    _board_ids bigint[];
    _locked    bigint[] := '{}';
BEGIN
    LOOP -- the chain may have grown during the wait
        WITH RECURSIVE chain (id) AS (
            SELECT _card_id
            UNION
            SELECT l.other_id FROM chain JOIN card_links l ON l.card_id = chain.id AND l.kind = _kind
        )
        SELECT array_agg(id), array_agg(DISTINCT (SELECT board_id FROM cards c WHERE c.id = chain.id)) INTO _card_ids, _board_ids FROM chain;
        IF _board_ids <@ _locked THEN
            RETURN _card_ids;
        END IF;
        PERFORM check_locked(id) FROM unnest(_board_ids) AS id;
        PERFORM FROM boards WHERE id = ANY (_board_ids) ORDER BY id FOR SHARE; -- for writers that take no locks, such as psql
        _locked := _locked || _board_ids;
    END LOOP;
END $$;

-- source: db/functions/imports/claim_authorship.sql
-- Makes the actor the author of what was imported under a name. It takes two people's word: an owner's, who matched
-- the name, and their own. Each call does the next chunk of cards, and returns where to go on from, or 0 at the end.
CREATE OR REPLACE FUNCTION claim_authorship(_actor bigint, _board_id bigint, _name text, _after_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _most     constant integer := 500;
    _card_ids bigint[];
BEGIN
    PERFORM authorize(_actor, _board_id, 'commenter');
    IF NOT EXISTS (SELECT FROM imported_people WHERE board_id = _board_id AND name = _name AND user_id = _actor) THEN
        RAISE 'You can claim only a name that an owner has matched to you.' USING ERRCODE = 'LW002';
    END IF;

    _card_ids := ARRAY(SELECT id FROM cards WHERE board_id = _board_id AND id > _after_id ORDER BY id LIMIT _most);
    PERFORM claim_on_cards(_actor, _card_ids, _name);
    IF cardinality(_card_ids) = _most THEN
        RETURN _card_ids[_most];
    END IF;

    PERFORM claim_on_documents(_actor, _board_id, _name);
    UPDATE imported_people SET comments = 0, actions = 0 WHERE board_id = _board_id AND name = _name;
    PERFORM announce(_board_id, NULL);
    RETURN 0;
END $$;

-- Imported history is revision 0, or a newer export's. What a sync or a rule has signed since is not.
CREATE OR REPLACE FUNCTION claim_on_cards(_user_id bigint, _card_ids bigint[], _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET created_by = _user_id
    WHERE id = ANY (_card_ids) AND created_by IS NULL AND (
        SELECT moved_by_name = _name AND (rev = 0 OR is_reimport(board_id, rev)) AND NOT history_missing
        FROM memberships WHERE card_id = c.id ORDER BY entered_at, id LIMIT 1);
    UPDATE cards SET saved_by = _user_id, saved_by_name = NULL WHERE id = ANY (_card_ids) AND saved_by_name = _name;
    UPDATE memberships SET moved_by = _user_id, moved_by_name = NULL
    WHERE card_id = ANY (_card_ids) AND moved_by_name = _name AND (rev = 0 OR is_reimport(board_id, rev));
    UPDATE changes SET actor_id = _user_id, actor_name = NULL
    WHERE card_id = ANY (_card_ids) AND actor_name = _name AND (rev = 0 OR field = 'comment' AND is_reimport(board_id, rev));
    UPDATE comments SET author_id = _user_id, author_name = NULL WHERE card_id = ANY (_card_ids) AND author_name = _name;
    UPDATE revisions SET saved_by = _user_id, saved_by_name = NULL WHERE card_id = ANY (_card_ids) AND saved_by_name = _name;
    UPDATE attachments SET created_by = _user_id, created_by_name = NULL WHERE card_id = ANY (_card_ids) AND created_by_name = _name;
END $$;

CREATE OR REPLACE FUNCTION claim_on_documents(_user_id bigint, _board_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _note_ids   bigint[] := ARRAY(SELECT id FROM notes WHERE board_id = _board_id);
    _canvas_ids bigint[] := ARRAY(SELECT id FROM canvases WHERE board_id = _board_id);
BEGIN
    UPDATE notes SET saved_by = _user_id, saved_by_name = NULL WHERE board_id = _board_id AND saved_by_name = _name;
    UPDATE canvases SET saved_by = _user_id, saved_by_name = NULL WHERE board_id = _board_id AND saved_by_name = _name;
    UPDATE revisions SET saved_by = _user_id, saved_by_name = NULL
    WHERE (note_id = ANY (_note_ids) OR canvas_id = ANY (_canvas_ids)) AND saved_by_name = _name;
    UPDATE attachments SET created_by = _user_id, created_by_name = NULL WHERE note_id = ANY (_note_ids) AND created_by_name = _name;
END $$;

-- source: db/functions/boards/column_counts.sql
-- A column's count is written once, at commit, however many moves share it. Until then the differences wait in a
-- transaction-local setting, as " 12:3 13:-1", and the view counted_columns adds them in. Adding differences
-- is cheaper than recounting, and also right outside SERIALIZABLE.

CREATE OR REPLACE FUNCTION count_new_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM add_to_column_count(board_id, column_id, array_agg(card_id), count(*)::integer)
    FROM new_rows WHERE left_at IS NULL GROUP BY board_id, column_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_new_memberships();

CREATE OR REPLACE FUNCTION count_membership() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint; -- PERFORM would start an executor
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.column_id = NEW.column_id AND (OLD.left_at IS NULL) = (NEW.left_at IS NULL) THEN
        RETURN NULL;
    END IF;
    IF OLD.left_at IS NULL THEN
        _rev := add_to_column_count(OLD.board_id, OLD.column_id, ARRAY[OLD.card_id], -1);
    END IF;
    IF TG_OP = 'UPDATE' AND NEW.left_at IS NULL THEN
        _rev := add_to_column_count(NEW.board_id, NEW.column_id, ARRAY[NEW.card_id], 1);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count AFTER DELETE OR UPDATE OF column_id, left_at ON memberships
    FOR EACH ROW EXECUTE FUNCTION count_membership();

-- Returns the board's revision. A hard WIP limit refuses arrivals only, so an over-full column can still be emptied.
CREATE OR REPLACE FUNCTION add_to_column_count(_board_id bigint, _column_id bigint, _card_ids bigint[], _change integer)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _counts  text := coalesce(current_setting('laneway.counts', true), '');
    _key     text := ' ' || _column_id || ':';
    _so_far  integer := pending_count(_column_id);
    _rev     bigint;
    _refusal text;
BEGIN
    _counts := set_config('laneway.counts', replace(_counts, _key || _so_far, '') || _key || _so_far + _change, true);
    -- This queues store_column_counts, and locks the board's row, so that two arrivals take turns.
    _rev := announce(_board_id, _card_ids);
    IF _change > 0 THEN
        SELECT format('“%s” is full: its limit is %s.', name, wip_limit) INTO _refusal FROM columns
        WHERE id = _column_id AND CASE WHEN wip_mode = 'hard' THEN column_count(id) > wip_limit END;
        IF FOUND THEN
            IF NOT is_reimport(_board_id, _rev) THEN -- a file says where cards are, whether or not they fit
                RAISE USING ERRCODE = 'LW008', MESSAGE = _refusal;
            END IF;
        END IF;
    END IF;
    RETURN _rev;
END $$;

CREATE OR REPLACE FUNCTION pending_count(_column_id bigint) RETURNS integer LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(split_part(split_part(current_setting('laneway.counts', true), ' ' || _column_id || ':', 2), ' ', 1), '')::integer, 0)
$$;

CREATE OR REPLACE FUNCTION column_count(_column_id bigint) RETURNS integer LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT card_count FROM counted_columns WHERE id = _column_id);
END $$;

CREATE OR REPLACE FUNCTION store_column_counts() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _counts text := coalesce(current_setting('laneway.counts', true), '');
BEGIN
    IF _counts <> '' THEN
        UPDATE column_counts SET cards = cards + split_part(word, ':', 2)::integer FROM string_to_table(ltrim(_counts), ' ') AS word
        WHERE column_id = split_part(word, ':', 1)::bigint AND split_part(word, ':', 2) <> '0';
        _counts := set_config('laneway.counts', '', true);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS store_column_counts ON boards;
CREATE CONSTRAINT TRIGGER store_column_counts AFTER UPDATE OF rev ON boards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION store_column_counts();

CREATE OR REPLACE FUNCTION start_column_count() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO column_counts (column_id) VALUES (NEW.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_count AFTER INSERT ON columns FOR EACH ROW EXECUTE FUNCTION start_column_count();

-- source: db/functions/boards/columns.sql
CREATE OR REPLACE FUNCTION create_column(_actor bigint, _board_id bigint, _name text, _kind column_kind DEFAULT 'todo')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO columns (board_id, name, kind, position)
    SELECT _board_id, _name, _kind, coalesce(max(position), 0) + 1 FROM columns WHERE board_id = _board_id
    RETURNING id INTO _column_id;
    RETURN _column_id;
END $$;

-- Applies the fields present in _patch, where null clears. A column that changes its kind is no longer waiting.
CREATE OR REPLACE FUNCTION edit_column(_actor bigint, _column_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor');
    UPDATE columns c
    SET (name, kind, progress, wip_limit, wip_mode, waiting) = (
        SELECT name, kind, progress, wip_limit, wip_mode, waiting AND (kind = 'doing' OR _patch ? 'waiting')
        FROM jsonb_populate_record(c, _patch))
    WHERE id = _column_id;
END $$;

-- Boards have few columns, so they are simply numbered again. Archived ones keep their turn.
CREATE OR REPLACE FUNCTION move_column(_actor bigint, _column_id bigint, _before_id bigint, _after_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _anchor_id bigint := coalesce(_before_id, _after_id);
    _order     bigint[] := ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND id <> _column_id ORDER BY position, id);
    _ahead     integer := cardinality(_order);
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    ELSIF _anchor_id = _column_id THEN
        RETURN;
    ELSIF _anchor_id IS NOT NULL THEN
        IF NOT EXISTS (SELECT FROM columns WHERE id = _anchor_id AND board_id = _board_id AND archived_at IS NULL) THEN
            RAISE 'The column to drop beside is not on the board.' USING ERRCODE = 'LW006';
        END IF;
        _ahead := array_position(_order, _anchor_id) - (_before_id IS NOT NULL)::integer;
    END IF;

    UPDATE columns c SET position = wanted.position
    FROM unnest(_order[:_ahead] || _column_id || _order[_ahead + 1:]) WITH ORDINALITY AS wanted (id, position)
    WHERE c.id = wanted.id AND c.position <> wanted.position;
END $$;

-- Takes the columns from one order back to another. Any that were added since keep their places.
CREATE OR REPLACE FUNCTION revert_column_move(_actor bigint, _column_id bigint, _from_ids bigint[], _to_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _ids       bigint[];
    _positions bigint[];
BEGIN
    SELECT array_agg(id ORDER BY position, id), array_agg(position ORDER BY position, id) INTO _ids, _positions
    FROM columns WHERE board_id = _board_id AND id = ANY (_from_ids) AND id = ANY (_to_ids);
    IF _ids IS DISTINCT FROM ARRAY(SELECT id FROM unnest(_ids) AS id ORDER BY array_position(_from_ids, id)) THEN
        RAISE 'The columns have been reordered since.' USING ERRCODE = 'LW016';
    END IF;

    UPDATE columns c SET position = wanted.position
    FROM unnest(ARRAY(SELECT id FROM unnest(_ids) AS id ORDER BY array_position(_to_ids, id)), _positions) AS wanted (id, position)
    WHERE c.id = wanted.id AND c.position <> wanted.position;
END $$;

-- Its cards stay in it, out of sight, and come back with it.
CREATE OR REPLACE FUNCTION set_column_archived(_actor bigint, _column_id bigint, _archived boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor', _even_if_archived => true);
    UPDATE columns SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _column_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

-- Takes the cards that are in it along. Those that only passed through keep their history.
-- A small column is emptied at once, and a large one is left to purge.sql.
CREATE OR REPLACE FUNCTION delete_column(_actor bigint, _column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'owner', _even_if_archived => true);
    UPDATE columns SET deleted_at = clock_timestamp(), deleted_by = _actor WHERE id = _column_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the column before deleting it.' USING ERRCODE = 'LW005';
    END IF;
    PERFORM purge_column_step(_column_id);
    IF column_count(_column_id) > 0 THEN
        PERFORM roll_up(unlink(ARRAY(SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL)));
        PERFORM enqueue_job('purge_deleted', '{}');
    END IF;
END $$;

-- source: db/functions/history/command_events.sql
-- What one command did to one card, as the events that webhooks and activity share. Several moves or
-- edits are one event. seq is the event's first row in card_events, and changes lists all its rows.
CREATE OR REPLACE FUNCTION command_events(_board_id bigint, _rev bigint, _command bigint, _card_id bigint)
RETURNS TABLE (seq bigint, type text, at timestamptz, actor_id bigint, actor_name text, changes jsonb)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT min(seq), type, max(at), actor_id, actor_name,
           jsonb_agg(jsonb_build_object('field', field, 'from', old_value, 'to', new_value, 'from_id', old_id, 'to_id', new_id) ORDER BY at, seq)
    FROM (
        SELECT e.*,
               bool_or(type = 'card.created') OVER () AS created,
               bool_or(field = 'copy') OVER () AS copied,
               bool_or(field = 'left' OR field = 'column' AND (SELECT board_id FROM columns WHERE id = old_id) IS DISTINCT FROM _board_id)
                   OVER () AS came_or_went,
               bool_or(type = 'card.restored') OVER () AND count(*) FILTER (WHERE field = 'column') OVER () = 1 AS only_restored
        FROM card_events e
        WHERE board_id = _board_id AND rev = _rev AND command = _command AND card_id = _card_id
    ) e
    -- What comes with creating a card, changing its board or restoring it is no event of its own.
    WHERE CASE type
        WHEN 'card.updated' THEN NOT came_or_went
        WHEN 'card.moved' THEN field = 'left' OR NOT (created OR only_restored)
        WHEN 'card.restored' THEN NOT copied
        ELSE type IS NOT NULL
    END
    GROUP BY type, actor_id, actor_name, CASE WHEN type NOT IN ('card.moved', 'card.updated') THEN seq END
    ORDER BY min(at), min(seq);
END $$;

-- source: db/functions/cards/comments.sql
CREATE OR REPLACE FUNCTION add_comment(_actor bigint, _card_id bigint, _body text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _comment_id bigint;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'commenter');
    INSERT INTO comments (card_id, author_id, author_name, body) VALUES (_card_id, current_actor(), current_actor_name(), _body)
    RETURNING id INTO _comment_id;
    RETURN _comment_id;
END $$;

-- Adds several people's comments, each on another card and with no mention. Returns their ids in that order.
CREATE OR REPLACE FUNCTION comment_together(_actors bigint[], _card_ids bigint[], _bodies text[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _ids bigint[];
BEGIN
    PERFORM authorize_each_card(_actors, _card_ids, 'commenter'), begin_together(_card_ids, _actors);
    WITH added AS (INSERT INTO comments (card_id, author_id, body) SELECT * FROM unnest(_card_ids, _actors, _bodies) RETURNING id)
    SELECT array_agg(id) INTO _ids FROM added;
    PERFORM end_together();
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION edit_comment(_actor bigint, _comment_id bigint, _body text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := (SELECT card_id FROM comments WHERE id = _comment_id);
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id), 'commenter', 'comment');
    PERFORM authorize_card(_actor, _card_id, 'commenter'); -- refuses an archived card
    UPDATE comments SET body = _body, edited_at = clock_timestamp() WHERE id = _comment_id AND author_id = _actor;
    IF NOT FOUND THEN
        RAISE 'Only its author can edit a comment.' USING ERRCODE = 'LW002';
    END IF;
END $$;

-- Authors delete their own comments, and owners anyone's.
CREATE OR REPLACE FUNCTION delete_comment(_actor bigint, _comment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _needs    board_role;
BEGIN
    SELECT c.board_id, CASE WHEN author_id = _actor THEN 'commenter' ELSE 'owner' END INTO _board_id, _needs
    FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    PERFORM authorize(_actor, _board_id, _needs, 'comment');
    DELETE FROM comments WHERE id = _comment_id;
END $$;

-- Also for edits, which leave the count alone: touching the card is what announces them.
CREATE OR REPLACE FUNCTION count_comments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET comment_count = comment_count + changed.comments * TG_ARGV[0]::integer
    FROM (SELECT card_id, count(*) AS comments FROM changed_rows GROUP BY card_id) changed
    WHERE c.id = changed.card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON comments
    REFERENCING NEW TABLE AS changed_rows
    WHEN (NOT importing()) -- which writes the counts with the cards, so as not to index each card twice
    EXECUTE FUNCTION count_comments('1');
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION count_comments('0');
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON comments
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION count_comments('-1');

-- source: db/functions/cards/copy_cards.sql
-- Copies a card to just below itself, or to the end of another column of its board. The copy has the same parent, if the actor may link to that.
-- Descendants are copied on the boards that the actor can edit. They start again: beside the copy, or in their own board's first column.
CREATE OR REPLACE FUNCTION copy_card(_actor bigint, _card_id bigint, _column_id bigint, _title text, _with_children boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'editor');
    _home_id  bigint := (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL);
    _top      card_copy := ROW(_card_id, nextval('cards_id_seq'), coalesce(_column_id, _home_id), NULL, _title, NULL);
    _below    card_copy[];
BEGIN
    IF authorize_column(_actor, _top.column_id, 'editor') <> _board_id THEN
        RAISE 'A copy is made on the card''s own board. Move it afterwards.' USING ERRCODE = 'LW003';
    END IF;
    _top.position := find_position(_top.column_id, NULL, NULL, CASE WHEN _top.column_id = _home_id THEN _card_id END);
    _top.parent_id := (SELECT parent_id FROM cards WHERE id = _card_id AND is_editable_card(_actor, parent_id));

    _below := ARRAY(
        WITH RECURSIVE family AS (
            SELECT _card_id AS id, _board_id AS board_id WHERE _with_children
            UNION ALL
            SELECT c.id, c.board_id FROM family f, LATERAL (SELECT id, board_id FROM cards WHERE parent_id = f.id OFFSET 0) c
            WHERE is_editable_card(_actor, c.id) -- as a join, this would be asked of every card that has a parent
        ), placed AS (
            SELECT f.id, CASE WHEN f.board_id = _board_id THEN _top.column_id ELSE (
                SELECT id FROM columns WHERE board_id = f.board_id AND archived_at IS NULL ORDER BY position, id LIMIT 1) END AS column_id
            FROM (SELECT * FROM family WHERE id <> _card_id LIMIT most_cards_copied()) f
        )
        SELECT ROW(id, nextval('cards_id_seq'), column_id,
                   find_position(column_id, NULL, NULL, NULL) + row_number() OVER (ORDER BY id) * position_gap(), NULL, NULL)::card_copy
        FROM placed ORDER BY id);
    PERFORM make_copies(_actor, _top || _below);
    RETURN _top.id;
END $$;

CREATE OR REPLACE FUNCTION is_editable_card(_actor bigint, _card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM memberships m JOIN columns c ON c.id = m.column_id JOIN boards b ON b.id = m.board_id JOIN board_access a ON a.board_id = m.board_id
        WHERE m.card_id = _card_id AND m.left_at IS NULL AND c.archived_at IS NULL AND b.archived_at IS NULL AND a.user_id = _actor AND a.role >= 'editor');
END $$;

-- The copy comes right after the column.
CREATE OR REPLACE FUNCTION copy_column(_actor bigint, _column_id bigint, _name text, _with_cards boolean) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_column(_actor, _column_id, 'editor');
    _column   columns := (SELECT c FROM columns c WHERE id = _column_id);
    _copy_id  bigint := create_column(_actor, _board_id, coalesce(_name, _column.name), _column.kind);
BEGIN
    PERFORM move_column(_actor, _copy_id, NULL, _column_id);
    PERFORM make_copies(_actor, ARRAY(
        SELECT ROW(card_id, nextval('cards_id_seq'), _copy_id, position, NULL, NULL)::card_copy FROM memberships
        WHERE _with_cards AND column_id = _column_id AND left_at IS NULL ORDER BY position, card_id LIMIT most_cards_copied() + 1));
    PERFORM edit_column(_actor, _copy_id, to_jsonb(_column) - 'name'); -- last, since the column may hold more than its hard limit
    RETURN _copy_id;
END $$;

-- Other writes wait while cards are copied, so there is a limit to how much can be.
CREATE OR REPLACE FUNCTION most_cards_copied() RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT 200';

CREATE OR REPLACE FUNCTION check_copy_size(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (SELECT count(*) > most_cards_copied() OR sum(octet_length(description)) > 1000000 OR sum(attachment_count) > 1000
        FROM cards WHERE id = ANY (_card_ids)) THEN
        RAISE 'At most % cards can be copied at once, with 1 MB of text and 1,000 files between them.', most_cards_copied() USING ERRCODE = 'LW009';
    END IF;
END $$;

-- Makes each copy on its source's board, with no past: no comments, and one visit. The caller authorizes.
CREATE OR REPLACE FUNCTION make_copies(_actor bigint, _copies card_copy[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _sources  bigint[] := ARRAY(SELECT source_id FROM unnest(_copies));
    _card_ids jsonb := (SELECT jsonb_object_agg(source_id, id) FROM unnest(_copies)); -- from old to new, like the next
    _file_ids jsonb;
BEGIN
    PERFORM check_copy_size(_sources);
    SELECT jsonb_object_agg(id, nextval('attachments_id_seq')) INTO _file_ids
    FROM (SELECT id FROM attachments WHERE card_id = ANY (_sources) AND shown AND comment_id IS NULL ORDER BY id) kept;

    INSERT INTO cards (
        id, board_id, number, parent_id, title, description, saved_by, created_by,
        priority, start_date, due_date, estimate, blocked, blocked_reason, field_values, old_assignees
    ) OVERRIDING SYSTEM VALUE
    SELECT copy.id, c.board_id, next_card_number(c.board_id), coalesce((_card_ids ->> c.parent_id::text)::bigint, copy.parent_id),
           coalesce(copy.title, c.title), relink_attachments(c.description, _file_ids), _actor, _actor,
           c.priority, c.start_date, c.due_date, c.estimate, c.blocked, c.blocked_reason, c.field_values, c.old_assignees
    FROM unnest(_copies) copy JOIN cards c ON c.id = copy.source_id ORDER BY copy.id;

    -- A copy in a done column was not finished today, so its finish belongs to no day.
    INSERT INTO memberships (board_id, column_id, card_id, position, moved_by, entry_unknown)
    SELECT c.board_id, c.id, copy.id, copy.position, _actor, c.kind = 'done'
    FROM unnest(_copies) copy JOIN columns c ON c.id = copy.column_id ORDER BY copy.id;

    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT board_id, (_card_ids ->> card_id::text)::bigint, label_id FROM card_labels WHERE card_id = ANY (_sources);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT board_id, (_card_ids ->> card_id::text)::bigint, user_id FROM card_assignees WHERE card_id = ANY (_sources);
    INSERT INTO attachments (id, board_id, card_id, file_id, name, media_type, size, width, height, is_cover, created_by) OVERRIDING SYSTEM VALUE
    SELECT (_file_ids ->> id::text)::bigint, board_id, (_card_ids ->> card_id::text)::bigint, file_id, name, media_type, size, width, height, is_cover, _actor
    FROM attachments WHERE card_id = ANY (_sources) AND _file_ids ? id::text;

    INSERT INTO card_links (card_id, kind, other_id)
    SELECT (_card_ids ->> card_id::text)::bigint, kind, (_card_ids ->> other_id::text)::bigint
    FROM card_links WHERE card_id = ANY (_sources) AND _card_ids ? other_id::text;
    PERFORM import_shares(array_agg((_card_ids ->> card_id::text)::bigint), array_agg(share))
    FROM child_links WHERE card_id = ANY (_sources) AND parent_id = ANY (_sources) AND share_pinned HAVING count(*) > 0;
END $$;

-- source: db/functions/listing/count_cards.sql
-- Exact counts of the cards that pass a filter, for every column in sight.
CREATE OR REPLACE FUNCTION count_cards(_board_id bigint, _user_id bigint, _filter jsonb)
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _opposite jsonb;
    _names    text[];
BEGIN
    IF _filter = '{}' THEN
        RETURN QUERY SELECT id, card_count::bigint FROM counted_columns WHERE board_id = _board_id AND archived_at IS NULL;
        RETURN;
    END IF;
    _opposite := opposite_filter(_filter);
    _names := filter_names(_filter);
    IF _opposite IS NOT NULL THEN
        RETURN QUERY SELECT whole.column_id, whole.cards - others.cards
        FROM count_cards(_board_id, _user_id, _opposite) others JOIN column_counts whole ON whole.column_id = others.column_id;
    ELSIF _filter - 'field' = '{}' AND cardinality(_names) = 1 AND _filter ->> 'field' !~ ':(none|false)"' THEN
        RETURN QUERY SELECT * FROM count_among(open_column_ids(_board_id), cards_with_values(
            listed_field(ARRAY[_board_id], substr(_names[1], 7)::bigint),
            ARRAY(SELECT substr(item, strpos(item, ':') + 1) FROM jsonb_array_elements_text(_filter -> 'field') AS item)));
    ELSE
        RETURN QUERY EXECUTE format(
            'SELECT id, coalesce(matches.cards, 0)
             FROM unnest($1) AS id
             LEFT JOIN (
                 SELECT m.column_id, count(*) AS cards FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                 WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
             ) matches ON matches.column_id = id', card_filter(_board_id, _user_id, _filter)
        ) USING open_column_ids(_board_id);
    END IF;
END $$;

-- The same, but where counting would read the whole board for a letter or two, it may stop at _most. That is 0 for never.
CREATE OR REPLACE FUNCTION count_cards_up_to(_board_id bigint, _user_id bigint, _filter jsonb, _most integer)
RETURNS TABLE (column_id bigint, cards bigint, stopped boolean) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text;
BEGIN
    IF _most > 0 AND letters_are_rare(ARRAY[_board_id], _filter ->> 'q') IS FALSE THEN
        _condition := card_filter(_board_id, _user_id, _filter);
        RETURN QUERY SELECT id, seen::bigint, seen = _most
        FROM unnest(open_column_ids(_board_id)) AS id, cardinality(column_page_ids(_board_id, id, _condition, _most)) AS seen;
    ELSE
        RETURN QUERY SELECT *, false FROM count_cards(_board_id, _user_id, _filter);
    END IF;
END $$;

-- The parts of a filter, by the names that its "not" takes.
CREATE OR REPLACE FUNCTION filter_names(_filter jsonb) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_object_keys(_filter - '{not, field}'::text[])
        UNION SELECT 'field:' || split_part(item, ':', 1) FROM jsonb_array_elements_text(_filter -> 'field') AS item);
END $$;

-- For a filter that only says what a card is not, the one for all other cards, which an index can find. Otherwise null.
CREATE OR REPLACE FUNCTION opposite_filter(_filter jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN CASE
        WHEN _filter = '{"blocked": "false"}' THEN '{"blocked": "true"}'
        WHEN _filter::text ~ '^{"(due|start)": "none"}$|^{"field": \["[0-9]+:none"\]}$' THEN replace(_filter::text, 'none', 'any')::jsonb
        WHEN jsonb_array_length(_filter -> 'not') = 1 AND _filter -> 'not' = to_jsonb(filter_names(_filter)) THEN _filter - 'not'
    END;
END $$;

-- How many of these cards each of the columns has.
CREATE OR REPLACE FUNCTION count_among(_columns bigint[], _card_ids bigint[])
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF cardinality(_card_ids) < greatest(100, (SELECT sum(card_count) / 10 FROM counted_columns WHERE id = ANY (_columns))) THEN
        RETURN QUERY SELECT id, count(m.column_id) FROM unnest(_columns) AS id
        LEFT JOIN (SELECT live.column_id FROM memberships live WHERE card_id = ANY (_card_ids) AND left_at IS NULL OFFSET 0) m ON m.column_id = id
        GROUP BY id;
    ELSE
        -- EXECUTE makes the array a constant, which PostgreSQL hashes far more compactly than a join's rows: it takes half the time.
        RETURN QUERY EXECUTE
            'SELECT id, (SELECT count(*) FILTER (WHERE card_id = ANY ($2)) FROM memberships WHERE column_id = open.id AND left_at IS NULL)
             FROM unnest($1) AS open (id)' USING _columns, _card_ids;
    END IF;
END $$;

-- Counts for each swimlane that has cards. A lane's value is what follows its kind in a filter's lane.
-- A card with several labels, assignees or options is in the lane of each.
CREATE OR REPLACE FUNCTION count_lane_cards(_board_id bigint, _user_id bigint, _filter jsonb, _kind text)
RETURNS TABLE (lane_value text, column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := lane_field(_board_id, _kind);
    _value text;
    _join  text;
BEGIN
    CASE coalesce(_field.type::text, _kind)
        WHEN 'label' THEN
            _value := 'lane.label_id';
            _join := 'LEFT JOIN card_labels lane ON lane.card_id = m.card_id AND lane.board_id = $2';
        WHEN 'assignee' THEN
            _value := 'lane.user_id';
            _join := 'LEFT JOIN card_assignees lane ON lane.card_id = m.card_id AND lane.board_id = $2';
        WHEN 'parent' THEN _value := 'c.parent_id';
        WHEN 'priority' THEN _value := 'c.priority';
        WHEN 'blocked' THEN _value := blocked_condition();
        WHEN 'checkbox' THEN
            _value := 'e.card_id IS NOT NULL';
            _join := 'LEFT JOIN field_entries e ON e.card_id = m.card_id AND ' || entry_condition(_field, '{true}');
        WHEN 'select', 'multi_select' THEN
            _value := 'o.id';
            _join := format('LEFT JOIN (field_entries e JOIN field_options o ON o.field_id = e.field_id AND o.key = e.key AND o.removed_at IS NULL)
                ON e.card_id = m.card_id AND e.field_id = %s', _field.id);
    END CASE;
    RETURN QUERY EXECUTE format(
        'SELECT coalesce((%1$s)::text, ''none''), m.column_id, count(*)
         FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %2$s
         WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %3$s GROUP BY %1$s, 2 ORDER BY %1$s NULLS FIRST, 2',
        _value, _join, concat_ws(' AND ',
            card_filter(_board_id, _user_id, _filter), CASE WHEN _join IS NULL THEN live_cards_condition(ARRAY[_board_id]) END)
    ) USING open_column_ids(_board_id), _board_id;
END $$;

CREATE OR REPLACE FUNCTION open_column_ids(_board_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL)
$$;

-- source: db/functions/cards/count_tasks.sql
-- Finds Markdown's task list items, at any depth, outside code and HTML comments. It is here,
-- and not with the real parser in Go, so that the count holds for every writer.
CREATE OR REPLACE FUNCTION find_tasks(_markdown text) RETURNS TABLE (line_number integer, ticked boolean, words text) LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _line    text;
    _text    text;    -- the line, after its indent and quote marks
    _indent  integer;
    _in_list boolean := false;
    _closer  text;    -- the pattern that ends the fence or comment that is open
    _mark    text;
BEGIN
    line_number := 0;
    IF _markdown !~ '\[[ xX]\]' THEN
        RETURN;
    END IF;

    FOREACH _line IN ARRAY string_to_array(replace(replace(_markdown, E'\r', ''), E'\t', '    '), E'\n') LOOP
        line_number := line_number + 1;
        _text := ltrim(_line, ' >');
        CONTINUE WHEN _text = '';
        _indent := length(_line) - length(_text);

        IF _in_list AND _indent = 0 THEN
            _in_list := false;
            _closer := NULL; -- leaving a list item ends what was open in it
        END IF;
        IF _closer IS NOT NULL THEN
            _closer := CASE WHEN _text !~ _closer THEN _closer END;
            CONTINUE;
        END IF;
        CONTINUE WHEN NOT _in_list AND starts_with(_line, '    '); -- indented code

        _mark := substring(_text FROM '^(?:(?:[-*+]|\d{1,9}[.)]) +)+');
        IF _mark IS NOT NULL THEN
            _in_list := true;
            _text := substr(_text, length(_mark) + 1);
            IF rtrim(left(_text, 4)) IN ('[ ]', '[x]', '[X]') THEN
                ticked := NOT starts_with(_text, '[ ]');
                words := btrim(substr(_text, 4));
                RETURN NEXT;
            END IF;
        END IF;
        _closer := CASE
            WHEN starts_with(_text, '~~~') THEN '^~*' || left(substring(_text FROM '^~+'), 50) || ' *$'
            WHEN starts_with(_text, '```') THEN '^`*' || left(substring(_text FROM '^(`+)[^`]*$'), 50) || ' *$'
            WHEN starts_with(_text, '<!--') AND strpos(_text, '-->') = 0 THEN '-->'
        END;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION count_tasks(_markdown text, OUT done integer, OUT total integer) LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    SELECT count(*) FILTER (WHERE ticked), count(*) INTO done, total FROM find_tasks(_markdown);
END $$;

-- source: db/functions/cards/create_card.sql
-- Makes cards from a list in the API's form, each with its column_id, and returns their ids in that order.
-- Each table is written once for the whole list. _board_id, if given, is where the columns must be.
--
-- With _actors in place of _actor, each card is another write. None of those may have a parent, a template, an assignee or a mention.
CREATE OR REPLACE FUNCTION create_cards(_actor bigint, _cards jsonb, _board_id bigint DEFAULT NULL, _actors bigint[] DEFAULT NULL)
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _now         timestamptz := clock_timestamp();
    _last_number bigint;
    _values      jsonb;
    _ids         bigint[];
BEGIN
    _board_id := authorize_each_column(
        coalesce(_actors, array_fill(_actor, ARRAY[jsonb_array_length(_cards)])),
        ARRAY(SELECT (card -> 'column_id')::bigint FROM jsonb_array_elements(_cards) AS card), _board_id);
    IF _cards @? '$[*].parent_id' THEN
        PERFORM authorize_card(_actor, id, 'editor')
        FROM (SELECT DISTINCT (card ->> 'parent_id')::bigint FROM jsonb_array_elements(_cards) AS card) parents (id) WHERE id IS NOT NULL;
    END IF;
    IF _cards @? '$[*].template_id' THEN
        _cards := with_templates(_board_id, _cards);
    END IF;
    IF _cards @? '$[*].fields' THEN
        _values := first_values(_board_id, _cards);
    END IF;

    _last_number := take_card_numbers(_board_id, jsonb_array_length(_cards));
    WITH made AS (
        INSERT INTO cards (
            board_id, number, title, description, parent_id, field_values, created_at, created_by, saved_by,
            priority, start_date, due_date, estimate, blocked, blocked_reason)
        SELECT _board_id, _last_number - jsonb_array_length(_cards) + n, c.title, coalesce(c.description, ''), c.parent_id,
               coalesce(_values -> n::text, '{}'), date_trunc('milliseconds', _now), coalesce(_actors[n], _actor), coalesce(_actors[n], _actor),
               c.priority, c.start_date, c.due_date, c.estimate, coalesce(c.blocked, false), coalesce(c.blocked_reason, '')
        FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n), jsonb_populate_record(NULL::cards, with_blocked_implied(card)) c
        RETURNING id
    )
    SELECT array_agg(id) INTO _ids FROM made;
    IF _actors IS NOT NULL THEN
        PERFORM begin_together(_ids, _actors);
    END IF;

    IF _cards @? '$[*].keyvalue().key ? (@ != "column_id" && @ != "title" && @ != "description" && @ != "before_id" && @ != "after_id")' THEN
        PERFORM record_first_values(_board_id, _ids), tag_new_cards(_board_id, _ids, _cards);
    END IF;
    -- Last, since each change that is recorded would write a card's membership again.
    PERFORM place_new_cards(_actor, _board_id, _ids, _cards, _now);
    IF _cards @? '$[*].share' THEN
        PERFORM set_own_share(_actor, _ids[n], (card ->> 'share')::integer)
        FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n) WHERE card ? 'share';
    END IF;
    IF _actors IS NOT NULL THEN
        PERFORM end_together();
    END IF;
    RETURN _ids;
END $$;

-- Returns the one board of all the columns, which must be _board_id if that is given.
CREATE OR REPLACE FUNCTION authorize_each_column(_actors bigint[], _column_ids bigint[], _board_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _first bigint := authorize_column(_actors[1], _column_ids[1], 'editor');
BEGIN
    -- Of the rest, only those that will be refused need asking. OFFSET keeps the probes from running before DISTINCT.
    IF _first <> _board_id OR (
        SELECT bool_or(authorize_column(actor, column_id, 'editor') <> _first)
        FROM (SELECT DISTINCT * FROM unnest(_actors[2:], _column_ids[2:]) OFFSET 0) AS asked (actor, column_id)
        WHERE (SELECT true FROM columns WHERE id = column_id AND board_id = _first AND archived_at IS NULL AND deleted_at IS NULL) IS NULL
           OR (SELECT true FROM board_access WHERE board_id = _first AND user_id = actor AND role >= 'editor') IS NULL)
    THEN
        RAISE 'The column is not on this board.' USING ERRCODE = 'LW001';
    END IF;
    RETURN _first;
END $$;

CREATE OR REPLACE FUNCTION tag_new_cards(_board_id bigint, _ids bigint[], _cards jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF _cards @? '$[*].label_ids[*]' THEN
        INSERT INTO card_labels (board_id, card_id, label_id)
        SELECT DISTINCT _board_id, _ids[n], id::bigint
        FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n), jsonb_array_elements(card -> 'label_ids') AS id;
    END IF;
    IF _cards @? '$[*].assignee_ids[*]' THEN
        INSERT INTO card_assignees (board_id, card_id, user_id)
        SELECT DISTINCT _board_id, _ids[n], id::bigint
        FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n), jsonb_array_elements(card -> 'assignee_ids') AS id;
    END IF;
END $$;

-- A card with an anchor is placed by itself, and all that go to the ends of their columns together.
CREATE OR REPLACE FUNCTION place_new_cards(_actor bigint, _board_id bigint, _ids bigint[], _cards jsonb, _at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _run record;
BEGIN
    FOR _run IN
        SELECT before_id, after_id, array_agg(_ids[n]) AS ids, array_agg(column_id) AS column_ids
        FROM ROWS FROM (jsonb_to_recordset(_cards) AS (column_id bigint, before_id bigint, after_id bigint))
            WITH ORDINALITY AS asked (column_id, before_id, after_id, n)
        GROUP BY before_id, after_id, CASE WHEN coalesce(before_id, after_id) IS NOT NULL THEN n END
        ORDER BY min(n)
    LOOP
        INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
        SELECT _board_id, column_id, id, first_position + (n - 1) * position_gap(), _at, coalesce(_actor, actor_for(id))
        FROM (
            SELECT column_id, find_position(column_id, NULL, _run.before_id, _run.after_id) AS first_position, array_agg(id ORDER BY id) AS ids
            FROM unnest(_run.ids, _run.column_ids) AS asked (id, column_id) GROUP BY column_id
        ) each_column, unnest(ids) WITH ORDINALITY AS card (id, n);
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION create_card(
    _actor bigint, _column_id bigint, _title text, _description text DEFAULT '',
    _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS bigint LANGUAGE sql AS $$
    SELECT (create_cards(_actor, jsonb_build_array(jsonb_build_object(
        'column_id', _column_id, 'title', _title, 'description', _description, 'before_id', _before_id, 'after_id', _after_id))))[1]
$$;

-- source: db/functions/accounts/credentials.sql
-- Whatever makes a credential holds the user's row FOR SHARE, and whatever ends them all updates that row
-- first, so a sign-in at the same moment is either refused or ended. This needs READ COMMITTED: an older
-- snapshot would not show the new credential.

-- Changes to accounts start here, from the caller's credential: an API token that could make them
-- would outlive its own expiry. Returns the user.
CREATE OR REPLACE FUNCTION authorize_session(_credential_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM credentials WHERE id = _credential_id AND kind = 'session');
BEGIN
    IF _user_id IS NULL THEN
        RAISE 'Sign in to do this. An API token cannot change accounts, invitations or tokens.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM act_as(_user_id);
    RETURN _user_id;
END $$;

CREATE OR REPLACE FUNCTION end_credentials_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM credentials WHERE user_id = NEW.id;
    DELETE FROM reset_links WHERE user_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_credentials AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION end_credentials_of_user();

CREATE OR REPLACE FUNCTION signal_ended_credentials() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('ended_credentials', ARRAY(SELECT id FROM old_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON credentials
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION signal_ended_credentials();

-- source: db/functions/fields/custom_fields.sql
CREATE OR REPLACE FUNCTION create_field(
    _actor bigint, _board_id bigint, _name text, _type field_type, _options text[] DEFAULT NULL, _on_face boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _field_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO custom_fields (board_id, name, type, on_face) VALUES (_board_id, _name, _type, _on_face) RETURNING id INTO _field_id;
    PERFORM add_field_option(_actor, _field_id, name) FROM unnest(_options) AS name;
    RETURN _field_id;
END $$;

-- Returns the field.
CREATE OR REPLACE FUNCTION authorize_field(_actor bigint, _field_id bigint, _even_if_removed boolean DEFAULT false)
RETURNS custom_fields LANGUAGE plpgsql AS $$
DECLARE
    _field custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE id = _field_id AND (removed_at IS NULL OR _even_if_removed);
    PERFORM authorize(_actor, _field.board_id, 'editor', 'field');
    RETURN _field;
END $$;

-- Applies the keys present in _patch.
CREATE OR REPLACE FUNCTION edit_field(_actor bigint, _field_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field(_actor, _field_id);
    UPDATE custom_fields f SET (name, on_face) = (SELECT name, on_face FROM jsonb_populate_record(f, _patch)) WHERE id = _field_id;
END $$;

CREATE OR REPLACE FUNCTION set_field_removed(_actor bigint, _field_id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field(_actor, _field_id, _even_if_removed => true);
    UPDATE custom_fields SET removed_at = CASE WHEN _removed THEN coalesce(removed_at, clock_timestamp()) END WHERE id = _field_id;
END $$;

-- How many cards have a value in the field, or have the option with this key. It stops at _most, so the board's size does not matter.
CREATE OR REPLACE FUNCTION count_field_use(_field_id bigint, _key text, _most integer) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _card_ids bigint[];
BEGIN
    IF _key IS NOT NULL THEN
        RETURN (SELECT count(*) FROM (SELECT FROM field_entries WHERE field_id = _field_id AND key = _key LIMIT _most) used);
    END IF;
    -- A card can have several options, so each option gives its first cards, and those are counted once.
    _card_ids := CASE WHEN (SELECT type FROM custom_fields WHERE id = _field_id) IN ('select', 'multi_select') THEN ARRAY(
        SELECT e.card_id FROM field_options o
        CROSS JOIN LATERAL (SELECT card_id FROM field_entries WHERE field_id = _field_id AND key = o.key COLLATE "C" LIMIT _most) e
        WHERE o.field_id = _field_id AND o.removed_at IS NULL
    ) ELSE ARRAY(SELECT card_id FROM field_entries WHERE field_id = _field_id LIMIT _most) END;
    RETURN (SELECT least(count(DISTINCT id), _most) FROM unnest(_card_ids) AS id);
END $$;

-- source: db/functions/listing/dated_cards.sql
-- Callers have already checked that the user may see the board.

-- For each day, the first cards after _after_id that are due on it, by id. A crowded day is read no further than _limit.
CREATE OR REPLACE FUNCTION calendar_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _first date, _last date, _after_id bigint, _limit integer
) RETURNS TABLE (due_date date, card_ids bigint[]) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT $1 + offset_days, ARRAY(
            SELECT c.id %s AND %s = $1 + offset_days AND c.id > $3 ORDER BY c.id LIMIT $4
         )
         FROM generate_series(0, $2 - $1) AS offset_days', cards_in_sight(_board_id, _user_id, _filter), indexed_due_date()
    ) USING _first, _last, _after_id, _limit;
END $$;

-- The next cards after (_after_day, _after_id) whose dates touch the range, by first day. One date alone is a span of a day.
-- After them come the open parents with no dates, which may have a forecast. Among those, _after_day is null.
CREATE OR REPLACE FUNCTION timeline_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _first date, _last date, _after_day date, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _cards   text := cards_in_sight(_board_id, _user_id, _filter);
    _dated   bigint[] := '{}';
    _parents bigint[];
BEGIN
    IF _after_day IS NOT NULL OR _after_id = 0 THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT c.id %s AND greatest(c.start_date, c.due_date) >= $1 AND least(c.start_date, c.due_date) <= $2
                    AND (least(c.start_date, c.due_date), c.id) > ($3, $4)
                ORDER BY least(c.start_date, c.due_date), c.id LIMIT $5
            )', _cards
        ) INTO _dated USING _first, _last, coalesce(_after_day, '-infinity'), _after_id, _limit;
        _after_id := 0;
    END IF;
    IF cardinality(_dated) < _limit THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT c.id %s AND %s AND c.start_date IS NULL AND %s
                    AND c.id IN (SELECT card_id FROM rollups WHERE children > 0 AND card_id > $1)
                ORDER BY c.id LIMIT $2
            )', _cards, due_condition(ARRAY[_board_id], 'none'), state_condition(ARRAY[_board_id], 'open')
        ) INTO _parents USING _after_id, _limit - cardinality(_dated);
    END IF;
    RETURN _dated || _parents;
END $$;

-- The FROM and WHERE of a query for the cards c that are in a board's open columns and pass a filter.
CREATE OR REPLACE FUNCTION cards_in_sight(_board_id bigint, _user_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN format(
        'FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
         WHERE c.board_id = %s AND c.archived_at IS NULL AND m.column_id = ANY (%L) AND %s',
        _board_id, open_column_ids(_board_id), card_filter(_board_id, _user_id, _filter));
END $$;

-- source: db/functions/inbox/direct_items.sql
-- Assignments and mentions reach a person whether or not they watch. They are made in the write,
-- which alone knows a text as it was before.

-- An import's assignees watch their cards too, and are told nothing.
CREATE OR REPLACE FUNCTION notify_assignees() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM new_rows) THEN
        PERFORM start_watching_each(array_agg(card_id), array_agg(user_id)) FROM new_rows;
        PERFORM add_to_inboxes(merge_batches(ARRAY(SELECT new_inbox_item(user_id, board_id, 'assignment', card_id) FROM new_rows)))
        WHERE acting_for_member() AND NOT importing();
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION notify_assignees();

CREATE OR REPLACE FUNCTION notify_of_comment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.author_id = current_actor() OR current_automation() IS NOT NULL THEN
        PERFORM notify_mentioned((SELECT board_id FROM cards WHERE id = NEW.card_id), OLD.body, NEW.body, NEW.card_id, _comment_id => NEW.id);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF body ON comments
    FOR EACH ROW WHEN (strpos(NEW.body, '@') > 0 AND NOT importing()) EXECUTE FUNCTION notify_of_comment();

CREATE OR REPLACE FUNCTION notify_of_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM notify_mentioned(NEW.board_id, OLD.description, NEW.description, NEW.id);
    ELSE
        PERFORM notify_mentioned(NEW.board_id, OLD.body, NEW.body, _note_id => NEW.id);
    END IF;
    RETURN NULL;
END $$;

-- A sync has no actor, and the handles in its texts are another system's. A taken card's copy begins as an archived card.
CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF description ON cards
    FOR EACH ROW WHEN (strpos(NEW.description, '@') > 0 AND acting_for_member() AND NOT importing() AND NEW.archived_at IS NULL)
    EXECUTE FUNCTION notify_of_text();
CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF body ON notes
    FOR EACH ROW WHEN (current_actor() IS NOT NULL AND NOT importing()) EXECUTE FUNCTION notify_of_text();

-- Tells those whom a text mentions now and did not before.
CREATE OR REPLACE FUNCTION notify_mentioned(
    _board_id bigint, _old text, _new text, _card_id bigint DEFAULT NULL, _note_id bigint DEFAULT NULL, _comment_id bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_ids bigint[];
    _lines    text[];
BEGIN
    IF strpos(_new, '@') = 0 OR _new = _old THEN
        RETURN;
    END IF;
    _user_ids := ARRAY(SELECT mentioned_user_ids(_board_id, _new) EXCEPT SELECT mentioned_user_ids(_board_id, coalesce(_old, '')));
    IF _user_ids = '{}' THEN
        RETURN;
    ELSIF _card_id IS NOT NULL THEN
        PERFORM start_watching(_card_id, _user_ids);
    END IF;

    -- A comment is shown as it is now. Of a longer text, an item keeps the new line that names the person, or else the first with an @.
    IF _comment_id IS NULL THEN
        _lines := ARRAY(
            SELECT left(line, 1000) FROM string_to_table(_new, E'\n') AS line
            WHERE strpos(line, '@') > 0 AND line NOT IN (SELECT string_to_table(_old, E'\n')) LIMIT 50);
    END IF;
    PERFORM add_to_inboxes(ARRAY(
        SELECT new_inbox_item(u.id, _board_id, 'mention', _card_id, _note_id, _comment_id, coalesce(
            (SELECT text_from_near(line, place) FROM unnest(_lines) AS line, strpos(lower(line), '@' || u.handle) AS place WHERE place > 0 LIMIT 1),
            _lines[1], ''))
        FROM users u WHERE u.id = ANY (_user_ids)));
END $$;

-- Only the start of an item is shown, so a long line begins a few words before the mention.
CREATE OR REPLACE FUNCTION text_from_near(_line text, _place integer) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN _place <= 60 THEN _line
                ELSE '…' || regexp_replace(substr(_line, _place - 30, 30), '^\S*\s', '') || substr(_line, _place) END
$$;

-- source: db/functions/cards/edit_card.sql
-- Applies the fields present in _patch, where null clears. Returns false if the card
-- is at none of _versions; null accepts any.
CREATE OR REPLACE FUNCTION edit_card(_actor bigint, _card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _patch ? 'share' AND _patch - '{share,version,merge}'::text[] = '{}' THEN
        -- A share alone asks nothing of this board but that the actor can see the card.
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
        RETURN _versions IS NULL OR EXISTS (SELECT FROM cards WHERE id = _card_id AND version = ANY (_versions));
    END IF;

    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF NOT write_card_fields(_card_id, _patch, _versions) THEN
        RETURN false;
    END IF;

    IF _patch ? 'fields' THEN
        PERFORM set_field_values(_card_id, _patch -> 'fields');
    END IF;
    IF _patch ?| '{add_label_ids,remove_label_ids,add_assignee_ids,remove_assignee_ids}' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], add_label_ids, remove_label_ids, add_assignee_ids, remove_assignee_ids)
        FROM jsonb_to_record(_patch) AS tags (add_label_ids bigint[], remove_label_ids bigint[], add_assignee_ids bigint[], remove_assignee_ids bigint[]);
    END IF;
    IF _patch ? 'parent_id' THEN
        PERFORM set_parent(_actor, _card_id, (_patch ->> 'parent_id')::bigint);
    END IF;
    IF _patch ? 'share' THEN
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
    END IF;
    RETURN true;
END $$;

-- Gives the same short and custom fields to each card.
CREATE OR REPLACE FUNCTION edit_cards(_actor bigint, _card_ids bigint[], _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _size integer[] := ARRAY[cardinality(_card_ids)];
BEGIN
    PERFORM authorize_each_card(array_fill(_actor, _size), _card_ids, 'editor'), act_as(_actor);
    PERFORM write_fields_of_cards(_card_ids, array_fill(_patch, _size));
    PERFORM set_field_values(id, _patch -> 'fields') FROM unnest(_card_ids) AS id WHERE _patch ? 'fields';
END $$;

-- Makes several people's edits of short fields, each of another card.
CREATE OR REPLACE FUNCTION edit_together(_actors bigint[], _card_ids bigint[], _patches jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_each_card(_actors, _card_ids, 'editor'), begin_together(_card_ids, _actors);
    PERFORM write_fields_of_cards(_card_ids, _patches), end_together();
END $$;

-- The part of an edit that sets the text and the short fields. It checks no role.
-- The version is checked as the row is locked, so no other edit can slip in before the write.
CREATE OR REPLACE FUNCTION write_card_fields(_card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _versions IS NOT NULL THEN
        PERFORM FROM cards WHERE id = _card_id AND version = ANY (_versions) FOR NO KEY UPDATE;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
    END IF;
    PERFORM write_fields_of_cards(ARRAY[_card_id], ARRAY[_patch]);
    RETURN true;
END $$;

CREATE OR REPLACE FUNCTION write_fields_of_cards(_card_ids bigint[], _patches jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c
    SET title = coalesce(n.title, c.title),
        description = coalesce(n.description, c.description),
        priority = n.priority,
        start_date = n.start_date,
        due_date = n.due_date,
        estimate = n.estimate,
        blocked = n.blocked,
        blocked_reason = n.blocked_reason
    FROM unnest(_card_ids, _patches) AS asked (id, patch)
    CROSS JOIN LATERAL (SELECT short_fields(old) AS before FROM cards old WHERE old.id = asked.id FOR NO KEY UPDATE) locked
    CROSS JOIN LATERAL jsonb_populate_record(NULL::cards, before || with_cleared_texts(with_blocked_implied(patch))) n
    WHERE c.id = asked.id AND (c.title <> n.title OR c.description <> n.description OR short_fields(n) <> before);
END $$;

-- A text is cleared with null, and stored as empty.
CREATE OR REPLACE FUNCTION with_cleared_texts(_patch jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN _patch || CASE WHEN _patch -> 'description' = 'null' THEN '{"description": ""}' ELSE '{}' END::jsonb
                  || CASE WHEN _patch -> 'blocked_reason' = 'null' THEN '{"blocked_reason": ""}' ELSE '{}' END::jsonb;
END $$;

-- A reason blocks the card, and unblocking drops the reason, unless the patch says otherwise.
CREATE OR REPLACE FUNCTION with_blocked_implied(_patch jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _patch ->> 'blocked_reason' <> '' THEN '{"blocked": true}' || _patch
        WHEN _patch -> 'blocked' = 'false' THEN '{"blocked_reason": ""}' || _patch
        ELSE _patch
    END
$$;

-- source: db/functions/access/effective_access.sql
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

-- source: db/functions/realtime/epoch.sql
-- An id that changes whenever commits may have been lost. Within one epoch, revisions only rise. A failover brings
-- another server, a crash resets the statistics, and a restore writes the tables to new files. A plain restart
-- counts too, since it cannot be told from a return to an earlier copy of the disk.
CREATE OR REPLACE FUNCTION current_epoch() RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN to_hex(hashtextextended(concat_ws(' ',
        extract(epoch FROM pg_postmaster_start_time()),
        extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()),
        pg_relation_filenode('secrets')), 0));
END $$;

-- source: db/functions/writes/evict_lock_holders.sql
-- Ends the sessions that keep these boards locked while they wait on an instance that
-- has fallen silent. PostgreSQL's idle timeouts would miss one that has been sent half a batch, or
-- cannot send its answer. Returns how many there were.
CREATE OR REPLACE FUNCTION evict_lock_holders(_board_ids bigint[], _silence interval) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _keys   bigint[] := ARRAY(SELECT hashtextextended(lock_salt, id) FROM secrets, unnest(_board_ids) AS id WHERE only_row);
    _silent integer[] := ARRAY(
        SELECT DISTINCT pid FROM pg_locks l JOIN pg_stat_activity a USING (pid)
        WHERE l.locktype = 'advisory' AND l.mode = 'ExclusiveLock' AND l.granted
          AND (l.classid::bigint << 32) | l.objid::bigint = ANY (_keys)
          AND a.datname = current_database() AND a.usename = session_user
          AND a.wait_event_type = 'Client' AND a.state_change < clock_timestamp() - _silence
    );
BEGIN
    RETURN (SELECT count(*) FROM unnest(_silent) AS pid WHERE pg_terminate_backend(pid));
END $$;

-- source: db/functions/flow/exits.sql
-- A card that was finished and then archived, or moved to another board, still counts in cumulative flow. Exits let
-- Flow count years of those without reading them. They name a column and not a stage, so they hold when columns change
-- kind or order. A move within a board fires none of these triggers.
CREATE OR REPLACE FUNCTION note_exit(_board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _noted  bigint := (SELECT column_id FROM exits WHERE board_id = _board_id AND card_id = _card_id);
    _actual bigint;
BEGIN
    SELECT CASE WHEN left_at IS NOT NULL THEN column_id END INTO _actual FROM memberships
    WHERE board_id = _board_id AND card_id = _card_id
      AND (SELECT replaced FROM departures WHERE board_id = _board_id AND card_id = _card_id) IS NOT TRUE
    ORDER BY entered_at DESC, id DESC LIMIT 1;
    IF _noted IS NOT DISTINCT FROM _actual THEN
        RETURN;
    END IF;
    IF _noted IS NOT NULL THEN
        PERFORM add_to_exit_count(_noted, -1);
        DELETE FROM exits WHERE board_id = _board_id AND card_id = _card_id;
    END IF;
    IF _actual IS NOT NULL THEN
        PERFORM add_to_exit_count(_actual, 1);
        INSERT INTO exits (board_id, card_id, column_id) VALUES (_board_id, _card_id, _actual);
    END IF;
END $$;

-- It runs at the commit, since an import adds a card before its visits.
CREATE OR REPLACE FUNCTION follow_exit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint;
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        _card_id := NEW.id;
    ELSE
        _card_id := coalesce(NEW.card_id, OLD.card_id);
    END IF;
    PERFORM note_exit(coalesce(NEW.board_id, OLD.board_id), _card_id);
    IF OLD.board_id <> NEW.board_id THEN
        PERFORM note_exit(OLD.board_id, _card_id);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS follow_first_exit ON cards;
CREATE CONSTRAINT TRIGGER follow_first_exit AFTER INSERT ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.archived_at IS NOT NULL) EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON cards;
CREATE CONSTRAINT TRIGGER follow_exit AFTER UPDATE OF board_id, archived_at ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON departures;
CREATE CONSTRAINT TRIGGER follow_exit AFTER INSERT OR DELETE OR UPDATE OF replaced ON departures
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON memberships;
CREATE CONSTRAINT TRIGGER follow_exit AFTER DELETE OR UPDATE OF column_id ON memberships
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (OLD.left_at IS NOT NULL) EXECUTE FUNCTION follow_exit();

-- Changes are summed in a setting and stored once, because each update of a row in one transaction is slower than the last.
CREATE OR REPLACE FUNCTION pending_exits() RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('laneway.exits', true), ''), '{}')::jsonb
$$;

CREATE OR REPLACE FUNCTION add_to_exit_count(_column_id bigint, _change integer) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('laneway.exits', (so_far || jsonb_build_object(_column_id, coalesce((so_far ->> _column_id::text)::integer, 0) + _change))::text, true)
    FROM pending_exits() AS so_far
$$;

CREATE OR REPLACE FUNCTION store_exit_counts() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint;
    _change    integer;
BEGIN
    IF pending_exits() <> '{}' THEN
        FOR _column_id, _change IN SELECT key, value FROM jsonb_each_text(pending_exits()) LOOP
            UPDATE column_counts SET exits = exits + _change WHERE column_id = _column_id;
        END LOOP;
        PERFORM set_config('laneway.exits', '', true);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS store_counts ON exits;
CREATE CONSTRAINT TRIGGER store_counts AFTER INSERT OR DELETE ON exits
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION store_exit_counts();

-- source: db/functions/listing/field_filter.sql
-- The field that a filter, a sort or lanes name.
CREATE OR REPLACE FUNCTION listed_field(_board_ids bigint[], _field_id bigint) RETURNS custom_fields LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _field custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE id = _field_id AND board_id = ANY (_board_ids) AND removed_at IS NULL;
    IF NOT FOUND THEN
        RAISE 'This board has no field with the id %.', _field_id USING ERRCODE = 'LW003';
    END IF;
    RETURN _field;
END $$;

-- True of a card whose field matches any of the values. A checkbox that was never set is as one that was cleared.
CREATE OR REPLACE FUNCTION field_condition(_field custom_fields, _values text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _has   constant text := 'EXISTS (SELECT FROM field_entries e WHERE e.card_id = m.card_id AND %s)';
    _named text[] := array_remove(_values, 'none');
BEGIN
    IF _field.type = 'checkbox' THEN
        _named := array_remove(_named, 'false');
    END IF;
    RETURN any_condition(
        CASE WHEN _named <> '{}' THEN format(_has, entry_condition(_field, _named)) END,
        CASE WHEN _named <> _values THEN 'NOT ' || format(_has, entry_condition(_field, '{any}')) END);
END $$;

-- The same cards, for values other than none and false. Archived ones are among them, and one with several options may come twice.
CREATE OR REPLACE FUNCTION cards_with_values(_field custom_fields, _values text[]) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format('SELECT ARRAY(SELECT card_id FROM field_entries e WHERE %s)', entry_condition(_field, _values)) INTO _ids;
    RETURN _ids;
END $$;

-- True of the field's entries e that match any of the values.
CREATE OR REPLACE FUNCTION entry_condition(_field custom_fields, _values text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keys text[];
BEGIN
    IF _field.type NOT IN ('select', 'multi_select') THEN
        RETURN format('e.field_id = %s AND %s', _field.id, any_condition(VARIADIC ARRAY(
            SELECT value_condition(_field, value) FROM unnest(_values) AS value)));
    END IF;

    IF NOT array_remove(_values, 'any') <@ ARRAY(SELECT id::text FROM field_options WHERE field_id = _field.id AND removed_at IS NULL) THEN
        RAISE 'The filter names an option that the field “%” does not have. Give options by id.', _field.name USING ERRCODE = 'LW003';
    END IF;
    IF 'any' = ANY (_values) AND NOT EXISTS (SELECT FROM field_options WHERE field_id = _field.id AND removed_at IS NOT NULL) THEN
        RETURN format('e.field_id = %s', _field.id);
    END IF;
    _keys := ARRAY(SELECT key FROM field_options WHERE field_id = _field.id AND removed_at IS NULL AND _values && ARRAY['any', id::text]);
    RETURN options_condition(_field.id, _keys);
END $$;

-- An option's number is always 0. Saying so lets the index give its cards in order of id.
CREATE OR REPLACE FUNCTION options_condition(_field_id bigint, _keys text[]) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('e.field_id = %s AND %s AND e.number = 0', _field_id, in_condition('e.key', _keys))
$$;

CREATE OR REPLACE FUNCTION value_condition(_field custom_fields, _value text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text := CASE
        WHEN _field.type = 'checkbox' THEN CASE WHEN _value IN ('true', 'any') THEN 'e.key = '''' AND e.number = 1' END
        WHEN _value = 'any' THEN 'true'
        WHEN _field.type = 'number' THEN 'e.key = '''' AND ' || range_condition('e.number', _value, '-?[0-9]+(\.[0-9]+)?')
        WHEN _field.type = 'date' THEN coalesce(
            'e.key ' || days_comparison(_value, (SELECT today_in(time_zone) FROM boards WHERE id = _field.board_id)),
            range_condition('e.key', _value, '[0-9]{4}-[0-9]{2}-[0-9]{2}'))
        WHEN _value LIKE '~%' THEN has_words_condition('e.key', substr(_value, 2))
    END;
BEGIN
    IF _condition IS NULL THEN
        RAISE 'A filter by the field “%” takes none, any, %.', _field.name, CASE _field.type
            WHEN 'checkbox' THEN 'true or false'
            WHEN 'number' THEN 'a number, or a range such as 1..5 or 3..'
            WHEN 'date' THEN 'past, today, week, future, a date, or a range such as 2027-03-01..2027-03-31'
            ELSE 'or ~ and some words'
        END USING ERRCODE = 'LW003';
    END IF;
    RETURN _condition;
END $$;

-- For "3", "1..5", "3.." or "..5", where each end matches _pattern. Null for anything else.
CREATE OR REPLACE FUNCTION range_condition(_column text, _range text, _pattern text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN _range ~ format('^%s$', _pattern) THEN format('%s = %L', _column, _range)
        WHEN _range ~ format('^(%1$s)?\.\.(%1$s)?$', _pattern) THEN nullif(concat_ws(' AND ',
            _column || ' >= ' || quote_literal(nullif(split_part(_range, '..', 1), '')),
            _column || ' <= ' || quote_literal(nullif(split_part(_range, '..', 2), ''))), '')
    END
$$;

-- source: db/functions/fields/field_options.sql
CREATE OR REPLACE FUNCTION add_field_option(_actor bigint, _field_id bigint, _name text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _field     custom_fields := authorize_field(_actor, _field_id);
    _option_id bigint;
BEGIN
    IF _field.type NOT IN ('select', 'multi_select') THEN
        RAISE 'Only a select or a multi-select field has options.' USING ERRCODE = 'LW003';
    END IF;
    INSERT INTO field_options (board_id, field_id, name, key)
    VALUES (_field.board_id, _field_id, _name,
            CASE WHEN EXISTS (SELECT FROM field_options WHERE field_id = _field_id AND key = _name) THEN gen_random_uuid()::text ELSE _name END)
    RETURNING id INTO _option_id;
    RETURN _option_id;
END $$;

CREATE OR REPLACE FUNCTION authorize_field_option(_actor bigint, _option_id bigint, _even_if_removed boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (
        SELECT f.board_id FROM field_options o JOIN custom_fields f ON f.id = o.field_id
        WHERE o.id = _option_id AND f.removed_at IS NULL AND (o.removed_at IS NULL OR _even_if_removed)
    ), 'editor', 'option');
END $$;

CREATE OR REPLACE FUNCTION rename_field_option(_actor bigint, _option_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field_option(_actor, _option_id);
    UPDATE field_options SET name = _name WHERE id = _option_id;
END $$;

CREATE OR REPLACE FUNCTION set_field_option_removed(_actor bigint, _option_id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field_option(_actor, _option_id, _even_if_removed => true);
    UPDATE field_options SET removed_at = CASE WHEN _removed THEN coalesce(removed_at, clock_timestamp()) END WHERE id = _option_id;
END $$;

-- The key of the field's option with this name, in any letter case.
CREATE OR REPLACE FUNCTION option_key(_field_id bigint, _name text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT key FROM field_options
    WHERE field_id = _field_id AND lower(name COLLATE "und-x-icu") = lower(_name COLLATE "und-x-icu") AND removed_at IS NULL
$$;

-- The options in a value, whether it is a select's one or a multi-select's list.
CREATE OR REPLACE FUNCTION options_in(_value jsonb) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_array_elements_text('[]' || _value)
$$;

-- The reverse of options_in. No options are no value.
CREATE OR REPLACE FUNCTION options_as_value(_type field_type, _options text[]) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT CASE _type WHEN 'select' THEN to_jsonb(_options[1]) ELSE to_jsonb(nullif(_options, '{}')) END
$$;

-- source: db/functions/files/file_places.sql
-- A file's bytes are in file_chunks or in the bucket. These two switch it over once the other place holds all of them,
-- and say whether they did. They lock the file first, so that two commands that move it cannot leave it in neither place.

CREATE OR REPLACE FUNCTION switch_file_to_bucket(_file bigint, _key uuid) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE files SET object_key = _key WHERE id = _file AND object_key IS NULL;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    DELETE FROM unused_objects WHERE key = _key;
    DELETE FROM file_chunks WHERE file_id = _file;
    RETURN true;
END $$;

CREATE OR REPLACE FUNCTION switch_file_to_chunks(_file bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM files WHERE id = _file FOR NO KEY UPDATE;
    UPDATE files SET object_key = NULL
    WHERE id = _file AND object_key IS NOT NULL
      AND size = (SELECT coalesce(sum(length(data)), 0) FROM file_chunks WHERE file_id = _file);
    RETURN FOUND;
END $$;

-- Removes what an unfinished move out of the bucket has written.
CREATE OR REPLACE FUNCTION delete_spare_chunks(_file bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM files WHERE id = _file AND object_key IS NOT NULL FOR NO KEY UPDATE;
    IF FOUND THEN
        DELETE FROM file_chunks WHERE file_id = _file;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION release_object() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.object_key IS DISTINCT FROM NEW.object_key THEN
        INSERT INTO unused_objects (key) VALUES (OLD.object_key);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER release_object AFTER UPDATE OF object_key OR DELETE ON files
FOR EACH ROW WHEN (OLD.object_key IS NOT NULL) EXECUTE FUNCTION release_object();

-- source: db/functions/cards/find_old_position.sql
-- Where a card goes to be back where it was: at _position, between _above_id and _below_id. Neither is
-- enough alone, since make_room changes positions, and neighbours leave or are moved along the column.
CREATE OR REPLACE FUNCTION find_old_position(_column_id bigint, _card_id bigint, _position bigint, _above_id bigint, _below_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _above memberships;
    _below memberships;
BEGIN
    IF card_above(_column_id, _position, _card_id) = _above_id OR card_below(_column_id, _position, _card_id) = _below_id THEN
        RETURN _position;
    END IF;

    SELECT * INTO _above FROM memberships WHERE card_id = _above_id AND left_at IS NULL AND column_id = _column_id;
    SELECT * INTO _below FROM memberships WHERE card_id = _below_id AND left_at IS NULL AND column_id = _column_id;

    -- A neighbour is followed if the other has left, or if the two are still together.
    IF _above.id IS NOT NULL AND (_below_id IS NOT NULL AND _below.id IS NULL
        OR card_below(_column_id, _above.position, _above_id, _except => _card_id) IS NOT DISTINCT FROM _below_id) THEN
        RETURN find_position(_column_id, _card_id, NULL, _above_id);
    ELSIF _below.id IS NOT NULL AND (_above_id IS NOT NULL AND _above.id IS NULL
        OR card_above(_column_id, _below.position, _below_id, _except => _card_id) IS NOT DISTINCT FROM _above_id) THEN
        RETURN find_position(_column_id, _card_id, _below_id, NULL);
    END IF;
    RETURN _position;
END $$;

-- The nearest other card above where this one would stand at _position.
CREATE OR REPLACE FUNCTION card_above(_column_id bigint, _position bigint, _card_id bigint, _except bigint DEFAULT 0)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_id FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) < (_position, _card_id) AND card_id NOT IN (_card_id, _except)
        ORDER BY position DESC, card_id DESC LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION card_below(_column_id bigint, _position bigint, _card_id bigint, _except bigint DEFAULT 0)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_id FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) > (_position, _card_id) AND card_id NOT IN (_card_id, _except)
        ORDER BY position, card_id LIMIT 1);
END $$;

-- source: db/functions/cards/find_position.sql
-- Where a card goes when dropped before or after an anchor, or at the end with neither.
-- A card that is already there gets the position it has. _card_id is null for a new card.
CREATE OR REPLACE FUNCTION find_position(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap record;
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    END IF;
    SELECT * INTO _gap FROM find_gap(_column_id, _card_id, _before_id, _after_id);
    IF NOT FOUND THEN
        RAISE 'The card to drop beside is not in that column.' USING ERRCODE = 'LW006';
    END IF;
    RETURN coalesce(_gap.own_position, position_between(_gap.lower_position, _gap.upper_position),
        make_room(_column_id, _card_id, coalesce(_gap.lower_position, -position_bound()), coalesce(_gap.lower_id, 0)));
END $$;

-- The position for the _nth of _count cards that go between two others, either of which may be missing. Null if there is no room.
CREATE OR REPLACE FUNCTION position_between(_lower bigint, _upper bigint, _nth bigint DEFAULT 1, _count bigint DEFAULT 1)
RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _upper IS NULL THEN
            CASE WHEN coalesce(_lower, 0) + _count * position_gap() < position_bound() THEN coalesce(_lower, 0) + _nth * position_gap() END
        WHEN _lower IS NULL THEN
            CASE WHEN _upper - _count * position_gap() > -position_bound() THEN _upper - (_count + 1 - _nth) * position_gap() END
        WHEN _upper - _lower > _count THEN _lower + (_upper - _lower) / (_count + 1) * _nth
    END
$$;

-- The cards around a drop, if any, and the card's own position if it is one of them.
-- There is no row if the anchor is not in the column.
CREATE OR REPLACE FUNCTION find_gap(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS TABLE (lower_id bigint, lower_position bigint, upper_id bigint, upper_position bigint, own_position bigint) LANGUAGE sql STABLE AS $$
    SELECT *, CASE _card_id WHEN lower_id THEN lower_position WHEN upper_id THEN upper_position END
    FROM (
        SELECT CASE WHEN _after_id IS NULL THEN above.card_id ELSE anchor.card_id END AS lower_id,
               CASE WHEN _after_id IS NULL THEN above.position ELSE anchor.position END AS lower_position,
               CASE WHEN _after_id IS NULL THEN anchor.card_id ELSE below.card_id END AS upper_id,
               CASE WHEN _after_id IS NULL THEN anchor.position ELSE below.position END AS upper_position
        FROM (SELECT) AS one
        LEFT JOIN live_membership(coalesce(_before_id, _after_id)) anchor ON true
        LEFT JOIN LATERAL (
            SELECT card_id, position FROM memberships m
            WHERE _after_id IS NULL AND column_id = _column_id AND left_at IS NULL
              AND (m.position, card_id) < (coalesce(anchor.position, position_bound()), coalesce(anchor.card_id, 0))
            ORDER BY m.position DESC, card_id DESC LIMIT 1
        ) above ON true
        LEFT JOIN LATERAL (
            SELECT card_id, position FROM memberships m
            WHERE _after_id IS NOT NULL AND column_id = _column_id AND left_at IS NULL AND (m.position, card_id) > (anchor.position, anchor.card_id)
            ORDER BY m.position, card_id LIMIT 1
        ) below ON true
        WHERE coalesce(_before_id, _after_id) IS NULL OR anchor.column_id = _column_id
        OFFSET 0
    ) neighbours
$$;

-- Looking from the newest spares stepping over old versions of the card's rows, which pile up beside an open transaction.
CREATE OR REPLACE FUNCTION live_membership(_card_id bigint)
RETURNS TABLE (row_id tid, card_id bigint, column_id bigint, "position" bigint) LANGUAGE sql STABLE AS $$
    SELECT ctid, card_id, column_id, position::bigint
    FROM (SELECT ctid, * FROM memberships m WHERE m.card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 1) latest WHERE left_at IS NULL
$$;

CREATE OR REPLACE FUNCTION position_gap() RETURNS bigint LANGUAGE sql IMMUTABLE AS $$ SELECT 1::bigint << 20 $$;

-- JavaScript holds whole numbers exactly up to this.
CREATE OR REPLACE FUNCTION position_bound() RETURNS bigint LANGUAGE sql IMMUTABLE AS $$ SELECT 1::bigint << 53 $$;

-- source: db/functions/listing/first_pages.sql
-- The ids of the first cards of several columns, column by column. _matches says how many of each one's cards pass the filter.
-- Those exact counts choose how to find the cards, since the planner's guess for a range or a word can be fifty times too low.
-- A count of 0 stands for one that was not finished, and leaves the choice to the planner.
CREATE OR REPLACE FUNCTION first_page_ids(
    _board_id bigint, _column_ids bigint[], _matches bigint[], _user_id bigint, _filter jsonb, _sort text, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _condition text;
    _sparse    bigint[];
    _ids       bigint[];
BEGIN
    IF _filter = '{}' OR _sort <> 'manual' THEN
        RETURN ARRAY(SELECT unnest(page_card_ids(_board_id, id, _user_id, _filter, _sort, NULL, NULL, _limit)) FROM unnest(_column_ids) AS id);
    END IF;
    _condition := card_filter(_board_id, _user_id, _filter);
    -- Walking down a column until the page is full reads limit × cards ÷ matches of them. Where the matches are fewer, all are sorted.
    _sparse := ARRAY(
        SELECT column_id FROM unnest(_column_ids, _matches) AS asked (column_id, matches) JOIN column_counts USING (column_id)
        WHERE matches < _limit::bigint * cards / nullif(matches, 0));
    IF _sparse <> '{}' THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT unnest((array_agg(m.card_id ORDER BY m.position, m.card_id))[:$2])
                FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
            )', _condition
        ) INTO _ids USING _sparse, _limit;
    END IF;
    RETURN _ids || ARRAY(
        SELECT unnest(CASE matches
            WHEN 0 THEN column_page_ids(_board_id, id, _condition, _limit) ELSE walk_column(_board_id, id, _condition, _limit) END)
        FROM unnest(_column_ids, _matches) AS asked (id, matches) WHERE id <> ALL (_sparse));
END $$;

CREATE OR REPLACE FUNCTION column_page_ids(_board_id bigint, _column_id bigint, _condition text, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN sorted_card_ids(_board_id, format('m.column_id = %s AND %s', _column_id, _condition), 'manual', NULL, NULL, _limit);
END $$;

CREATE OR REPLACE FUNCTION walk_column(_board_id bigint, _column_id bigint, _condition text, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE SET enable_sort = off SET enable_hashjoin = off AS $$
    SELECT column_page_ids(_board_id, _column_id, _condition, _limit)
$$;

-- source: db/functions/listing/fold_text.sql
-- The form in which text is searched and sorted: one letter case, no accents, and
-- plain forms of ligatures and full-width letters. ICU does the case folding, so the
-- result does not depend on the database's locale.
-- Cards, comments, notes, files and boards' profiles store the result, and users and teams are indexed by it: a migration that changes this must refresh them.
CREATE OR REPLACE FUNCTION fold_text(_text text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    IF octet_length(_text) = length(_text) THEN
        RETURN lower(_text COLLATE "C");
    END IF;

    -- In pieces, because normalize takes the square of the length of a run of combining marks.
    -- A piece keeps the kana voicing mark that follows it.
    SELECT string_agg(
        normalize(regexp_replace(lower(normalize(piece[1], NFKD) COLLATE "und-x-icu"), '[\u0300-\u036f]', '', 'g'), NFC), '' ORDER BY n
    ) INTO _text
    FROM regexp_matches(_text, '.{1,100}[\u3099\u309a\uff9e\uff9f]?', 'g') WITH ORDINALITY AS pieces (piece, n);
    RETURN replace(replace(replace(translate(_text, 'ςıøłđ', 'σiold'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
END $$;

-- source: db/functions/fields/follow_field_values.sql
-- Checks and indexes the values of new cards, whoever writes them. A field, and each of its values, is looked at once.
CREATE OR REPLACE FUNCTION follow_first_values() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _given record;
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows WHERE field_values <> '{}') THEN
        RETURN NULL;
    END IF;
    FOR _given IN
        SELECT field_on_board(board_id, key) AS field, array_agg(id) AS card_ids, array_agg(value) AS stored
        FROM new_rows, jsonb_each(field_values) GROUP BY board_id, key
    LOOP
        PERFORM check_field_value(_given.field, value) FROM (SELECT DISTINCT unnest(_given.stored) AS value OFFSET 0) each;
        PERFORM index_field_values(_given.field, _given.card_ids, _given.stored);
    END LOOP;
    RETURN NULL;
END $$;

-- Checks, indexes and records the values that change.
CREATE OR REPLACE FUNCTION follow_field_values() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_field_values(NEW.board_id, NEW.field_values);
    DELETE FROM field_entries
    WHERE card_id = NEW.id AND OLD.field_values -> field_id::text IS DISTINCT FROM NEW.field_values -> field_id::text;
    PERFORM record_field_values(OLD, NEW);
    PERFORM index_field_values(field_on_board(NEW.board_id, key), ARRAY[NEW.id], ARRAY[value])
    FROM jsonb_each(NEW.field_values) WHERE value IS DISTINCT FROM OLD.field_values -> key;
    RETURN NULL;
END $$;

-- Each card has the value in the same place of _values.
CREATE OR REPLACE FUNCTION index_field_values(_field custom_fields, _card_ids bigint[], _values jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO field_entries (card_id, field_id, key, number)
    SELECT card_id, _field.id,
           CASE _field.type
               WHEN 'number' THEN ''
               WHEN 'checkbox' THEN ''
               WHEN 'text' THEN left(fold_text(item), 500) -- at most 2,000 bytes, to fit an index entry
               WHEN 'url' THEN left(fold_text(item), 500)
               ELSE item
           END,
           CASE jsonb_typeof(value) WHEN 'number' THEN item::numeric ELSE (value = 'true')::integer END
    FROM unnest(_card_ids, _values) AS given (card_id, value), options_in(value) AS item;
END $$;

CREATE OR REPLACE TRIGGER follow_values_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_first_values();
CREATE OR REPLACE TRIGGER follow_values_update AFTER UPDATE OF field_values, board_id ON cards
    FOR EACH ROW WHEN (OLD.field_values <> '{}' OR NEW.field_values <> '{}') EXECUTE FUNCTION follow_field_values();

-- A row belongs to its field's board. It has the name that the field had then, as in "field:Severity", and the values as JSON.
CREATE OR REPLACE FUNCTION record_field_values(_old cards, _new cards) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _before jsonb := shown_on_board(_old.field_values, _old.board_id);
    _after  jsonb := shown_on_board(_new.field_values, _new.board_id);
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(board_id, _new.id, 'field:' || name, (_before -> id::text)::text, (_after -> id::text)::text, _new_id => id)
        FROM custom_fields
        WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(_before || _after)::bigint)) AND _before -> id::text IS DISTINCT FROM _after -> id::text
        ORDER BY board_id = _new.board_id, id));
END $$;

-- source: db/functions/links/follow_links.sql
-- Checks, records and counts a link that comes or goes. An import does this for all its links at once, and
-- those that go with a deleted board stopped blocking when it was archived.
CREATE OR REPLACE FUNCTION follow_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM record_link(OLD, _added => false);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        -- Recording locks both boards' rows, so the other card cannot finish unnoticed meanwhile.
        PERFORM record_link(NEW, _added => true);
        PERFORM check_link(NEW);
        UPDATE card_links SET blocking = kind = 'blocked_by' AND card_is_open(other_id)
        WHERE (card_id, kind, other_id) = (NEW.card_id, NEW.kind, NEW.other_id);
    END IF;
    PERFORM count_open_blockers(ARRAY[OLD.card_id, NEW.card_id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_link AFTER INSERT OR DELETE OR UPDATE OF card_id, kind, other_id ON card_links
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION follow_link();

-- History gets the other card's id, since a reader may not see that card. It names only someone who
-- could edit the card; otherwise, and at the far end of a link, the card just reads differently.
CREATE OR REPLACE FUNCTION record_link(l card_links, _added boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT CASE
            WHEN (c.id = l.card_id OR l.kind = 'related') AND EXISTS (SELECT FROM cards WHERE id = ends.other_id) AND (
                current_actor() IS NULL
                OR EXISTS (SELECT FROM board_access WHERE board_id = c.board_id AND user_id = current_actor() AND role >= 'editor'))
            THEN new_change(c.board_id, c.id, l.kind::text,
                            CASE WHEN NOT _added THEN ends.other_id::text END, CASE WHEN _added THEN ends.other_id::text END)
            ELSE new_change(c.board_id, c.id, 'derived')
        END
        FROM (VALUES (l.card_id, l.other_id), (l.other_id, l.card_id)) AS ends (card_id, other_id)
        JOIN cards c ON c.id = ends.card_id
        ORDER BY c.board_id));
END $$;

-- source: db/functions/access/guests.sql
-- _action completes the sentence "A guest cannot".
CREATE OR REPLACE FUNCTION refuse_guest(_actor bigint, _action text) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (SELECT is_guest FROM users WHERE id = _actor) THEN
        RAISE 'A guest cannot %.', _action USING ERRCODE = 'LW002';
    END IF;
END $$;

-- Whether the actor may know that a user exists. A guest knows only the people on their boards.
CREATE OR REPLACE FUNCTION can_see_user(_actor bigint, _user_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT _actor = _user_id OR NOT (SELECT is_guest FROM users WHERE id = _actor) OR EXISTS (
        SELECT FROM board_access mine JOIN members theirs ON theirs.board_id = mine.board_id AND theirs.user_id = _user_id
        WHERE mine.user_id = _actor)
$$;

-- A guest owns no board. These two triggers lock the user's row in modes that conflict, so
-- that they cannot both pass at the same moment. This one's is the lock that the foreign key takes anyway.
CREATE OR REPLACE FUNCTION refuse_guest_as_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT is_guest FROM users WHERE id = NEW.user_id FOR KEY SHARE) THEN
        RAISE 'A guest cannot own a board. Choose another role or another person.' USING ERRCODE = 'LW060';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER refuse_guest_as_owner AFTER INSERT OR UPDATE ON members
    FOR EACH ROW WHEN (NEW.role = 'owner') EXECUTE FUNCTION refuse_guest_as_owner();

CREATE OR REPLACE FUNCTION refuse_owner_as_guest() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _owned bigint;
BEGIN
    PERFORM FROM users WHERE id = NEW.id FOR UPDATE;
    _owned := (SELECT count(*) FROM members WHERE user_id = NEW.id AND role = 'owner');
    IF _owned > 0 THEN
        RAISE 'A guest cannot own a board, and % owns %. An owner must give them another role there first.',
            NEW.name, CASE _owned WHEN 1 THEN 'one' ELSE _owned::text END USING ERRCODE = 'LW060';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER refuse_owner_as_guest BEFORE UPDATE OF is_guest ON users
    FOR EACH ROW WHEN (NEW.is_guest AND NOT OLD.is_guest) EXECUTE FUNCTION refuse_owner_as_guest();

-- source: db/functions/accounts/handles.sql
-- ASCII letters, digits and hyphens, and the letters of other scripts: everything
-- from U+00C0 on, less the blocks of punctuation, symbols and emoji.
CREATE OR REPLACE FUNCTION handle_pattern() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]+'
$$;

-- The handle that suits a name, or null if the name has no letters or digits.
CREATE OR REPLACE FUNCTION handle_of(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT nullif(rtrim(left(string_agg(word[1], '-' ORDER BY n), 40), '-'), '')
    FROM regexp_matches(replace(fold_text(_name), '-', ' '), handle_pattern(), 'g') WITH ORDINALITY AS words (word, n)
$$;

-- The handle, with a number after it if a person or a team has it.
CREATE OR REPLACE FUNCTION free_handle(_handle text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _free text := _handle;
    _try  integer := 1;
BEGIN
    WHILE EXISTS (SELECT FROM handles WHERE handle = _free) LOOP
        _try := _try + 1;
        _free := _handle || _try;
    END LOOP;
    RETURN _free;
END $$;

CREATE OR REPLACE FUNCTION claim_handle() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        DELETE FROM handles WHERE handle = OLD.handle;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO handles VALUES (NEW.handle);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER claim_handle AFTER INSERT OR DELETE OR UPDATE OF handle ON users FOR EACH ROW EXECUTE FUNCTION claim_handle();
CREATE OR REPLACE TRIGGER claim_handle AFTER INSERT OR DELETE OR UPDATE OF handle ON teams FOR EACH ROW EXECUTE FUNCTION claim_handle();

-- source: db/functions/accounts/identities.sql
-- An identity reaches an account in three ways: by making it, by its password, or by its reset link. Never by
-- its address, even one that the provider has verified, because the account's own was only typed.

-- Makes an account for an identity that has none. _admitted says that it needs no invitation.
CREATE OR REPLACE FUNCTION join_by_identity(
    _issuer text, _subject text, _email text, _name text, _invitation_hash bytea, _admitted boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM identities WHERE issuer = _issuer AND subject = _subject);
BEGIN
    IF _user_id IS NOT NULL THEN
        IF _invitation_hash IS NOT NULL THEN
            PERFORM join_invited_board(_invitation_hash, _user_id);
        END IF;
        RETURN;
    ELSIF _invitation_hash IS NULL AND NOT _admitted THEN
        RAISE 'No account is connected to this sign-on. If you are new here, ask an admin for an invitation.' USING ERRCODE = 'LW023';
    ELSIF _email = '' THEN
        RAISE 'The provider did not give your email address, which a new account needs.' USING ERRCODE = 'LW023';
    ELSIF _invitation_hash IS NULL THEN
        _user_id := create_user(_email, left(_name, 200), '', _is_admin => false);
    ELSE
        _user_id := accept_invitation(_invitation_hash, _email, left(_name, 200), '');
    END IF;
    PERFORM act_as(_user_id);
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;

-- It cannot replace an identity, or an old password would be a way round the provider.
CREATE OR REPLACE FUNCTION connect_by_password(_issuer text, _subject text, _user_id bigint, _hash_digest bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user_by_password(_user_id, _hash_digest), act_as(_user_id);
    INSERT INTO identities (issuer, subject, user_id)
    SELECT _issuer, _subject, _user_id EXCEPT SELECT issuer, subject, user_id FROM identities WHERE user_id = _user_id;
END $$;

-- Leaves the identity as the account's only way in. Taking it from a deactivated account is how an admin
-- mends a second account that was made by mistake.
CREATE OR REPLACE FUNCTION connect_by_reset_link(_issuer text, _subject text, _secret_hash bytea)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    IF EXISTS (SELECT FROM reset_links WHERE secret_hash = _secret_hash AND made_by IS NULL) THEN
        RAISE 'A link from Forgot password can only set a password.' USING ERRCODE = 'LW021';
    END IF;
    _user_id := use_reset_link(_secret_hash, _password_hash => '');
    DELETE FROM identities i USING users u
    WHERE i.issuer = _issuer AND i.subject = _subject AND u.id = i.user_id AND u.deactivated_at IS NOT NULL;
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;

-- source: db/functions/imports/import_comment_files.sql
-- The files of comments are imported as drafts, since COPY does not tell the comments' ids.
-- Each goes to the first comment of its author's that links to it, or else stays with the card.
CREATE OR REPLACE FUNCTION import_comment_files(_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE attachments a SET drafted_at = NULL, comment_id = (
        SELECT min(m.id) FROM comments m
        WHERE m.card_id = a.card_id AND m.author_id IS NOT DISTINCT FROM a.created_by AND a.id = ANY (linked_attachments(m.body)))
    WHERE a.id = ANY (_ids) AND NOT a.shown AND a.card_id IS NOT NULL;
END $$;

-- source: db/functions/imports/import_keys.sql
-- Settles the key of a board that this transaction has made, and returns it. The board takes those of _own that are
-- free, the first as its key. _others are set aside, so that no later board gives old keys a new meaning.
CREATE OR REPLACE FUNCTION import_keys(_board_id bigint, _own text[], _others text[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _key   text;
    _first text;
BEGIN
    DELETE FROM board_keys WHERE board_id = _board_id; -- made from its name, and seen by nobody
    FOREACH _key IN ARRAY coalesce(_own, '{}') LOOP
        IF claim_key(_key, _board_id) THEN
            _first := coalesce(_first, _key);
        END IF;
    END LOOP;
    PERFORM claim_key(key, NULL) FROM unnest(_others) AS key;
    UPDATE boards SET key = _first WHERE id = _board_id RETURNING key INTO _key; -- null makes one from its name
    RETURN _key;
END $$;

-- source: db/functions/imports/import_links.sql
-- Links a new board's cards, which the caller has kept free of cycles and within the limit. Where a card's history
-- disagrees with its count, as when its blocker was on another board, the import is when that changed.
CREATE OR REPLACE FUNCTION import_links(_board_id bigint, _card_ids bigint[], _kinds text[], _other_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_links (card_id, kind, other_id, blocking)
    SELECT card_id, kind::link_kind, other_id, kind = 'blocked_by' AND card_is_open(other_id)
    FROM unnest(_card_ids, _kinds, _other_ids) AS l (card_id, kind, other_id);
    PERFORM count_open_blockers(ARRAY(SELECT DISTINCT unnest(_card_ids)));

    INSERT INTO changes (board_id, command, card_id, field, old_value, new_value)
    SELECT _board_id, extract(epoch FROM clock_timestamp()) * 1000000, card_id, 'open_blockers', coalesce(recorded, '0'), coalesce(counted, '0')
    FROM (SELECT id AS card_id, open_blockers::text AS counted FROM cards WHERE board_id = _board_id AND open_blockers > 0) blocked
    FULL JOIN (
        SELECT DISTINCT ON (card_id) card_id, new_value AS recorded FROM changes
        WHERE board_id = _board_id AND field = 'open_blockers' ORDER BY card_id, at DESC, id DESC
    ) history USING (card_id)
    WHERE (counted IS NULL) <> (coalesce(recorded, '0') = '0');
END $$;

-- source: db/functions/imports/import_placed_cards.sql
-- Does for a batch of imported cards, once they are in their columns, what triggers do for other cards one at a time.
CREATE OR REPLACE FUNCTION import_placed_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM refuse_placement(id) FROM misplaced_cards WHERE id = ANY (_card_ids);
    PERFORM link_new_cards(ARRAY(SELECT id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL));
END $$;

-- source: db/functions/imports/import_plans.sql
-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A small sample will do until autovacuum comes.
-- A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql SET default_statistics_target = 20 AS $$
BEGIN
    PERFORM settle_text_indexes('cards'), settle_text_indexes('comments');
    ANALYZE (SKIP_LOCKED) memberships, card_labels, card_assignees, field_entries, changes, child_links, rollups;
    ANALYZE (SKIP_LOCKED) card_texts (id, board_id, indexed);
END $$;

-- Run after each batch of cards. While that table is small, any index that starts with board_id
-- looks as good for checking a foreign key, and such a plan would now read the whole board for
-- every row. The new plans are generic, since the statistics take this board to be empty.
CREATE OR REPLACE FUNCTION import_replan() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL plan_cache_mode = force_generic_plan;
    DISCARD PLANS;
END $$;

-- source: db/functions/trackers/import_repository_links.sql
-- What an export says of its cards' issues, pull requests and synced comments. Each of _rows is {card_id, place, item}.

CREATE OR REPLACE FUNCTION import_issue_links(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO issue_links (board_id, host, repository_id, marker, card_id, issue_number, issue_url, bases)
    SELECT c.board_id, i.host, i.repository_id, gen_random_uuid(), c.id, i.number, i.url,
           jsonb_build_object('card', same || (i.agreed -> 'card'), 'issue', same || (i.agreed -> 'issue'))
    FROM jsonb_to_recordset(_rows) AS r (card_id bigint, item jsonb) JOIN cards c ON c.id = r.card_id,
         jsonb_to_record(r.item) AS i (host text, repository_id bigint, number bigint, url text, agreed jsonb),
         jsonb_build_object('body', c.description) AS same
    ON CONFLICT DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION import_pull_requests(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pull_requests
    SELECT p.* FROM jsonb_to_recordset(_rows) AS r (card_id bigint, item jsonb),
         jsonb_populate_record(NULL::pull_requests, jsonb_build_object('card_id', r.card_id, 'from_fork', false, 'problem', '') || r.item) AS p
    ON CONFLICT DO NOTHING;
END $$;

-- A file could claim anyone's comment as a copy of its own. So these links keep comments from coming back, and send nothing.
CREATE OR REPLACE FUNCTION import_comment_links(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO comment_links (card_id, host, repository_id, comment_id, remote_id, outgoing, detached)
    SELECT r.card_id, i.host, i.repository_id, (SELECT id FROM comments WHERE card_id = r.card_id ORDER BY id OFFSET r.place - 1 LIMIT 1),
           i.id, i.outgoing IS TRUE, true
    FROM jsonb_to_recordset(_rows) AS r (card_id bigint, place integer, item jsonb),
         jsonb_to_record(r.item) AS i (host text, repository_id bigint, id bigint, outgoing boolean)
    ON CONFLICT DO NOTHING;
END $$;

-- source: db/functions/inbox/inbox_groups.sql
-- The subjects in a person's inbox, by their latest item, which must come before _before_id. The settings keep
-- the planner to walking the person's items in order. Those of a subject that has been seen are passed over before access is checked.
CREATE OR REPLACE FUNCTION inbox_groups(_user_id bigint, _only_unread boolean, _before_id bigint, _most integer)
RETURNS TABLE (subject text, latest_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _seen text[] := '{}';
BEGIN
    latest_id := _before_id;
    WHILE _most > 0 LOOP
        IF _only_unread THEN
            SELECT e.subject, e.id INTO subject, latest_id FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.id < latest_id AND e.subject <> ALL (_seen) AND e.read_at IS NULL ORDER BY e.id DESC LIMIT 1;
        ELSE
            SELECT e.subject, e.id INTO subject, latest_id FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.id < latest_id AND e.subject <> ALL (_seen) ORDER BY e.id DESC LIMIT 1;
        END IF;
        EXIT WHEN NOT FOUND;
        _seen := subject || _seen;
        CONTINUE WHEN EXISTS ( -- it was on an earlier page
            SELECT FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.subject = inbox_groups.subject COLLATE "C" AND e.id >= _before_id
              AND (e.read_at IS NULL OR NOT _only_unread));
        RETURN NEXT;
        _most := _most - 1;
    END LOOP;
END $$;

-- The ids of a subject's latest items, and of its latest unread mention, which is listed however much has followed it.
CREATE OR REPLACE FUNCTION inbox_group_item_ids(_user_id bigint, _subject text, _only_unread boolean, _most integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    -- Ordering by the subject too keeps the planner off the index of all the person's items.
    RETURN ARRAY(
        SELECT id FROM inbox_entries
        WHERE user_id = _user_id AND subject >= _subject COLLATE "C" AND subject <= _subject COLLATE "C" AND (read_at IS NULL OR NOT _only_unread)
        ORDER BY subject DESC, id DESC LIMIT _most
    ) || ARRAY(
        SELECT id FROM inbox_items WHERE user_id = _user_id AND subject = _subject COLLATE "C" AND kind = 'mention' AND read_at IS NULL
        ORDER BY id DESC LIMIT 1);
END $$;

-- source: db/functions/inbox/inbox_items.sql
-- An item that comes from no event of the record, made by whoever is acting now.
CREATE OR REPLACE FUNCTION new_inbox_item(
    _user_id bigint, _board_id bigint, _kind text,
    _card_id bigint DEFAULT NULL, _note_id bigint DEFAULT NULL, _comment_id bigint DEFAULT NULL, _detail text DEFAULT ''
) RETURNS new_inbox_item LANGUAGE sql AS $$
    SELECT (_user_id, _board_id, _kind, _card_id, _note_id, _comment_id, _detail, 1,
            current_actor(), current_automation(), clock_timestamp(), NULL, NULL, false)::new_inbox_item
$$;

-- How many items a person may get at once before they become one.
CREATE OR REPLACE FUNCTION most_items_at_once() RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT 10 $$;

-- Where one command has the same news of many cards for a person, makes that one item about the board.
CREATE OR REPLACE FUNCTION merge_batches(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        WITH items AS (
            SELECT i AS item, i.*,
                   comment_id IS NULL AND count(*) OVER (PARTITION BY user_id, board_id, kind, rev, command) > most_items_at_once() AS in_batch
            FROM unnest(_items) i
        )
        SELECT item FROM items WHERE NOT in_batch
        UNION ALL
        SELECT (user_id, board_id, kind, NULL, NULL, NULL, CASE WHEN min(detail) = max(detail) THEN min(detail) ELSE '' END, count(*),
                min(actor_id), min(actor_name), max(at), rev, command, bool_or(repeated))::new_inbox_item
        FROM items WHERE in_batch GROUP BY user_id, board_id, kind, rev, command);
END $$;

-- The one way into an inbox. It passes over people's own actions, and those who cannot see the board. A repeat,
-- such as another move of the card, takes the earlier item's place. Returns how many items it wrote.
CREATE OR REPLACE FUNCTION add_to_inboxes(_items new_inbox_item[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    _written integer := 0;
BEGIN
    IF cardinality(_items) > 0 THEN
        INSERT INTO inbox_items AS old (
            user_id, board_id, kind, card_id, note_id, comment_id, detail, card_count, actor_id, actor_name, created_at, repeated)
        SELECT user_id, board_id, kind, card_id, note_id, comment_id, detail, card_count, actor_id, actor_name, at, repeated
        FROM unnest(_items) i
        WHERE user_id IS DISTINCT FROM actor_id AND (SELECT true FROM board_access a WHERE (a.board_id, a.user_id) = (i.board_id, i.user_id))
        ORDER BY user_id, at -- a person's rows together, so that their marking as read seldom meets them half locked
        ON CONFLICT (user_id, subject, topic) WHERE topic IS NOT NULL DO UPDATE SET
            id = DEFAULT, read_at = NULL, mailed_at = NULL, expires_at = DEFAULT, repeated = excluded.repeated OR old.read_at IS NULL,
            (board_id, kind, detail, actor_id, actor_name, created_at)
                = (excluded.board_id, excluded.kind, excluded.detail, excluded.actor_id, excluded.actor_name, excluded.created_at),
            card_count = excluded.card_count + CASE WHEN old.kind = 'changes' AND old.read_at IS NULL THEN old.card_count ELSE 0 END
        WHERE old.comment_id IS NULL OR old.kind = 'comment'; -- a comment mentions each person once
        GET DIAGNOSTICS _written = ROW_COUNT;
    END IF;
    RETURN _written;
END $$;

CREATE OR REPLACE FUNCTION signal_inboxes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('inboxes', ARRAY(SELECT DISTINCT user_id FROM changed_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_insert AFTER INSERT ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();
CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON inbox_items
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes();

-- An item shows how its comment begins now, so its owner is told of an edit.
CREATE OR REPLACE FUNCTION signal_inboxes_of_comments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('inboxes', ARRAY(SELECT DISTINCT i.user_id FROM changed_rows c JOIN inbox_items i ON i.comment_id = c.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_inboxes_of_comments();

-- source: db/functions/accounts/instance_settings.sql
-- Applies the settings present in _patch.
CREATE OR REPLACE FUNCTION edit_settings(_credential_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _new instance_settings;
BEGIN
    PERFORM authorize_admin_session(_credential_id);
    SELECT * INTO _new FROM instance_settings FOR NO KEY UPDATE;
    _new := jsonb_populate_record(_new, _patch);
    UPDATE instance_settings s SET
        require_second_factor = _new.require_second_factor,
        owners_invite_guests = _new.owners_invite_guests,
        public_links = _new.public_links
    WHERE s IS DISTINCT FROM _new;
END $$;

-- The settings decide what everyone's screens offer.
CREATE OR REPLACE FUNCTION signal_settings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE deactivated_at IS NULL));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_settings AFTER UPDATE ON instance_settings FOR EACH ROW EXECUTE FUNCTION signal_settings();

-- source: db/functions/mail/invitation_mail.sql
-- Refuses, so that invitations cannot be used to flood an address or to send mail in bulk.
CREATE OR REPLACE FUNCTION queue_invitation_mail(_invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations;
BEGIN
    SELECT * INTO _invitation FROM invitations WHERE id = _invitation_id;
    IF recent_mails('invitation', _invitation.email, '1 day') >= 10 THEN
        RAISE '% has been sent 10 invitations in a day. Pass a link on yourself, or try tomorrow.', _invitation.email USING ERRCODE = 'LW009';
    ELSIF (SELECT count(*) FROM mails WHERE sender_id = _invitation.invited_by AND created_at > now() - interval '1 day') >= 500 THEN
        RAISE 'You can send 500 invitations in a day.' USING ERRCODE = 'LW009';
    END IF;
    INSERT INTO mails (kind, address, sender_id, invitation_id) VALUES ('invitation', _invitation.email, _invitation.invited_by, _invitation_id);
END $$;

-- Gives an invitation the secret of the mail that is being sent. Returns no row if that mail is no longer the invitation's.
CREATE OR REPLACE FUNCTION issue_mailed_invitation(_mail_id bigint, _secret_hash bytea) RETURNS SETOF bigint LANGUAGE plpgsql AS $$
BEGIN
    -- Locked first, so that the update sees a renewal that it had to wait for.
    PERFORM FROM invitations WHERE id = (SELECT invitation_id FROM mails WHERE id = _mail_id) FOR UPDATE;
    RETURN QUERY UPDATE invitations SET secret_hash = _secret_hash WHERE id = (SELECT invitation_id FROM mails WHERE id = _mail_id) RETURNING id;
END $$;

-- source: db/functions/accounts/invitations.sql
-- An admin may invite anyone. If the instance allows it, a board's owner may invite guests to it. Returns the actor,
-- whose row is locked as authorize_admin_session locks it.
CREATE OR REPLACE FUNCTION authorize_invitation(_credential_id bigint, _board_id bigint, _team_id bigint, _role board_role, _is_guest boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint;
BEGIN
    PERFORM lock_user(user_id) FROM credentials WHERE id = _credential_id;
    _actor := authorize_session(_credential_id);
    IF NOT (_is_guest AND _board_id IS NOT NULL AND (SELECT owners_invite_guests FROM instance_settings WHERE only_row)) THEN
        PERFORM authorize_admin_session(_credential_id);
    END IF;
    IF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'owner');
    END IF;
    IF _is_guest AND (_team_id IS NOT NULL OR _role = 'owner') THEN
        RAISE 'A guest cannot own a board or be on a team.' USING ERRCODE = 'LW003';
    ELSIF _team_id IS NOT NULL THEN
        PERFORM authorize_team(_actor, _team_id);
    END IF;
    RETURN _actor;
END $$;

CREATE OR REPLACE FUNCTION create_invitation(
    _credential_id bigint, _secret_hash bytea, _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean, _is_guest boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_invitation(_credential_id, _board_id, _team_id, _role, _is_guest);
BEGIN
    INSERT INTO invitations (secret_hash, invited_by, board_id, role, team_id, maintainer, is_guest)
    VALUES (_secret_hash, _actor, _board_id, _role, _team_id, _maintainer, _is_guest);
END $$;

-- Gives the sender's invitation a new link and another week. A mail replaces that link with its own as it is sent.
CREATE OR REPLACE FUNCTION renew_invitation(_credential_id bigint, _invitation_id bigint, _secret_hash bytea, _by_mail boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations := authorize_open_invitation(_credential_id, _invitation_id);
BEGIN
    IF _invitation.invited_by IS DISTINCT FROM authorize_session(_credential_id) THEN
        RAISE 'Only its sender can renew an invitation. Make one of your own.' USING ERRCODE = 'LW002';
    ELSIF _by_mail AND _invitation.email IS NULL THEN
        RAISE 'This invitation has no address to send it to.' USING ERRCODE = 'LW003';
    END IF;
    UPDATE invitations SET secret_hash = _secret_hash, expires_at = DEFAULT WHERE id = _invitation_id;
    UPDATE mails SET invitation_id = NULL WHERE invitation_id = _invitation_id;
    IF _by_mail THEN
        PERFORM queue_invitation_mail(_invitation_id), wake_mail();
    END IF;
END $$;

CREATE OR REPLACE FUNCTION withdraw_invitation(_credential_id bigint, _invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_open_invitation(_credential_id, _invitation_id);
    DELETE FROM invitations WHERE id = _invitation_id;
END $$;

-- For admins, and for the owners of the invitation's board. Returns the invitation.
CREATE OR REPLACE FUNCTION authorize_open_invitation(_credential_id bigint, _invitation_id bigint) RETURNS invitations LANGUAGE plpgsql AS $$
DECLARE
    _invitation invitations;
BEGIN
    IF NOT is_active_owner(authorize_session(_credential_id), (SELECT board_id FROM invitations WHERE id = _invitation_id)) THEN
        PERFORM authorize_admin_session(_credential_id);
    END IF;
    SELECT * INTO _invitation FROM invitations i WHERE id = _invitation_id AND EXISTS (SELECT FROM open_invitations WHERE id = i.id) FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such invitation.' USING ERRCODE = 'LW001';
    END IF;
    RETURN _invitation;
END $$;

-- Uses up the invitation, and returns the new user. One who signs on has the address that their provider gives.
CREATE OR REPLACE FUNCTION accept_invitation(_secret_hash bytea, _email text, _name text, _password_hash text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _invitation record;
    _user_id    bigint;
BEGIN
    SELECT * INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    ELSIF lower(_email) <> lower(_invitation.email) AND _password_hash <> '' THEN
        RAISE 'This invitation is for %. Use that address, or ask for another invitation.', _invitation.email USING ERRCODE = 'LW003';
    END IF;

    _user_id := create_user(_email, _name, _password_hash, _is_admin => _invitation.invited_by IS NULL);
    PERFORM use_up_link('invitations', _secret_hash, _user_id);
    UPDATE users SET is_guest = true WHERE id = _user_id AND _invitation.is_guest;
    PERFORM add_invited_user(_user_id, _invitation.board_id, _invitation.role, _invitation.team_id, _invitation.maintainer);
    RETURN _user_id;
END $$;

-- Either place may be null. Returns whether the user was new to one of them.
CREATE OR REPLACE FUNCTION add_invited_user(_user_id bigint, _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _added boolean := false;
BEGIN
    IF _board_id IS NOT NULL THEN
        _added := add_member(_board_id, _user_id, _role);
    END IF;
    IF _team_id IS NOT NULL THEN
        INSERT INTO team_members (team_id, user_id, maintainer) VALUES (_team_id, _user_id, _maintainer) ON CONFLICT DO NOTHING;
        _added := _added OR FOUND;
    END IF;
    RETURN _added;
END $$;

-- For someone who turns out to have an account. The invitation is used up only if it puts them on a board or a team.
CREATE OR REPLACE FUNCTION join_invited_board(_secret_hash bytea, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM act_as(_user_id);
    IF (SELECT add_invited_user(u.id, i.board_id, i.role, i.team_id, i.maintainer) FROM open_invitations i, users u
        WHERE i.secret_hash = _secret_hash AND u.id = _user_id AND u.deactivated_at IS NULL) THEN
        PERFORM use_up_link('invitations', _secret_hash, _user_id);
    END IF;
END $$;

-- For someone who follows the link while signed in. Returns the board, or null if it is only for a team.
CREATE OR REPLACE FUNCTION accept_invitation_as_user(_credential_id bigint, _secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id    bigint := authorize_session(_credential_id);
    _invitation record;
BEGIN
    SELECT board_id, team_id INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    ELSIF _invitation.board_id IS NULL AND _invitation.team_id IS NULL THEN
        RAISE 'This link is only for a new account. It leads to no board.' USING ERRCODE = 'LW003';
    END IF;
    PERFORM join_invited_board(_secret_hash, _user_id);
    RETURN _invitation.board_id;
END $$;

-- Keeps the lists of a board's invitations current.
CREATE OR REPLACE FUNCTION signal_owners_of_invitation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT user_id FROM board_access WHERE board_id = coalesce(NEW.board_id, OLD.board_id) AND role = 'owner'));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_owners AFTER INSERT OR UPDATE OF expires_at OR DELETE ON invitations
    FOR EACH ROW EXECUTE FUNCTION signal_owners_of_invitation();

-- source: db/functions/accounts/invite_addresses.sql
-- Invites each address with the hash at its place, or adds the account that has it. Returns an outcome for each, in order.
CREATE OR REPLACE FUNCTION invite_addresses(
    _credential_id bigint, _emails text[], _secret_hashes bytea[], _board_id bigint, _role board_role, _team_id bigint, _maintainer boolean,
    _is_guest boolean, _by_mail boolean
) RETURNS TABLE (outcome text, invitation_id bigint) LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_invitation(_credential_id, _board_id, _team_id, _role, _is_guest);
    _user  users;
BEGIN
    FOR _i IN 1..cardinality(_emails) LOOP
        SELECT * INTO _user FROM users WHERE lower(email) = lower(_emails[_i]);
        invitation_id := NULL;
        IF NOT FOUND THEN
            DELETE FROM invitations
            WHERE lower(email) = lower(_emails[_i]) AND invited_by = _actor AND (board_id, team_id) IS NOT DISTINCT FROM (_board_id, _team_id);
            INSERT INTO invitations (secret_hash, invited_by, email, board_id, role, team_id, maintainer, is_guest)
            VALUES (_secret_hashes[_i], _actor, _emails[_i], _board_id, _role, _team_id, _maintainer, _is_guest)
            RETURNING 'invited', id INTO outcome, invitation_id;
            PERFORM queue_invitation_mail(invitation_id) WHERE _by_mail;
        ELSIF _user.deactivated_at IS NOT NULL THEN
            outcome := 'deactivated';
        ELSIF _user.is_guest AND NOT _is_guest THEN
            -- A guest who came by a link chose their own address, which may be that of the colleague who is meant.
            outcome := 'guest';
        ELSIF add_invited_user(_user.id, _board_id, _role, _team_id, _maintainer) THEN
            outcome := 'added';
            INSERT INTO mails (kind, address, user_id, sender_id, board_id, team_id)
            SELECT 'added', _user.email, _user.id, _actor, _board_id, _team_id
            WHERE _by_mail AND _user.id <> _actor AND recent_mails('added', _user.email, '1 day') < 10;
        ELSE
            outcome := 'member';
        END IF;
        RETURN NEXT;
    END LOOP;

    IF (SELECT count(*) FROM invitations WHERE invited_by = _actor AND expires_at > now()) > 500 THEN
        RAISE 'You can have at most 500 open invitations.' USING ERRCODE = 'LW009';
    END IF;
    PERFORM wake_mail() WHERE _by_mail;
END $$;

-- source: db/functions/documents/leases.sql
-- Leases run on the database's clock, the only one that every instance shares.
CREATE OR REPLACE FUNCTION lease_expiry() RETURNS timestamptz LANGUAGE sql AS $$
    SELECT clock_timestamp() + interval '30 seconds'
$$;

-- Renews the lease that _token names or, if the canvas is free, takes a new one.
CREATE OR REPLACE FUNCTION take_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_canvas(_actor, _canvas_id, 'editor');
BEGIN
    IF renew_lease(_actor, _canvas_id, _token) THEN
        RETURN;
    END IF;
    PERFORM refuse_if_leased(_canvas_id);
    DELETE FROM leases WHERE canvas_id = _canvas_id;
    INSERT INTO leases (canvas_id, holder_id, expires_at) VALUES (_canvas_id, _actor, lease_expiry());
    PERFORM send_signal(jsonb_build_object('board', _board_id, 'lease', _canvas_id));
END $$;

CREATE OR REPLACE FUNCTION renew_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE leases SET expires_at = lease_expiry()
    WHERE canvas_id = _canvas_id AND token = _token AND holder_id = _actor AND expires_at > clock_timestamp();
    RETURN FOUND;
END $$;

-- Releasing a lease that has already ended is no error, unless someone else now holds one.
CREATE OR REPLACE FUNCTION release_lease(_actor bigint, _canvas_id bigint, _token text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_canvas(_actor, _canvas_id, 'editor', _even_if_archived => true);
BEGIN
    DELETE FROM leases WHERE canvas_id = _canvas_id AND token = _token AND holder_id = _actor;
    IF FOUND THEN
        PERFORM send_signal(jsonb_build_object('board', _board_id, 'lease', _canvas_id));
    ELSE
        PERFORM refuse_if_leased(_canvas_id);
    END IF;
END $$;

-- The detail is JSON, for the problem's holder field.
CREATE OR REPLACE FUNCTION refuse_if_leased(_canvas_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _holder record;
BEGIN
    SELECT u.id, u.name, u.handle, u.picture_id INTO _holder
    FROM leases l JOIN users u ON u.id = l.holder_id
    WHERE l.canvas_id = _canvas_id AND l.expires_at > clock_timestamp();
    IF FOUND THEN
        RAISE '% is editing this canvas.', _holder.name USING ERRCODE = 'LW013', DETAIL = jsonb_build_object('holder', _holder);
    END IF;
END $$;

-- source: db/functions/listing/letter_pairs.sql
-- Trigrams cannot find a word of one or two characters, so texts are also indexed by each pair of characters in them.
-- A single character is found as the start of a pair. A very long text gets the one entry "long" instead, and is
-- read by every such search, so that saving it stays quick.
CREATE OR REPLACE FUNCTION letter_pairs(_text text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT COST 1000 AS $$
DECLARE
    _letters text[];
BEGIN
    IF octet_length(_text) > 20000 THEN
        RETURN 'long';
    END IF;
    _letters := string_to_array(_text, NULL);
    RETURN array_to_tsvector(ARRAY(
        SELECT letter || coalesce(following, '') FROM unnest(_letters, _letters[2:]) AS pairs (letter, following) WHERE letter <> ' '));
END $$;

-- A condition that narrows c down to the rows that may hold the query's words. Null if a trigram index can do that.
CREATE OR REPLACE FUNCTION letter_pairs_condition(_query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'letter_pairs(c.search_text) @@ ' || quote_literal(string_agg(
        format('''%s''%s', regexp_replace(left(word, 2), '[\\'']', '\\\&', 'g'), CASE length(word) WHEN 1 THEN ':*' END), ' & '
    ) || ' | long') || '::tsquery'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> '' AND fold_text(_query) !~ '[[:alnum:]]{3}'
$$;

-- They hold what the function returned, so they are made again whenever it changes.
DROP INDEX IF EXISTS card_texts_by_letter_pair, comments_by_letter_pair, notes_by_letter_pair, attachments_by_letter_pair;
CREATE INDEX card_texts_by_letter_pair ON card_texts USING gin (letter_pairs(search_text)) WHERE indexed;
CREATE INDEX comments_by_letter_pair ON comments USING gin (letter_pairs(search_text));
CREATE INDEX notes_by_letter_pair ON notes USING gin (letter_pairs(search_text));
CREATE INDEX attachments_by_letter_pair ON attachments USING gin (letter_pairs(search_text));

-- Else every ANALYZE would split its whole sample of texts.
ALTER INDEX card_texts_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX comments_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX notes_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX attachments_by_letter_pair ALTER 1 SET STATISTICS 0;

-- source: db/functions/links/link_cards.sql
-- A link belongs to the card that it is about, so it takes the editor role there, and only sight of the other card. Safe to repeat.
CREATE OR REPLACE FUNCTION link_cards(_actor bigint, _card_id bigint, _kind link_kind, _other_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF NOT can_see_card(_actor, _other_id) THEN
        RAISE 'There is no such card.' USING ERRCODE = 'LW001';
    END IF;
    INSERT INTO card_links (card_id, kind, other_id) VALUES (_card_id, _kind, _other_id) ON CONFLICT DO NOTHING;
END $$;

-- The other card may be hidden from the actor, who is not told whether it exists. Either end can remove a link of related cards.
CREATE OR REPLACE FUNCTION unlink_cards(_actor bigint, _card_id bigint, _kind link_kind, _other_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    DELETE FROM card_links
    WHERE (card_id, kind, other_id) = (_card_id, _kind, _other_id)
       OR (card_id, kind, other_id) = (_other_id, 'related', _card_id) AND _kind = 'related';
END $$;

-- source: db/functions/listing/list_board_cards.sql
-- The ids of a board's next cards after (_after_key, _after_id), in order, whichever columns they are in.
CREATE OR REPLACE FUNCTION board_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _columns   bigint[] := open_column_ids(_board_id);
    _condition text := format('m.column_id = ANY (%L) AND %s', _columns, card_filter(_board_id, _user_id, _filter));
BEGIN
    -- This sort's index is by column, so each column's next cards are found first, and then merged.
    IF ltrim(_sort, '-') = 'updated' THEN
        _condition := format('m.card_id = ANY (%L)', ARRAY(
            SELECT unnest(page_card_ids(_board_id, id, _user_id, _filter, _sort, _after_key, _after_id, _limit))
            FROM unnest(_columns) AS id));
    END IF;
    RETURN sorted_card_ids(_board_id, _condition, _sort, _after_key, _after_id, _limit);
END $$;

-- source: db/functions/listing/list_cards.sql
-- Callers have already checked that the user may see the board. In each query the
-- planner drops the join to cards when nothing reads c.

-- The ids of a column's next cards after (_after_key, _after_id), in order.
CREATE OR REPLACE FUNCTION page_card_ids(
    _board_id bigint, _column_id bigint, _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    -- Opening a board is common enough to deserve a plan that is kept.
    IF _filter = '{}' AND _sort = 'manual' AND _after_id IS NULL THEN
        RETURN ARRAY(
            SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL
            ORDER BY position, card_id LIMIT _limit
        );
    END IF;
    RETURN sorted_card_ids(
        _board_id, format('m.column_id = %s AND %s', _column_id, card_filter(_board_id, _user_id, _filter)), _sort, _after_key, _after_id, _limit);
END $$;

-- The same for whichever of a board's cards pass a condition on m and c, such as card_filter gives. With no board, the condition alone finds them.
-- A merge join on the card's id would look cheap for a run in order of id, and then read up to the cursor from the start.
CREATE OR REPLACE FUNCTION sorted_card_ids(_board_id bigint, _condition text, _sort text, _after_key text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_mergejoin = off AS $$
DECLARE
    _descending boolean := _sort LIKE '-%';
    _run        record;
    _order      text[];
    _more       bigint[];
    _ids        bigint[] := '{}';
BEGIN
    FOR _run IN SELECT * FROM sort_runs(_board_id, _sort, _after_key) LOOP
        _order := _run.keys || _run.id;
        EXECUTE format(
            'SELECT ARRAY(
                SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %s
                WHERE m.left_at IS NULL AND %s ORDER BY %s LIMIT %s
            )',
            CASE WHEN _run.id = 'e.card_id' THEN 'JOIN field_entries e ON e.card_id = m.card_id' END,
            concat_ws(' AND ', _condition, _run.condition,
                CASE WHEN _run.id = 'c.id' AND _board_id IS NOT NULL THEN live_cards_condition(ARRAY[_board_id]) END,
                CASE WHEN _run.after IS NOT NULL AND _after_id IS NOT NULL THEN format('(%s) %s (%s)',
                    array_to_string(_order, ', '), CASE WHEN _descending THEN '<' ELSE '>' END,
                    (SELECT string_agg(quote_literal(value), ', ') FROM unnest(_run.after || _after_id::text) AS value)) END),
            CASE WHEN _descending THEN array_to_string(_order, ' DESC, ') || ' DESC' ELSE array_to_string(_order, ', ') END,
            _limit - cardinality(_ids)
        ) INTO _more;
        _ids := _ids || _more;
        EXIT WHEN cardinality(_ids) = _limit;
    END LOOP;
    RETURN _ids;
END $$;

-- Those of _card_ids that are on the board, in sight, and pass the filter.
CREATE OR REPLACE FUNCTION matching_card_ids(_board_id bigint, _card_ids bigint[], _user_id bigint, _filter jsonb)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[] := ARRAY(
        SELECT m.card_id FROM memberships m -- not a join: where most boards are small, its plan would read the whole of a large one
        WHERE m.card_id = ANY (_card_ids) AND m.left_at IS NULL
          AND (SELECT col.board_id = _board_id AND col.archived_at IS NULL FROM columns col WHERE col.id = m.column_id)
        ORDER BY m.card_id
    );
BEGIN
    IF _filter <> '{}' THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                WHERE m.card_id = ANY ($1) AND m.left_at IS NULL AND %s ORDER BY m.card_id
            )', card_filter(_board_id, _user_id, _filter)
        ) INTO _ids USING _ids;
    END IF;
    RETURN _ids;
END $$;

-- source: db/functions/writes/lock_boards.sql
-- These are connection-level locks, so take them before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.
--
-- The wait is long enough for an ordinary batch on another instance to commit. For anything
-- longer, the caller gives up its connection and its other locks, and comes back.
CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql SET lock_timeout = '40ms' AS $$
DECLARE
    _salt     text := (SELECT lock_salt FROM secrets WHERE only_row);
    _board_id bigint;
BEGIN
    PERFORM replan_if_grown(), set_config('laneway.locked', _board_ids::text, false);
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(_salt, _board_id));
    END LOOP;
END $$;

-- A card can change boards or parents while a write waits for its locks. This stops a write
-- that reaches further than it locked, naming the board, so that it can start again.
-- Writers that take no locks, such as psql, are let through, as is a new board, which nobody else can see.
CREATE OR REPLACE FUNCTION check_locked(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _locked bigint[] := nullif(current_setting('laneway.locked', true), '');
BEGIN
    IF _locked IS NULL OR _board_id = ANY (_locked) THEN
        RETURN;
    ELSIF (SELECT rev > 0 FROM boards WHERE id = _board_id) THEN
        RAISE '%', _board_id USING ERRCODE = 'LW000';
    END IF;
END $$;

-- source: db/functions/mail/mail_queue.sql
-- Adds a job, so that some instance sends whatever is then due.
CREATE OR REPLACE FUNCTION wake_mail(_at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_mail', '{}', _at);
END $$;

-- How many mails of a kind were queued for an address lately, for the limits that keep anyone from being flooded.
CREATE OR REPLACE FUNCTION recent_mails(_kind text, _address text, _within interval) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM mails WHERE kind = _kind AND kind <> 'notification' AND lower(address) = lower(_address) AND created_at > now() - _within
$$;

-- Takes one mail that is due, first those that someone is waiting for. If its sender dies, it is due again in two minutes.
CREATE OR REPLACE FUNCTION claim_mail() RETURNS SETOF mails LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mails SET next_attempt_at = NULL, error = coalesce(error, 'It could not be sent in time.')
    WHERE id IN (SELECT id FROM mails WHERE next_attempt_at <= now() AND give_up_at < now() FOR UPDATE SKIP LOCKED);
    RETURN QUERY
    UPDATE mails m
    SET next_attempt_at = now() + interval '2 minutes', attempts = attempts + 1,
        address = coalesce((SELECT email FROM users WHERE id = m.user_id), address)
    WHERE id = (
        SELECT id FROM mails WHERE next_attempt_at <= now()
        ORDER BY kind NOT IN ('reset', 'test'), kind = 'notification', next_attempt_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING *;
END $$;

-- _error is null for a success. Returns whether the mail will be tried again.
-- A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_mail(_mail_id bigint, _attempt integer, _error text, _permanent boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _retry_at timestamptz := now() + least(interval '5 seconds' * 2 ^ least(_attempt - 1, 10), interval '15 minutes') * (0.9 + random() / 5);
BEGIN
    UPDATE mails
    SET error = _error, next_attempt_at = CASE WHEN _error IS NOT NULL AND NOT _permanent AND kind <> 'test' AND _retry_at < give_up_at THEN _retry_at END
    WHERE id = _mail_id AND attempts = _attempt
    RETURNING next_attempt_at INTO _retry_at;
    IF _retry_at IS NOT NULL THEN
        PERFORM wake_mail(_retry_at);
    END IF;
    RETURN _retry_at IS NOT NULL;
END $$;

CREATE OR REPLACE FUNCTION queue_test_mail(_credential_id bigint) RETURNS SETOF mails LANGUAGE plpgsql AS $$
DECLARE
    _actor bigint := authorize_admin_session(_credential_id);
BEGIN
    PERFORM wake_mail();
    RETURN QUERY INSERT INTO mails (kind, address, user_id, sender_id) SELECT 'test', email, id, id FROM users WHERE id = _actor RETURNING *;
END $$;

-- Keeps the admins' log, and a sender's list of invitations, current.
CREATE OR REPLACE FUNCTION signal_mail_outcome() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin OR id = NEW.sender_id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_outcome AFTER UPDATE ON mails
    FOR EACH ROW WHEN (OLD.error IS DISTINCT FROM NEW.error OR OLD.state <> NEW.state AND NEW.sender_id IS NOT NULL)
    EXECUTE FUNCTION signal_mail_outcome();

-- source: db/functions/cards/make_room.sql
-- Spreads out the cards around the spot just after (_position, _after_id), and returns
-- the position left free there. The window doubles until it can be made sparse, so the
-- cost follows the crowding and not the length of the column.
CREATE OR REPLACE FUNCTION make_room(_column_id bigint, _moving_id bigint, _position bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap     constant bigint := position_gap();
    _bound   constant bigint := position_bound();
    _reach   integer := 8;
    _below   bigint[]; -- card ids, nearest the spot first
    _above   bigint[];
    _floor   bigint;   -- the positions just outside the window, which stay put
    _ceiling bigint;
    _slots   integer;
    _step    bigint;
    _spot    bigint;
BEGIN
    LOOP
        SELECT coalesce((array_agg(card_id))[:_reach], '{}'), (array_agg(position))[_reach + 1] INTO _below, _floor
        FROM (
            SELECT card_id, position FROM memberships
            WHERE column_id = _column_id AND left_at IS NULL AND card_id IS DISTINCT FROM _moving_id
              AND (position, card_id) <= (_position, _after_id)
            ORDER BY position DESC, card_id DESC LIMIT _reach + 1
        ) nearest;
        SELECT coalesce((array_agg(card_id))[:_reach], '{}'), (array_agg(position))[_reach + 1] INTO _above, _ceiling
        FROM (
            SELECT card_id, position FROM memberships
            WHERE column_id = _column_id AND left_at IS NULL AND card_id IS DISTINCT FROM _moving_id
              AND (position, card_id) > (_position, _after_id)
            ORDER BY position, card_id LIMIT _reach + 1
        ) nearest;

        -- A window that reaches an end of the column can spread past it.
        _slots := cardinality(_below) + cardinality(_above) + 2;
        _floor := greatest(coalesce(_floor, _ceiling - _slots * _gap, 0), -_bound);
        _ceiling := least(coalesce(_ceiling, _floor + _slots * _gap), _bound);
        _step := (_ceiling - _floor) / _slots;

        -- Wider windows must come out sparser, or they would soon be needed again.
        EXIT WHEN _step >= least(_reach * 64, _gap / 2);
        _reach := _reach * 2;
    END LOOP;

    _spot := _floor + (cardinality(_below) + 1) * _step;
    UPDATE memberships m
    SET position = _spot + spread.distance * _step, respacings = respacings + 1
    FROM (
        SELECT id, -n AS distance FROM unnest(_below) WITH ORDINALITY AS below (id, n)
        UNION ALL
        SELECT id, n FROM unnest(_above) WITH ORDINALITY AS above (id, n)
    ) spread
    WHERE m.card_id = spread.id AND m.left_at IS NULL AND m.position <> _spot + spread.distance * _step;

    -- The moving card has changed places, so it must not keep its position by coincidence.
    RETURN _spot + (EXISTS (SELECT FROM memberships WHERE card_id = _moving_id AND left_at IS NULL AND position = _spot))::integer;
END $$;

-- source: db/functions/imports/match_people.sql
-- Says who a name from the board's file is, and adds them to the board. An address that no account has is awaited.
-- With neither, the name is nobody's again. Returns the member, if any. Their cards come with assign_imported_cards.
CREATE OR REPLACE FUNCTION match_imported_person(_actor bigint, _board_id bigint, _name text, _user_id bigint, _email text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _is_guest boolean;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    _user_id := coalesce(_user_id, (SELECT id FROM findable_accounts(_actor, _board_id) WHERE lower(email) = lower(_email)));
    IF _user_id IS NOT NULL THEN
        SELECT is_guest INTO _is_guest FROM users WHERE id = _user_id AND deactivated_at IS NULL;
        IF NOT FOUND THEN
            RAISE 'The account chosen for “%” does not exist, or is deactivated.', _name USING ERRCODE = 'LW003';
        END IF;
        PERFORM add_member(_board_id, _user_id, CASE WHEN _is_guest THEN 'commenter' ELSE 'editor' END::board_role)
        WHERE NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = _user_id);
    END IF;

    UPDATE imported_people SET user_id = _user_id, awaited_email = CASE WHEN _user_id IS NULL THEN _email END
    WHERE board_id = _board_id AND name = _name;
    IF NOT FOUND THEN
        RAISE 'The import named nobody “%”.', _name USING ERRCODE = 'LW003';
    END IF;
    PERFORM announce_members(ARRAY[_board_id]);
    RETURN _user_id;
END $$;

-- Gives a matched member the cards that show their name, so many at a time that the board is not held up.
-- Returns whether there may be more. The caller authorizes.
CREATE OR REPLACE FUNCTION hand_over_cards(_board_id bigint, _name text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _most     constant integer := 500;
    _user_id  bigint := (SELECT user_id FROM imported_people WHERE board_id = _board_id AND name = _name);
    _card_ids bigint[];
BEGIN
    IF _user_id IS NULL THEN
        RETURN false;
    END IF;
    _card_ids := ARRAY(SELECT id FROM cards WHERE board_id = _board_id AND old_assignees <> '{}' AND old_assignees @> ARRAY[_name] LIMIT _most);
    UPDATE cards SET old_assignees = array_remove(old_assignees, _name) WHERE id = ANY (_card_ids);
    INSERT INTO card_assignees (board_id, card_id, user_id) SELECT _board_id, unnest(_card_ids), _user_id ON CONFLICT DO NOTHING;
    RETURN cardinality(_card_ids) = _most;
END $$;

CREATE OR REPLACE FUNCTION assign_imported_cards(_actor bigint, _board_id bigint, _name text) RETURNS boolean LANGUAGE sql AS $$
    SELECT hand_over_cards(authorize(_actor, _board_id, 'owner'), _name)
$$;

-- Joining must stay quick, so cards beyond one chunk wait for an owner.
CREATE OR REPLACE FUNCTION match_awaited_members() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _matched record;
BEGIN
    FOR _matched IN
        UPDATE imported_people p SET user_id = m.user_id, awaited_email = NULL
        FROM new_rows m JOIN users u ON u.id = m.user_id
        WHERE p.board_id = m.board_id AND p.awaited_email IS NOT NULL AND lower(p.awaited_email) = lower(u.email)
        RETURNING p.board_id, p.name
    LOOP
        PERFORM hand_over_cards(_matched.board_id, _matched.name);
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER match_awaited AFTER INSERT ON members
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION match_awaited_members();

-- A card's names can be filtered and matched on the board that it moves to.
CREATE OR REPLACE FUNCTION carry_old_assignees() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO imported_people (board_id, name) SELECT NEW.board_id, unnest(NEW.old_assignees) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER carry_old_assignees AFTER UPDATE OF board_id ON cards
    FOR EACH ROW WHEN (NEW.old_assignees <> '{}') EXECUTE FUNCTION carry_old_assignees();

-- source: db/functions/access/member_counts.sql
-- The count is stored, since a change to a team would otherwise count every member of each of its boards.
CREATE OR REPLACE FUNCTION add_to_member_counts(_board_ids bigint[], _sign integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _most bigint;
BEGIN
    PERFORM FROM boards WHERE id = ANY (_board_ids) ORDER BY id FOR NO KEY UPDATE; -- in order, so that two changes cannot deadlock
    WITH counted AS (
        UPDATE boards b SET member_count = member_count + _sign * people
        FROM (SELECT id, count(*) AS people FROM unnest(_board_ids) AS id GROUP BY id) changed WHERE b.id = changed.id
        RETURNING member_count
    )
    SELECT max(member_count) INTO _most FROM counted;
    IF _sign > 0 AND _most > 5000 THEN
        RAISE 'A board can have at most 5000 members.' USING ERRCODE = 'LW009';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION count_members() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        PERFORM add_to_member_counts(ARRAY[OLD.board_id], -1), add_to_member_counts(ARRAY[NEW.board_id], 1);
    ELSE
        PERFORM add_to_member_counts(ARRAY(SELECT board_id FROM changed_rows), CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON members REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION count_members();
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON members REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION count_members();
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE OF board_id ON members FOR EACH ROW EXECUTE FUNCTION count_members();

-- source: db/functions/access/members.sql
CREATE OR REPLACE FUNCTION set_member(_actor bigint, _board_id bigint, _user_id bigint, _role board_role)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    INSERT INTO members (board_id, user_id, direct_role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET direct_role = _role WHERE members.direct_role IS DISTINCT FROM _role;
END $$;

-- For joining a board: gives a direct grant to someone who has none, and returns whether it did. The caller authorizes.
CREATE OR REPLACE FUNCTION add_member(_board_id bigint, _user_id bigint, _role board_role) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO members (board_id, user_id, direct_role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET direct_role = _role WHERE members.direct_role IS NULL;
    RETURN FOUND;
END $$;

-- Anyone may leave; only an owner removes others. Their open cards go to the successor, if one is named.
-- Someone who is also on the board through a team loses only their direct grant, and keeps their cards.
CREATE OR REPLACE FUNCTION remove_member(_actor bigint, _board_id bigint, _user_id bigint, _successor_id bigint DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, CASE WHEN _user_id = _actor THEN 'viewer' ELSE 'owner' END::board_role,
                      _even_if_archived => true);
    IF _successor_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'editor');
        IF _successor_id = _user_id OR NOT EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _successor_id) THEN
            RAISE 'Cards can be handed only to another active member of the board.' USING ERRCODE = 'LW003';
        END IF;
        PERFORM tag_cards(_actor, open_cards_of(_board_id, _user_id), '{}', '{}', ARRAY[_successor_id], '{}');
    END IF;
    UPDATE members SET direct_role = NULL
    WHERE board_id = _board_id AND user_id = _user_id AND direct_role IS NOT NULL AND team_role IS NOT NULL AND _successor_id IS NULL;
    IF NOT FOUND THEN
        DELETE FROM members WHERE board_id = _board_id AND user_id = _user_id; -- refused while a team has them here
    END IF;
    IF NOT FOUND THEN
        RAISE 'There is no such member.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- The member's cards that are not archived, finished or dropped.
CREATE OR REPLACE FUNCTION open_cards_of(_board_id bigint, _user_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT a.card_id FROM card_assignees a
        JOIN memberships m ON m.card_id = a.card_id AND m.left_at IS NULL
        JOIN columns col ON col.id = m.column_id
        WHERE a.board_id = _board_id AND a.user_id = _user_id AND col.kind IN ('todo', 'doing') AND col.deleted_at IS NULL)
$$;

CREATE OR REPLACE FUNCTION is_active_owner(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id AND role = 'owner');
END $$;

CREATE OR REPLACE FUNCTION keep_an_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = OLD.board_id AND deleted_at IS NULL)
       AND NOT EXISTS (SELECT FROM board_access WHERE board_id = OLD.board_id AND role = 'owner') THEN
        RAISE 'A board needs an active owner. Make someone else an owner first.' USING ERRCODE = 'LW007';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_owner AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION keep_an_owner();

-- source: db/functions/cards/mentions.sql
-- The board's members whose @handle, or whose team's, is in a text, outside code. ui/markdown/mention-marks.ts has the same rule.
-- A handle ends where its word does or, since some scripts put no space between words, before a letter of
-- Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean. The longest handle that fits is the one meant.
CREATE OR REPLACE FUNCTION mentioned_user_ids(_board_id bigint, _text text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    WITH words AS (
        SELECT DISTINCT fold_text(left(found[1], 100)) AS word
        FROM regexp_matches(regexp_replace(_text, '`[^`]*`', ' ', 'g'), '(?<![A-Za-z0-9/])@(' || handle_pattern() || ')', 'g') AS found
    )
    SELECT DISTINCT unnest(longest.user_ids)
    FROM words
    CROSS JOIN LATERAL (
        SELECT array_agg(named.id) AS user_ids
        FROM generate_series(1, length(word)) AS size
        CROSS JOIN LATERAL (
            SELECT id FROM users WHERE handle = left(word, size)
            UNION ALL
            SELECT m.user_id FROM teams t JOIN team_members m ON m.team_id = t.id WHERE t.handle = left(word, size)
        ) named
        JOIN board_access m ON m.board_id = _board_id AND m.user_id = named.id
        WHERE substr(word, size + 1) ~ '^-*($|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff])'
        GROUP BY size ORDER BY size DESC LIMIT 1
    ) longest
$$;

-- source: db/functions/cards/move_card.sql
-- Last write wins: a move names a neighbour, needs no version, and raises none.
-- _position is for an undo, which has found the place already.
CREATE OR REPLACE FUNCTION move_card(
    _actor bigint, _card_id bigint, _column_id bigint, _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL,
    _position bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor');
    _to_board   bigint;
    _now        timestamptz;
BEGIN
    SELECT board_id INTO _to_board FROM columns WHERE id = _column_id AND archived_at IS NULL;
    IF _to_board IS DISTINCT FROM _from_board THEN
        _to_board := authorize_column(_actor, _column_id, 'editor');
    END IF;
    _position := coalesce(_position, find_position(_column_id, _card_id, _before_id, _after_id));

    -- By card and never by id: all boards' new rows share the last page of that index, and reading it would make them conflict.
    UPDATE memberships SET
        position = CASE WHEN column_id = _column_id THEN _position ELSE position END,
        left_at  = CASE WHEN column_id <> _column_id THEN greatest(clock_timestamp(), entered_at) END
    WHERE card_id = _card_id AND left_at IS NULL AND (column_id, position) <> (_column_id, _position)
    RETURNING left_at INTO _now;
    IF _now IS NULL THEN
        RETURN; -- it stays in its column
    END IF;

    IF _to_board <> _from_board THEN
        PERFORM change_card_board(_card_id, _to_board);
    END IF;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_to_board, _column_id, _card_id, _position, _now, _actor);
END $$;

-- source: db/functions/cards/move_together.sql
-- Makes several people's moves, each of another card, as move_card would one after another. The simple ones take three
-- statements in all, so the caller must have locked the boards. Returns null, or for each move null or its refusal.
-- An anchor's side is 'before', 'after', or '' if there is none.
CREATE OR REPLACE FUNCTION move_together(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _sides text[], _anchor_ids bigint[])
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _command  bigint := current_command();
    _simple   record;
    _refusals jsonb[];
    _detail   text;
BEGIN
    SELECT count(*), array_agg(actor) AS actors, array_agg(card_id) AS card_ids, array_agg(column_id) AS column_ids, array_agg(position) AS positions
    INTO _simple
    FROM simple_moves(_actors, _card_ids, _column_ids, _sides, _anchor_ids);
    IF _simple.count > 0 THEN
        PERFORM begin_together(_simple.card_ids, _simple.actors),
                make_simple_moves(_simple.actors, _simple.card_ids, _simple.column_ids, _simple.positions), end_together();
        _command := _command + _simple.count;
    END IF;

    FOR _i IN 1..cardinality(_card_ids) LOOP
        CONTINUE WHEN _card_ids[_i] = ANY (_simple.card_ids);
        _command := set_config('laneway.command', _command::text, true)::bigint + 1;
        BEGIN
            PERFORM move_card(_actors[_i], _card_ids[_i], _column_ids[_i],
                CASE _sides[_i] WHEN 'before' THEN _anchor_ids[_i] END, CASE _sides[_i] WHEN 'after' THEN _anchor_ids[_i] END);
        EXCEPTION WHEN SQLSTATE 'LW000' THEN -- which stands for all of our rules
            GET STACKED DIAGNOSTICS _detail = PG_EXCEPTION_DETAIL;
            _refusals := coalesce(_refusals, array_fill(NULL::jsonb, ARRAY[cardinality(_card_ids)]));
            _refusals[_i] := jsonb_build_object('code', SQLSTATE, 'message', SQLERRM, 'detail', _detail);
        END;
    END LOOP;
    RETURN to_jsonb(_refusals);
END $$;

-- source: db/functions/mail/notification_mail.sql
-- The next 8:00 in the zone, or in UTC if this server lacks the zone, as it may after a restore.
CREATE OR REPLACE FUNCTION next_digest_at(_time_zone text, _after timestamptz) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (((_after AT TIME ZONE _time_zone) - interval '8 hours')::date + 1 + time '08:00') AT TIME ZONE _time_zone;
EXCEPTION WHEN invalid_parameter_value THEN
    RETURN next_digest_at('UTC', _after);
END $$;

-- Queues a mail for each person who has left something unread for _delay, unless one is waiting for them.
CREATE OR REPLACE FUNCTION queue_notification_mails(_delay interval) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO mails (kind, address, user_id, next_attempt_at, give_up_at)
    SELECT 'notification', r.email, r.user_id, due_at, due_at + interval '1 day'
    FROM mail_recipients r,
    LATERAL (SELECT CASE r.frequency WHEN 'daily' THEN next_digest_at(r.time_zone, now()) ELSE now() END) AS due (due_at),
    LATERAL (
        SELECT FROM inbox_entries e
        WHERE e.user_id = r.user_id AND e.read_at IS NULL AND e.mailed_at IS NULL AND e.created_at BETWEEN r.since AND now() - _delay
        LIMIT 1
    ) AS unread
    WHERE r.frequency <> 'never'
      AND NOT EXISTS (SELECT FROM mails WHERE user_id = r.user_id AND kind = 'notification' AND next_attempt_at IS NOT NULL)
    ORDER BY r.user_id
    ON CONFLICT DO NOTHING;
END $$;

-- Gives the mail whatever its recipient has not read or been mailed, however new. An item's mailed_at is its mail's
-- created_at, by which a later attempt finds it again.
CREATE OR REPLACE FUNCTION gather_notifications(_mail_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _mail record;
BEGIN
    SELECT m.user_id, m.created_at, r.since INTO _mail FROM mails m JOIN mail_recipients r USING (user_id) WHERE m.id = _mail_id;
    UPDATE inbox_items SET mailed_at = _mail.created_at
    WHERE id IN (
        SELECT id FROM inbox_items WHERE user_id = _mail.user_id AND read_at IS NULL AND mailed_at IS NULL AND created_at >= _mail.since
        FOR NO KEY UPDATE SKIP LOCKED
    );
END $$;

-- A null zone stays as it is.
CREATE OR REPLACE FUNCTION set_mail_preferences(_user_id bigint, _frequency text, _time_zone text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF _time_zone IS NOT NULL THEN
        _time_zone := board_zone_name(_time_zone);
    END IF;
    INSERT INTO mail_preferences AS p (user_id, frequency, time_zone) VALUES (_user_id, _frequency, coalesce(_time_zone, 'UTC'))
    ON CONFLICT (user_id) DO UPDATE SET frequency = _frequency, time_zone = coalesce(_time_zone, p.time_zone),
        since = CASE WHEN p.frequency = 'never' THEN now() ELSE p.since END;
    -- The next sweep queues it again, for its new time.
    DELETE FROM mails WHERE user_id = _user_id AND kind = 'notification' AND next_attempt_at IS NOT NULL AND attempts = 0;
    PERFORM signal_ids('users', ARRAY[_user_id]);
END $$;

CREATE OR REPLACE FUNCTION unsubscribe(_secret_hash bytea) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_mail_preferences(user_id, 'never', NULL) FROM unsubscribe_links WHERE secret_hash = _secret_hash AND expires_at > now();
    IF NOT FOUND THEN
        RAISE 'This link is incomplete or has expired. Turn mail off under Your account.' USING ERRCODE = 'LW080';
    END IF;
END $$;

-- source: db/functions/inbox/notify_watchers.sql
-- Watchers are told after the commit, from the record, so a write does nothing for them.

-- Turns the next part of a board's record into items. It locks cards in no useful order, so when it meets a writer
-- it gives way and leaves its cursor for the next round. Otherwise the writer could be a deadlock's victim.
CREATE OR REPLACE FUNCTION notify_watchers(_cursor_id bigint) RETURNS void LANGUAGE plpgsql SET lock_timeout = '50ms' AS $$
DECLARE
    _board_id bigint;
    _last_rev bigint;
    _places   record_place[];
    _news     new_inbox_item[];
    _written  integer;
BEGIN
    -- Comments are never merged, so only a few are taken at a time.
    SELECT b.id, least(b.rev, (
        SELECT rev FROM changes WHERE board_id = b.id AND rev >= c.rev AND field = 'comment' ORDER BY rev OFFSET 50 LIMIT 1))
    INTO _board_id, _last_rev
    FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE c.id = _cursor_id;

    _places := advance_cursor(_cursor_id, _last_rev, 20000);
    IF cardinality(_places) > 0 THEN
        _news := board_news(_board_id, _places[1], _places[cardinality(_places)]);
    END IF;
    IF cardinality(_news) > 0 THEN
        _written := add_to_inboxes(withdraw_undone_moves(detach_departed_cards(items_for_watchers(_board_id, _news))));
        -- Resting in proportion keeps this to a few percent of a core, and lets more of a busy board's changes merge.
        UPDATE record_cursors SET resume_at = clock_timestamp() + least(_written, 10000) * interval '1 ms' WHERE id = _cursor_id;
    END IF;
EXCEPTION WHEN lock_not_available OR foreign_key_violation THEN -- or the writer has just deleted what an item is about
    RETURN;
END $$;

-- What watchers hear of in a part of the record, as items for nobody yet. Of one person's repeats on a card, only the last is left.
-- A move and its undoing cancel out.
CREATE OR REPLACE FUNCTION board_news(_board_id bigint, _first record_place, _last record_place)
RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    RETURN ARRAY(
        WITH events AS MATERIALIZED (
            SELECT card_id, actor_id, actor_name, at, rev, command, new_id, new_value, CASE field WHEN 'comment' THEN new_id END AS comment_id,
                   CASE field
                       WHEN 'column' THEN CASE type WHEN 'card.moved' THEN 'moved' END
                       WHEN 'left' THEN 'left'
                       WHEN 'comment' THEN CASE type WHEN 'card.commented' THEN 'comment' END
                       WHEN 'blocked' THEN CASE new_value WHEN 'true' THEN 'blocked' ELSE 'unblocked' END
                       WHEN 'open_blockers' THEN CASE WHEN type IS NOT NULL AND card_is_open(card_id)
                           THEN CASE new_value WHEN '0' THEN 'blockers_cleared' ELSE 'blockers_open' END END
                       WHEN 'archived' THEN CASE new_value WHEN 'true' THEN 'archived' ELSE 'restored' END
                       WHEN 'due_date' THEN 'due_changed'
                   END AS kind
            FROM card_events
            WHERE board_id = _board_id AND (rev, command, card_id) >= (_first.rev, _first.command, _first.card_id)
              AND (rev, command, card_id) <= (_last.rev, _last.command, _last.card_id)
              AND rev NOT IN (SELECT rev FROM reimports WHERE board_id = _board_id AND rev BETWEEN _first.rev AND _last.rev)
        ), cancelled AS (
            SELECT u.card_id, unnest(ARRAY[u.moved_at, u.undone_at]) AS at, 'moved' AS kind
            FROM undone_moves u
            WHERE u.card_id = ANY (ARRAY(SELECT card_id FROM events WHERE kind = 'moved'))
              AND (u.card_id, u.moved_at) IN (SELECT card_id, at FROM events) AND (u.card_id, u.undone_at) IN (SELECT card_id, at FROM events)
        )
        SELECT (NULL, _board_id, kind, card_id, NULL, comment_id, coalesce(CASE kind
                    WHEN 'moved' THEN (SELECT name::text FROM columns WHERE id = e.new_id)
                    WHEN 'blocked' THEN c.blocked_reason
                    WHEN 'due_changed' THEN new_value
                    WHEN 'left' THEN new_value
                END, ''), 1, actor_id, actor_name, at, rev, command, repeated)::new_inbox_item
        FROM (
            SELECT DISTINCT ON (card_id, kind, comment_id, actor_id) *, count(*) OVER (PARTITION BY card_id, kind) > 1 AS repeated
            FROM events WHERE kind IS NOT NULL AND (card_id, at, kind) NOT IN (SELECT * FROM cancelled)
            ORDER BY card_id, kind, comment_id, actor_id, at DESC
        ) e
        JOIN cards c ON c.id = e.card_id
        WHERE (comment_id IS NULL OR (SELECT true FROM comments WHERE id = e.comment_id)) AND (kind <> 'left' OR c.board_id <> _board_id));
END $$;

-- Addresses the news. Most of a board's watchers hear all of it, so their items are worked out once, for
-- the user null, and copied at the end. The cost is then the news plus the watchers, and not their product.
CREATE OR REPLACE FUNCTION items_for_watchers(_board_id bigint, _news new_inbox_item[])
RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _hear_all bigint[] := ARRAY(
        SELECT user_id FROM board_watches WHERE board_id = _board_id AND since <= (SELECT min(at) FROM unnest(_news))
        EXCEPT SELECT actor_id FROM unnest(_news)
        EXCEPT SELECT user_id FROM card_watches WHERE NOT watching AND card_id = ANY (ARRAY(SELECT card_id FROM unnest(_news))));
    _items new_inbox_item[];
BEGIN
    _items := merge_batches(ARRAY(
        WITH hear_some AS MATERIALIZED (
            SELECT user_id, since FROM board_watches WHERE board_id = _board_id AND user_id NOT IN (SELECT unnest(_hear_all))
        )
        SELECT DISTINCT ON (w.user_id, n.card_id, n.kind, n.comment_id) addressed_to(w.user_id, n)
        FROM unnest(_news) n CROSS JOIN LATERAL (
            SELECT NULL::bigint WHERE _hear_all <> '{}'
            UNION ALL
            SELECT user_id FROM card_watches
            WHERE card_id = n.card_id AND watching AND since <= n.at AND user_id NOT IN (SELECT unnest(_hear_all))
            UNION ALL
            SELECT user_id FROM hear_some h
            WHERE since <= n.at AND NOT EXISTS (SELECT FROM card_watches WHERE card_id = n.card_id AND user_id = h.user_id AND NOT watching)
        ) w (user_id)
        WHERE (w.user_id = n.actor_id) IS NOT TRUE
        ORDER BY w.user_id, n.card_id, n.kind, n.comment_id, n.at DESC));

    IF (SELECT sum(CASE WHEN user_id IS NULL THEN cardinality(_hear_all) ELSE 1 END) FROM unnest(_items)) > 2000 THEN
        _items := summarize_items(_items);
    END IF;
    RETURN ARRAY(
        SELECT addressed_to(reader.id, i)
        FROM unnest(_items) i, unnest(CASE WHEN i.user_id IS NULL THEN _hear_all ELSE ARRAY[i.user_id] END) AS reader (id));
END $$;

CREATE OR REPLACE FUNCTION addressed_to(_user_id bigint, i new_inbox_item) RETURNS new_inbox_item LANGUAGE sql IMMUTABLE AS $$
    SELECT (_user_id, i.board_id, i.kind, i.card_id, i.note_id, i.comment_id, i.detail, i.card_count,
            i.actor_id, i.actor_name, i.at, i.rev, i.command, i.repeated)::new_inbox_item
$$;

-- That a card has left is news about its old board, since its watchers may not see the new one. Whoever hears of its arrival needs none.
CREATE OR REPLACE FUNCTION detach_departed_cards(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT (user_id, board_id, kind, CASE WHEN kind <> 'left' THEN card_id END, note_id, comment_id, detail, card_count,
                actor_id, actor_name, at, rev, command, repeated)::new_inbox_item
        FROM unnest(_items) i
        WHERE kind <> 'left' OR (SELECT watching FROM card_watchers w WHERE (w.card_id, w.user_id) = (i.card_id, i.user_id)) IS NOT TRUE);
END $$;

-- For when there is too much to write, or to read: whoever has many items gets one that counts them, and the comments.
CREATE OR REPLACE FUNCTION summarize_items(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        WITH items AS (
            SELECT i AS item, i.*,
                   comment_id IS NULL AND count(*) FILTER (WHERE comment_id IS NULL) OVER (PARTITION BY user_id) > most_items_at_once() AS counted
            FROM unnest(_items) i
        )
        SELECT item FROM items WHERE NOT counted
        UNION ALL
        SELECT (user_id, board_id, 'changes', NULL, NULL, NULL, '', sum(card_count), NULL, NULL, max(at), NULL, NULL, true)::new_inbox_item
        FROM items WHERE counted GROUP BY user_id, board_id);
END $$;

-- source: db/functions/links/open_blockers.sql
-- A blocker holds other cards up while it is unfinished, and neither it nor its column nor its board is archived.
CREATE OR REPLACE FUNCTION card_is_open(_card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM columns col
        WHERE id = (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL)
          AND kind IN ('todo', 'doing') AND archived_at IS NULL AND (SELECT archived_at IS NULL FROM boards WHERE id = col.board_id));
END $$;

-- Announcing first locks the boards' rows, so that writers outside SERIALIZABLE count in turn.
CREATE OR REPLACE FUNCTION count_open_blockers(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, array_agg(id)) FROM cards WHERE id = ANY (_card_ids) GROUP BY board_id ORDER BY board_id;
    UPDATE cards c SET open_blockers = counted.links
    FROM (
        SELECT id, (SELECT count(*) FROM card_links WHERE card_id = id AND kind = 'blocked_by' AND blocking) AS links
        FROM unnest(_card_ids) AS id
    ) counted
    WHERE c.id = counted.id AND c.open_blockers <> counted.links;
END $$;

-- Passes on to the cards that they block whether these cards, all of one board, are open now.
CREATE OR REPLACE FUNCTION refresh_blockers(_board_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor     text := current_setting('laneway.actor', true);
    _here      bigint[];
    _elsewhere bigint[];
BEGIN
    WITH changed AS (
        UPDATE card_links SET blocking = NOT blocking
        WHERE other_id = ANY (_card_ids) AND kind = 'blocked_by' AND blocking <> card_is_open(other_id)
        RETURNING card_id
    )
    SELECT array_agg(id) FILTER (WHERE board_id = _board_id), array_agg(id) FILTER (WHERE board_id <> _board_id) INTO _here, _elsewhere
    FROM cards WHERE id = ANY (ARRAY(SELECT card_id FROM changed));

    IF _here IS NOT NULL THEN
        PERFORM count_open_blockers(_here);
    END IF;
    IF _elsewhere IS NOT NULL THEN -- another board is not told who works on this one
        PERFORM act_as(NULL);
        PERFORM count_open_blockers(_elsewhere);
        PERFORM set_config('laneway.actor', coalesce(_actor, ''), true);
    END IF;
END $$;

-- Every move comes here, and one of a card that blocks nothing costs one index probe. record_membership has locked the board's row.
CREATE OR REPLACE FUNCTION follow_moved_blocker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        PERFORM refresh_blockers(board_id, ARRAY[card_id]) FROM new_rows n
        WHERE left_at IS NULL AND (SELECT true FROM card_links WHERE other_id = n.card_id AND kind = 'blocked_by' LIMIT 1);
    ELSE
        PERFORM refresh_blockers(NEW.board_id, ARRAY[NEW.card_id]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_blocker_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_moved_blocker();
CREATE OR REPLACE TRIGGER follow_blocker AFTER UPDATE OF card_id, column_id ON memberships
    FOR EACH ROW WHEN (NEW.left_at IS NULL) EXECUTE FUNCTION follow_moved_blocker();

-- For a card, a column or a board that is archived or restored, and a column that changes its kind.
CREATE OR REPLACE FUNCTION follow_blockers_within() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM announce(NEW.board_id, ARRAY[NEW.id]);
        PERFORM refresh_blockers(NEW.board_id, ARRAY[NEW.id]);
    ELSIF TG_TABLE_NAME = 'columns' THEN
        PERFORM announce(NEW.board_id, NULL);
        PERFORM refresh_blockers(NEW.board_id, ARRAY(SELECT card_id FROM memberships WHERE column_id = NEW.id AND left_at IS NULL));
    ELSE
        PERFORM refresh_blockers(NEW.id, ARRAY(SELECT id FROM cards WHERE board_id = NEW.id AND archived_at IS NULL));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF archived_at ON cards
    FOR EACH ROW WHEN (OLD.archived_at IS DISTINCT FROM NEW.archived_at) EXECUTE FUNCTION follow_blockers_within();
CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF kind, archived_at ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.archived_at) IS DISTINCT FROM (NEW.kind, NEW.archived_at)) EXECUTE FUNCTION follow_blockers_within();
CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF archived_at ON boards
    FOR EACH ROW WHEN (OLD.archived_at IS DISTINCT FROM NEW.archived_at) EXECUTE FUNCTION follow_blockers_within();

-- source: db/functions/trees/parent.sql
-- Linking takes the editor role at both ends. Either end may unlink: the child's with a
-- null parent here, and the parent's with detach_child.
CREATE OR REPLACE FUNCTION set_parent(_actor bigint, _card_id bigint, _parent_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF _parent_id IS NOT DISTINCT FROM (SELECT parent_id FROM cards WHERE id = _card_id) THEN
        RETURN;
    ELSIF _parent_id IS NOT NULL THEN
        PERFORM authorize_card(_actor, _parent_id, 'editor');
    END IF;
    UPDATE cards SET parent_id = _parent_id WHERE id = _card_id;
END $$;

CREATE OR REPLACE FUNCTION detach_child(_actor bigint, _parent_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_child(_actor, _parent_id, _card_id);
    UPDATE cards SET parent_id = NULL WHERE id = _card_id;
END $$;

-- For what a parent's editors may do to a child, even one that they cannot see.
CREATE OR REPLACE FUNCTION authorize_child(_actor bigint, _parent_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _parent_id, 'editor');
    IF NOT EXISTS (SELECT FROM child_links WHERE card_id = _card_id AND parent_id = _parent_id) THEN
        RAISE 'The card has no such child.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- set_share, asked for from the child's end.
CREATE OR REPLACE FUNCTION set_own_share(_actor bigint, _card_id bigint, _share integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_id bigint := (SELECT parent_id FROM cards WHERE id = _card_id);
BEGIN
    PERFORM authorize_card(_actor, _card_id, CASE WHEN _parent_id IS NULL THEN 'editor' ELSE 'viewer' END::board_role);
    IF _parent_id IS NULL THEN
        IF _share IS NOT NULL THEN
            RAISE 'Only a card with a parent has a share.' USING ERRCODE = 'LW003';
        END IF;
    ELSIF NOT EXISTS (SELECT FROM cards c JOIN board_access m USING (board_id) WHERE c.id = _parent_id AND m.user_id = _actor) THEN
        RAISE 'A share needs the editor role on the parent''s board.' USING ERRCODE = 'LW002';
    ELSE
        PERFORM set_share(_actor, _parent_id, _card_id, _share);
    END IF;
END $$;

-- source: db/functions/accounts/passwords.sql
-- Also ends the user's other ways to sign in, since whoever knew the old password could have set them up.
CREATE OR REPLACE FUNCTION set_password(_user_id bigint, _password_hash text, _spared_credentials bigint[] DEFAULT '{}')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE users SET password_hash = _password_hash WHERE id = _user_id;
    DELETE FROM credentials WHERE user_id = _user_id AND id <> ALL (_spared_credentials);
    DELETE FROM identities WHERE user_id = _user_id;
    DELETE FROM reset_links WHERE user_id = _user_id;
END $$;

-- _old_hash is the one that the caller's password was checked against.
CREATE OR REPLACE FUNCTION change_password(_credential_id bigint, _old_hash text, _new_hash text, _keep_api_tokens boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    PERFORM lock_user_by_password(_user_id, sha256(convert_to(_old_hash, 'UTF8')));
    PERFORM set_password(_user_id, _new_hash,
        _credential_id || ARRAY(SELECT id FROM credentials WHERE user_id = _user_id AND kind <> 'session' AND _keep_api_tokens));
END $$;

-- Locks a user whose password was checked a moment ago. Raises if it has changed since, or they were deactivated.
CREATE OR REPLACE FUNCTION lock_user_by_password(_user_id bigint, _hash_digest bytea) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM users
    WHERE id = _user_id AND sha256(convert_to(password_hash, 'UTF8')) = _hash_digest AND deactivated_at IS NULL
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'That password no longer opens the account.' USING ERRCODE = 'LW024';
    END IF;
END $$;

-- Replaces the user's last link. Returns when the new one expires.
CREATE OR REPLACE FUNCTION create_reset_link(_credential_id bigint, _user_id bigint, _secret_hash bytea)
RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
    _actor      bigint := authorize_admin_session(_credential_id, _user_id);
    _expires_at timestamptz;
BEGIN
    IF NOT lock_user(_user_id) THEN
        RAISE 'The account is deactivated. Reactivate it first.' USING ERRCODE = 'LW022';
    END IF;
    DELETE FROM reset_links WHERE user_id = _user_id;
    INSERT INTO reset_links (user_id, secret_hash, made_by) VALUES (_user_id, _secret_hash, _actor)
    RETURNING expires_at INTO _expires_at;
    RETURN _expires_at;
END $$;

-- Uses up the link, and returns its user.
CREATE OR REPLACE FUNCTION use_reset_link(_secret_hash bytea, _password_hash text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    PERFORM lock_user(user_id) FROM reset_links WHERE secret_hash = _secret_hash;
    _user_id := user_of_reset_link(_secret_hash);
    PERFORM use_up_link('reset_links', _secret_hash, _user_id);
    PERFORM set_password(_user_id, _password_hash);
    RETURN _user_id;
END $$;

CREATE OR REPLACE FUNCTION user_of_reset_link(_secret_hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    SELECT user_id INTO _user_id FROM reset_links WHERE secret_hash = _secret_hash AND expires_at > clock_timestamp();
    IF NOT FOUND THEN
        RAISE 'This link has been used, replaced or has expired. Ask for a new one.' USING ERRCODE = 'LW021';
    END IF;
    RETURN _user_id;
END $$;

-- source: db/functions/listing/people_pages.sql
-- Pages of people and teams, by name. They are planned with their values in place, as in card_filter.sql.

-- The ids of the next users u after (_after_name, _after_id) who pass a condition.
CREATE OR REPLACE FUNCTION user_ids_by_name(_condition text, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format(
        'SELECT ARRAY(SELECT u.id FROM users u WHERE %s AND (fold_text(u.name), u.id) > ($1, $2) ORDER BY fold_text(u.name), u.id LIMIT $3)', _condition
    ) INTO _ids USING _after_name, _after_id, _limit;
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION user_name_condition(_query text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE _query WHEN '' THEN 'true' ELSE format('fold_text(u.name || '' @'' || u.handle) LIKE %L', like_pattern(fold_text(_query))) END
$$;

-- True of the users whom a query selects. A few are named, so that they are sorted, and for many the index of names is walked.
CREATE OR REPLACE FUNCTION user_group_condition(_select text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _many constant integer := 300;
    _ids  bigint[];
BEGIN
    EXECUTE format('SELECT ARRAY(%s LIMIT %s)', _select, _many) INTO _ids;
    RETURN CASE WHEN cardinality(_ids) < _many THEN in_condition('u.id', _ids) ELSE format('u.id IN (%s)', _select) END;
END $$;

-- For a group in two parts, such as a team's maintainers and then the others. _rows is the FROM and WHERE of its rows, which have a user_id.
CREATE OR REPLACE FUNCTION group_page_ids(
    _rows text, _in_first_part text, _query text, _after_first_part boolean, _after_name text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _part text;
    _ids  bigint[] := '{}';
BEGIN
    FOREACH _part IN ARRAY (ARRAY[_in_first_part, negated(_in_first_part)])[1 + _after_first_part::integer:] LOOP
        _ids := _ids || user_ids_by_name(
            user_name_condition(_query) || ' AND ' || user_group_condition(format('SELECT user_id %s AND %s', _rows, _part)),
            _after_name, _after_id, _limit - cardinality(_ids));
        _after_name := '';
        _after_id := 0;
    END LOOP;
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION member_page_ids(_board_id bigint, _query text, _after_team_only boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT group_page_ids('FROM members WHERE board_id = ' || _board_id, 'direct_role IS NOT NULL', _query, _after_team_only, _after_name, _after_id, _limit)
$$;

CREATE OR REPLACE FUNCTION team_member_page_ids(_team_id bigint, _query text, _after_other boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT group_page_ids('FROM team_members WHERE team_id = ' || _team_id, 'maintainer', _query, _after_other, _after_name, _after_id, _limit)
$$;

-- An address must be given whole, so that this reveals nobody's.
CREATE OR REPLACE FUNCTION found_user_ids(_actor bigint, _query text, _limit integer) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN user_ids_by_name(format(
        'u.deactivated_at IS NULL AND (lower(u.email) = lower(%L) OR %s) AND can_see_user(%s, u.id)', _query, user_name_condition(_query), _actor
    ), '', 0, _limit);
END $$;

CREATE OR REPLACE FUNCTION account_page_ids(_query text, _after_name text, _after_id bigint, _limit integer) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT user_ids_by_name(
        CASE _query WHEN '' THEN 'true' ELSE format('fold_text(u.name || '' @'' || u.handle || '' '' || u.email) LIKE %L', like_pattern(fold_text(_query))) END,
        _after_name, _after_id, _limit)
$$;

-- The user's own teams come first.
CREATE OR REPLACE FUNCTION team_page_ids(_user_id bigint, _query text, _after_other boolean, _after_name text, _after_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    _own   bigint[] := ARRAY(SELECT team_id FROM team_members WHERE user_id = _user_id);
    _other boolean;
    _ids   bigint[] := '{}';
BEGIN
    FOREACH _other IN ARRAY (ARRAY[false, true])[1 + _after_other::integer:] LOOP
        _ids := _ids || ARRAY(
            SELECT id FROM teams
            WHERE CASE WHEN _other THEN id <> ALL (_own) ELSE id = ANY (_own) END AND (fold_text(name), id) > (_after_name, _after_id)
              AND (_query = '' OR fold_text(name || ' @' || handle) LIKE like_pattern(fold_text(_query)))
            ORDER BY fold_text(name), id LIMIT _limit - cardinality(_ids));
        _after_name := '';
        _after_id := 0;
    END LOOP;
    RETURN _ids;
END $$;

-- source: db/functions/accounts/pictures.sql
-- Null bytes leave the user without a picture. Returns the new picture's id.
CREATE OR REPLACE FUNCTION set_picture(_credential_id bigint, _media_type text, _bytes bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
    _old_id  bigint := (SELECT picture_id FROM users WHERE id = _user_id);
    _new_id  bigint;
BEGIN
    INSERT INTO pictures (media_type, bytes) SELECT _media_type, _bytes WHERE _bytes IS NOT NULL RETURNING id INTO _new_id;
    UPDATE users SET picture_id = _new_id WHERE id = _user_id;
    DELETE FROM pictures WHERE id = _old_id;
    RETURN _new_id;
END $$;

-- source: db/functions/teams/provider_groups.sql
-- The teams that a user with these groups must join or leave. Someone who was put on a team by hand stays.
CREATE OR REPLACE FUNCTION teams_to_change(_user_id bigint, _groups text[])
RETURNS TABLE (team_id bigint, joins boolean) LANGUAGE sql STABLE AS $$
    SELECT t.id, m.user_id IS NULL
    FROM teams t LEFT JOIN team_members m ON m.team_id = t.id AND m.user_id = _user_id
    WHERE t.provider_group IS NOT NULL
      AND CASE WHEN t.provider_group = ANY (_groups) THEN m.user_id IS NULL ELSE m.from_provider END
      AND NOT (SELECT is_guest FROM users WHERE id = _user_id)
$$;

-- Joins come first, so that someone who changes teams keeps their cards on a board that both teams have.
CREATE OR REPLACE FUNCTION follow_groups(_user_id bigint, _groups text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM act_as_provider();
    INSERT INTO team_members (team_id, user_id, from_provider)
    SELECT team_id, _user_id, true FROM teams_to_change(_user_id, _groups) WHERE joins
    ON CONFLICT DO NOTHING;
    DELETE FROM team_members
    WHERE user_id = _user_id AND from_provider AND team_id IN (SELECT team_id FROM teams_to_change(_user_id, _groups));
END $$;

-- source: db/functions/access/public_links.sql
-- Without _replace, a board that has a link keeps it, so two owners who ask at once get the same one.
CREATE OR REPLACE FUNCTION create_public_link(_actor bigint, _board_id bigint, _secret_hash bytea, _sealed_secret bytea, _replace boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    -- The lock keeps a link from slipping past an admin who is forbidding them.
    IF NOT (SELECT public_links FROM instance_settings WHERE only_row FOR SHARE) THEN
        RAISE 'An admin has turned public links off.' USING ERRCODE = 'LW061';
    END IF;
    DELETE FROM public_links WHERE board_id = _board_id AND _replace;
    INSERT INTO public_links (board_id, secret_hash, sealed_secret, created_by) VALUES (_board_id, _secret_hash, _sealed_secret, _actor)
    ON CONFLICT (board_id) DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION revoke_public_link(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM public_links WHERE board_id = _board_id;
END $$;

CREATE OR REPLACE FUNCTION end_public_links() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM public_links;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_public_links AFTER UPDATE OF public_links ON instance_settings
    FOR EACH ROW WHEN (NOT NEW.public_links) EXECUTE FUNCTION end_public_links();

-- source: db/functions/trackers/pull_requests.sql
-- A sync run's writes about pull requests and branches. Keys are looked up on the tracker's own board only.

-- Shows a pull request on the cards that it names, and on no others. _pull has the columns of pull_requests, and
-- changed_at, keys and branch_keys.
CREATE OR REPLACE FUNCTION merge_pull_request(_board_id bigint, _pull jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker  trackers := (SELECT t FROM trackers t WHERE board_id = _board_id);
    _new      pull_requests := jsonb_populate_record(NULL::pull_requests, _pull);
    _old      pull_requests;
    _card_ids bigint[] := array_remove(ARRAY(
        SELECT card_with_key(ARRAY[_board_id], key) FROM jsonb_array_elements_text(_pull -> 'keys') AS key
        UNION SELECT card_of_branch(_board_id, _pull -> 'branch_keys')), NULL);
    _card_id  bigint;
    _edited_since_merge boolean;
BEGIN
    _new.host := _tracker.host;
    _new.repository_id := _tracker.repository_id;
    _new.repository := _tracker.repository;
    -- Merging itself can update a pull request for a few seconds.
    _edited_since_merge := _new.state = 'merged' AND (
        _new.updated_at > (_pull ->> 'changed_at')::timestamptz + interval '5 seconds' OR EXISTS (
            SELECT FROM pull_requests p JOIN cards c ON c.id = p.card_id
            WHERE (p.host, p.repository_id, p.number, p.state, c.board_id) = (_new.host, _new.repository_id, _new.number, 'merged', _board_id)));

    FOR _old IN
        DELETE FROM pull_requests p
        WHERE (host, repository_id, number) = (_new.host, _new.repository_id, _new.number) AND updated_at <= _new.updated_at
          AND card_id <> ALL (_card_ids) AND (SELECT board_id FROM cards WHERE id = p.card_id) = _board_id
        RETURNING *
    LOOP
        PERFORM record_changes(ARRAY[new_change(_board_id, _old.card_id, 'pull_request', pull_request_words(_old))]);
    END LOOP;

    FOREACH _card_id IN ARRAY _card_ids LOOP
        SELECT * INTO _old FROM pull_requests WHERE (card_id, host, repository_id, number) = (_card_id, _new.host, _new.repository_id, _new.number);
        _new.card_id := _card_id;
        _new.problem := CASE WHEN _old.state = _new.state THEN _old.problem ELSE '' END;
        CONTINUE WHEN _old.updated_at > _new.updated_at OR _old IS NOT DISTINCT FROM _new;

        DELETE FROM pull_requests WHERE (card_id, host, repository_id, number) = (_card_id, _new.host, _new.repository_id, _new.number);
        INSERT INTO pull_requests SELECT (_new).*;
        CONTINUE WHEN _old.state = _new.state;
        PERFORM record_changes(ARRAY[new_change(_board_id, _card_id, 'pull_request', pull_request_words(_old), pull_request_words(_new))]);
        -- A fork's author can still edit a merged pull request, to name a card that whoever merged it never saw.
        CONTINUE WHEN _new.from_fork AND _edited_since_merge AND _old.card_id IS NULL;
        IF (_pull ->> 'changed_at')::timestamptz >= date_trunc('second', _tracker.pull_requests_since) THEN
            PERFORM move_for_pull_request(_tracker, _new);
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION announce_pull_request() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, ARRAY[id]) FROM cards WHERE id IN (OLD.card_id, NEW.card_id) ORDER BY board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON pull_requests
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION announce_pull_request();

-- As history has it: "acme/website#12 merged".
CREATE OR REPLACE FUNCTION pull_request_words(_pull pull_requests) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT (_pull).repository || '#' || (_pull).number || ' ' || (_pull).state
$$;

-- Only unfinished cards move. Anyone can open a pull request from a fork, so until it is merged, that moves and holds back nothing.
CREATE OR REPLACE FUNCTION move_for_pull_request(_tracker trackers, _pull pull_requests) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint := CASE
        WHEN _pull.state = 'open' AND NOT _pull.from_fork THEN _tracker.review_column_id
        WHEN _pull.state = 'merged' AND NOT EXISTS (
            SELECT FROM pull_requests
            WHERE (card_id, host, repository_id) = (_pull.card_id, _pull.host, _pull.repository_id) AND state IN ('open', 'draft') AND NOT from_fork
        ) THEN _tracker.merged_column_id
    END;
BEGIN
    IF _column_id IS NULL OR NOT card_is_open(_pull.card_id) THEN
        RETURN;
    ELSIF EXISTS (SELECT FROM columns WHERE id = _column_id AND archived_at IS NOT NULL) THEN
        RAISE 'The column that was chosen for this is archived.' USING ERRCODE = 'LW004';
    END IF;
    PERFORM move_synced_card(_pull.card_id, _column_id);
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    UPDATE pull_requests SET problem = 'The card was not moved. ' || SQLERRM
    WHERE (card_id, host, repository_id, number) = (_pull.card_id, _pull.host, _pull.repository_id, _pull.number);
END $$;

-- A branch names one card. Later words, as in web-12-web-3-launch, are taken to be its title.
CREATE OR REPLACE FUNCTION card_of_branch(_board_id bigint, _keys jsonb) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT card_id FROM jsonb_array_elements_text(_keys) WITH ORDINALITY AS keys (key, n), card_with_key(ARRAY[_board_id], key) AS card_id
    WHERE card_id IS NOT NULL ORDER BY n LIMIT 1
$$;

-- _branches is all that the repository has with something like a key in their names, as {name, url, keys}.
CREATE OR REPLACE FUNCTION replace_branches(_board_id bigint, _branches jsonb, _etag text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[];
BEGIN
    WITH named AS MATERIALIZED (
        SELECT DISTINCT ON (name) name, url, card_id
        FROM jsonb_to_recordset(_branches) AS listed (name text, url text, keys jsonb), card_of_branch(_board_id, keys) AS card_id
        WHERE card_id IS NOT NULL
    ), gone AS (
        DELETE FROM branches WHERE board_id = _board_id AND name NOT IN (SELECT name FROM named) RETURNING card_id
    ), added AS (
        INSERT INTO branches (board_id, name, url, card_id)
        SELECT _board_id, * FROM (SELECT * FROM named EXCEPT SELECT name, url, card_id FROM branches WHERE board_id = _board_id) changed
        ON CONFLICT (board_id, name) DO UPDATE SET url = excluded.url, card_id = excluded.card_id
        RETURNING card_id
    )
    SELECT array_agg(card_id) INTO _card_ids FROM (TABLE gone UNION TABLE added) changed;
    PERFORM announce(_board_id, _card_ids) WHERE _card_ids IS NOT NULL;
    UPDATE trackers SET branches_etag = _etag WHERE board_id = _board_id;
END $$;

-- source: db/functions/boards/purge.sql
-- Deleting a board or a column only hides it. A job then calls purge_step until the rows are gone,
-- so no transaction lasts long, and other writes pass between the steps.

-- Removes a few rows of a deleted board, or of a board's deleted columns.
CREATE OR REPLACE FUNCTION purge_step(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column counted_columns;
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = _board_id AND deleted_at IS NOT NULL) THEN
        PERFORM purge_board_step(_board_id);
        RETURN;
    END IF;
    SELECT * INTO _column FROM counted_columns WHERE board_id = _board_id AND deleted_at IS NOT NULL AND card_count > 0 LIMIT 1;
    IF FOUND THEN
        PERFORM act_as(_column.deleted_by);
        PERFORM purge_column_step(_column.id);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION purge_column_step(_column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM purge_cards(ARRAY(
        SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL ORDER BY position DESC LIMIT 100));
END $$;

-- Whatever is not named here goes with the board's own row, at the end.
CREATE OR REPLACE FUNCTION purge_board_step(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[] := ARRAY(SELECT id FROM cards WHERE board_id = _board_id ORDER BY id DESC LIMIT 100);
BEGIN
    PERFORM set_config('laneway.importing', 'on', true); -- nobody is left to read a record of this
    IF purge_rows('webhook_deliveries', 'webhook_id = ANY (ARRAY(SELECT id FROM webhooks WHERE board_id = $1))', _board_id, 1000)
       OR purge_rows('webhooks', 'board_id = $1', _board_id, 10) OR purge_rows('issue_links', 'board_id = $1', _board_id, 1000)
       OR purge_rows('imported_cards', 'board_id = $1', _board_id, 5000) THEN
        RETURN;
    ELSIF _card_ids <> '{}' THEN
        PERFORM purge_cards(_card_ids);
    ELSIF NOT (purge_rows('notes', 'board_id = $1', _board_id, 10) OR purge_rows('canvases', 'board_id = $1', _board_id, 10)
               OR purge_rows('memberships', 'board_id = $1', _board_id, 1000) OR purge_rows('departures', 'board_id = $1', _board_id, 100)) THEN
        DELETE FROM boards WHERE id = _board_id;
    END IF;
END $$;

-- Deletes the cards, unless they still have many children: then it only detaches some of those.
CREATE OR REPLACE FUNCTION purge_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _most      constant integer := 200;
    _child_ids bigint[] := ARRAY(SELECT id FROM cards WHERE parent_id = ANY (_card_ids) AND id <> ALL (_card_ids) LIMIT _most);
BEGIN
    UPDATE cards SET parent_id = NULL WHERE id = ANY (_child_ids);
    IF cardinality(_child_ids) < _most THEN
        DELETE FROM cards WHERE id = ANY (_card_ids);
    END IF;
END $$;

-- Returns whether it deleted any. The condition has the board as $1.
CREATE OR REPLACE FUNCTION purge_rows(_table regclass, _condition text, _board_id bigint, _most integer)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _deleted bigint;
BEGIN
    EXECUTE format('DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE %s LIMIT $2))', _table, _condition)
        USING _board_id, _most;
    GET DIAGNOSTICS _deleted = ROW_COUNT;
    RETURN _deleted > 0;
END $$;

-- Whether the card is in a deleted column, waiting to be purged. Whatever finds cards by
-- anything but their column, or card_summaries, must leave these out.
CREATE OR REPLACE FUNCTION card_is_deleted(_card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM columns
        WHERE id = (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL) AND deleted_at IS NOT NULL);
END $$;

-- Whether any card of these boards is waiting to be purged. A query over many cards asks this first.
CREATE OR REPLACE FUNCTION has_deleted_cards(VARIADIC _board_ids bigint[]) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM counted_columns WHERE board_id = ANY (_board_ids) AND deleted_at IS NOT NULL AND card_count > 0)
$$;

-- source: db/functions/cards/reactions.sql
CREATE OR REPLACE FUNCTION set_reaction(_actor bigint, _comment_id bigint, _emoji text, _given boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := (SELECT card_id FROM comments WHERE id = _comment_id);
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id), 'commenter', 'comment');
    PERFORM authorize_card(_actor, _card_id, 'commenter'); -- refuses an archived card
    IF _given THEN
        INSERT INTO reactions (comment_id, emoji, user_id) VALUES (_comment_id, _emoji, _actor) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM reactions WHERE comment_id = _comment_id AND emoji = _emoji AND user_id = _actor;
    END IF;
END $$;

-- A screen reads a card's comments again when the card is announced.
CREATE OR REPLACE FUNCTION announce_reaction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(c.board_id, ARRAY[c.id])
    FROM comments m JOIN cards c ON c.id = m.card_id WHERE m.id = coalesce(NEW.comment_id, OLD.comment_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON reactions
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION announce_reaction();

-- source: db/functions/history/read_record.sql
-- These walk a board's record in the order of its indexes, and stop when the page is full. The settings
-- keep the planner from gathering the whole record first.

-- Events before a place in the record, newest first. ordinal counts the events of one command and card. A null filter admits any.
-- An event is unseen if it came after _seen_rev, and the reader did not cause it.
CREATE OR REPLACE FUNCTION board_events(
    _board_id bigint, _types text[], _actor_id bigint, _unseen boolean, _reader bigint, _seen_rev bigint,
    _rev bigint, _command bigint, _card_id bigint, _ordinal bigint, _most integer
) RETURNS TABLE (
    rev bigint, command bigint, card_id bigint, ordinal bigint, seq bigint, type text, at timestamptz, actor_id bigint, actor_name text, changes jsonb
) LANGUAGE plpgsql STABLE ROWS 50 SET enable_sort = off SET enable_hashagg = off AS $$
DECLARE
    _purging boolean := has_deleted_cards(_board_id);
BEGIN
    -- The filters are in the text, so that the indexes pass over other actors, and moves are not read unless they are wanted.
    FOR rev, command, card_id IN EXECUTE format($query$
        SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
        WHERE e.board_id = $1 AND (e.rev, e.command, e.card_id) <= ($2, $3, $4)
          AND (%1$L IS NULL OR e.actor_id = %1$L)
          AND (%3$L IS NULL OR (e.rev > %5$L AND e.actor_id IS DISTINCT FROM %4$L) = %3$L)
          -- A membership's type takes a look-up, so it is asked for only where it decides.
          AND CASE WHEN e.is_membership THEN %2$L IS NULL OR %2$L::text[] && '{card.created,card.moved}' AND e.type = ANY (%2$L)
                   ELSE e.type IS NOT NULL AND (%2$L IS NULL OR e.type = ANY (%2$L)) END
        ORDER BY 1 DESC, 2 DESC, 3 DESC
    $query$, _actor_id, _types, _unseen, _reader, _seen_rev) USING _board_id, _rev, _command, _card_id LOOP
        CONTINUE WHEN _purging AND card_is_deleted(card_id);
        -- A restored copy brings the taken card's visits, which the record already has.
        CONTINUE WHEN rev = 0 AND is_restored_copy(_board_id, card_id);
        FOR seq, type, at, actor_id, actor_name, changes, ordinal IN
            SELECT * FROM command_events(_board_id, rev, command, card_id) WITH ORDINALITY ORDER BY ordinality DESC
        LOOP
            CONTINUE WHEN (rev, command, card_id, ordinal) >= (_rev, _command, _card_id, _ordinal)
                OR type <> ALL (_types) OR _actor_id IS NOT NULL AND actor_id IS DISTINCT FROM _actor_id
                OR (rev > _seen_rev AND actor_id IS DISTINCT FROM _reader) <> _unseen;
            RETURN NEXT;
            _most := _most - 1;
            IF _most = 0 THEN
                RETURN;
            END IF;
        END LOOP;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION is_restored_copy(_board_id bigint, _card_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM changes WHERE card_id = _card_id AND board_id = _board_id AND rev > 0 AND field = 'copy')
$$;

-- The commands after a place in the record, up to a revision, once for each card that they changed.
CREATE OR REPLACE FUNCTION commands_after(_board_id bigint, _rev bigint, _command bigint, _card_id bigint, _last_rev bigint, _most integer)
RETURNS TABLE (rev bigint, command bigint, card_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashagg = off AS $$
BEGIN
    RETURN QUERY
    SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
    WHERE e.board_id = _board_id AND (e.rev, e.command, e.card_id) > (_rev, _command, _card_id) AND e.rev <= _last_rev
    ORDER BY 1, 2, 3 LIMIT _most;
END $$;

-- The cards changed after a place in the record, each at its latest change, so that it comes only once.
CREATE OR REPLACE FUNCTION cards_changed_after(_board_id bigint, _rev bigint, _command bigint, _card_id bigint, _most integer)
RETURNS TABLE (rev bigint, command bigint, card_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashagg = off AS $$
BEGIN
    FOR rev, command, card_id IN
        SELECT DISTINCT e.rev, e.command, e.card_id FROM card_events e
        WHERE e.board_id = _board_id AND (e.rev, e.command, e.card_id) > (_rev, _command, _card_id)
        ORDER BY 1, 2, 3
    LOOP
        CONTINUE WHEN latest_command(_board_id, card_id) > ARRAY[rev, command];
        RETURN NEXT;
        _most := _most - 1;
        EXIT WHEN _most = 0;
    END LOOP;
END $$;

-- The revision and command of a card's latest change on a board.
CREATE OR REPLACE FUNCTION latest_command(_board_id bigint, _card_id bigint) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(
        (SELECT ARRAY[rev, command] FROM changes WHERE card_id = _card_id AND board_id = _board_id
         ORDER BY rev DESC, command DESC, id DESC LIMIT 1),
        (SELECT ARRAY[rev, command] FROM memberships WHERE board_id = _board_id AND card_id = _card_id
         ORDER BY entered_at DESC, id DESC LIMIT 1));
END $$;

-- source: db/functions/history/record.sql
-- What the record's triggers share. They only insert, so writers on different boards do not conflict over it.

-- Tells apart the writes that share a transaction. All that is typed in one transaction in psql is one command.
CREATE OR REPLACE FUNCTION current_command() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('laneway.command', true), '')::bigint, 0)
$$;

-- Announces the cards and writes the rows down, in order, as part of the current command.
-- An import brings its own history, and a board that has just been deleted needs none.
CREATE OR REPLACE FUNCTION record_changes(_changes new_change[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(_changes) > 0 AND NOT importing() THEN
        INSERT INTO changes (board_id, card_id, field, old_value, new_value, old_id, new_id, rev, command, actor_id, actor_name)
        SELECT *, coalesce(current_token(actor_id), current_actor_name())
        FROM (SELECT c.*, announce(board_id, ARRAY[card_id]) AS rev, command_for(card_id), actor_for(card_id) AS actor_id FROM unnest(_changes) c) announced
        WHERE rev IS NOT NULL;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION new_change(
    _board_id bigint, _card_id bigint, _field text,
    _old_value text DEFAULT NULL, _new_value text DEFAULT NULL, _old_id bigint DEFAULT NULL, _new_id bigint DEFAULT NULL
) RETURNS new_change LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(_board_id, _card_id, _field, _old_value, _new_value, _old_id, _new_id)::new_change
$$;

-- For cards that read differently though nobody changed them, as when a child's progress moves its parent's.
CREATE OR REPLACE FUNCTION record_derived(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(SELECT new_change(board_id, id, 'derived') FROM cards WHERE id = ANY (_card_ids)));
END $$;

-- source: db/functions/history/record_cards.sql
-- A card's creation is its first membership, so only updates are recorded here. The join is a full one
-- because the write pool would run any other as a nested loop, in quadratic time.
CREATE OR REPLACE FUNCTION record_card_updates() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _changes new_change[];
BEGIN
    _changes := ARRAY(
        SELECT change FROM old_rows o FULL JOIN new_rows n USING (id)
        CROSS JOIN LATERAL (SELECT tracked_fields(o) AS before, tracked_fields(n) AS after OFFSET 0) fields
        CROSS JOIN LATERAL (
            -- The old board keeps the number and title that it knew, and learns nothing later.
            SELECT new_change(o.board_id, o.id, 'left', o.number::text, o.title, last_column_on_board(o.board_id, o.id))
            WHERE o.board_id <> n.board_id
            UNION ALL
            SELECT new_change(n.board_id, n.id, key, nullif(value, ''), nullif(after ->> key, ''))
            FROM jsonb_each_text(before) WHERE before <> after AND value IS DISTINCT FROM after ->> key
            UNION ALL
            SELECT new_change(n.board_id, n.id, 'description') -- its texts are in revisions
            WHERE o.version <> n.version AND o.description <> n.description
            UNION ALL
            SELECT new_change(n.board_id, n.id, 'derived')
            WHERE (o.old_key, o.old_assignees, o.created_at, o.created_by) IS DISTINCT FROM (n.old_key, n.old_assignees, n.created_at, n.created_by)
        ) AS found (change));
    PERFORM record_changes(_changes);
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION last_column_on_board(_board_id bigint, _card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT column_id FROM memberships WHERE board_id = _board_id AND card_id = _card_id ORDER BY entered_at DESC, id DESC LIMIT 1
$$;

CREATE OR REPLACE TRIGGER record_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION record_card_updates();

-- Leaves only a marker with the card's number. Boards that it left earlier keep their own part of the record.
CREATE OR REPLACE FUNCTION record_card_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY[new_change(OLD.board_id, OLD.id, 'deleted', OLD.number::text)]);
    PERFORM make_deliveries_for_card(OLD.id);
    DELETE FROM changes c
    WHERE card_id = OLD.id AND field <> 'deleted' AND (board_id = OLD.board_id OR (SELECT id FROM boards WHERE id = c.board_id) IS NULL);
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER record_delete BEFORE DELETE ON cards FOR EACH ROW EXECUTE FUNCTION record_card_deletion();

-- Cards that left the board still show their earlier changes in their history.
CREATE OR REPLACE FUNCTION erase_record_of_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM changes c WHERE board_id = OLD.id AND NOT EXISTS (SELECT FROM cards WHERE id = c.card_id AND board_id <> OLD.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER erase_record AFTER DELETE ON boards FOR EACH ROW EXECUTE FUNCTION erase_record_of_board();

-- What new cards were given is recorded as if it had been set afterwards, so that rules meet it.
CREATE OR REPLACE FUNCTION record_first_values(_board_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _blank constant jsonb := '{"blocked": false, "blocked_reason": "", "open_blockers": 0, "archived": false}';
    _board boards := (SELECT b FROM boards b WHERE id = _board_id);
    _names jsonb := (SELECT jsonb_object_agg(id, name) FROM custom_fields WHERE board_id = _board_id);
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT change FROM cards c CROSS JOIN LATERAL (
            SELECT new_change(_board_id, c.id, key, nullif(_blank ->> key, ''), value)
            FROM jsonb_each_text(tracked_fields(c) - '{number,version,title}'::text[]) WHERE value IS DISTINCT FROM _blank ->> key
            UNION ALL
            SELECT new_change(_board_id, c.id, 'field:' || (_names ->> key), NULL, value::text, _new_id => key::bigint)
            FROM jsonb_each(shown_values(c.field_values, _board.amended_field_ids, _board.amended_options))
        ) AS found (change)
        WHERE c.id = ANY (_card_ids)));
END $$;

-- source: db/functions/history/record_children.sql
-- For any table with a card_id. The arguments are the field to record, and the column that tells a card's rows apart.
-- Nothing is recorded for rows that go with their card.
CREATE OR REPLACE FUNCTION record_child_rows() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _field text := TG_ARGV[0];
    _key   text := TG_ARGV[1];
    _rows  new_change[] := '{}';
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    IF TG_OP <> 'INSERT' THEN
        _rows := ARRAY(
            SELECT new_change((r ->> 'board_id')::bigint, card_id, _field, _old_id => (r ->> _key)::bigint) FROM old_rows o, to_jsonb(o) r);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _rows := _rows || ARRAY(SELECT new_change(NULL, card_id, _field, _new_id => (to_jsonb(n) ->> _key)::bigint) FROM new_rows n);
    END IF;
    IF cardinality(_rows) > 0 THEN
        PERFORM record_changes(ARRAY(
            -- A row that a card gives up as it changes boards belongs to the board that it leaves.
            SELECT new_change(coalesce(CASE WHEN r.new_id IS NULL THEN r.old_board_id END, c.board_id), c.id, _field,
                              child_name(_field, r.old_id), child_name(_field, r.new_id), r.old_id, r.new_id)
            FROM (
                SELECT card_id, max(board_id) AS old_board_id, max(old_id) AS old_id, max(new_id) AS new_id
                FROM unnest(_rows) GROUP BY card_id, coalesce(old_id, new_id)
            ) r
            JOIN cards c ON c.id = r.card_id
            ORDER BY c.id, r.old_id, r.new_id));
    END IF;
    RETURN NULL;
END $$;

-- The record keeps names beside ids, since a label may be renamed or deleted later.
CREATE OR REPLACE FUNCTION child_name(_field text, _id bigint) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    CASE _field
        WHEN 'label_ids' THEN RETURN (SELECT name FROM labels WHERE id = _id);
        WHEN 'assignee_ids' THEN RETURN (SELECT name FROM users WHERE id = _id);
        ELSE RETURN NULL;
    END CASE;
END $$;

DO $$
DECLARE
    _child record;
BEGIN
    FOR _child IN
        SELECT * FROM (VALUES
            ('card_labels', 'label_ids', 'label_id'),
            ('card_assignees', 'assignee_ids', 'user_id'),
            ('comments', 'comment', 'id')
        ) AS child (name, field, key),
        -- A trigger with transition tables can have only one event.
        (VALUES
            ('insert', 'NEW TABLE AS new_rows'),
            ('update', 'OLD TABLE AS old_rows NEW TABLE AS new_rows'),
            ('delete', 'OLD TABLE AS old_rows')
        ) AS event (operation, tables)
    LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER record_%s AFTER %1$s ON %2$I REFERENCING %3$s EXECUTE FUNCTION record_child_rows(%4$L, %5$L)',
            _child.operation, _child.name, _child.tables, _child.field, _child.key);
    END LOOP;
END $$;

-- The foreign key would do this too, but only once the label's name is gone.
CREATE OR REPLACE FUNCTION take_label_off_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_labels WHERE board_id = OLD.board_id AND label_id = OLD.id;
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER take_off_cards BEFORE DELETE ON labels FOR EACH ROW EXECUTE FUNCTION take_label_off_cards();

-- source: db/functions/history/record_completions.sql
-- Marks the moment when a card's last task is ticked, or its last child is done. Only a board's rules read these rows.
CREATE OR REPLACE FUNCTION record_completion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM record_changes(ARRAY[new_change(NEW.board_id, NEW.id, 'tasks_done')]);
    ELSE
        PERFORM record_changes(ARRAY(SELECT new_change(board_id, id, 'children_done') FROM cards WHERE id = NEW.card_id));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_completion AFTER UPDATE OF description ON cards FOR EACH ROW
    WHEN (NEW.tasks_total > 0 AND NEW.tasks_done = NEW.tasks_total AND (OLD.tasks_total = 0 OR OLD.tasks_done < OLD.tasks_total))
    EXECUTE FUNCTION record_completion();
CREATE OR REPLACE TRIGGER record_completion AFTER UPDATE ON rollups FOR EACH ROW
    WHEN (NEW.counted > 0 AND NEW.done = NEW.counted AND (OLD.counted = 0 OR OLD.done < OLD.counted))
    EXECUTE FUNCTION record_completion();

-- source: db/functions/history/record_cursors.sql
-- A reader that works after the commit follows a board's record with a cursor. Revisions have no holes
-- and follow commit order, so nothing can appear behind one.

-- Moves a cursor past its next commands, up to a revision, and returns them: one place for each card that each changed.
-- The caller does its work in the same transaction, so each is handled exactly once, whatever dies.
-- Returns null if there is no revision to read, or another transaction is reading.
CREATE OR REPLACE FUNCTION advance_cursor(_cursor_id bigint, _last_rev bigint, _most integer) RETURNS record_place[] LANGUAGE plpgsql AS $$
DECLARE
    _cursor record_cursors;
    _places record_place[];
    _end    record_place;
BEGIN
    SELECT * INTO _cursor FROM record_cursors WHERE id = _cursor_id AND rev <= _last_rev FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    _places := ARRAY(
        SELECT (rev, command, card_id)::record_place
        FROM commands_after(_cursor.board_id, _cursor.rev, _cursor.command, _cursor.card_id, _last_rev, _most));
    _end := coalesce(_places[_most], (_last_rev + 1, 0, 0)::record_place);
    UPDATE record_cursors SET (rev, command, card_id) = (_end.rev, _end.command, _end.card_id) WHERE id = _cursor_id;
    RETURN _places;
END $$;

-- Gives back the places from this one on, which advance_cursor has just returned.
CREATE OR REPLACE FUNCTION rewind_cursor(_cursor_id bigint, _place record_place) RETURNS void LANGUAGE sql AS $$
    UPDATE record_cursors SET (rev, command, card_id) = (_place.rev, _place.command, _place.card_id - 1) WHERE id = _cursor_id
$$;

-- Finds the work of a reader that writers do nothing to wake.
CREATE OR REPLACE FUNCTION cursors_behind(_reader text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT c.id FROM record_cursors c JOIN boards b ON b.id = c.board_id
    WHERE c.reader = _reader AND c.rev <= b.rev AND (c.resume_at > now()) IS NOT TRUE
$$;

-- Revision 0 is what an import brings, which nobody is told of.
CREATE OR REPLACE FUNCTION start_board_cursors() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO record_cursors (reader, board_id, rev) VALUES ('inbox', NEW.id, 1);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_cursors AFTER INSERT ON boards FOR EACH ROW EXECUTE FUNCTION start_board_cursors();

-- source: db/functions/history/record_effects.sql
-- A column's kind and progress show in its cards, and a board's rule and time zone in its parents and its late cards.
CREATE OR REPLACE FUNCTION record_effect_on_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'columns' THEN
        PERFORM record_derived(ARRAY(
            SELECT m.card_id FROM memberships m
            WHERE m.board_id = NEW.board_id AND m.column_id = NEW.id
              AND m.id = (SELECT id FROM memberships WHERE card_id = m.card_id ORDER BY left_at DESC, id DESC LIMIT 1)));
    ELSE
        PERFORM record_derived(ARRAY(
            SELECT c.id FROM cards c WHERE c.board_id = NEW.id AND (
                OLD.rollup <> NEW.rollup AND (SELECT true FROM rollups WHERE card_id = c.id)
                OR (c.due_date < today_in(OLD.time_zone)) <> (c.due_date < today_in(NEW.time_zone)))));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF kind, progress ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.progress) IS DISTINCT FROM (NEW.kind, NEW.progress)) EXECUTE FUNCTION record_effect_on_cards();
CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF rollup, time_zone ON boards
    FOR EACH ROW WHEN ((OLD.rollup, OLD.time_zone) <> (NEW.rollup, NEW.time_zone)) EXECUTE FUNCTION record_effect_on_cards();

-- For a change that shows in too many cards to name. A script that last read the board before it is given every card.
CREATE OR REPLACE FUNCTION record_effect_on_all(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := announce(_board_id, NULL);
BEGIN
    UPDATE boards SET recorded_after = _rev WHERE id = _board_id;
END $$;

CREATE OR REPLACE FUNCTION record_effect_of_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_effect_on_all(NEW.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_key_effect AFTER UPDATE OF key ON boards
    FOR EACH ROW WHEN (OLD.key <> NEW.key AND NOT importing()) EXECUTE FUNCTION record_effect_of_key();

-- A field that is removed or restored shows in the cards that have it, and so does an option, also when renamed.
CREATE OR REPLACE FUNCTION record_effect_on_values() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _most     CONSTANT integer := 200;
    _card_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'custom_fields' THEN
        _card_ids := ARRAY(SELECT card_id FROM field_entries WHERE field_id = NEW.id LIMIT _most + 1);
    ELSE
        _card_ids := ARRAY(SELECT card_id FROM field_entries WHERE field_id = NEW.field_id AND key = NEW.key COLLATE "C" LIMIT _most + 1);
    END IF;
    IF cardinality(_card_ids) > _most THEN
        PERFORM record_effect_on_all(NEW.board_id);
    ELSE
        PERFORM record_derived(_card_ids);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF removed_at ON custom_fields
    FOR EACH ROW WHEN (OLD.removed_at IS DISTINCT FROM NEW.removed_at) EXECUTE FUNCTION record_effect_on_values();
CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF name, removed_at ON field_options
    FOR EACH ROW WHEN ((OLD.name, OLD.removed_at) IS DISTINCT FROM (NEW.name, NEW.removed_at)) EXECUTE FUNCTION record_effect_on_values();

-- source: db/functions/history/record_places.sql
-- A move to another column is its new membership, so that row gets its place in the record.
-- An import gives its own.
CREATE OR REPLACE FUNCTION record_membership() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.rev := announce(NEW.board_id, ARRAY[NEW.card_id]);
    NEW.command := command_for(NEW.card_id);
    NEW.updated_at := date_trunc('milliseconds', NEW.entered_at);
    IF current_automation() IS NOT NULL THEN
        NEW.moved_by := NULL;
        NEW.moved_by_name := current_automation();
    ELSIF current_token(NEW.moved_by) IS NOT NULL THEN
        NEW.moved_by_name := current_token(NEW.moved_by);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER record_insert BEFORE INSERT ON memberships
    FOR EACH ROW WHEN (NEW.command IS NULL) EXECUTE FUNCTION record_membership();

-- Reordering overwrites a position, so it needs a row of its own. The join is a full one, as in record_card_updates.
CREATE OR REPLACE FUNCTION record_positions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _changes new_change[];
BEGIN
    SELECT array_agg(new_change(n.board_id, n.card_id, CASE WHEN n.respacings = o.respacings THEN 'position' ELSE 'spacing' END,
                                o.position::text, n.position::text, o.column_id, n.column_id))
    INTO _changes FROM old_rows o FULL JOIN new_rows n USING (id)
    WHERE n.left_at IS NULL AND (o.column_id, o.position) IS DISTINCT FROM (n.column_id, n.position);
    IF _changes IS NOT NULL THEN
        PERFORM record_changes(_changes);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_positions AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION record_positions();

-- The column that the card was in before this membership, on any board.
CREATE OR REPLACE FUNCTION previous_column(m memberships) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT column_id FROM memberships
        WHERE card_id = m.card_id AND (left_at, id) < (coalesce(m.left_at, 'infinity'), m.id)
        ORDER BY left_at DESC, id DESC LIMIT 1);
END $$;

-- source: db/functions/writes/refuse_older_program.sql
-- Stops an instance from writing once a later release has migrated the database. Each of its sessions says which
-- version it knows. The first release did not, and is known by its settings. Other writers, such as psql, pass.
CREATE OR REPLACE FUNCTION refuse_older_program() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _known bigint := nullif(current_setting('laneway.schema_version', true), '');
BEGIN
    IF _known IS NOT NULL THEN
        IF EXISTS (SELECT FROM schema_migrations WHERE version = _known) THEN
            RETURN NULL;
        END IF;
    ELSIF (current_setting('plan_cache_mode'), current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout'))
        <> ('force_generic_plan', '5s', '1min') THEN
        RETURN NULL;
    END IF;
    -- Every release answers this code with 503, and tries a job again later.
    RAISE 'A newer Laneway has migrated the database. Stop this instance, and upgrade it.'
        USING ERRCODE = 'cannot_connect_now', CONSTRAINT = 'program_is_current';
END $$;

-- Whatever changes a board's contents raises its revision, so boards stands for all of those tables.
DO $$
DECLARE
    _table text;
BEGIN
    FOREACH _table IN ARRAY '{boards, users, identities, credentials, reset_links, invitations, leases, webhooks, trackers, schedules}'::text[] LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER refuse_older_program BEFORE INSERT OR UPDATE OR DELETE ON %I
            EXECUTE FUNCTION refuse_older_program()', _table);
    END LOOP;
END $$;

CREATE OR REPLACE TRIGGER refuse_older_program BEFORE UPDATE OR DELETE ON webhook_deliveries EXECUTE FUNCTION refuse_older_program();
CREATE OR REPLACE TRIGGER refuse_older_program BEFORE INSERT OR UPDATE OR DELETE ON board_rules EXECUTE FUNCTION refuse_older_program();

-- source: db/functions/imports/reimport.sql
-- A newer export comes in a few cards at a time, in writes that commit alone. Each authorizes an owner, compares, and then calls
-- begin_reimport, copies new cards and comments as any import does, and calls reimport_edits and end_reimport.

CREATE OR REPLACE FUNCTION is_reimport(_board_id bigint, _rev bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM reimports WHERE board_id = _board_id AND rev = _rev)
$$;

-- Numbers new cards. Each keeps the number that it asks for unless a card has had that here, and the rest follow them all.
CREATE OR REPLACE FUNCTION reserve_card_numbers(_board_id bigint, _wanted bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _last    bigint := (SELECT last_card_number FROM boards WHERE id = _board_id FOR NO KEY UPDATE);
    _numbers bigint[];
BEGIN
    _numbers := ARRAY(
        SELECT CASE WHEN wanted > _last OR NOT (
                   EXISTS (SELECT FROM cards WHERE board_id = _board_id AND number = wanted)
                   OR EXISTS (SELECT FROM former_numbers WHERE board_id = _board_id AND number = wanted)
                   OR wanted IN (SELECT old_value::bigint FROM changes WHERE board_id = _board_id AND rev > 0 AND field IN ('deleted', 'left')))
               THEN wanted END
        FROM unnest(_wanted) WITH ORDINALITY AS w (wanted, place) ORDER BY place);
    _last := greatest(_last, (SELECT max(n) FROM unnest(_numbers) AS n));
    FOR _place IN 1..cardinality(_numbers) LOOP
        IF _numbers[_place] IS NULL THEN
            _last := _last + 1;
            _numbers[_place] := _last;
        END IF;
    END LOOP;
    UPDATE boards SET last_card_number = _last WHERE id = _board_id AND last_card_number < _last;
    RETURN _numbers;
END $$;

-- Changes are recorded under a name and no user, so assignments and mentions notify nobody.
CREATE OR REPLACE FUNCTION begin_reimport(_board_id bigint, _card_ids bigint[], _column_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM columns WHERE id = ANY (_column_ids) AND deleted_at IS NOT NULL) THEN
        RAISE 'A column was deleted during the import. Import the file again for the rest.' USING ERRCODE = 'LW004';
    END IF;
    INSERT INTO reimports (board_id, rev) VALUES (_board_id, announce(_board_id, _card_ids));
    PERFORM set_config('laneway.importing', 'on', true), set_config('laneway.actor', 'Import', true);
END $$;

CREATE OR REPLACE FUNCTION reimport_edits(_board_id bigint, _edits jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    e record;
BEGIN
    PERFORM set_config('laneway.importing', 'off', true);
    FOR e IN
        SELECT * FROM jsonb_to_recordset(_edits) AS edit (
            id bigint, patch jsonb, fields jsonb, add_labels bigint[], remove_labels bigint[], add_users bigint[], remove_users bigint[],
            names text[], left_at timestamptz, visits jsonb, finished_at timestamptz)
    LOOP
        IF e.patch IS NOT NULL THEN
            PERFORM write_card_fields(e.id, e.patch);
            UPDATE cards SET saved_by_name = current_actor_name() WHERE id = e.id AND e.patch ?| '{title,description}'; -- keep_revision cleared it
        END IF;
        IF e.fields IS NOT NULL THEN
            UPDATE cards SET field_values = jsonb_strip_nulls(field_values || e.fields) WHERE id = e.id;
        END IF;
        IF e.add_labels || e.remove_labels IS NOT NULL THEN
            DELETE FROM card_labels WHERE card_id = e.id AND label_id = ANY (e.remove_labels);
            INSERT INTO card_labels (board_id, card_id, label_id) SELECT _board_id, e.id, unnest(e.add_labels) ON CONFLICT DO NOTHING;
        END IF;
        IF e.names IS NOT NULL THEN
            DELETE FROM card_assignees WHERE card_id = e.id AND user_id = ANY (e.remove_users);
            INSERT INTO card_assignees (board_id, card_id, user_id) SELECT _board_id, e.id, unnest(e.add_users) ON CONFLICT DO NOTHING;
            PERFORM reimport_names(_board_id, e.id, e.names);
        END IF;
        IF e.left_at IS NOT NULL THEN
            PERFORM reimport_visits(_board_id, e.id, e.left_at, e.visits);
        ELSIF e.finished_at IS NOT NULL THEN
            PERFORM reimport_finish(e.id, e.finished_at);
        END IF;
    END LOOP;
END $$;

-- Sets the assignees that have no account. The triggers record no more of those than that the card reads differently.
CREATE OR REPLACE FUNCTION reimport_names(_board_id bigint, _card_id bigint, _names text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(_board_id, _card_id, 'assignee_ids', gone, come)
        FROM unnest((SELECT old_assignees FROM cards WHERE id = _card_id)) AS gone FULL JOIN unnest(_names) AS come ON come = gone
        WHERE gone IS NULL OR come IS NULL));
    UPDATE cards SET old_assignees = _names WHERE id = _card_id AND old_assignees <> _names;
END $$;

-- Ends the card's stay, and adds those that followed. If the last has ended too, the card is archived.
-- Earlier times that lie after _left_at were guesses, and are brought back to it.
CREATE OR REPLACE FUNCTION reimport_visits(_board_id bigint, _card_id bigint, _left_at timestamptz, _visits jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := announce(_board_id, ARRAY[_card_id]);
    v    memberships;
BEGIN
    UPDATE memberships SET left_at = _left_at, entered_at = least(entered_at, _left_at),
        command = CASE WHEN entered_at > _left_at THEN extract(epoch FROM _left_at) * 1000000 ELSE command END
    WHERE card_id = _card_id AND (left_at IS NULL OR left_at > _left_at);
    UPDATE cards SET created_at = date_trunc('milliseconds', _left_at) WHERE id = _card_id AND created_at > _left_at;
    FOR v IN SELECT * FROM jsonb_populate_recordset(NULL::memberships, _visits) LOOP
        INSERT INTO memberships (
            board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown, rev, command, updated_at
        ) VALUES (
            _board_id, v.column_id, _card_id, find_position(v.column_id, _card_id, NULL, NULL), v.entered_at, v.left_at, v.moved_by, v.moved_by_name,
            v.history_missing, v.entry_unknown, _rev, extract(epoch FROM v.entered_at) * 1000000, date_trunc('milliseconds', clock_timestamp()));
        _left_at := v.left_at;
    END LOOP;
    UPDATE cards SET archived_at = _left_at WHERE id = _card_id AND archived_at IS DISTINCT FROM _left_at;
END $$;

-- Gives the card's last move another date. Earlier times that lie after it were guesses, and are brought back to it.
CREATE OR REPLACE FUNCTION reimport_finish(_card_id bigint, _at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _ids bigint[] := ARRAY(SELECT id FROM memberships WHERE card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 2);
BEGIN
    UPDATE memberships SET left_at = _at, entered_at = least(entered_at, _at),
        command = CASE WHEN entered_at > _at THEN extract(epoch FROM _at) * 1000000 ELSE command END
    WHERE card_id = _card_id AND id <> _ids[1] AND (id = _ids[2] OR left_at > _at);
    UPDATE memberships SET entered_at = _at, entry_unknown = false, command = extract(epoch FROM _at) * 1000000 WHERE id = _ids[1];
    UPDATE cards SET created_at = date_trunc('milliseconds', _at) WHERE id = _card_id AND created_at > _at;
END $$;

-- Makes or removes a link, or with the kind 'parent' that to a parent. Returns false if that is refused, as when
-- it would close a cycle with what was linked here.
CREATE OR REPLACE FUNCTION reimport_link(_card_id bigint, _kind text, _other_id bigint, _wanted boolean) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _kind = 'parent' THEN
        UPDATE cards SET parent_id = CASE WHEN _wanted THEN _other_id END WHERE id = _card_id;
    ELSIF _wanted THEN
        INSERT INTO card_links (card_id, kind, other_id) VALUES (_card_id, _kind::link_kind, _other_id) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM card_links WHERE (card_id, kind, other_id) = (_card_id, _kind::link_kind, _other_id);
        DELETE FROM card_links WHERE (card_id, kind, other_id) = (_other_id, 'related', _card_id) AND _kind = 'related';
    END IF;
    RETURN true;
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    RETURN false;
END $$;

-- Puts what was copied into this revision of the record, with its own times and authors, and counts it.
CREATE OR REPLACE FUNCTION end_reimport(_board_id bigint, _added_ids bigint[], _commented_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := (SELECT rev FROM boards WHERE id = _board_id);
BEGIN
    UPDATE memberships SET rev = _rev WHERE card_id = ANY (_added_ids);
    INSERT INTO changes (board_id, rev, command, card_id, field, new_id, actor_id, actor_name, at)
    SELECT _board_id, _rev, extract(epoch FROM created_at) * 1000000, card_id, 'comment', id, author_id, author_name, created_at
    FROM comments m
    WHERE card_id = ANY (_added_ids || _commented_ids)
      AND NOT EXISTS (SELECT FROM changes WHERE card_id = m.card_id AND field = 'comment' AND new_id = m.id);
    UPDATE cards c SET comment_count = (SELECT count(*) FROM comments WHERE card_id = c.id) WHERE id = ANY (_commented_ids);

    UPDATE imported_people p SET comments = p.comments + work.comments, actions = p.actions + work.actions
    FROM (
        SELECT actor_name, count(*) FILTER (WHERE field = 'comment') AS comments, count(*) FILTER (WHERE field = 'column') AS actions
        FROM card_events WHERE board_id = _board_id AND rev = _rev GROUP BY actor_name
    ) work
    WHERE p.board_id = _board_id AND p.name = work.actor_name;
END $$;

-- source: db/functions/inbox/reminders.sql
-- The reminder that a due date calls for today, if any. A day that was missed is not made up for.
CREATE OR REPLACE FUNCTION reminder_kind(_due_date date, _time_zone text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE _due_date - (now() AT TIME ZONE _time_zone)::date WHEN 0 THEN 'due_today' WHEN 1 THEN 'due_tomorrow' END
$$;

-- Gives each assignee the reminders that they have not had. It looks only at cards due within days, which covers every time zone.
CREATE OR REPLACE FUNCTION remind_assignees() RETURNS void LANGUAGE plpgsql SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _items new_inbox_item[];
BEGIN
    WITH near AS MATERIALIZED (
        SELECT id, board_id, due_date,
               (SELECT reminder_kind(c.due_date, time_zone) FROM boards WHERE id = c.board_id AND archived_at IS NULL) AS kind
        FROM cards c WHERE archived_at IS NULL AND due_date BETWEEN today_in('UTC') - 1 AND today_in('UTC') + 2
    ), given AS (
        INSERT INTO reminders (card_id, user_id, kind, due_date)
        SELECT c.id, assignee.id, c.kind, c.due_date
        FROM near c, unnest(ARRAY(SELECT user_id FROM card_assignees WHERE card_id = c.id)) AS assignee (id)
        WHERE c.kind IS NOT NULL AND (
            SELECT col.kind IN ('todo', 'doing') AND col.archived_at IS NULL
            FROM memberships m JOIN columns col ON col.id = m.column_id WHERE m.card_id = c.id AND m.left_at IS NULL)
        ORDER BY 1, 2
        ON CONFLICT DO NOTHING
        RETURNING *
    )
    SELECT array_agg(new_inbox_item(user_id, (SELECT board_id FROM cards WHERE id = card_id), kind, card_id, _detail => due_date::text))
    INTO _items FROM given;
    PERFORM add_to_inboxes(merge_batches(_items));
END $$;

-- A new date is reminded of afresh, and what was said of the old one is no longer true. Nothing was said of a distant one.
CREATE OR REPLACE FUNCTION reset_reminders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM reminders WHERE card_id = NEW.id AND due_date = OLD.due_date;
    DELETE FROM inbox_items WHERE card_id = NEW.id AND kind IN ('due_tomorrow', 'due_today');
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER reset_reminders AFTER UPDATE OF due_date ON cards
    FOR EACH ROW WHEN (OLD.due_date <= current_date + 3 AND OLD.due_date IS DISTINCT FROM NEW.due_date) EXECUTE FUNCTION reset_reminders();

-- An import is not news, so the reminders that it would cause at once count as given.
CREATE OR REPLACE FUNCTION skip_imported_reminders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO reminders (card_id, user_id, kind, due_date)
    SELECT a.card_id, a.user_id, due.kind, c.due_date
    FROM new_rows a JOIN cards c ON c.id = a.card_id JOIN boards b ON b.id = a.board_id, reminder_kind(c.due_date, b.time_zone) AS due (kind)
    WHERE due.kind IS NOT NULL
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER skip_reminders AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS new_rows WHEN (importing()) EXECUTE FUNCTION skip_imported_reminders();

-- source: db/functions/writes/replan.sql
-- A plan made while a table was nearly empty may read all of it, and is kept until the next
-- ANALYZE, by when the table can be a thousand times larger. This drops the connection's
-- plans whenever one of the tables that writes join has doubled. It looks at most once a second.
CREATE OR REPLACE FUNCTION replan_if_grown() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _second text := date_trunc('second', now());
    _sizes  text;
BEGIN
    IF _second = current_setting('laneway.measured_at', true) THEN
        RETURN;
    END IF;
    PERFORM set_config('laneway.measured_at', _second, false);

    _sizes := ARRAY(
        SELECT floor(ln(1 + pg_relation_size(name) / 8192) / ln(2))
        FROM unnest('{columns, cards, memberships, child_links, rollups, card_labels, card_assignees, field_entries, card_links}'::regclass[]) AS name
    );
    IF _sizes IS DISTINCT FROM current_setting('laneway.planned_at', true) THEN
        DISCARD PLANS;
        PERFORM set_config('laneway.planned_at', _sizes, false);
    END IF;
END $$;

-- source: db/functions/mail/reset_mail.sql
-- Does the same for every address. Returns 0, or the seconds until this network may ask again.
CREATE OR REPLACE FUNCTION request_password_reset(_email text, _network text) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    _size constant integer := 20;
    _drip constant interval := '30 seconds';
BEGIN
    INSERT INTO sign_in_failures AS f VALUES (sha256(convert_to('reset ' || _network, 'UTF8')), clock_timestamp() + _drip)
    ON CONFLICT (bucket) DO UPDATE SET drained_at = greatest(f.drained_at, clock_timestamp()) + _drip
    WHERE f.drained_at <= clock_timestamp() + (_size - 1) * _drip;
    IF NOT FOUND THEN
        RETURN extract(epoch FROM _drip);
    END IF;
    PERFORM enqueue_job('queue_reset_mail', jsonb_build_object('address', _email));
    RETURN 0;
END $$;

-- Nobody gets more than one a minute, or five a day. The user's lock makes requests at the same moment count each other.
CREATE OR REPLACE FUNCTION queue_reset_mail(_email text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT * INTO _user FROM users WHERE lower(email) = lower(_email) AND deactivated_at IS NULL FOR NO KEY UPDATE;
    IF FOUND AND recent_mails('reset', _email, '1 minute') = 0 AND recent_mails('reset', _email, '1 day') < 5 THEN
        INSERT INTO mails (kind, address, user_id, give_up_at) VALUES ('reset', _user.email, _user.id, now() + interval '1 hour');
        PERFORM wake_mail();
    END IF;
END $$;

-- Makes the link for a mail that is being sent, and returns true; or false if the account has no password, since
-- a mailbox must not be a way round single sign-on. Returns no row if the mail should not be sent.
CREATE OR REPLACE FUNCTION issue_mailed_reset_link(_mail_id bigint, _secret_hash bytea) RETURNS SETOF boolean LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT u.* INTO _user FROM mails m JOIN users u ON u.id = m.user_id AND u.email = m.address
    WHERE m.id = _mail_id AND u.deactivated_at IS NULL FOR SHARE OF u;
    IF FOUND THEN
        INSERT INTO reset_links (user_id, secret_hash, expires_at)
        SELECT _user.id, _secret_hash, clock_timestamp() + interval '1 hour' WHERE _user.password_hash <> '';
        RETURN NEXT FOUND;
    END IF;
END $$;

-- What was sent to a former address no longer speaks for the account.
CREATE OR REPLACE FUNCTION end_mailed_links() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM reset_links WHERE user_id = NEW.id AND made_by IS NULL;
    DELETE FROM unsubscribe_links WHERE user_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_mailed_links AFTER UPDATE OF email ON users
    FOR EACH ROW WHEN (OLD.email <> NEW.email) EXECUTE FUNCTION end_mailed_links();

-- source: db/functions/trees/restore_parent.sql
-- The shares that someone has set among a parent's children, by card id.
CREATE OR REPLACE FUNCTION pinned_shares(_parent_id bigint) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_object_agg(card_id, share), '{}') FROM child_links WHERE parent_id = _parent_id AND share IS NOT NULL AND share_pinned
$$;

-- How pinned_shares differs from _before, for restore_parent. Only those who can see the parent are told.
CREATE OR REPLACE FUNCTION changed_shares(_actor bigint, _parent_id bigint, _before jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _now jsonb := pinned_shares(_parent_id);
BEGIN
    IF NOT EXISTS (SELECT FROM cards c JOIN board_access m USING (board_id) WHERE c.id = _parent_id AND m.user_id = _actor) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_agg(jsonb_build_object('card_id', id::bigint, 'from', _now -> id, 'to', share))
        FROM jsonb_each(_before) AS old (id, share) WHERE share IS DISTINCT FROM _now -> id);
END $$;

-- Puts a card back under its old parent, with its share. Its siblings get theirs back too,
-- unless one of those has changed since: then they just make room.
CREATE OR REPLACE FUNCTION restore_parent(_actor bigint, _card_id bigint, _parent_id bigint, _shares jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _wanted  jsonb := pinned_shares(_parent_id); -- read first, since a newcomer disturbs them
    _old     jsonb;
    _intact  boolean;
    _changed bigint[];
BEGIN
    PERFORM set_parent(_actor, _card_id, _parent_id);
    IF _parent_id IS NULL THEN
        RETURN;
    END IF;
    PERFORM authorize_child(_actor, _parent_id, _card_id);

    SELECT coalesce(jsonb_object_agg(s ->> 'card_id', s -> 'to'), '{}'),
           coalesce(bool_and(_wanted -> (s ->> 'card_id') IS NOT DISTINCT FROM s -> 'from'), true)
    INTO _old, _intact FROM jsonb_array_elements(_shares) AS s;
    IF _intact THEN
        _wanted := _wanted || _old;
    ELSIF _old ? _card_id::text THEN
        _wanted := _wanted || jsonb_build_object(_card_id, _old -> _card_id::text);
    END IF;

    WITH changed AS (
        UPDATE child_links l SET share = w.share::smallint, share_pinned = true, share_set_at = DEFAULT -- so that they give way alike
        FROM jsonb_each_text(_wanted) AS w (id, share)
        WHERE l.card_id = w.id::bigint AND l.parent_id = _parent_id
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM record_derived(_changed);
    -- An only child has no sibling to give way, so its share must.
    PERFORM rebalance_shares(_parent_id, _just_set => CASE WHEN _wanted ? _card_id::text AND children > 1 THEN _card_id END)
    FROM rollups WHERE card_id = _parent_id;
    PERFORM roll_up(ARRAY[_parent_id]);
END $$;

-- source: db/functions/cards/reverse_move.sql
-- Everything that a move can change about a card, for reverse_move to compare with.
CREATE OR REPLACE FUNCTION card_before_move(_card_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT card_ties(c.id) || jsonb_build_object(
            'board_id', c.board_id, 'number', c.number, 'column_id', m.column_id, 'position', m.position,
            'above_id', card_above(m.column_id, m.position, c.id), 'below_id', card_below(m.column_id, m.position, c.id),
            'field_values', c.field_values, 'parent_id', c.parent_id, 'shares', CASE WHEN c.parent_id IS NOT NULL THEN pinned_shares(c.parent_id) END)
        FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
        WHERE c.id = _card_id);
END $$;

CREATE OR REPLACE FUNCTION card_ties(_card_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object(
        'labels', ARRAY(SELECT label_id FROM card_labels WHERE card_id = _card_id),
        'assignees', ARRAY(SELECT user_id FROM card_assignees WHERE card_id = _card_id),
        'notes', ARRAY(SELECT note_id FROM card_notes WHERE card_id = _card_id));
END $$;

-- The Move that takes the card from how it is now to how it was _before. It holds only what
-- differs, so that undoing leaves alone what others have changed. revert_move carries it out.
CREATE OR REPLACE FUNCTION reverse_move(_actor bigint, _card_id bigint, _before jsonb, _with_place boolean)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _now        record;
    _ties       jsonb := card_ties(_card_id);
    _old_parent bigint := _before ->> 'parent_id';
BEGIN
    SELECT c.board_id, c.parent_id, m.column_id, m.id AS membership_id INTO _now
    FROM cards c JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL
    WHERE c.id = _card_id;

    RETURN jsonb_strip_nulls(jsonb_build_object(
        'card_id', _card_id,
        'column_id', CASE WHEN _with_place THEN _before -> 'column_id' END,
        'revert', jsonb_build_object(
            'place', CASE WHEN _with_place THEN jsonb_build_object(
                'from_column_id', _now.column_id, 'membership_id', _now.membership_id,
                'change_id', CASE WHEN _now.column_id = (_before ->> 'column_id')::bigint THEN coalesce((
                    SELECT id FROM changes WHERE card_id = _card_id AND board_id = _now.board_id
                    ORDER BY rev DESC, command DESC, id DESC LIMIT 1), 0) END,
                'position', _before -> 'position', 'above_id', _before -> 'above_id', 'below_id', _before -> 'below_id',
                'number', CASE WHEN _now.board_id <> (_before ->> 'board_id')::bigint THEN _before -> 'number' END) END,
            'add_label_ids', ids_except(_before -> 'labels', _ties -> 'labels'),
            'remove_label_ids', ids_except(_ties -> 'labels', _before -> 'labels'),
            'add_assignee_ids', ids_except(_before -> 'assignees', _ties -> 'assignees'),
            'remove_assignee_ids', ids_except(_ties -> 'assignees', _before -> 'assignees'),
            'add_note_ids', ids_except(_before -> 'notes', _ties -> 'notes'),
            'field_values', CASE WHEN _now.board_id <> (_before ->> 'board_id')::bigint
                THEN values_left_behind(_before -> 'field_values', (_before ->> 'board_id')::bigint, _now.board_id) END,
            'parent', CASE WHEN _old_parent IS DISTINCT FROM _now.parent_id THEN jsonb_build_object(
                'from', _now.parent_id, 'to', _old_parent, 'shares', changed_shares(_actor, _old_parent, _before -> 'shares')) END)));
END $$;

-- Null if there are none.
CREATE OR REPLACE FUNCTION ids_except(_ids jsonb, _others jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF _others @> _ids THEN
        RETURN NULL;
    END IF;
    RETURN (SELECT jsonb_agg(id) FROM jsonb_array_elements(_ids) AS id WHERE NOT _others @> id);
END $$;

-- source: db/functions/cards/revert_move.sql
-- Carries out what reverse_move wrote. That has been through the caller's hands, so each part is
-- authorized like any other write.
CREATE OR REPLACE FUNCTION revert_move(_actor bigint, _card_id bigint, _column_id bigint, _revert jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    _board_id   bigint := _from_board;
    _place      jsonb := _revert -> 'place';
    _number     bigint := _place ->> 'number';
BEGIN
    PERFORM refuse_if_changed_since(_actor, _card_id, _revert);

    IF _revert ? 'value' THEN
        PERFORM restore_lane_value(_actor, _card_id, _revert #>> '{value,kind}', _revert #> '{value,from}', _revert #> '{value,to}');
    END IF;
    IF _place IS NOT NULL THEN
        _board_id := authorize_column(_actor, _column_id, 'editor');
        PERFORM move_card(_actor, _card_id, _column_id, _position => find_old_position(
            _column_id, _card_id, (_place ->> 'position')::bigint, (_place ->> 'above_id')::bigint, (_place ->> 'below_id')::bigint));
        PERFORM note_undone_move(_card_id, (_place ->> 'membership_id')::bigint);
    END IF;
    IF _board_id <> _from_board THEN
        -- Only a number that was this card's, so that no key comes to mean another.
        UPDATE cards SET number = _number
        WHERE id = _card_id AND NOT EXISTS (SELECT FROM cards WHERE board_id = _board_id AND number = _number)
          AND EXISTS (SELECT FROM former_numbers WHERE board_id = _board_id AND number = _number AND card_id = _card_id);
    END IF;

    -- What has left the board since is passed over.
    IF _revert ?| '{add_label_ids, remove_label_ids, add_assignee_ids, remove_assignee_ids}' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id],
            ARRAY(SELECT id FROM labels WHERE board_id = _board_id AND id = ANY (json_ids(_revert -> 'add_label_ids'))),
            json_ids(_revert -> 'remove_label_ids'),
            ARRAY(SELECT user_id FROM members WHERE board_id = _board_id AND user_id = ANY (json_ids(_revert -> 'add_assignee_ids'))),
            json_ids(_revert -> 'remove_assignee_ids'));
    END IF;
    IF _revert ? 'add_note_ids' THEN
        INSERT INTO card_notes (board_id, card_id, note_id)
        SELECT _board_id, _card_id, id FROM notes WHERE board_id = _board_id AND id = ANY (json_ids(_revert -> 'add_note_ids'))
        ON CONFLICT DO NOTHING;
    END IF;
    IF _revert ? 'field_values' THEN
        UPDATE cards SET field_values = field_values || (_revert -> 'field_values') WHERE id = _card_id;
    END IF;
    IF _revert ? 'parent' THEN
        PERFORM restore_parent(_actor, _card_id, (_revert #>> '{parent,to}')::bigint, _revert #> '{parent,shares}');
    END IF;
END $$;

-- The actor's own later moves do not count once the card is back, or no two steps could be undone in a row.
CREATE OR REPLACE FUNCTION refuse_if_changed_since(_actor bigint, _card_id bigint, _revert jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card  record;
    _place jsonb := _revert -> 'place';
BEGIN
    SELECT card_key(board_id, number) AS key, parent_id, archived_at INTO _card FROM cards WHERE id = _card_id;
    IF _card.archived_at IS NOT NULL THEN
        RAISE '% has been archived since.', _card.key USING ERRCODE = 'LW016';
    ELSIF _place IS NOT NULL AND EXISTS (
        SELECT FROM memberships
        WHERE card_id = _card_id AND (
            left_at IS NULL AND column_id <> (_place ->> 'from_column_id')::bigint
            OR id > (_place ->> 'membership_id')::bigint AND moved_by IS DISTINCT FROM _actor)
    ) OR _place ? 'change_id' AND EXISTS (
        SELECT FROM changes
        WHERE card_id = _card_id AND id + 0 > (_place ->> 'change_id')::bigint -- + 0 keeps to the card's index
          AND field = 'position' AND actor_id IS DISTINCT FROM _actor
    ) THEN
        RAISE '% has been moved since.', _card.key USING ERRCODE = 'LW016';
    ELSIF _revert ? 'parent' AND _card.parent_id IS DISTINCT FROM (_revert #>> '{parent,from}')::bigint THEN
        RAISE 'The parent of % has been changed since.', _card.key USING ERRCODE = 'LW016';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION json_ids(_ids jsonb) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT jsonb_array_elements_text(_ids)::bigint)
$$;

-- source: db/functions/documents/revisions.sql
-- Raises the version of a card, note or canvas whose content changed, and keeps the one
-- it replaces. Because a trigger does it, an edit typed in psql is merged with open
-- editors like any other, instead of being overwritten by them.
CREATE OR REPLACE FUNCTION keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'cards' THEN
        INSERT INTO revisions (card_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.description, OLD.saved_by, OLD.saved_by_name, coalesce(OLD.saved_at, OLD.created_at));
    WHEN 'notes' THEN
        INSERT INTO revisions (note_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.body, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    WHEN 'canvases' THEN
        INSERT INTO revisions (canvas_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.scene::text, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    END CASE;

    NEW.version := OLD.version + 1;
    NEW.saved_by := current_actor();
    NEW.saved_by_name := current_automation();
    NEW.saved_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, description ON cards
    FOR EACH ROW WHEN ((OLD.title, OLD.description) <> (NEW.title, NEW.description)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, body ON notes
    FOR EACH ROW WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, scene ON canvases
    FOR EACH ROW WHEN ((OLD.title, OLD.scene) <> (NEW.title, NEW.scene)) EXECUTE FUNCTION keep_revision();

-- Keeps text that a save of a card or a note did not choose. Call it after that save, with the version that
-- the save found. The text becomes the next version, and the save's result the one after, even if the
-- save changed nothing. Null takes the title or the body from the version found.
CREATE OR REPLACE FUNCTION set_text_aside(_actor bigint, _kind text, _id bigint, _replaced bigint, _title text, _body text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := CASE _kind WHEN 'card' THEN _id END;
    _note_id bigint := CASE _kind WHEN 'note' THEN _id END;
    _old     record;
BEGIN
    CASE _kind
    WHEN 'card' THEN PERFORM authorize_card(_actor, _id, 'editor');
    WHEN 'note' THEN PERFORM authorize_note(_actor, _id, 'editor');
    END CASE;
    SELECT * INTO STRICT _old FROM all_revisions WHERE kind = _kind AND subject_id = _id AND version = _replaced;
    _title := coalesce(_title, _old.title);
    _body := coalesce(_body, _old.body);
    IF EXISTS (SELECT FROM all_revisions
               WHERE kind = _kind AND subject_id = _id AND version >= _replaced - 1 AND (title, body) = (_title, _body)) THEN
        RETURN; -- it is kept already, perhaps by an earlier try of this save
    END IF;

    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_by_name, saved_at)
    VALUES (_card_id, _note_id, _replaced, _old.title, _old.body, _old.saved_by, _old.saved_by_name, _old.saved_at)
    ON CONFLICT DO NOTHING; -- keep_revision has it, if the save changed anything
    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_at, set_aside)
    VALUES (_card_id, _note_id, _replaced + 1, _title, _body, _actor, clock_timestamp(), true);

    IF _kind = 'card' THEN
        UPDATE cards SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    ELSE
        UPDATE notes SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    END IF;
END $$;

-- source: db/functions/trees/roll_up.sql
-- Brings these cards' links up to date, and climbs for as long as something changes.
-- It works a level at a time from the deepest, so each card is worked out once.
CREATE OR REPLACE FUNCTION roll_up(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _ids    bigint[];
    _depths integer[];
    _deepest integer;
    _due    bigint[] := '{}';
BEGIN
    IF _card_ids = '{}' THEN
        RETURN;
    END IF;

    WITH RECURSIVE upward (card_id, next_id) AS (
        SELECT card_id, parent_id FROM child_links WHERE card_id = ANY (_card_ids)
        UNION ALL
        SELECT u.card_id, l.parent_id FROM upward u JOIN child_links l ON l.card_id = u.next_id
    )
    SELECT array_agg(card_id), array_agg(depth), coalesce(max(depth), 0) INTO _ids, _depths, _deepest
    FROM (SELECT card_id, count(*) AS depth FROM upward GROUP BY card_id) linked;

    FOR _depth IN REVERSE _deepest..1 LOOP
        _due := _due || ARRAY(SELECT id FROM unnest(_ids, _depths) AS card (id, depth) WHERE depth = _depth);
        CONTINUE WHEN _due = '{}';
        _due := refresh_links(_due);
    END LOOP;
END $$;

-- Returns the parents of the links that changed.
CREATE OR REPLACE FUNCTION refresh_links(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH changed AS (
        UPDATE child_links l SET counted = f.counted, progress = f.progress, size = f.size
        FROM child_figures f
        WHERE f.id = ANY (_card_ids) AND l.card_id = f.id AND (l.counted, l.progress, l.size) <> (f.counted, f.progress, f.size)
        RETURNING l.parent_id
    )
    SELECT ARRAY(SELECT DISTINCT parent_id FROM changed) INTO _parent_ids;
    RETURN _parent_ids;
END $$;

-- Makes these cards' links follow their parent_id, and returns their old and new parents.
-- A new card adds nothing until it is in a column. The settings are for writers other than
-- the server, whose plans might scan child_links once for each parent while it fills.
CREATE OR REPLACE FUNCTION relink(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _old_parents bigint[] := unlink(_card_ids);
    _new_parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL);
    _growing     bigint[] := ARRAY(SELECT card_id FROM rollups WHERE card_id = ANY (_new_parents));
BEGIN
    UPDATE rollups r SET parent_id = (SELECT parent_id FROM cards WHERE id = r.card_id) WHERE card_id = ANY (_card_ids);
    INSERT INTO rollups (card_id, parent_id) SELECT id, parent_id FROM cards WHERE id = ANY (_new_parents) ON CONFLICT DO NOTHING;
    -- A parent's first children get their shares at once, so that an import need not visit each parent.
    INSERT INTO child_links (card_id, parent_id, counted, progress, size, share)
    SELECT id, parent_id, coalesce(f.counted, false), coalesce(f.progress, 0), coalesce(f.size, 0), CASE WHEN parent_id <> ALL (_growing) AND count(*) OVER siblings <= 10
        THEN even_share(100, count(*) OVER siblings, row_number() OVER (siblings ORDER BY id)) END
    FROM cards c LEFT JOIN LATERAL (SELECT counted, progress, size FROM child_figures WHERE id = c.id OFFSET 0) f ON true
    WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL
    WINDOW siblings AS (PARTITION BY parent_id);
    PERFORM rebalance_shares(id, _has_newcomer => true) FROM unnest(_growing) AS id;

    RETURN _old_parents || _new_parents;
END $$;

-- New siblings are equally deep, so one is checked for all.
CREATE OR REPLACE FUNCTION link_new_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_tree_shape(ARRAY(SELECT min(id) FROM cards WHERE id = ANY (_card_ids) GROUP BY parent_id));
    PERFORM roll_up(relink(_card_ids));
END $$;

-- Takes these cards out of their parents' sums and shares, and returns those parents.
CREATE OR REPLACE FUNCTION unlink(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH removed AS (DELETE FROM child_links WHERE card_id = ANY (_card_ids) RETURNING parent_id)
    SELECT ARRAY(SELECT DISTINCT parent_id FROM removed) INTO _parent_ids;
    DELETE FROM rollups WHERE card_id = ANY (_parent_ids) AND children = 0;
    PERFORM rebalance_shares(id) FROM unnest(_parent_ids) AS id;
    RETURN _parent_ids;
END $$;

-- source: db/functions/trees/rollup_sums.sql
-- A parent's progress: the weighted average of its counted children's, rounded down, and
-- short of 100 until they all reach it. With no weight they count equally, and with no
-- counted child it is null.
CREATE OR REPLACE FUNCTION rollup_progress(r rollups, _rule rollup_rule) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN r.counted > 0 THEN least(
        coalesce(
            CASE _rule
                -- An even child weighs (100 - shares) / evens. Both sides are multiplied by evens, to stay whole.
                WHEN 'shares' THEN (r.share_progress * greatest(r.evens, 1) + r.even_progress * (100 - r.shares))
                    / nullif(r.share_weight * greatest(r.evens, 1) + r.even_weight * (100 - r.shares), 0)
                WHEN 'estimate' THEN div(r.size_progress, nullif(r.size_weight, 0))::bigint
            END,
            r.count_progress / r.counted
        ),
        CASE WHEN r.done < r.counted THEN 99 ELSE 100 END
    )::integer END
$$;

-- Adds the difference that some links made. Unlike a recount, that costs the same however
-- many children there are, and is right when two of them finish at once.
CREATE OR REPLACE FUNCTION add_to_rollups(_removed child_links[], _added child_links[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH links AS (
        SELECT -1 AS sign, * FROM unnest(_removed)
        UNION ALL
        SELECT 1, * FROM unnest(_added)
    ), changed AS (
        UPDATE rollups r SET
            children       = r.children + d.children,
            shares         = r.shares + d.shares,
            evens          = r.evens + d.evens,
            counted        = r.counted + d.counted,
            done           = r.done + d.done,
            count_progress = r.count_progress + d.count_progress,
            share_weight   = r.share_weight + d.share_weight,
            share_progress = r.share_progress + d.share_progress,
            even_weight    = r.even_weight + d.even_weight,
            even_progress  = r.even_progress + d.even_progress,
            size_weight    = r.size_weight + d.size_weight,
            size_progress  = r.size_progress + d.size_progress
        FROM (
            SELECT parent_id,
                   sum(sign)                                          AS children,
                   sum(sign * coalesce(share, 0))                     AS shares,
                   sum(sign * (share IS NULL)::integer)               AS evens,
                   sum(sign * counted::integer)                       AS counted,
                   sum(sign * (progress = 100)::integer)              AS done,
                   sum(sign * progress)                               AS count_progress,
                   sum(sign * coalesce(share, 0) * counted::integer)  AS share_weight,
                   sum(sign * coalesce(share, 0) * progress)          AS share_progress,
                   sum(sign * (share IS NULL AND counted)::integer)   AS even_weight,
                   sum(sign * (share IS NULL)::integer * progress)    AS even_progress,
                   sum(sign * size)                                   AS size_weight,
                   sum(sign * size * progress)                        AS size_progress
            FROM links GROUP BY parent_id
        ) d
        WHERE r.card_id = d.parent_id
        RETURNING r.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _parent_ids;
    PERFORM record_derived(_parent_ids);
END $$;

CREATE OR REPLACE FUNCTION sum_changed_links() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _removed child_links[] := '{}';
    _added   child_links[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        _removed := ARRAY(SELECT ROW(l.*)::child_links FROM old_rows l);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _added := ARRAY(SELECT ROW(l.*)::child_links FROM new_rows l);
    END IF;
    IF cardinality(_removed) + cardinality(_added) > 0 THEN
        PERFORM add_to_rollups(_removed, _added);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER sum_insert AFTER INSERT ON child_links
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION sum_changed_links();
CREATE OR REPLACE TRIGGER sum_update AFTER UPDATE ON child_links
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION sum_changed_links();
CREATE OR REPLACE TRIGGER sum_delete AFTER DELETE ON child_links
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION sum_changed_links();

-- source: db/functions/automation/rule_actions.sql
-- Does all of a rule's actions to a card, or none, and logs which. A null chain starts a new one.
CREATE OR REPLACE FUNCTION run_rule(_rule board_rules, _card_id bigint, _chain bigint, _depth integer, _set_off_by bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _deepest constant integer := 5;
    _outcome text := 'stopped';
    _reason  text;
    _action  jsonb;
    _place   record_place;
BEGIN
    IF EXISTS (SELECT FROM rule_runs WHERE rule_id = _rule.id AND chain = _chain AND outcome <> 'stopped') THEN
        _reason := 'It had already run in this chain of rules.';
    ELSIF _depth > _deepest THEN
        _reason := format('A chain of rules stops after %s steps.', _deepest);
    ELSE
        BEGIN
            PERFORM check_rule_fits(_rule.board_id, _rule.author_id, _rule.trigger, _rule.condition, _rule.actions);
            PERFORM begin_automation(format('Rule “%s”', _rule.name));
            FOR _action IN SELECT jsonb_array_elements(_rule.actions) LOOP
                PERFORM apply_rule_action(_rule, _card_id, _action, _set_off_by);
            END LOOP;
            SELECT rev, command, card_id INTO _place FROM card_events
            WHERE board_id = _rule.board_id AND rev = (SELECT committed_revision(_rule.board_id) + 1)
              AND command = (SELECT current_command()) AND card_id = _card_id LIMIT 1;
            PERFORM end_automation();
            _outcome := 'done';
        EXCEPTION WHEN OTHERS THEN
            IF NOT is_refusal(SQLSTATE) THEN
                RAISE;
            END IF;
            _outcome := 'refused';
            _reason := CASE WHEN SQLSTATE LIKE 'LW%' THEN SQLERRM ELSE format('The card could not take the change: %s.', SQLERRM) END;
        END;
    END IF;
    INSERT INTO rule_runs (rule_id, card_id, outcome, reason, chain, depth, set_off_by, rev, command)
    VALUES (_rule.id, _card_id, _outcome, coalesce(_reason, ''), coalesce(_chain, nextval('rule_chains')), _depth, _set_off_by,
            _place.rev, _place.command);
END $$;

CREATE OR REPLACE FUNCTION apply_rule_action(_rule board_rules, _card_id bigint, _action jsonb, _set_off_by bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor     bigint := _rule.author_id;
    _column_id bigint := _action ->> 'column_id';
    _label_id  bigint := _action ->> 'label_id';
    _user_id   bigint := _action ->> 'user_id';
    _field_id  text := _action ->> 'field_id';
    _date      date;
BEGIN
    CASE _action ->> 'type'
    WHEN 'move' THEN
        -- A card that is there already keeps its place.
        PERFORM move_card(_actor, _card_id, _column_id)
        WHERE NOT EXISTS (SELECT FROM memberships WHERE card_id = _card_id AND left_at IS NULL AND column_id = _column_id);
    WHEN 'assign' THEN
        _user_id := coalesce(_user_id, _set_off_by);
        IF NOT EXISTS (SELECT FROM members WHERE board_id = _rule.board_id AND user_id = _user_id) THEN
            RAISE 'No member of the board set the rule off, so there was nobody to assign.' USING ERRCODE = 'LW003';
        END IF;
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, ARRAY[_user_id], NULL);
    WHEN 'unassign' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, NULL, NULL, ARRAY(
            SELECT user_id FROM card_assignees WHERE card_id = _card_id AND user_id = coalesce(_user_id, user_id)));
    WHEN 'label' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], ARRAY[_label_id], NULL, NULL, NULL);
    WHEN 'unlabel' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], NULL, ARRAY[_label_id], NULL, NULL);
    WHEN 'set_priority' THEN
        PERFORM edit_card(_actor, _card_id, jsonb_build_object('priority', _action -> 'priority'));
    WHEN 'set_field' THEN
        PERFORM edit_card(_actor, _card_id, jsonb_build_object('fields', jsonb_build_object(_field_id, _action -> 'value')));
    WHEN 'set_date' THEN
        _date := (SELECT today_in(time_zone) FROM boards WHERE id = _rule.board_id) + (_action ->> 'days')::integer;
        PERFORM edit_card(_actor, _card_id, CASE
            WHEN _field_id IS NULL THEN jsonb_build_object(_action ->> 'date', _date)
            ELSE jsonb_build_object('fields', jsonb_build_object(_field_id, _date))
        END);
    WHEN 'comment' THEN
        PERFORM add_comment(_actor, _card_id, _action ->> 'body');
    WHEN 'add_checklist' THEN
        PERFORM add_template_checklist(_actor, _card_id, (_action ->> 'template_id')::bigint);
    WHEN 'archive' THEN
        PERFORM archive_card(_actor, _card_id);
    END CASE;
END $$;

-- source: db/functions/automation/rule_checks.sql
CREATE OR REPLACE FUNCTION check_rule_form(_trigger jsonb, _actions jsonb) RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    PERFORM check_rule_part(_trigger, '{
        "card.created":       {"takes": ["column_id"]},
        "card.moved":         {"takes": ["column_id"]},
        "card.labeled":       {"takes": ["label_id"]},
        "card.priority_set":  {"takes": ["priority"]},
        "card.field_set":     {"needs": ["field_id"], "takes": ["value"]},
        "card.children_done": {},
        "card.tasks_done":    {},
        "card.due":           {},
        "card.stayed":        {"needs": ["column_id", "days"]}
    }');
    PERFORM check_rule_part(action, '{
        "move":          {"needs": ["column_id"]},
        "assign":        {"takes": ["user_id"]},
        "unassign":      {"takes": ["user_id"]},
        "label":         {"needs": ["label_id"]},
        "unlabel":       {"needs": ["label_id"]},
        "set_priority":  {"takes": ["priority"]},
        "set_field":     {"needs": ["field_id"], "takes": ["value"]},
        "set_date":      {"takes": ["date", "field_id", "days"]},
        "comment":       {"needs": ["body"]},
        "add_checklist": {"needs": ["template_id"]},
        "archive":       {}
    }') FROM jsonb_array_elements(_actions) AS action;

    IF (_actions - -1) @> '[{"type": "archive"}]' THEN
        RAISE 'Archiving must be a rule''s last action.' USING ERRCODE = 'LW003';
    ELSIF _actions @? '$[*] ? (@.type == "set_date" && (exists(@.date) && exists(@.field_id) || !exists(@.date) && !exists(@.field_id)))' THEN
        RAISE 'In a rule, set_date needs either date or field_id.' USING ERRCODE = 'LW003';
    ELSIF _actions @? '$[*] ? (@.type == "comment" && !(@.body like_regex "[^[:space:]]"))' THEN
        RAISE 'A rule''s comment cannot be blank.' USING ERRCODE = 'LW003';
    ELSIF _trigger ->> 'type' IN ('card.due', 'card.stayed') AND _actions @? '$[*] ? (@.type == "assign" && !exists(@.user_id))' THEN
        RAISE 'No person sets off a timed rule, so choose whom it assigns.' USING ERRCODE = 'LW003';
    END IF;
END $$;

-- A trigger or an action must have the keys that its type needs, and may have those that it takes.
CREATE OR REPLACE FUNCTION check_rule_part(_part jsonb, _forms jsonb) RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _type  text := _part ->> 'type';
    _needs text[] := ARRAY(SELECT jsonb_array_elements_text(_forms -> _type -> 'needs'));
    _takes text[] := ARRAY(SELECT jsonb_array_elements_text(_forms -> _type -> 'takes'));
    _stray text := (SELECT min(key) FROM jsonb_object_keys(_part - 'type' - _needs - _takes) AS key);
BEGIN
    IF _forms -> _type IS NULL THEN
        RAISE 'A rule cannot have the type “%” there.', left(_type, 40) USING ERRCODE = 'LW003';
    ELSIF NOT _part ?& _needs THEN
        RAISE 'In a rule, % needs %.', _type, array_to_string(_needs, ' and ') USING ERRCODE = 'LW003';
    ELSIF _stray IS NOT NULL THEN
        RAISE 'In a rule, % takes no %.', _type, _stray USING ERRCODE = 'LW003';
    END IF;
END $$;

-- Refuses a rule that names what its board does not have, or a value that does not suit its field.
CREATE OR REPLACE FUNCTION check_rule_fits(_board_id bigint, _author_id bigint, _trigger jsonb, _condition jsonb, _actions jsonb)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    _part  record;
    _field custom_fields;
    _gone  text;
BEGIN
    FOR _part IN
        SELECT * FROM jsonb_to_recordset(_trigger || _actions || condition_parts(_condition))
            AS (type text, column_id bigint, label_id bigint, user_id bigint, field_id bigint, template_id bigint, parent_id bigint, value jsonb)
    LOOP
        SELECT * INTO _field FROM custom_fields WHERE board_id = _board_id AND id = _part.field_id AND removed_at IS NULL;
        _gone := CASE
            WHEN _part.column_id IS NOT NULL AND NOT EXISTS (
                SELECT FROM columns WHERE board_id = _board_id AND id = _part.column_id AND archived_at IS NULL) THEN 'column'
            WHEN _part.label_id IS NOT NULL AND NOT EXISTS (SELECT FROM labels WHERE board_id = _board_id AND id = _part.label_id) THEN 'label'
            WHEN _part.user_id IS NOT NULL AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = _part.user_id) THEN 'member'
            WHEN _part.parent_id IS NOT NULL AND NOT is_possible_parent(_board_id, _author_id, _part.parent_id) THEN 'parent'
            WHEN _part.template_id IS NOT NULL AND NOT EXISTS (
                SELECT FROM card_templates WHERE board_id = _board_id AND id = _part.template_id) THEN 'template'
            WHEN _part.field_id IS NOT NULL AND _field.id IS NULL THEN 'field'
            WHEN _part.type = 'set_date' AND _field.type <> 'date' THEN 'date field'
        END;
        IF _gone IS NOT NULL THEN
            RAISE 'The rule names a % that this board does not have.', _gone USING ERRCODE = 'LW003';
        ELSIF _part.type = 'assign' AND EXISTS (SELECT FROM users WHERE id = _part.user_id AND deactivated_at IS NOT NULL) THEN
            RAISE 'The rule assigns someone who has been deactivated.' USING ERRCODE = 'LW003';
        END IF;
        IF _part.value IS NOT NULL THEN
            PERFORM check_field_values(_board_id, jsonb_strip_nulls(jsonb_build_object(_field.id, stored_value(_field, _part.value, NULL))));
        END IF;
    END LOOP;
    PERFORM card_filter(_board_id, _author_id, _condition);
END $$;

-- The columns, fields and parents that a condition names, in the form of a rule's other parts. card_filter checks the rest.
CREATE OR REPLACE FUNCTION condition_parts(_condition jsonb) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_agg(jsonb_build_object(kind || '_id', split_part(term, ':', 1))), '[]')
    FROM unnest('{column, field, parent}'::text[]) AS kind, jsonb_array_elements_text(_condition -> kind) AS term WHERE term <> 'none'
$$;

-- A card that the user cannot see counts only while it has a child on the board.
CREATE OR REPLACE FUNCTION is_possible_parent(_board_id bigint, _user_id bigint, _card_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM cards c JOIN board_access a ON a.board_id = c.board_id WHERE c.id = _card_id AND a.user_id = _user_id)
        OR EXISTS (SELECT FROM cards WHERE parent_id = _card_id AND board_id = _board_id)
$$;

-- Why the rule cannot run as it stands, or null.
CREATE OR REPLACE FUNCTION rule_problem(_rule_id bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM check_rule_fits(board_id, author_id, trigger, condition, actions) FROM board_rules WHERE id = _rule_id;
    RETURN NULL;
EXCEPTION WHEN SQLSTATE 'LW003' OR data_exception THEN
    RETURN SQLERRM;
END $$;

-- source: db/functions/automation/rule_events.sql
-- Rules follow the record after the commit, so a write does nothing for them. skip_to_rule_event passes over what
-- sets none off, without locking the board. run_rules is a write, and moves the cursor in the same transaction as it acts.

-- Returns whether the cursor now stands before something that sets off a rule.
CREATE OR REPLACE FUNCTION skip_to_rule_event(_cursor_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := (SELECT board_id FROM record_cursors WHERE id = _cursor_id);
    _places   record_place[] := advance_cursor(_cursor_id, committed_revision(_board_id), 20000);
    _match    record;
    _passing  bigint[];
    _first    record_place;
BEGIN
    FOR _match IN
        SELECT rule_id, array_agg(place) AS places, array_agg(DISTINCT (place).card_id) AS card_ids
        FROM rule_events(_board_id, _places) GROUP BY rule_id
    LOOP
        _passing := cards_passing_rule(_match.rule_id, _match.card_ids);
        CONTINUE WHEN _passing = '{}';
        _first := least(_first, (SELECT p FROM unnest(_match.places) p WHERE card_id = ANY (_passing) ORDER BY p LIMIT 1));
    END LOOP;

    IF _first.rev IS NOT NULL THEN
        PERFORM rewind_cursor(_cursor_id, _first);
    ELSIF _places IS NOT NULL THEN
        -- Resting in proportion lets a busy board's events be judged many at a time.
        UPDATE record_cursors SET resume_at = clock_timestamp() + least(20 * (clock_timestamp() - statement_timestamp()), '750 ms')
        WHERE id = _cursor_id;
    END IF;
    RETURN _first.rev IS NOT NULL;
END $$;

-- Runs the rules of the next few events, oldest rule first. It stops soon, since the board's other writes are waiting.
-- Returns whether it is worth calling again at once.
CREATE OR REPLACE FUNCTION run_rules(_cursor_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := (SELECT board_id FROM record_cursors WHERE id = _cursor_id);
    _places   record_place[] := advance_cursor(_cursor_id, committed_revision(_board_id), 100);
    _stop_at  timestamptz;
    _event    record;
    _cause    rule_runs;
    _rule     board_rules;
    _ran      boolean := false;
BEGIN
    FOR _event IN
        SELECT place, min(actor_id) AS actor_id, array_agg(rule_id) AS rule_ids FROM rule_events(_board_id, _places) GROUP BY place ORDER BY place
    LOOP
        IF clock_timestamp() > _stop_at THEN
            PERFORM rewind_cursor(_cursor_id, _event.place);
            RETURN _ran;
        END IF;
        _stop_at := coalesce(_stop_at, clock_timestamp() + interval '20 ms');

        -- What a rule did to this card continues its chain. Anything else starts one.
        SELECT * INTO _cause FROM rule_runs
        WHERE card_id = (_event.place).card_id AND rev = (_event.place).rev AND command = (_event.place).command
          AND (SELECT board_id FROM board_rules WHERE id = rule_id) = _board_id;
        IF NOT FOUND THEN
            SELECT nextval('rule_chains'), 0, _event.actor_id INTO _cause.chain, _cause.depth, _cause.set_off_by;
        END IF;
        FOR _rule IN SELECT * FROM board_rules WHERE id = ANY (_event.rule_ids) ORDER BY id LOOP
            CONTINUE WHEN cards_passing_rule(_rule.id, ARRAY[(_event.place).card_id]) = '{}';
            PERFORM run_rule(_rule, (_event.place).card_id, _cause.chain, _cause.depth + 1, _cause.set_off_by);
            _ran := true;
        END LOOP;
    END LOOP;
    RETURN false;
END $$;

-- The places in a run of the record that are some rule's trigger, whatever its condition says.
CREATE OR REPLACE FUNCTION rule_events(_board_id bigint, _places record_place[])
RETURNS TABLE (place record_place, rule_id bigint, actor_id bigint) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    _first record_place := _places[1];
    _last  record_place := _places[cardinality(_places)];
BEGIN
    RETURN QUERY
    WITH rules AS MATERIALIZED (
        SELECT id, after_rev, trigger ->> 'type' AS type, trigger ->> 'priority' AS priority, folded_value((trigger -> 'value')::text) AS value,
               coalesce(trigger ->> 'column_id', trigger ->> 'label_id', trigger ->> 'field_id')::bigint AS subject_id
        FROM board_rules WHERE board_id = _board_id AND NOT paused AND NOT timed
    ), events AS MATERIALIZED (
        SELECT rev, command, card_id, actor_id, new_id, old_value, coalesce(new_value, 'false') AS new_value, CASE
            WHEN field = 'column' THEN CASE WHEN NOT history_missing THEN type END -- a closed issue that a sync brings is the past
            WHEN field IN ('children_done', 'tasks_done') THEN 'card.' || field
            WHEN field LIKE 'field:%' AND old_value = 'true' THEN 'card.field_set' -- a checkbox that is cleared is as one set to false
            WHEN new_value IS NULL THEN NULL
            WHEN field = 'label_ids' THEN 'card.labeled'
            WHEN field = 'priority' THEN 'card.priority_set'
            WHEN field LIKE 'field:%' THEN 'card.field_set'
        END AS type
        FROM card_events
        WHERE board_id = _board_id AND (rev, command, card_id) >= (_first.rev, _first.command, _first.card_id)
          AND (rev, command, card_id) <= (_last.rev, _last.command, _last.card_id)
          AND rev NOT IN (SELECT rev FROM reimports WHERE board_id = _board_id AND rev BETWEEN _first.rev AND _last.rev)
    )
    SELECT DISTINCT ON (e.rev, e.command, e.card_id, r.id) (e.rev, e.command, e.card_id)::record_place, r.id, e.actor_id
    FROM events e JOIN rules r ON r.type = e.type AND e.rev > r.after_rev AND (r.subject_id IS NULL OR r.subject_id = e.new_id)
    WHERE (r.priority IS NULL OR r.priority = e.new_value)
      AND CASE WHEN r.value IS NOT NULL AND e.type = 'card.field_set'
               THEN folded_value(e.new_value) @> r.value AND (folded_value(e.old_value) @> r.value) IS NOT TRUE ELSE true END;
END $$;

-- A field's value, from its JSON, for comparing in any letter case.
CREATE OR REPLACE FUNCTION folded_value(_json text) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT lower(_json COLLATE "und-x-icu")::jsonb
$$;

-- Those of the cards that are still on the rule's board and pass its condition now.
-- A condition that names something gone lets all through, for run_rule to refuse in the log.
CREATE OR REPLACE FUNCTION cards_passing_rule(_rule_id bigint, _card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _rule   board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _filter text := 'true';
BEGIN
    BEGIN
        _filter := card_filter(_rule.board_id, _rule.author_id, _rule.condition);
    EXCEPTION WHEN SQLSTATE 'LW003' OR data_exception THEN
        NULL;
    END;
    EXECUTE format('
        SELECT ARRAY(
            SELECT c.id FROM cards c CROSS JOIN LATERAL (SELECT * FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1) m
            WHERE c.id = ANY ($1) AND c.board_id + 0 = $2 AND %s)', _filter) -- + 0 keeps to the card's index
    INTO _card_ids USING _card_ids, _rule.board_id;
    RETURN _card_ids;
END $$;

-- source: db/functions/automation/rule_names.sql
-- A rule keeps its meaning when what it names comes to be called something else.

-- A rule names options as the API does, so it must follow when one is renamed.
CREATE OR REPLACE FUNCTION rename_option_in_rules() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_rules SET
        trigger = with_option_renamed(trigger, OLD, NEW.name),
        actions = (SELECT jsonb_agg(with_option_renamed(a, OLD, NEW.name) ORDER BY n) FROM jsonb_array_elements(actions) WITH ORDINALITY AS e (a, n))
    WHERE board_id = NEW.board_id AND (trigger || actions) @> jsonb_build_array(jsonb_build_object('field_id', NEW.field_id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER rename_in_rules AFTER UPDATE OF name ON field_options FOR EACH ROW EXECUTE FUNCTION rename_option_in_rules();

CREATE OR REPLACE FUNCTION with_option_renamed(_part jsonb, _option field_options, _name text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (_part ->> 'field_id')::bigint IS DISTINCT FROM _option.field_id OR NOT _part ? 'value' THEN
        RETURN _part;
    END IF;
    RETURN _part || jsonb_build_object('value', options_as_value((SELECT type FROM custom_fields WHERE id = _option.field_id), ARRAY(
        SELECT CASE lower(name COLLATE "und-x-icu") WHEN lower(_option.name COLLATE "und-x-icu") THEN _name ELSE name END
        FROM options_in(_part -> 'value') AS name)));
END $$;

-- "me" would come to mean the rule's next author, so it becomes the actor. An imported name that has been matched
-- is joined by its member, who takes over its cards.
CREATE OR REPLACE FUNCTION with_people_by_id(_board_id bigint, _actor bigint, _condition jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _people text[] := array_replace(ARRAY(SELECT jsonb_array_elements_text(_condition -> 'assignee')), 'me', _actor::text);
BEGIN
    IF _people = '{}' THEN
        RETURN _condition;
    END IF;
    RETURN _condition || jsonb_build_object('assignee', _people || ARRAY(
        SELECT DISTINCT user_id::text FROM imported_people JOIN members USING (board_id, user_id)
        WHERE board_id = _board_id AND user_id::text <> ALL (_people)
          AND 'name:' || loose_name(name) IN (SELECT loose_name(person) FROM unnest(_people) AS person)));
END $$;

CREATE OR REPLACE FUNCTION match_person_in_rules() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_rules SET condition = with_people_by_id(board_id, author_id, condition)
    WHERE board_id = NEW.board_id AND condition <> with_people_by_id(board_id, author_id, condition);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER match_in_rules AFTER UPDATE OF user_id ON imported_people
    FOR EACH ROW WHEN (NEW.user_id IS NOT NULL) EXECUTE FUNCTION match_person_in_rules();

-- source: db/functions/automation/rule_timing.sql
-- A timed rule runs once for each card and occasion: a stay in a column, or a due date.

-- The cards that a timed rule would run on now. A null rule has answered no occasion yet, and null ids stand for any card.
CREATE OR REPLACE FUNCTION open_occasions(
    _board_id bigint, _author_id bigint, _rule_id bigint, _trigger jsonb, _condition jsonb, _card_ids bigint[] DEFAULT NULL, _most integer DEFAULT NULL
) RETURNS TABLE (card_id bigint, occasion text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _occasion text;
    _reached  text;
BEGIN
    CASE _trigger ->> 'type'
    WHEN 'card.stayed' THEN
        _occasion := 'm.id::text';
        _reached := format('m.column_id = %s AND m.entered_at <= %L',
            (_trigger ->> 'column_id')::bigint, now() - (_trigger ->> 'days')::integer * interval '24 hours');
    WHEN 'card.due' THEN
        _occasion := 'to_char(c.due_date, ''YYYY-MM-DD'')';
        _reached := format('c.archived_at IS NULL AND %s <= %L AND m.column_id = ANY (%L)', indexed_due_date(),
            (SELECT today_in(time_zone) FROM boards WHERE id = _board_id),
            ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND kind IN ('todo', 'doing') AND archived_at IS NULL));
    ELSE
        RETURN;
    END CASE;
    RETURN QUERY EXECUTE format('
        SELECT c.id, %1$s FROM memberships m JOIN cards c ON c.id = m.card_id
        WHERE m.left_at IS NULL AND c.board_id = $1 AND ($3 IS NULL OR c.id = ANY ($3)) AND %2$s AND %3$s
          AND NOT EXISTS (SELECT FROM rule_occasions o WHERE o.card_id = c.id AND o.rule_id = $2 AND o.occasion = %1$s)
        LIMIT $4', _occasion, _reached, card_filter(_board_id, _author_id, _condition))
    USING _board_id, _rule_id, _card_ids, _most;
END $$;

-- A rule that cannot run waits, and has its cards once it is mended.
CREATE OR REPLACE FUNCTION occasions_of_rule(_rule_id bigint, _card_ids bigint[], _most integer)
RETURNS TABLE (card_id bigint, occasion text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _rule board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
BEGIN
    IF NOT _rule.paused AND (SELECT archived_at IS NULL FROM boards WHERE id = _rule.board_id) AND rule_problem(_rule_id) IS NULL THEN
        RETURN QUERY SELECT * FROM open_occasions(_rule.board_id, _rule.author_id, _rule_id, _rule.trigger, _rule.condition, _card_ids, _most);
    END IF;
END $$;

-- A write for a few cards that were found without the board's lock, and so are judged again.
CREATE OR REPLACE FUNCTION run_timed_rule(_rule_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rule board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _open record;
BEGIN
    FOR _open IN SELECT * FROM occasions_of_rule(_rule_id, _card_ids, NULL) ORDER BY card_id LOOP
        INSERT INTO rule_occasions (card_id, rule_id, occasion) VALUES (_open.card_id, _rule_id, _open.occasion);
        PERFORM run_rule(_rule, _open.card_id, NULL, 1, NULL);
    END LOOP;
END $$;

-- How many cards a rule would run on as soon as it was saved or resumed.
CREATE OR REPLACE FUNCTION preview_rule(_actor bigint, _board_id bigint, _rule_id bigint, _trigger jsonb, _condition jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    PERFORM check_rule_form(_trigger, '[]'), check_rule_fits(_board_id, _actor, _trigger, _condition, '[]');
    RETURN (SELECT count(*) FROM open_occasions(_board_id, _actor, _rule_id, _trigger, _condition));
END $$;

-- source: db/functions/routines/run_schedule.sql
-- Why the schedule cannot make cards, if it cannot.
CREATE OR REPLACE FUNCTION schedule_obstacle(s schedules) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _column columns := (SELECT c FROM columns c WHERE id = s.column_id);
BEGIN
    RETURN CASE
        WHEN s.template_id IS NULL THEN 'Its template has been deleted.'
        WHEN _column.deleted_at IS NOT NULL THEN format('Its column “%s” has been deleted.', _column.name)
        WHEN _column.archived_at IS NOT NULL THEN format('Its column “%s” is archived.', _column.name)
        WHEN NOT is_active_editor(s.author_id, s.board_id) THEN lost_rights_reason(s.author_id) || ' Save it to use yours.'
    END;
END $$;

-- The date for which the schedule should make a card at this moment, if any.
CREATE OR REPLACE FUNCTION date_due(s schedules, _at timestamptz) RETURNS date LANGUAGE plpgsql STABLE AS $$
DECLARE
    _today date := (SELECT (_at AT TIME ZONE time_zone)::date FROM boards WHERE id = s.board_id AND archived_at IS NULL);
    _next  date;
BEGIN
    IF NOT s.paused AND s.not_before <= _today AND schedule_obstacle(s) IS NULL THEN
        _next := (upcoming_dates(s, _today))[1];
    END IF;
    RETURN CASE WHEN _next <= _today THEN _next END;
END $$;

-- Makes the card that is due, with the author's rights. One that is refused, as by a WIP limit, stays due.
CREATE OR REPLACE FUNCTION run_schedule(_schedule_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    s        schedules;
    _date    date;
    _card_id bigint;
BEGIN
    SELECT * INTO s FROM schedules WHERE id = _schedule_id FOR NO KEY UPDATE;
    _date := date_due(s, _at);
    IF _date IS NULL THEN
        RETURN;
    END IF;

    INSERT INTO occurrences (schedule_id, date) VALUES (s.id, _date) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM begin_automation(format('Schedule “%s”', name)) FROM card_templates WHERE id = s.template_id;
        _card_id := create_card_from_template(s.author_id, s.column_id, s.template_id, _date => _date);
        PERFORM end_automation();
        UPDATE occurrences SET card_id = _card_id WHERE schedule_id = s.id AND date = _date;
    END IF;
    -- Going straight to the next date keeps the schedule out of the job's sight until then.
    s.not_before := _date + 1;
    UPDATE schedules SET not_before = coalesce((upcoming_dates(s, _date))[1], s.not_before), refusal = NULL WHERE id = s.id;
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    UPDATE schedules SET refusal = SQLERRM WHERE id = _schedule_id AND refusal IS DISTINCT FROM SQLERRM;
END $$;

-- source: db/functions/saved_views/saved_views.sql
CREATE OR REPLACE FUNCTION create_saved_view(_actor bigint, _board_id bigint, _name text, _settings jsonb, _shared boolean, _team_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _view_id bigint;
BEGIN
    PERFORM authorize_view_audience(_actor, _board_id, _shared, _team_id);
    INSERT INTO saved_views (board_id, owner_id, name, settings, shared, team_id) VALUES (_board_id, _actor, _name, _settings, _shared, _team_id)
    RETURNING id INTO _view_id;
    RETURN _view_id;
END $$;

-- Applies the fields present in _patch. Whoever stops sharing a view keeps it as their own.
CREATE OR REPLACE FUNCTION edit_saved_view(_actor bigint, _view_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old saved_views := authorize_view(_actor, _view_id);
    _new saved_views := jsonb_populate_record(_old, _patch);
BEGIN
    IF (_new.shared, _new.team_id) IS DISTINCT FROM (_old.shared, _old.team_id) THEN
        PERFORM authorize_view_audience(_actor, _old.board_id, _new.shared, _new.team_id);
        _new.owner_id := _actor;
    END IF;
    UPDATE saved_views SET name = _new.name, settings = _new.settings, shared = _new.shared, team_id = _new.team_id, owner_id = _new.owner_id
    WHERE id = _view_id AND _new IS DISTINCT FROM _old;
END $$;

CREATE OR REPLACE FUNCTION delete_saved_view(_actor bigint, _view_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_view(_actor, _view_id);
    DELETE FROM saved_views WHERE id = _view_id;
END $$;

-- Returns the view, if the actor may change it.
CREATE OR REPLACE FUNCTION authorize_view(_actor bigint, _view_id bigint) RETURNS saved_views LANGUAGE plpgsql AS $$
DECLARE
    _can_edit boolean := (SELECT can_edit FROM visible_views WHERE id = _view_id AND user_id = _actor);
    _view     saved_views;
BEGIN
    SELECT * INTO _view FROM saved_views WHERE id = _view_id AND _can_edit IS NOT NULL FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such view.' USING ERRCODE = 'LW001';
    END IF;
    PERFORM authorize_view_audience(_actor, _view.board_id, _view.shared, _view.team_id);
    IF NOT _can_edit THEN
        RAISE 'Only whoever shared this view, and the team''s maintainers, can change it.' USING ERRCODE = 'LW002';
    END IF;
    RETURN _view;
END $$;

-- Anyone keeps views of their own. Sharing one takes an editor of the board, or a member of the team.
CREATE OR REPLACE FUNCTION authorize_view_audience(_actor bigint, _board_id bigint, _shared boolean, _team_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF _board_id IS NOT NULL AND _shared THEN
        PERFORM authorize(_actor, _board_id, 'editor');
    ELSIF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    ELSIF _team_id IS NOT NULL AND NOT EXISTS (SELECT FROM team_members WHERE team_id = _team_id AND user_id = _actor) THEN
        RAISE 'You can share a view only with a team that you are on.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM act_as(_actor);
END $$;

-- Views are listed whole, without paging.
CREATE OR REPLACE FUNCTION limit_saved_views() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.shared AND (SELECT count(*) FROM saved_views WHERE board_id = NEW.board_id AND shared) > 100 THEN
        RAISE 'A board can have at most 100 shared views.' USING ERRCODE = 'LW009';
    ELSIF (SELECT count(*) FROM saved_views WHERE team_id = NEW.team_id) > 100 THEN
        RAISE 'A team can have at most 100 views.' USING ERRCODE = 'LW009';
    ELSIF NOT NEW.shared AND NEW.team_id IS NULL AND pg_trigger_depth() = 1 AND ( -- deleting a team gives its views back, however many
        SELECT count(*) FROM saved_views
        WHERE owner_id = NEW.owner_id AND board_id IS NOT DISTINCT FROM NEW.board_id AND NOT shared AND team_id IS NULL
    ) > 100 THEN
        RAISE 'You can have at most 100 views of your own here.' USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_insert AFTER INSERT ON saved_views FOR EACH ROW EXECUTE FUNCTION limit_saved_views();
CREATE OR REPLACE TRIGGER limit_update AFTER UPDATE ON saved_views
    FOR EACH ROW WHEN ((OLD.shared, OLD.team_id) IS DISTINCT FROM (NEW.shared, NEW.team_id)) EXECUTE FUNCTION limit_saved_views();

-- Tells whoever saw the view, or sees it now. No card changes, so the board's revision stays.
CREATE OR REPLACE FUNCTION signal_saved_view() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(
        SELECT coalesce(NEW.owner_id, OLD.owner_id)
        UNION SELECT user_id FROM members WHERE board_id = coalesce(NEW.board_id, OLD.board_id) AND (OLD.shared OR NEW.shared)
        UNION SELECT user_id FROM team_members WHERE team_id IN (OLD.team_id, NEW.team_id)));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_users AFTER INSERT OR UPDATE OR DELETE ON saved_views FOR EACH ROW EXECUTE FUNCTION signal_saved_view();

-- source: db/functions/routines/schedule_dates.sql
-- A schedule's dates are counted on the calendar alone, so no change of the clocks can skip or double one.

-- The dates in the period that holds _day, the period before, and the three after. Each is counted from
-- the start, and not from the one before it, so the 31st is the 31st again after a short month.
CREATE OR REPLACE FUNCTION dates_around(s schedules, _day date) RETURNS SETOF date LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _monday  date := s.starts_on - extract(isodow FROM s.starts_on)::integer + 1;
    _years   integer := extract(year FROM _day) - extract(year FROM s.starts_on);
    _elapsed integer := CASE s.frequency
        WHEN 'daily' THEN _day - s.starts_on
        WHEN 'weekly' THEN (_day - _monday) / 7
        WHEN 'monthly' THEN _years * 12 + extract(month FROM _day) - extract(month FROM s.starts_on)
        WHEN 'yearly' THEN _years
    END;
    _period  integer := greatest(_elapsed, 0) / s.every;
BEGIN
    RETURN QUERY
    SELECT CASE s.frequency
        WHEN 'daily' THEN s.starts_on + n * s.every
        WHEN 'weekly' THEN _monday + n * s.every * 7 + weekday - 1
        WHEN 'monthly' THEN (s.starts_on + make_interval(months => n * s.every))::date
        WHEN 'yearly' THEN (s.starts_on + make_interval(years => n * s.every))::date
    END
    FROM generate_series(_period - 1, _period + 3) AS n LEFT JOIN unnest(s.weekdays) AS weekday ON true;
END $$;

-- The date of the card after the last one, or null while that is unfinished. A card that is dropped or archived
-- counts as finished then, and a deleted one on its own date.
CREATE OR REPLACE FUNCTION date_after_done(s schedules) RETURNS date LANGUAGE plpgsql STABLE AS $$
DECLARE
    _last        occurrences;
    _finished_at timestamptz;
BEGIN
    SELECT * INTO _last FROM occurrences WHERE schedule_id = s.id ORDER BY date DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN s.starts_on;
    ELSIF _last.card_id IS NULL THEN
        RETURN _last.date + s.every;
    END IF;

    SELECT min(entered_at) INTO _finished_at FROM (
        SELECT m.entered_at, bool_and(c.kind IN ('done', 'dropped')) OVER (ORDER BY m.entered_at DESC, m.id DESC) AS finished_since
        FROM memberships m JOIN columns c ON c.id = m.column_id WHERE m.card_id = _last.card_id
    ) visits WHERE finished_since;
    _finished_at := coalesce(_finished_at, (SELECT archived_at FROM cards WHERE id = _last.card_id));
    RETURN (SELECT (_finished_at AT TIME ZONE time_zone)::date FROM boards WHERE id = s.board_id) + s.every;
END $$;

-- The next three dates, as far as they are known. Of those that have come and have no card yet, only the latest counts.
CREATE OR REPLACE FUNCTION upcoming_dates(s schedules, _today date) RETURNS date[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _first date := greatest(s.starts_on, s.not_before);
BEGIN
    IF s.frequency = 'after_done' THEN
        RETURN ARRAY(SELECT greatest(day, _first) FROM date_after_done(s) AS day WHERE day IS NOT NULL);
    END IF;
    RETURN ARRAY(
        WITH days AS (SELECT day FROM dates_around(s, greatest(_first, _today)) AS day WHERE day >= _first)
        SELECT day FROM days WHERE day >= ALL (SELECT day FROM days WHERE day <= _today) ORDER BY day LIMIT 3);
END $$;

-- source: db/functions/routines/schedules.sql
-- The schedule as _patch would leave it. With no _old, that is a new one.
-- New dates, and the end of a pause, count from today: nothing is made up for.
CREATE OR REPLACE FUNCTION patched_schedule(_board_id bigint, _old schedules, _patch jsonb) RETURNS schedules LANGUAGE plpgsql STABLE AS $$
DECLARE
    _today date := (SELECT today_in(time_zone) FROM boards WHERE id = _board_id);
    _new   schedules := jsonb_populate_record(_old, _patch);
BEGIN
    _new.board_id := _board_id;
    _new.every := coalesce(_new.every, 1);
    _new.paused := coalesce(_new.paused, false);
    _new.starts_on := coalesce(_new.starts_on, _today);
    IF _new.starts_on NOT BETWEEN '1900-01-01' AND '2999-12-31' THEN
        RAISE 'A schedule must start between the years 1900 and 2999.' USING ERRCODE = 'LW003';
    END IF;
    _new.weekdays := CASE
        WHEN _new.frequency <> 'weekly' THEN '{}'
        WHEN _new.weekdays <> '{}' THEN ARRAY(SELECT DISTINCT unnest(_new.weekdays) ORDER BY 1)
        ELSE ARRAY[extract(isodow FROM _new.starts_on)::integer]
    END;
    IF (_new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused)
        IS DISTINCT FROM (_old.frequency, _old.every, _old.weekdays, _old.starts_on, _old.paused) THEN
        _new.not_before := greatest(_today, (SELECT max(date) + 1 FROM occurrences WHERE schedule_id = _old.id));
    END IF;
    RETURN _new;
END $$;

CREATE OR REPLACE FUNCTION create_schedule(_actor bigint, _board_id bigint, _patch jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_schedule_patch(authorize(_actor, _board_id, 'editor'), _patch);
    PERFORM enqueue_job('run_schedules', '{}');
    RETURN insert_schedule(_actor, _board_id, _patch);
END $$;

CREATE OR REPLACE FUNCTION insert_schedule(_actor bigint, _board_id bigint, _patch jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _new schedules := patched_schedule(_board_id, NULL, _patch);
BEGIN
    INSERT INTO schedules (board_id, template_id, column_id, author_id, frequency, every, weekdays, starts_on, paused, not_before)
    VALUES (_board_id, _new.template_id, _new.column_id, _actor, _new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused, _new.not_before)
    RETURNING id INTO _new.id;
    RETURN _new.id;
END $$;

-- Returns the schedule.
CREATE OR REPLACE FUNCTION authorize_schedule(_actor bigint, _schedule_id bigint) RETURNS schedules LANGUAGE plpgsql AS $$
DECLARE
    _schedule schedules;
BEGIN
    SELECT * INTO _schedule FROM schedules WHERE id = _schedule_id;
    PERFORM authorize(_actor, _schedule.board_id, 'editor', 'schedule');
    RETURN _schedule;
END $$;

-- Applies the keys present in _patch. Whoever does more than pause a schedule becomes its author.
CREATE OR REPLACE FUNCTION edit_schedule(_actor bigint, _schedule_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old schedules := authorize_schedule(_actor, _schedule_id);
    _new schedules := patched_schedule(_old.board_id, _old, _patch);
BEGIN
    PERFORM check_schedule_patch(_old.board_id, _patch);
    UPDATE schedules
    SET (template_id, column_id, frequency, every, weekdays, starts_on, paused, not_before) = (
            _new.template_id, _new.column_id, _new.frequency, _new.every, _new.weekdays, _new.starts_on, _new.paused, _new.not_before),
        author_id = CASE WHEN _patch = '{"paused": true}' THEN author_id ELSE _actor END,
        refusal = NULL
    WHERE id = _schedule_id;
    PERFORM enqueue_job('run_schedules', '{}');
END $$;

CREATE OR REPLACE FUNCTION check_schedule_patch(_board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _patch ? 'template_id' AND NOT EXISTS (SELECT FROM card_templates WHERE board_id = _board_id AND id = (_patch ->> 'template_id')::bigint) THEN
        RAISE 'The board has no such template.' USING ERRCODE = 'LW003';
    ELSIF _patch ? 'column_id'
          AND NOT EXISTS (SELECT FROM columns WHERE board_id = _board_id AND id = (_patch ->> 'column_id')::bigint AND archived_at IS NULL) THEN
        RAISE 'The board has no such column.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION delete_schedule(_actor bigint, _schedule_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_schedule(_actor, _schedule_id);
    DELETE FROM schedules WHERE id = _schedule_id;
END $$;

-- source: db/functions/listing/search_cards.sql
-- The best matches on the user's boards, after the hit (_after_tier, _after_id). Archived boards are left out, but not
-- archived cards or notes. Each tier stops at the limit, so a common word costs no more than a rare one.
CREATE OR REPLACE FUNCTION search_hits(_user_id bigint, _query text, _kinds text[], _after_tier integer, _after_id bigint, _limit integer)
RETURNS TABLE (tier integer, kind text, id bigint) LANGUAGE plpgsql STABLE ROWS 50 AS $$
DECLARE
    _board_ids bigint[] := ARRAY(
        SELECT b.id FROM board_access m JOIN boards b ON b.id = m.board_id WHERE m.user_id = _user_id AND b.archived_at IS NULL
    );
    _purging boolean := has_deleted_cards(VARIADIC _board_ids);
    _tier    record;
    _ids     bigint[];
BEGIN
    FOR _tier IN
        -- What an earlier tier has found is left out, so that nothing comes twice.
        SELECT t.*, string_agg(format('(%s) IS NOT TRUE', t.condition), ' AND ')
            OVER (PARTITION BY t.kind ORDER BY t.tier ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS unseen
        FROM search_tiers(_board_ids, _query) t WHERE t.kind = ANY (_kinds) ORDER BY t.tier
    LOOP
        CONTINUE WHEN _tier.tier < _after_tier;
        _ids := newest_matches(
            _tier.kind, _board_ids,
            concat_ws(' AND ', _tier.condition, _tier.unseen, CASE WHEN _purging AND _tier.kind <> 'note'
                THEN format('NOT card_is_deleted(c.%I)', CASE _tier.kind WHEN 'card' THEN 'id' ELSE 'card_id' END) END),
            _tier.lookup, CASE WHEN _tier.tier = _after_tier THEN _after_id END, _limit);
        RETURN QUERY SELECT _tier.tier, _tier.kind, unnest(_ids);
        _limit := _limit - cardinality(_ids);
        EXIT WHEN _limit = 0;
    END LOOP;
END $$;

-- The ranking, best first. Each condition is on a row c of that kind, which for a card is its row of card_texts.
-- Where the planner cannot tell how many rows meet a condition, lookup is what an index needs to find them.
CREATE OR REPLACE FUNCTION search_tiers(_board_ids bigint[], _query text)
RETURNS TABLE (tier integer, kind text, condition text, lookup text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _is_title   text := format('c.title_key = %L AND c.archived_at IS NULL', btrim(fold_text(_query)));
    _in_title   text := has_words_condition('c.title_key', _query);
    _in_text    text := has_words_condition('c.search_text', _query);
    _pairs      text := letter_pairs_condition(_query);
    _on_boards  text := in_condition('c.board_id', _board_ids);
    -- Always true, but it lets the planner join the indexes of words with that of the texts which are not in them yet.
    _any_text   text := CASE WHEN _pairs IS NULL THEN format(' AND (c.indexed OR NOT c.indexed AND %s)', _on_boards) ELSE '' END;
    _card_pairs text := '(c.indexed AND ' || _pairs || ' OR NOT c.indexed AND ' || _on_boards || ')';
    _old_key    text := format('lower(old_key) LIKE %L', substr(like_pattern(lower(_query)), 2));
    _any_old_key boolean;
BEGIN
    RETURN QUERY VALUES
        (1, 'card', format('c.id = %L', card_sought(_board_ids, _query)), NULL),
        (2, 'card', format('c.id = ANY (%L)', named_card_ids(_board_ids, _query)), NULL),
        (3, 'card', format('c.id IN (SELECT id FROM cards c WHERE %s AND %s AND %L)', _on_boards, _is_title, btrim(fold_text(_query)) <> ''), NULL),
        (4, 'note', _is_title || ' AND ' || _in_text, _pairs),
        (5, 'card', _in_title || _any_text, _card_pairs),
        (6, 'note', _in_title || ' AND ' || _in_text, _pairs),
        (7, 'file', _in_text, _pairs),
        (8, 'card', _in_text || _any_text, _card_pairs),
        (9, 'note', _in_text, _pairs),
        (10, 'comment', _in_text, _pairs);

    EXECUTE format('SELECT EXISTS (SELECT FROM cards WHERE %s)', _old_key) INTO _any_old_key;
    IF _any_old_key THEN
        RETURN QUERY VALUES
            (11, 'card', format('(SELECT %s FROM cards WHERE id = c.id)', _old_key), format('c.id IN (SELECT id FROM cards WHERE %s)', _old_key));
    END IF;
END $$;

-- The ids of the newest rows of one kind, on these boards and below _before_id, that meet the condition.
CREATE OR REPLACE FUNCTION newest_matches(_kind text, _board_ids bigint[], _condition text, _lookup text, _before_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _recent constant integer := 1000;
    _table  text := CASE _kind WHEN 'card' THEN 'card_texts' WHEN 'file' THEN 'attachments' ELSE _kind || 's' END;
    _seen   text := CASE _kind
        WHEN 'comment' THEN 'EXISTS (SELECT FROM cards WHERE id = c.card_id AND board_id = ANY ($1))'
        WHEN 'file' THEN 'c.board_id = ANY ($1) AND c.shown AND c.taken_card_id IS NULL'
        ELSE 'c.board_id = ANY ($1)'
    END;
    _select constant text := 'SELECT ARRAY(SELECT c.id FROM %I c WHERE %s ORDER BY %s DESC LIMIT $2)';
    _where  text := concat_ws(' AND ', _seen, _condition, 'c.id < ' || _before_id);
    _floor  bigint;
    _ids    bigint[];
    _older  bigint[];
BEGIN
    IF _lookup IS NULL THEN
        EXECUTE format(_select, _table, _where, 'c.id') INTO _ids USING _board_ids, _limit;
        RETURN _ids;
    END IF;

    -- What is common fills the page from the latest rows, and for the rest the index has few entries.
    IF _kind = 'card' THEN
        SELECT max((SELECT max(id) FROM cards WHERE board_id = b.id)) INTO _floor FROM unnest(_board_ids) AS b (id);
    ELSE
        EXECUTE format('SELECT max(id) FROM %I', _table) INTO _floor;
    END IF;
    _floor := greatest(least(_floor, _before_id), 0) - _recent;
    EXECUTE format(_select, _table, _where || ' AND c.id > $3', 'c.id') INTO _ids USING _board_ids, _limit, _floor;
    IF cardinality(_ids) < _limit AND _floor > 0 THEN
        EXECUTE format(_select, _table, concat_ws(' AND ', _where, _lookup, 'c.id + 0 <= $3'), 'c.id + 0') -- + 0 keeps off the primary key
        INTO _older USING _board_ids, _limit - cardinality(_ids), _floor;
    END IF;
    RETURN _ids || _older;
END $$;

-- The part of a text around the longest of the query's words that it holds, or '' with none.
-- Folding changes lengths, so the place in a long text is only estimated, and the part is wide.
CREATE OR REPLACE FUNCTION text_near_words(_text text, _folded text, _query text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _reach constant integer := 1000;
    _at    bigint;
BEGIN
    IF _text <> '' THEN
        SELECT place INTO _at FROM regexp_split_to_table(fold_text(_query), '\s+') AS word, strpos(_folded, word) AS place
        WHERE word <> '' AND place > 0 ORDER BY length(word) DESC, place LIMIT 1;
    END IF;
    RETURN coalesce(substr(_text, (_at * length(_text) / length(_folded))::integer - _reach, 2 * _reach), '');
END $$;

-- A board's archived cards, latest first, that were archived before (_before_at, _before_id).
CREATE OR REPLACE FUNCTION archived_card_ids(_board_id bigint, _query text, _before_at timestamptz, _before_id bigint, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[];
BEGIN
    EXECUTE format(
        'SELECT ARRAY(
            SELECT c.id FROM cards c
            WHERE c.board_id = $1 AND c.archived_at IS NOT NULL AND (c.archived_at, c.id) < ($2, $3) AND %s
            ORDER BY c.archived_at DESC, c.id DESC LIMIT $4
        )', coalesce(text_condition(ARRAY[_board_id], 'c.id', nullif(_query, '')), 'true')
    ) INTO _ids USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit;
    RETURN _ids;
END $$;

-- source: db/functions/accounts/second_factors.sql
-- Seconds until a code from the app is tried again. Ten wrong ones allow one more every ten minutes.
CREATE OR REPLACE FUNCTION code_wait(_user_id bigint) RETURNS integer LANGUAGE sql AS $$
    SELECT greatest(ceil(extract(epoch FROM failures_drained_at - interval '90 minutes' - clock_timestamp())), 0)::integer
    FROM second_factors WHERE user_id = _user_id
$$;

-- Takes the time step that a code from the app matches, if any, or else the hash of a recovery code. Returns accepted,
-- wrong, used or throttled. It never raises, since that would roll back the count of failures.
--
-- Recovery codes are too long to guess, so they are not throttled, and a guesser cannot lock the owner out.
CREATE OR REPLACE FUNCTION use_code(_user_id bigint, _step bigint, _recovery_hash bytea) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _last_step bigint;
BEGIN
    IF _recovery_hash IS NOT NULL THEN
        PERFORM act_as(_user_id);
        UPDATE second_factors SET recovery_hashes = array_remove(recovery_hashes, _recovery_hash)
        WHERE user_id = _user_id AND _recovery_hash = ANY (recovery_hashes);
        RETURN CASE WHEN FOUND THEN 'accepted' ELSE 'wrong' END;
    END IF;

    SELECT last_step INTO _last_step FROM second_factors WHERE user_id = _user_id FOR UPDATE;
    IF code_wait(_user_id) > 0 THEN
        RETURN 'throttled';
    ELSIF _step > _last_step THEN
        UPDATE second_factors SET last_step = _step WHERE user_id = _user_id;
        RETURN 'accepted';
    ELSIF _step <= _last_step THEN
        RETURN 'used';
    END IF;
    UPDATE second_factors SET failures_drained_at = greatest(failures_drained_at, clock_timestamp()) + interval '10 minutes'
    WHERE user_id = _user_id;
    RETURN 'wrong';
END $$;

-- Replaces any that the user has. Their other sessions never showed it, so those end.
CREATE OR REPLACE FUNCTION set_second_factor(_credential_id bigint, _sealed_key bytea, _step bigint, _recovery_hashes bytea[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    INSERT INTO second_factors AS f (user_id, sealed_key, last_step, recovery_hashes)
    VALUES (_user_id, _sealed_key, _step, _recovery_hashes)
    ON CONFLICT (user_id) DO UPDATE SET sealed_key = _sealed_key, last_step = greatest(f.last_step, _step),
        recovery_hashes = _recovery_hashes, failures_drained_at = DEFAULT;
    PERFORM end_other_sessions(_credential_id);
    UPDATE credentials SET paused = false WHERE id = _credential_id;
END $$;

CREATE OR REPLACE FUNCTION replace_recovery_codes(_credential_id bigint, _recovery_hashes bytea[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    UPDATE second_factors SET recovery_hashes = _recovery_hashes WHERE user_id = _user_id;
    IF NOT FOUND THEN
        RAISE 'Recovery codes need one-time codes to be on.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION remove_second_factor(_credential_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    PERFORM FROM instance_settings FOR SHARE;
    DELETE FROM second_factors WHERE user_id = _user_id;
    IF lacks_required_second_factor(_user_id) THEN
        RAISE 'An admin requires one-time codes, so you cannot turn them off.' USING ERRCODE = 'LW071';
    END IF;
END $$;

-- For someone who has lost their phone, which may still be signed in.
CREATE OR REPLACE FUNCTION reset_second_factor(_user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user(_user_id);
    DELETE FROM second_factors WHERE user_id = _user_id;
    IF FOUND THEN
        DELETE FROM credentials WHERE user_id = _user_id AND kind = 'session';
    END IF;
END $$;

-- Not the admin's own, or a stolen session could remove it without the password.
CREATE OR REPLACE FUNCTION reset_second_factor_as_admin(_credential_id bigint, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF authorize_admin_session(_credential_id, _user_id) = _user_id THEN
        RAISE 'Change your own one-time codes under Your account.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM reset_second_factor(_user_id);
END $$;

-- An account with no password is left to its provider.
CREATE OR REPLACE FUNCTION lacks_required_second_factor(_user_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT s.require_second_factor AND u.password_hash <> '' AND NOT EXISTS (SELECT FROM second_factors WHERE user_id = u.id)
    FROM instance_settings s, users u WHERE u.id = _user_id
$$;

CREATE OR REPLACE FUNCTION pause_sessions_without_second_factor() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE credentials SET paused = NOT paused WHERE kind = 'session' AND paused <> lacks_required_second_factor(user_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_sessions AFTER UPDATE OF require_second_factor ON instance_settings
    FOR EACH ROW WHEN (OLD.require_second_factor <> NEW.require_second_factor) EXECUTE FUNCTION pause_sessions_without_second_factor();

-- For tables whose rows show in the view accounts.
CREATE OR REPLACE FUNCTION signal_account() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT id FROM users WHERE is_admin OR id = coalesce(NEW.user_id, OLD.user_id)));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_account AFTER INSERT OR DELETE OR UPDATE OF recovery_hashes ON second_factors
    FOR EACH ROW EXECUTE FUNCTION signal_account();
CREATE OR REPLACE TRIGGER signal_account AFTER UPDATE OF lapsed ON identities
    FOR EACH ROW WHEN (OLD.lapsed <> NEW.lapsed) EXECUTE FUNCTION signal_account();

-- source: db/functions/accounts/sessions.sql
-- A session ends 30 days after its last use, or sooner if it came from a provider that has not confirmed its user.
CREATE OR REPLACE FUNCTION session_expiry(_user_id bigint, _issuer text, _last_used_at timestamptz)
RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT least(_last_used_at + interval '30 days', (
        SELECT confirmed_at + CASE WHEN sealed_refresh_token IS NULL THEN interval '24 hours' ELSE interval '72 hours' END
        FROM identities WHERE user_id = _user_id AND issuer = _issuer
    ))
$$;

-- Locks a user who has shown their password or, with an _issuer, their identity. Raises if that no longer opens the account.
CREATE OR REPLACE FUNCTION lock_user_signing_in(_user_id bigint, _hash_digest bytea, _issuer text, _subject text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user users;
BEGIN
    SELECT * INTO _user FROM users WHERE id = _user_id FOR SHARE;
    IF _user.deactivated_at IS NOT NULL THEN
        RAISE 'Your account is deactivated. An admin can reactivate it.' USING ERRCODE = 'LW022';
    ELSIF _issuer IS NULL AND sha256(convert_to(_user.password_hash, 'UTF8')) IS DISTINCT FROM _hash_digest THEN
        RAISE 'That password no longer opens the account.' USING ERRCODE = 'LW024';
    ELSIF _issuer IS NOT NULL AND NOT EXISTS (
        SELECT FROM identities WHERE issuer = _issuer AND subject = _subject AND user_id = _user_id AND NOT lapsed
    ) THEN
        RAISE 'No account is connected to this sign-on.' USING ERRCODE = 'LW023';
    END IF;
END $$;

-- Every session is made here, so no way of signing in can skip the second factor.
CREATE OR REPLACE FUNCTION start_session(
    _user_id bigint, _hash_digest bytea, _issuer text, _subject text, _code_shown boolean, _secret_hash bytea
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user_signing_in(_user_id, _hash_digest, _issuer, _subject);
    IF NOT _code_shown AND EXISTS (SELECT FROM second_factors WHERE user_id = _user_id) THEN
        RAISE 'Enter the code from your authenticator app, or a recovery code.' USING ERRCODE = 'LW070';
    END IF;
    -- An admin who requires a second factor at this moment then either is seen here, or sees this session.
    PERFORM FROM instance_settings FOR SHARE;
    INSERT INTO credentials (user_id, secret_hash, issuer, paused, expires_at)
    VALUES (_user_id, _secret_hash, _issuer, lacks_required_second_factor(_user_id), session_expiry(_user_id, _issuer, clock_timestamp()));
END $$;

-- Returns use_code's verdict. _secret_hash derives from the sign-in and its code, so the repeat of a request whose
-- reply was lost finds its session, though the code is used up.
CREATE OR REPLACE FUNCTION start_session_with_code(
    _user_id bigint, _hash_digest bytea, _issuer text, _subject text, _step bigint, _recovery_hash bytea, _secret_hash bytea
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    _verdict text;
BEGIN
    PERFORM lock_user_signing_in(_user_id, _hash_digest, _issuer, _subject);
    PERFORM FROM second_factors WHERE user_id = _user_id FOR UPDATE;
    IF EXISTS (SELECT FROM credentials WHERE secret_hash = _secret_hash) AND (_recovery_hash IS NOT NULL OR code_wait(_user_id) = 0) THEN
        RETURN 'accepted';
    END IF;
    _verdict := use_code(_user_id, _step, _recovery_hash);
    IF _verdict = 'accepted' THEN
        PERFORM start_session(_user_id, _hash_digest, _issuer, _subject, true, _secret_hash);
    END IF;
    RETURN _verdict;
END $$;

CREATE OR REPLACE FUNCTION end_session(_credential_id bigint, _session_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _session_id AND user_id = _user_id AND kind = 'session';
    IF NOT FOUND THEN
        RAISE 'There is no such session.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Locks the user first, so that of two sessions that end each other, one remains.
CREATE OR REPLACE FUNCTION lock_user_of_session(_credential_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_user(authorize_session(_credential_id));
    RETURN authorize_session(_credential_id);
END $$;

CREATE OR REPLACE FUNCTION end_other_sessions(_credential_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := lock_user_of_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE user_id = _user_id AND kind = 'session' AND id <> _credential_id;
END $$;

CREATE OR REPLACE FUNCTION signal_paused_credential() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('ended_credentials', ARRAY[NEW.id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_pause AFTER UPDATE OF paused ON credentials
    FOR EACH ROW WHEN (NEW.paused AND NOT OLD.paused) EXECUTE FUNCTION signal_paused_credential();

-- source: db/functions/fields/set_field_values.sql
-- The part of an edit that sets custom fields, from values in the API's form. It checks no role.
-- Only the fields in _patch are written, so two people who set two fields both get their way.
CREATE OR REPLACE FUNCTION set_field_values(_card_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card   record;
    _values jsonb;
BEGIN
    SELECT board_id, field_values INTO _card FROM cards WHERE id = _card_id FOR NO KEY UPDATE;
    _values := patched_values(_card.board_id, _card.field_values, _patch);
    UPDATE cards SET field_values = _values WHERE id = _card_id AND field_values <> _values;
END $$;

-- Lays values in the API's form over stored ones.
CREATE OR REPLACE FUNCTION patched_values(_board_id bigint, _values jsonb, _patch jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _key   text;
    _value jsonb;
BEGIN
    FOR _key, _value IN SELECT * FROM jsonb_each(_patch) LOOP
        _values := jsonb_set_lax(_values, ARRAY[_key], stored_value(writable_field(_board_id, _key), _value, _values -> _key), true, 'delete_key');
    END LOOP;
    RETURN _values;
END $$;

-- The values to store for a list of new cards, by each card's place in it. A field, and each of its values, is looked up once.
CREATE OR REPLACE FUNCTION first_values(_board_id bigint, _cards jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_object_agg(n, stored) FROM (
            SELECT n, jsonb_strip_nulls(jsonb_object_agg(key, stored)) AS stored
            FROM (
                SELECT key, writable_field(_board_id, key) AS field, array_agg(value) AS asked, array_agg(n) AS places
                FROM jsonb_array_elements(_cards) WITH ORDINALITY AS card (card, n), jsonb_each(card -> 'fields') GROUP BY key OFFSET 0
            ) fields
            CROSS JOIN LATERAL (
                SELECT stored_value(field, value, NULL) AS stored, array_agg(n) AS alike FROM unnest(asked, places) AS given (value, n) GROUP BY value OFFSET 0
            ) distinct_values
            CROSS JOIN unnest(alike) AS n
            GROUP BY n
        ) by_card);
END $$;

CREATE OR REPLACE FUNCTION writable_field(_board_id bigint, _key text) RETURNS custom_fields LANGUAGE plpgsql STABLE AS $$
DECLARE
    _field custom_fields := field_on_board(_board_id, _key);
BEGIN
    IF _field.removed_at IS NOT NULL THEN
        PERFORM refuse_field_value(_key, format('The field “%s” has been removed.', _field.name));
    END IF;
    RETURN _field;
END $$;

-- Null clears the field. A value of the wrong type passes, for the trigger to refuse.
CREATE OR REPLACE FUNCTION stored_value(_field custom_fields, _value jsonb, _current jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _unknown text;
BEGIN
    IF _value = 'null' OR _value = '""' AND _field.type IN ('text', 'url') THEN
        RETURN NULL;
    ELSIF NOT (_field.type = 'select' AND jsonb_typeof(_value) = 'string' OR _field.type = 'multi_select' AND is_list_of_texts(_value)) THEN
        RETURN _value;
    END IF;

    SELECT name INTO _unknown FROM options_in(_value) AS name WHERE option_key(_field.id, name) IS NULL LIMIT 1;
    IF FOUND THEN
        PERFORM refuse_field_value(_field.id::text, format('The field “%s” has no option “%s”.', _field.name, left(_unknown, 200)));
    END IF;
    -- A multi-select keeps the removed options that it had, which nobody could see to send, in case they are restored.
    RETURN options_as_value(_field.type, ARRAY(
        SELECT key FROM field_options
        WHERE field_id = _field.id AND (
            key IN (SELECT option_key(_field.id, asked) FROM options_in(_value) AS asked)
            OR _field.type = 'multi_select' AND removed_at IS NOT NULL AND _current ? key)
        ORDER BY id));
END $$;

-- source: db/functions/trees/shares.sql
-- Shares belong to the parent, so they take the editor role on its board. Null gives
-- the child back to the even split.
CREATE OR REPLACE FUNCTION set_share(_actor bigint, _parent_id bigint, _card_id bigint, _share integer)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_child(_actor, _parent_id, _card_id);
    IF _share <> 100 AND (SELECT children FROM rollups WHERE card_id = _parent_id) = 1 THEN
        RAISE 'An only child''s share is always 100.' USING ERRCODE = 'LW003';
    END IF;

    UPDATE child_links SET share_set_at = clock_timestamp() WHERE card_id = _card_id; -- also if it stays the same
    UPDATE child_links SET share = coalesce(_share, share), share_pinned = _share IS NOT NULL
    WHERE card_id = _card_id AND (CASE WHEN share_pinned THEN share END) IS DISTINCT FROM _share;
    IF FOUND THEN
        PERFORM record_derived(ARRAY[_card_id]);
        PERFORM rebalance_shares(_parent_id, _just_set => _card_id);
        PERFORM roll_up(ARRAY[_parent_id]);
    END IF;
END $$;

-- The first few get what does not divide.
CREATE OR REPLACE FUNCTION even_share(_total integer, _among bigint, _place bigint) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT _total / _among + (_place <= _total % _among)::integer
$$;

-- Makes a parent's shares total 100 again. Children that nobody has touched split what
-- the pinned ones leave; pinned ones give way, in proportion, only when that cannot do it.
-- Those set in the five minutes before _just_set give way last, one at a time from the
-- earliest, so that shares typed one after another end up as typed.
-- Past ten children the untouched ones hold null and weigh exactly alike, so that adding
-- one more does not rewrite them all.
CREATE OR REPLACE FUNCTION rebalance_shares(_parent_id bigint, _just_set bigint DEFAULT NULL, _has_newcomer boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _children integer := (SELECT children FROM rollups WHERE card_id = _parent_id);
    _links    child_links[]; -- all those whose share can change
    _pinned   integer;
    _kept     integer; -- the share that was just set, which never gives way
    _total    integer; -- of the pinned shares
    _target   integer;
    _changed  bigint[];
BEGIN
    IF _children IS NULL THEN
        RETURN;
    ELSIF _children <= 10 THEN
        _links := ARRAY(SELECT l FROM child_links l WHERE parent_id = _parent_id);
    ELSE
        _links := ARRAY(SELECT l FROM child_links l WHERE parent_id = _parent_id AND share IS NOT NULL);
    END IF;

    SELECT count(*), coalesce(sum(share), 0), coalesce(sum(share) FILTER (WHERE card_id = _just_set), 0)
    INTO _pinned, _total, _kept
    FROM unnest(_links) WHERE share_pinned;
    _target := CASE
        WHEN _pinned = _children THEN 100
        WHEN _has_newcomer AND _total = 100 THEN 100 - greatest(100 / _children, 1)
        ELSE least(_total, 100)
    END;

    WITH others AS (
        SELECT card_id, share, -- each tier gives way before the next
               CASE WHEN _just_set IS NOT NULL AND share_set_at > now() - interval '5 minutes' THEN share_set_at ELSE '-infinity' END AS tier
        FROM unnest(_links) WHERE share_pinned AND card_id IS DISTINCT FROM _just_set
    ), tiers AS (
        SELECT tier, sum(share) AS had, greatest(0, least(
            _target - _kept - (sum(sum(share)) OVER (ORDER BY tier DESC) - sum(share)), -- what later tiers leave
            CASE WHEN tier > min(tier) OVER () THEN sum(share) END                     -- only the first can grow
        )) AS gets
        FROM others GROUP BY tier
    ), running AS (
        SELECT card_id, tier, ceil(gets * sum(weight) OVER (PARTITION BY tier ORDER BY card_id) / sum(weight) OVER (PARTITION BY tier)) AS so_far
        FROM others JOIN tiers USING (tier), LATERAL (SELECT CASE WHEN had = 0 THEN 1 ELSE share END) AS w (weight)
    ), wanted AS (
        -- Rounding the running total, rather than each share, keeps the sum exact.
        SELECT card_id, so_far - coalesce(lag(so_far) OVER (PARTITION BY tier ORDER BY card_id), 0) AS share FROM running
        UNION ALL
        SELECT card_id, CASE WHEN _children <= 10 THEN even_share(100 - _target, count(*) OVER (), row_number() OVER (ORDER BY card_id)) END
        FROM unnest(_links) WHERE NOT share_pinned
    ), changed AS (
        UPDATE child_links l SET share = w.share FROM wanted w
        WHERE l.card_id = w.card_id AND l.share IS DISTINCT FROM w.share
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM record_derived(_changed);
END $$;

-- source: db/functions/cards/short_fields.sql
-- The tracked fields that an edit sets directly, as cardfield.Values has them in Go.
CREATE OR REPLACE FUNCTION short_fields(c cards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT tracked_fields(c) - '{number,version,title,open_blockers,parent_id,archived}'::text[]
$$;

-- source: db/functions/fields/shown_values.sql
-- Leaves out removed fields and options, and gives renamed options their names. It runs for each
-- card of a listing, so it makes no query: PL/pgSQL evaluates plain expressions without the executor.
CREATE OR REPLACE FUNCTION amend_values(_values jsonb, _field_ids text[], _options jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _id    text;
    _keys  jsonb;
    _name  jsonb;
    _names jsonb;
BEGIN
    FOREACH _id IN ARRAY _field_ids LOOP
        CONTINUE WHEN NOT _values ? _id;
        _keys := CASE WHEN _options ? _id THEN '[]' || (_values -> _id) ELSE '[]' END;
        _names := '[]';
        FOR _i IN 0 .. jsonb_array_length(_keys) - 1 LOOP
            _name := coalesce(_options -> _id -> (_keys ->> _i), _keys -> _i);
            CONTINUE WHEN _name = 'null';
            _names := _names || _name;
        END LOOP;
        CONTINUE WHEN _names = _keys AND _options ? _id;
        _values := jsonb_set_lax(_values, ARRAY[_id],
            CASE jsonb_typeof(_values -> _id) WHEN 'array' THEN nullif(_names, '[]') ELSE _names -> 0 END, true, 'delete_key');
    END LOOP;
    RETURN _values;
END $$;

-- A card's values as the API shows them, given its board's amended_field_ids and amended_options.
CREATE OR REPLACE FUNCTION shown_values(_values jsonb, _field_ids text[], _options jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN _values ?| _field_ids THEN amend_values(_values, _field_ids, _options) ELSE _values END
$$;

CREATE OR REPLACE FUNCTION shown_on_board(_values jsonb, _board_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT shown_values(_values, amended_field_ids, amended_options) FROM boards WHERE id = _board_id);
END $$;

CREATE OR REPLACE FUNCTION list_amended_fields() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE boards SET (amended_field_ids, amended_options) = (
        SELECT coalesce(array_agg(f.id::text), '{}'), coalesce(jsonb_object_agg(f.id, o.names) FILTER (WHERE f.removed_at IS NULL), '{}')
        FROM custom_fields f CROSS JOIN LATERAL (
            SELECT jsonb_object_agg(key, CASE WHEN removed_at IS NULL THEN name END) AS names
            FROM field_options WHERE field_id = f.id AND (removed_at IS NOT NULL OR name <> key)
        ) o
        WHERE f.board_id = NEW.board_id AND (f.removed_at IS NOT NULL OR o.names IS NOT NULL))
    WHERE id = NEW.board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE OF removed_at ON custom_fields FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended AFTER UPDATE ON field_options FOR EACH ROW EXECUTE FUNCTION list_amended_fields();
CREATE OR REPLACE TRIGGER list_amended_insert AFTER INSERT ON field_options
    FOR EACH ROW WHEN (NEW.name <> NEW.key) EXECUTE FUNCTION list_amended_fields();

-- source: db/functions/accounts/sign_in_throttle.sql
-- A failure counts against three buckets. The tight one is per account and address, so
-- that a stranger guessing from elsewhere does not readily lock the owner out. An account's
-- buckets are named after its password too, so a new password starts with empty ones.
CREATE OR REPLACE FUNCTION sign_in_buckets(_email text, _address text)
RETURNS TABLE (bucket bytea, size integer, drip interval) LANGUAGE sql STABLE AS $$
    SELECT sha256(convert_to(name, 'UTF8')), size, drip
    FROM concat(lower(_email), ' ', (SELECT password_hash FROM users WHERE lower(email) = lower(_email))) AS account,
    LATERAL (VALUES
        ('both ' || _address || ' ' || account, 10, interval '1 minute'),
        ('account ' || account, 100, interval '30 seconds'),
        ('address ' || _address, 200, interval '2 seconds')
    ) AS buckets (name, size, drip)
$$;

-- Seconds until the next attempt is allowed.
CREATE OR REPLACE FUNCTION sign_in_wait(_email text, _address text) RETURNS integer LANGUAGE sql AS $$
    SELECT greatest(ceil(extract(epoch FROM max(f.drained_at - (b.size - 1) * b.drip) - clock_timestamp())), 0)::integer
    FROM sign_in_buckets(_email, _address) b JOIN sign_in_failures f USING (bucket)
$$;

CREATE OR REPLACE FUNCTION record_sign_in_failure(_email text, _address text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bucket record;
BEGIN
    FOR _bucket IN SELECT * FROM sign_in_buckets(_email, _address) LOOP
        INSERT INTO sign_in_failures AS f VALUES (_bucket.bucket, clock_timestamp() + _bucket.drip)
        ON CONFLICT (bucket) DO UPDATE SET drained_at = greatest(f.drained_at, clock_timestamp()) + _bucket.drip;
    END LOOP;
END $$;

-- source: db/functions/accounts/sign_on_checks.sql
-- The provider is asked about each identity once an hour, with the refresh token of its latest sign-on. See
-- session_expiry for what its silence does to sessions.

CREATE OR REPLACE FUNCTION user_of_identity(_issuer text, _subject text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := (SELECT user_id FROM identities WHERE issuer = _issuer AND subject = _subject);
BEGIN
    IF _user_id IS NULL THEN
        RAISE 'No account is connected to this sign-on.' USING ERRCODE = 'LW023';
    END IF;
    RETURN _user_id;
END $$;

-- The provider has just vouched for this identity. A null token keeps the one that is stored, since some providers
-- give only one.
CREATE OR REPLACE FUNCTION confirm_identity(_issuer text, _subject text, _user_id bigint, _sealed_refresh_token bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT lock_user(_user_id) THEN
        RAISE 'Your account is deactivated. An admin can reactivate it.' USING ERRCODE = 'LW022';
    END IF;
    PERFORM act_as_provider();
    UPDATE identities SET confirmed_at = clock_timestamp(), next_check_at = clock_timestamp() + interval '1 hour', lapsed = false,
        sealed_refresh_token = coalesce(_sealed_refresh_token, sealed_refresh_token)
    WHERE issuer = _issuer AND subject = _subject AND user_id = _user_id;
    UPDATE credentials SET expires_at = session_expiry(user_id, issuer, coalesce(last_used_at, created_at))
    WHERE user_id = _user_id AND issuer = _issuer AND expires_at > clock_timestamp();
END $$;

-- Records the provider's answer to a check, unless the person has signed on since it began, which _confirmed_at tells.
-- Returns whether it did.
CREATE OR REPLACE FUNCTION finish_identity_check(
    _issuer text, _user_id bigint, _confirmed_at timestamptz, _refused boolean, _sealed_refresh_token bytea
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _active  boolean := lock_user(_user_id);
    _subject text := (SELECT subject FROM identities WHERE issuer = _issuer AND user_id = _user_id AND confirmed_at = _confirmed_at);
BEGIN
    IF NOT _active OR _subject IS NULL THEN
        RETURN false;
    ELSIF _refused THEN
        PERFORM act_as_provider();
        UPDATE identities SET lapsed = true, sealed_refresh_token = NULL WHERE issuer = _issuer AND subject = _subject;
    ELSE
        PERFORM confirm_identity(_issuer, _subject, _user_id, _sealed_refresh_token);
    END IF;
    RETURN true;
END $$;

-- API tokens are paused and not revoked, because a provider refuses an expired refresh token as it does someone who has left.
CREATE OR REPLACE FUNCTION follow_lapse_of_identity() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _lapsed boolean := NOT OLD.lapsed;
BEGIN
    DELETE FROM credentials WHERE user_id = OLD.user_id AND issuer = OLD.issuer AND _lapsed;
    UPDATE credentials SET paused = _lapsed WHERE user_id = OLD.user_id AND kind <> 'session';
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_lapse AFTER UPDATE OF lapsed ON identities
    FOR EACH ROW WHEN (OLD.lapsed <> NEW.lapsed) EXECUTE FUNCTION follow_lapse_of_identity();
CREATE OR REPLACE TRIGGER end_lapse AFTER DELETE ON identities
    FOR EACH ROW WHEN (OLD.lapsed) EXECUTE FUNCTION follow_lapse_of_identity();

-- source: db/functions/realtime/signal.sql
-- Sends a hint to every instance, in commit order. internal/realtime/signal.go reads these.
CREATE OR REPLACE FUNCTION send_signal(_payload jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify(channel, _payload::text) FROM secrets WHERE only_row;
END $$;

-- Sends {kind: [ids]}, in as many pieces as NOTIFY's size limit calls for.
CREATE OR REPLACE FUNCTION signal_ids(_kind text, _ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR _first IN 1..cardinality(_ids) BY 300 LOOP
        PERFORM send_signal(jsonb_build_object(_kind, _ids[_first:_first + 299]));
    END LOOP;
END $$;

-- For tables with a user_id: tells those users that their boards or cards changed.
CREATE OR REPLACE FUNCTION signal_users_of_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT DISTINCT user_id FROM changed_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON members
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();

-- These keep a user's list of sessions current.
CREATE OR REPLACE TRIGGER signal_users_insert AFTER INSERT ON credentials
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_users_delete AFTER DELETE ON credentials
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();

-- source: db/functions/realtime/signal_automation.sql
-- Rules, their runs and schedules are no revision of their board, so they have a signal of their own.
CREATE OR REPLACE FUNCTION signal_automation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'rule_runs' THEN
        PERFORM send_signal(jsonb_build_object('automation', board_id)) FROM board_rules WHERE id = NEW.rule_id;
    ELSE
        PERFORM send_signal(jsonb_build_object('automation', coalesce(NEW.board_id, OLD.board_id)));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal AFTER INSERT OR UPDATE OR DELETE ON board_rules FOR EACH ROW EXECUTE FUNCTION signal_automation();
CREATE OR REPLACE TRIGGER signal AFTER INSERT OR UPDATE OR DELETE ON schedules FOR EACH ROW EXECUTE FUNCTION signal_automation();
-- A run that changed something has raised the revision.
CREATE OR REPLACE TRIGGER signal AFTER INSERT ON rule_runs FOR EACH ROW WHEN (NEW.rev IS NULL) EXECUTE FUNCTION signal_automation();

-- source: db/functions/cards/simple_moves.sql
-- Those of the moves, each of another card, that surely succeed and change no card but for a parent's progress.
-- They come in the order given, with positions that sort as if they had been made in that order.
CREATE OR REPLACE FUNCTION simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _sides text[], _anchor_ids bigint[])
RETURNS TABLE (actor bigint, card_id bigint, column_id bigint, "position" bigint) LANGUAGE sql STABLE AS $$
    SELECT actor, card_id, column_id, position FROM (
        SELECT asked.n, asked.actor, asked.card_id, asked.column_id,
               CASE WHEN gap.own_position IS NULL THEN position_between(gap.lower_position, gap.upper_position, row_number() OVER same_gap, count(*) OVER same_gap)
                    WHEN count(*) OVER same_gap = 1 THEN gap.own_position END AS position,
               (SELECT counted - done FROM rollups WHERE card_id = card.parent_id) - count(*) OVER (PARTITION BY card.parent_id) AS other_open_siblings
        FROM unnest(_actors, _card_ids, _column_ids, _sides, _anchor_ids) WITH ORDINALITY AS asked (actor, card_id, column_id, side, anchor_id, n)
        CROSS JOIN LATERAL (SELECT * FROM changeable_card(asked.actor, asked.card_id, 'editor') OFFSET 0) card
        CROSS JOIN LATERAL (
            SELECT * FROM find_gap(asked.column_id, asked.card_id, CASE side WHEN 'before' THEN anchor_id END, CASE side WHEN 'after' THEN anchor_id END) OFFSET 0
        ) gap
        WHERE (side = '' OR anchor_id <> ALL (_card_ids))
          -- Within a column, a neighbour's move could leave the card already in place.
          AND (NOT array_remove(ARRAY[gap.lower_id, gap.upper_id], asked.card_id) && _card_ids
               OR (SELECT column_id FROM memberships WHERE card_id = asked.card_id AND left_at IS NULL) <> asked.column_id)
          AND (SELECT board_id = card.board_id AND archived_at IS NULL
                      AND (wip_mode <> 'hard' OR wip_limit IS NULL OR column_count(id) + cardinality(array_positions(_column_ids, id)) <= wip_limit)
               FROM columns WHERE id = asked.column_id)
          AND (SELECT true FROM card_links WHERE other_id = asked.card_id AND kind = 'blocked_by' LIMIT 1) IS NULL
        -- Of two cards dropped beside one anchor, the later ends nearer to it.
        WINDOW same_gap AS (
            PARTITION BY asked.column_id, gap.lower_id ORDER BY CASE side WHEN 'after' THEN -n ELSE n END
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ) candidates
    WHERE position IS NOT NULL AND (other_open_siblings > 0) IS NOT FALSE -- the last open child moves alone, so that children_done gets its actor
    ORDER BY n
$$;

CREATE OR REPLACE FUNCTION make_simple_moves(_actors bigint[], _card_ids bigint[], _column_ids bigint[], _positions bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _left memberships[];
BEGIN
    WITH changed AS (
        UPDATE memberships m SET
            position = CASE WHEN m.column_id = asked.column_id THEN asked.position ELSE m.position END,
            left_at  = CASE WHEN m.column_id <> asked.column_id THEN greatest(clock_timestamp(), entered_at) END
        FROM unnest(_card_ids, _column_ids, _positions) AS asked (card_id, column_id, position), live_membership(asked.card_id) live
        WHERE m.ctid = live.row_id AND (m.column_id, m.position) <> (asked.column_id, asked.position)
        RETURNING m
    )
    SELECT array_agg(m) INTO _left FROM changed WHERE (m).left_at IS NOT NULL;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    SELECT board_id, _column_ids[n], card_id, _positions[n], left_at, _actors[n] FROM unnest(_left), array_position(_card_ids, card_id) AS n;
END $$;

-- Makes a list of the API's Moves at once, if all are simple, and tells whether it did.
CREATE OR REPLACE FUNCTION move_all_at_once(_actor bigint, _moves jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _asked     record;
    _positions bigint[];
BEGIN
    SELECT array_agg(_actor) AS actors, array_agg(card_id) AS card_ids, array_agg(column_id) AS column_ids,
           array_agg(CASE WHEN before_id IS NOT NULL THEN 'before' WHEN after_id IS NOT NULL THEN 'after' ELSE '' END) AS sides,
           array_agg(coalesce(before_id, after_id)) AS anchor_ids
    INTO _asked
    FROM jsonb_to_recordset(_moves) AS move (card_id bigint, column_id bigint, before_id bigint, after_id bigint, lane jsonb, revert jsonb)
    WHERE lane IS NULL AND revert IS NULL AND (before_id IS NULL OR after_id IS NULL);
    IF (SELECT count(DISTINCT id) FROM unnest(_asked.card_ids) AS id) < jsonb_array_length(_moves) THEN
        RETURN false;
    END IF;

    _positions := ARRAY(SELECT position FROM simple_moves(_asked.actors, _asked.card_ids, _asked.column_ids, _asked.sides, _asked.anchor_ids));
    IF cardinality(_positions) < jsonb_array_length(_moves) THEN
        RETURN false;
    END IF;
    PERFORM act_as(_actor), make_simple_moves(_asked.actors, _asked.card_ids, _asked.column_ids, _positions);
    RETURN true;
END $$;

-- source: db/functions/listing/sort_runs.sql
-- A sort is a list of runs, each of which an index can give in order: cards with a start date, say, and then those with none.
-- A run is the cards that pass its condition, ordered by its keys and then its id, which is from the keys' table: m, c, or the
-- field's entry e. Runs before the cursor are left out. In the one that holds it, after has the cursor's value for each key.
-- _after_key is null on a first page, and empty after a card with no value.
CREATE OR REPLACE FUNCTION sort_runs(_board_id bigint, _sort text, _after_key text)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _descending boolean := _sort LIKE '-%';
    _name       text := ltrim(_sort, '-');
    _due        constant text := indexed_due_date();
    _priorities text[];
    _key        text;
BEGIN
    IF _name LIKE 'field:%' THEN
        RETURN QUERY SELECT * FROM field_sort_runs(listed_field(ARRAY[_board_id], substr(_name, 7)::bigint), _descending, _after_key);
    ELSIF _name = 'priority' THEN
        _priorities := CASE WHEN _descending THEN '{low, medium, high, urgent, ""}' ELSE '{urgent, high, medium, low, ""}' END;
        RETURN QUERY
        SELECT coalesce('c.priority = ' || quote_literal(nullif(priority, '')), 'c.priority IS NULL'), '{}'::text[], 'c.id',
               CASE WHEN priority = _after_key THEN '{}'::text[] END
        FROM unnest(_priorities[coalesce(array_position(_priorities, _after_key), 1):]) AS priority;
    ELSIF _name IN ('start', 'estimate') THEN
        _key := CASE _name WHEN 'start' THEN 'c.start_date' ELSE 'c.estimate' END;
        RETURN QUERY SELECT _key || ' IS NOT NULL', ARRAY[_key], 'c.id', ARRAY[_after_key] WHERE _after_key IS DISTINCT FROM '';
        RETURN QUERY SELECT _key || ' IS NULL', '{}'::text[], 'c.id', CASE WHEN _after_key = '' THEN '{}'::text[] END;
    ELSIF _sort = '-due' THEN -- cards with no date go last either way
        RETURN QUERY SELECT _due || ' < ''infinity''', ARRAY[_due], 'c.id', ARRAY[_after_key] WHERE _after_key IS DISTINCT FROM 'infinity';
        RETURN QUERY SELECT _due || ' = ''infinity''', '{}'::text[], 'c.id', CASE WHEN _after_key = 'infinity' THEN '{}'::text[] END;
    ELSE
        _key := CASE _name
            WHEN 'manual' THEN 'm.position'
            WHEN 'due' THEN _due
            WHEN 'created' THEN 'c.created_at'
            WHEN 'updated' THEN 'm.updated_at'
            WHEN 'title' THEN 'c.title_key'
            WHEN 'key' THEN 'c.number'
        END;
        RETURN QUERY SELECT 'true', ARRAY[_key], CASE WHEN _key LIKE 'm.%' THEN 'm.card_id' ELSE 'c.id' END, ARRAY[_after_key];
    END IF;
END $$;

-- _after_key is what field_sort_key gave.
CREATE OR REPLACE FUNCTION field_sort_runs(_field custom_fields, _descending boolean, _after_key text)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _after       text[] := regexp_match(_after_key, '^([^:]+):(.*)$'); -- number and key
    _empty_first boolean := _field.type = 'checkbox' AND NOT _descending;
    _empty       text := field_condition(_field, '{none}');
    _after_empty text[] := CASE WHEN _after_key = '' THEN '{}'::text[] END;
BEGIN
    IF _empty_first AND _after IS NULL THEN
        RETURN QUERY SELECT _empty, '{}'::text[], 'c.id', _after_empty;
    END IF;
    IF _empty_first OR _after_empty IS NULL THEN
        IF _field.type IN ('select', 'multi_select') THEN
            RETURN QUERY SELECT * FROM option_sort_runs(_field, _descending, _after[1]::numeric);
        ELSE
            RETURN QUERY SELECT entry_condition(_field, '{any}'), '{e.key, e.number}'::text[], 'e.card_id',
                CASE WHEN _after IS NOT NULL THEN ARRAY[_after[2], _after[1]] END;
        END IF;
    END IF;
    IF NOT _empty_first THEN
        RETURN QUERY SELECT _empty, '{}'::text[], 'c.id', _after_empty;
    END IF;
END $$;

-- Options go in the field's order, which no index holds, and a card with several goes by its first. The next two options are a run
-- each. Later runs double in size and are sorted, so a thousand options that match nothing cost eleven queries.
CREATE OR REPLACE FUNCTION option_sort_runs(_field custom_fields, _descending boolean, _after_rank numeric)
RETURNS TABLE (condition text, keys text[], id text, after text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keys text[] := ARRAY(SELECT key FROM ranked_options(_field.id) ORDER BY rank);
    _rank text := format('array_position(%L::text[], e.key)', _keys);
    _first text := CASE WHEN _field.type = 'multi_select' THEN format(
        'NOT EXISTS (SELECT FROM field_entries other WHERE other.card_id = e.card_id AND other.field_id = %s AND array_position(%L::text[], other.key) < %s)',
        _field.id, _keys, _rank) END;
BEGIN
    RETURN QUERY
    SELECT concat_ws(' AND ', options_condition(_field.id, array_agg(key)), _first),
           CASE WHEN count(*) > 1 THEN ARRAY[_rank] ELSE '{}' END, 'e.card_id', CASE WHEN bool_or(rank = _after_rank) THEN '{}'::text[] END
    FROM (
        SELECT key, rank, ceil(log(2, row_number() OVER (ORDER BY CASE WHEN _descending THEN -rank ELSE rank END))) AS run
        FROM ranked_options(_field.id)
        WHERE _after_rank IS NULL OR CASE WHEN _descending THEN rank <= _after_rank ELSE rank >= _after_rank END
    ) remaining
    GROUP BY run ORDER BY run;
END $$;

-- Where a card stands in a sort by the field, for a cursor: a number or an option's rank, a colon and a key. Empty if it has no value.
CREATE OR REPLACE FUNCTION field_sort_key(_card_id bigint, _field_id bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT coalesce(o.rank || ':', e.number || ':' || e.key)
        FROM field_entries e JOIN custom_fields f ON f.id = e.field_id LEFT JOIN ranked_options(_field_id) o ON o.key = e.key
        WHERE e.card_id = _card_id AND e.field_id = _field_id
          AND CASE WHEN f.type IN ('select', 'multi_select') THEN o.rank IS NOT NULL ELSE f.type <> 'checkbox' OR e.number = 1 END
        ORDER BY o.rank LIMIT 1), '');
END $$;

CREATE OR REPLACE FUNCTION ranked_options(_field_id bigint) RETURNS TABLE (key text, rank bigint) LANGUAGE sql STABLE AS $$
    SELECT key, id FROM field_options WHERE field_id = _field_id AND removed_at IS NULL
$$;

-- source: db/functions/imports/suggest_accounts.sql
-- The accounts that an owner may find by an address or a name. Guests choose both themselves, and a token that is limited
-- to boards cannot search accounts, so those count only as members. A null board is the one that the actor is importing.
CREATE OR REPLACE FUNCTION findable_accounts(_actor bigint, _board_id bigint)
RETURNS TABLE (id bigint, email text, name text, handle text, is_member boolean) LANGUAGE sql STABLE AS $$
    SELECT u.id, u.email, u.name, u.handle, m.user_id IS NOT NULL OR u.id = _actor
    FROM users u LEFT JOIN members m ON m.board_id = _board_id AND m.user_id = u.id
    WHERE u.deactivated_at IS NULL
      AND (m.user_id IS NOT NULL OR NOT u.is_guest AND current_setting('laneway.scope_user', true) IS DISTINCT FROM _actor::text)
$$;

-- The account that each person, by their place in the arrays, most likely has: by address, then name, then username.
-- A member comes before others, and where two accounts fit equally well, neither is suggested.
CREATE OR REPLACE FUNCTION suggest_accounts(_actor bigint, _board_id bigint, _names text[], _emails text[], _usernames text[])
RETURNS TABLE (place bigint, user_id bigint) LANGUAGE sql STABLE AS $$
    WITH clues AS MATERIALIZED (
        SELECT p.place, clue.*
        FROM unnest(_names, _emails, _usernames) WITH ORDINALITY AS p (name, email, username, place),
        LATERAL (VALUES
            (1, 'email', lower(p.email)), (1, 'email', lower(p.name)), (2, 'name', fold_text(p.name)),
            (3, 'handle', handle_of(p.username)), (4, 'handle', handle_of(p.name))
        ) AS clue (doubt, kind, value)
    ), known AS MATERIALIZED (
        SELECT a.id, a.is_member, fact.*
        FROM findable_accounts(_actor, _board_id) a,
        LATERAL (VALUES ('email', lower(a.email)), ('name', fold_text(a.name)), ('handle', a.handle)) AS fact (kind, value)
    ), fits AS (
        SELECT clues.place, known.id, rank() OVER (PARTITION BY clues.place ORDER BY doubt, is_member DESC) AS rank
        FROM clues JOIN known USING (kind, value)
    )
    SELECT fits.place, min(id) FROM fits WHERE rank = 1 GROUP BY fits.place HAVING count(DISTINCT id) = 1
$$;

-- source: db/functions/cards/tag_cards.sql
-- Adds and removes labels and assignees, rather than replacing the sets, so that two
-- people tagging one card at once both get their way. Foreign keys refuse a label or
-- a person from outside the board.
CREATE OR REPLACE FUNCTION tag_cards(
    _actor bigint, _card_ids bigint[],
    _add_labels bigint[], _remove_labels bigint[], _add_assignees bigint[], _remove_assignees bigint[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, id, 'editor') FROM unnest(_card_ids) AS id;

    DELETE FROM card_labels WHERE card_id = ANY (_card_ids) AND label_id = ANY (_remove_labels);
    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT c.board_id, c.id, label_id FROM cards c, unnest(_add_labels) AS label_id WHERE c.id = ANY (_card_ids)
    ON CONFLICT DO NOTHING;

    DELETE FROM card_assignees WHERE card_id = ANY (_card_ids) AND user_id = ANY (_remove_assignees);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT c.board_id, c.id, user_id FROM cards c, unnest(_add_assignees) AS user_id WHERE c.id = ANY (_card_ids)
    ON CONFLICT DO NOTHING;
END $$;

-- source: db/functions/attachments/taken_attachments.sql
-- Gives the copy of a taken card attachments of its own, which share the originals' bytes.
-- Those of comments are kept as drafts, for the restored comments to claim.
CREATE OR REPLACE FUNCTION keep_taken_attachments(_board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _new_ids jsonb := (
        SELECT jsonb_object_agg(id, nextval('attachments_id_seq')) FROM (SELECT id FROM attachments WHERE card_id = _card_id AND shown ORDER BY id) kept);
BEGIN
    IF _new_ids IS NULL THEN
        RETURN;
    END IF;
    INSERT INTO attachments (
        id, board_id, taken_card_id, file_id, name, media_type, size, width, height, is_cover, created_by, created_by_name, created_at, drafted_at
    ) OVERRIDING SYSTEM VALUE
    SELECT (_new_ids ->> id::text)::bigint, _board_id, card_id, file_id, name, media_type, size, width, height, is_cover,
           created_by, created_by_name, created_at, CASE WHEN comment_id IS NOT NULL THEN clock_timestamp() END
    FROM attachments WHERE card_id = _card_id AND shown;
    UPDATE taken_cards SET description = relink_attachments(description, _new_ids) WHERE board_id = _board_id AND card_id = _card_id;
    UPDATE taken_comments SET body = relink_attachments(body, _new_ids) WHERE board_id = _board_id AND card_id = _card_id;
END $$;

-- source: db/functions/cards/taken_cards.sql
CREATE OR REPLACE FUNCTION keep_taken_card(_card cards) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO taken_cards (
        board_id, card_id, taken_by, number, old_key, title, description, fields, field_values, created_by, parent_id, child_ids, note_ids
    ) VALUES (
        _card.board_id, _card.id, current_actor(), _card.number, _card.old_key, _card.title, _card.description,
        short_fields(_card), _card.field_values, _card.created_by, _card.parent_id,
        ARRAY(SELECT card_id FROM child_links WHERE parent_id = _card.id), ARRAY(SELECT note_id FROM card_notes WHERE card_id = _card.id)
    );
    INSERT INTO taken_comments (board_id, card_id, author_id, author_name, body, created_at, edited_at)
    SELECT _card.board_id, card_id, author_id, author_name, body, created_at, edited_at
    FROM comments WHERE card_id = _card.id ORDER BY created_at, id;
    PERFORM keep_taken_attachments(_card.board_id, _card.id);
END $$;

-- A page of them, latest first. The query is that of archived_card_ids.
CREATE OR REPLACE FUNCTION list_taken_cards(
    _actor bigint, _board_id bigint, _query text, _before_at timestamptz, _before_id bigint, _limit integer
) RETURNS SETOF taken_cards LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    RETURN QUERY EXECUTE format(
        'SELECT t.* FROM taken_cards t CROSS JOIN LATERAL (SELECT card_search_text(t.title, t.description) AS search_text) c
        WHERE t.board_id = $1 AND (t.taken_at, t.card_id) < ($2, $3) AND (%s OR t.number = $5)
        ORDER BY t.taken_at DESC, t.card_id DESC LIMIT $4', has_words_condition('c.search_text', _query)
    ) USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit,
        coalesce(card_number_in(_query), (SELECT number FROM parse_card_key(_query) WHERE board_id = _board_id));
END $$;

CREATE OR REPLACE FUNCTION authorize_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    IF NOT EXISTS (SELECT FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id) THEN
        RAISE 'There is no copy of this card. It may have been restored or deleted, or the card has come back.' USING ERRCODE = 'LW001';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION delete_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_taken_card(_actor, _board_id, _card_id);
    DELETE FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id;
    PERFORM announce(_board_id, ARRAY[_card_id]);
END $$;

-- Makes a new card, and returns its id. The old key stays with the card that left.
-- It is put together as an archived one, which restore_card then places.
CREATE OR REPLACE FUNCTION restore_taken_card(_actor bigint, _board_id bigint, _card_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _taken     taken_cards;
    _departure departures;
    _copy_id   bigint;
BEGIN
    PERFORM authorize_taken_card(_actor, _board_id, _card_id);
    SELECT * INTO _taken FROM taken_cards WHERE board_id = _board_id AND card_id = _card_id;
    UPDATE departures SET replaced = true WHERE board_id = _board_id AND card_id = _card_id RETURNING * INTO _departure;

    INSERT INTO cards (
        board_id, number, old_key, title, description, field_values, old_assignees,
        created_at, created_at_estimated, archived_at, created_by, comment_count
    ) VALUES (
        _board_id, next_card_number(_board_id), _taken.old_key, _taken.title, _taken.description, _taken.field_values, _departure.old_assignees,
        _departure.created_at, _departure.created_at_estimated, _taken.taken_at, _taken.created_by,
        (SELECT count(*) FROM taken_comments WHERE board_id = _board_id AND card_id = _card_id)
    ) RETURNING id INTO _copy_id;

    -- As with an import, none of this is done just now, so nobody is told of it.
    PERFORM set_config('laneway.importing', 'on', true);
    INSERT INTO memberships (
        board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown, command, updated_at)
    SELECT board_id, column_id, _copy_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown,
           extract(epoch FROM entered_at) * 1000000, updated_at
    FROM memberships WHERE board_id = _board_id AND card_id = _card_id ORDER BY entered_at, id;
    UPDATE attachments SET card_id = _copy_id, taken_card_id = NULL WHERE board_id = _board_id AND taken_card_id = _card_id;
    INSERT INTO comments (card_id, author_id, author_name, body, created_at, edited_at)
    SELECT _copy_id, author_id, author_name, body, created_at, edited_at
    FROM taken_comments WHERE board_id = _board_id AND card_id = _card_id ORDER BY id;
    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT board_id, _copy_id, id FROM labels WHERE board_id = _board_id AND id = ANY (_departure.label_ids);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT board_id, _copy_id, user_id FROM members WHERE board_id = _board_id AND user_id = ANY (_departure.assignee_ids);
    INSERT INTO card_notes (board_id, card_id, note_id)
    SELECT board_id, _copy_id, id FROM notes WHERE board_id = _board_id AND id = ANY (_taken.note_ids);
    PERFORM write_card_fields(_copy_id, _taken.fields);
    PERFORM set_config('laneway.importing', 'off', true);

    PERFORM restore_card(_actor, _copy_id);
    PERFORM record_changes(ARRAY(
        SELECT new_change(board_id, card_id, 'copy', _new_id => column_id) FROM memberships WHERE card_id = _copy_id AND left_at IS NULL));
    PERFORM relink_copy(_taken, _copy_id);
    PERFORM delete_taken_card(_actor, _board_id, _card_id);
    RETURN _copy_id;
END $$;

-- Gives the copy the card's parent and children on this board, where the card itself no longer holds them.
CREATE OR REPLACE FUNCTION relink_copy(_taken taken_cards, _copy_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Relatives that were taken too, and are restored later, then find the copy.
    UPDATE taken_cards SET parent_id = CASE parent_id WHEN _taken.card_id THEN _copy_id ELSE parent_id END,
                           child_ids = array_replace(child_ids, _taken.card_id, _copy_id)
    WHERE board_id = _taken.board_id AND card_id = ANY (_taken.child_ids || _taken.parent_id);
    BEGIN
        UPDATE cards SET parent_id = _copy_id WHERE id = ANY (_taken.child_ids) AND board_id = _taken.board_id AND parent_id IS NULL;
        UPDATE cards SET parent_id = _taken.parent_id
        WHERE id = _copy_id AND EXISTS (SELECT FROM cards WHERE id = _taken.parent_id AND board_id = _taken.board_id)
          AND NOT EXISTS (SELECT FROM child_links WHERE card_id = _taken.card_id AND parent_id = _taken.parent_id);
    EXCEPTION WHEN SQLSTATE 'LW011' OR SQLSTATE 'LW012' THEN
        NULL; -- the tree has changed, so that these links would make a cycle or be too deep; the copy stands alone
    END;
END $$;

-- source: db/functions/teams/team_grants.sql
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

-- source: db/functions/teams/team_members.sql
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

-- source: db/functions/teams/teams.sql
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

-- source: db/functions/listing/text_filter.sql
-- The conditions that find words in texts. See card_filter.sql.

-- True of the card with this id if its text holds every word, or the query names it.
CREATE OR REPLACE FUNCTION text_condition(_board_ids bigint[], _card_id text, _query text) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    _words text := has_words_condition('t.search_text', _query);
    _rare  bigint[] := cards_with_rare_letters(_board_ids, _query);
BEGIN
    RETURN format('EXISTS (SELECT FROM card_texts t WHERE t.id = %s AND %s AND %s)', _card_id, in_condition('t.board_id', _board_ids),
        any_condition( -- an index serves each
            CASE WHEN _rare IS NULL THEN 't.indexed AND ' || _words END, 'NOT t.indexed AND ' || _words,
            in_condition('t.id', nullif(_rare || named_card_ids(_board_ids, _query), '{}'))));
END $$;

-- Whether few of the boards' texts hold words that are too short for trigrams, as a sample shows.
-- Null for longer words, and where the boards have so few texts that it does not matter.
CREATE OR REPLACE FUNCTION letters_are_rare(_board_ids bigint[], _query text)
RETURNS boolean LANGUAGE plpgsql STABLE STRICT SET enable_seqscan = off AS $$
DECLARE
    _sample constant integer := 300;
    _rare   boolean;
BEGIN
    IF letter_pairs_condition(_query) IS NOT NULL THEN
        EXECUTE format(
            'SELECT count(*) FILTER (WHERE %s) < $1 / 20
             FROM (SELECT c.search_text FROM card_texts c WHERE c.indexed AND %s ORDER BY c.board_id LIMIT $1) c HAVING count(*) = $1',
            has_words_condition('c.search_text', _query), in_condition('c.board_id', _board_ids)
        ) INTO _rare USING _sample;
    END IF;
    RETURN _rare;
END $$;

-- For such rare words, the cards whose indexed text holds them. Otherwise null.
CREATE OR REPLACE FUNCTION cards_with_rare_letters(_board_ids bigint[], _query text)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    _most constant integer := 10000;
    _ids  bigint[];
BEGIN
    IF letters_are_rare(_board_ids, _query) THEN
        EXECUTE format(
            'SELECT ARRAY(SELECT c.id FROM card_texts c WHERE c.indexed AND %s AND %s AND %s LIMIT (SELECT $1))',
            in_condition('c.board_id', _board_ids), letter_pairs_condition(_query), has_words_condition('c.search_text', _query)
        ) INTO _ids USING _most;
    END IF;
    RETURN CASE WHEN cardinality(_ids) < _most THEN _ids END;
END $$;

-- True where a folded text holds every word. LIKE's wildcards are plain characters.
CREATE OR REPLACE FUNCTION has_words_condition(_column text, _query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(' || coalesce(string_agg(format('%s LIKE %L', _column, like_pattern(word)), ' AND '), (_query = '')::text) || ')'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> ''
$$;

CREATE OR REPLACE FUNCTION like_pattern(_text text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '%' || regexp_replace(_text, '[\\%_]', '\\\&', 'g') || '%'
$$;

-- The cards that the query names outright: by number, by key, or by the whole of an old key.
CREATE OR REPLACE FUNCTION named_card_ids(_board_ids bigint[], _query text) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN array_remove(ARRAY(
        SELECT id FROM cards WHERE board_id = ANY (_board_ids) AND number = card_number_in(_query)
        UNION ALL
        SELECT id FROM cards WHERE lower(old_key) = lower(btrim(_query)) AND board_id + 0 = ANY (_board_ids) -- + 0 keeps to the key's index
    ) || card_sought(_board_ids, _query), NULL);
END $$;

-- 12 for "12" and "#12", else null.
CREATE OR REPLACE FUNCTION card_number_in(_query text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(_query FROM '^\s*#?([0-9]{1,15})\s*$')::bigint
$$;

-- source: db/functions/boards/time_zone.sql
CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE AS $$
    SELECT (now() AT TIME ZONE _time_zone)::date
$$;

-- The time zone database keeps these names only for compatibility, and recent systems do not install them. Browsers still report some.
CREATE OR REPLACE FUNCTION current_zone_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('{
        "Africa/Asmera": "Africa/Asmara", "Africa/Timbuktu": "Africa/Bamako",
        "America/Argentina/ComodRivadavia": "America/Argentina/Catamarca", "America/Atka": "America/Adak",
        "America/Buenos_Aires": "America/Argentina/Buenos_Aires", "America/Catamarca": "America/Argentina/Catamarca",
        "America/Coral_Harbour": "America/Atikokan", "America/Cordoba": "America/Argentina/Cordoba",
        "America/Ensenada": "America/Tijuana", "America/Fort_Wayne": "America/Indiana/Indianapolis",
        "America/Godthab": "America/Nuuk", "America/Indianapolis": "America/Indiana/Indianapolis",
        "America/Jujuy": "America/Argentina/Jujuy", "America/Knox_IN": "America/Indiana/Knox",
        "America/Louisville": "America/Kentucky/Louisville", "America/Mendoza": "America/Argentina/Mendoza",
        "America/Montreal": "America/Toronto", "America/Nipigon": "America/Toronto", "America/Pangnirtung": "America/Iqaluit",
        "America/Porto_Acre": "America/Rio_Branco", "America/Rainy_River": "America/Winnipeg",
        "America/Rosario": "America/Argentina/Cordoba", "America/Santa_Isabel": "America/Tijuana",
        "America/Shiprock": "America/Denver", "America/Thunder_Bay": "America/Toronto", "America/Virgin": "America/St_Thomas",
        "America/Yellowknife": "America/Edmonton", "Antarctica/South_Pole": "Antarctica/McMurdo",
        "Asia/Ashkhabad": "Asia/Ashgabat", "Asia/Calcutta": "Asia/Kolkata", "Asia/Choibalsan": "Asia/Ulaanbaatar",
        "Asia/Chongqing": "Asia/Shanghai", "Asia/Chungking": "Asia/Shanghai", "Asia/Dacca": "Asia/Dhaka",
        "Asia/Harbin": "Asia/Shanghai", "Asia/Istanbul": "Europe/Istanbul", "Asia/Kashgar": "Asia/Urumqi",
        "Asia/Katmandu": "Asia/Kathmandu", "Asia/Macao": "Asia/Macau", "Asia/Rangoon": "Asia/Yangon",
        "Asia/Saigon": "Asia/Ho_Chi_Minh", "Asia/Tel_Aviv": "Asia/Jerusalem", "Asia/Thimbu": "Asia/Thimphu",
        "Asia/Ujung_Pandang": "Asia/Makassar", "Asia/Ulan_Bator": "Asia/Ulaanbaatar", "Atlantic/Faeroe": "Atlantic/Faroe",
        "Atlantic/Jan_Mayen": "Arctic/Longyearbyen", "Australia/ACT": "Australia/Sydney", "Australia/Canberra": "Australia/Sydney",
        "Australia/Currie": "Australia/Hobart", "Australia/LHI": "Australia/Lord_Howe", "Australia/NSW": "Australia/Sydney",
        "Australia/North": "Australia/Darwin", "Australia/Queensland": "Australia/Brisbane",
        "Australia/South": "Australia/Adelaide", "Australia/Tasmania": "Australia/Hobart",
        "Australia/Victoria": "Australia/Melbourne", "Australia/West": "Australia/Perth",
        "Australia/Yancowinna": "Australia/Broken_Hill", "Brazil/Acre": "America/Rio_Branco",
        "Brazil/DeNoronha": "America/Noronha", "Brazil/East": "America/Sao_Paulo", "Brazil/West": "America/Manaus",
        "Canada/Atlantic": "America/Halifax", "Canada/Central": "America/Winnipeg", "Canada/Eastern": "America/Toronto",
        "Canada/Mountain": "America/Edmonton", "Canada/Newfoundland": "America/St_Johns", "Canada/Pacific": "America/Vancouver",
        "Canada/Saskatchewan": "America/Regina", "Canada/Yukon": "America/Whitehorse", "Chile/Continental": "America/Santiago",
        "Chile/EasterIsland": "Pacific/Easter", "Etc/Greenwich": "UTC", "Etc/UCT": "UTC", "Etc/Universal": "UTC", "Etc/Zulu": "UTC",
        "Europe/Belfast": "Europe/London", "Europe/Kiev": "Europe/Kyiv", "Europe/Nicosia": "Asia/Nicosia",
        "Europe/Tiraspol": "Europe/Chisinau", "Europe/Uzhgorod": "Europe/Kyiv", "Europe/Zaporozhye": "Europe/Kyiv",
        "Mexico/BajaNorte": "America/Tijuana", "Mexico/BajaSur": "America/Mazatlan", "Mexico/General": "America/Mexico_City",
        "Pacific/Enderbury": "Pacific/Kanton", "Pacific/Johnston": "Pacific/Honolulu", "Pacific/Ponape": "Pacific/Pohnpei",
        "Pacific/Samoa": "Pacific/Pago_Pago", "Pacific/Truk": "Pacific/Chuuk", "Pacific/Yap": "Pacific/Chuuk",
        "US/Alaska": "America/Anchorage", "US/Aleutian": "America/Adak", "US/Arizona": "America/Phoenix",
        "US/Central": "America/Chicago", "US/East-Indiana": "America/Indiana/Indianapolis", "US/Eastern": "America/New_York",
        "US/Hawaii": "Pacific/Honolulu", "US/Indiana-Starke": "America/Indiana/Knox", "US/Michigan": "America/Detroit",
        "US/Mountain": "America/Denver", "US/Pacific": "America/Los_Angeles", "US/Samoa": "Pacific/Pago_Pago"
    }'::jsonb ->> _name, _name)
$$;

-- AT TIME ZONE also takes abbreviations and POSIX offsets, whose sign is the reverse of
-- what people mean. Only names of the Area/Place form are allowed, and UTC.
CREATE OR REPLACE FUNCTION is_zone_name(_name text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _name ~ '^(UTC|Etc/GMT[+-](\d|1[0-4])|[A-Z][A-Za-z]+(/[A-Z][A-Za-z_-]+){1,2})$'
$$;

-- The name that a board would keep for this zone.
CREATE OR REPLACE FUNCTION board_zone_name(_name text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    _name := current_zone_name(_name);
    IF NOT is_zone_name(_name) THEN
        RAISE invalid_parameter_value;
    END IF;
    PERFORM today_in(_name);
    RETURN _name;
EXCEPTION WHEN invalid_parameter_value THEN
    RAISE 'The time zone is not known. Use a name such as Europe/Berlin, or UTC.' USING ERRCODE = 'LW003';
END $$;

CREATE OR REPLACE FUNCTION check_time_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.time_zone := board_zone_name(NEW.time_zone);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER check_time_zone BEFORE INSERT OR UPDATE OF time_zone ON boards
    FOR EACH ROW EXECUTE FUNCTION check_time_zone();

-- A board whose zone this server lacks, as after a restore on another system, would fail every query that needs its date.
-- This gives former names their present ones, and returns the boards that had to fall back to UTC.
CREATE OR REPLACE FUNCTION repair_time_zones() RETURNS TABLE (board_id bigint, time_zone text) LANGUAGE plpgsql AS $$
DECLARE
    _stored text;
BEGIN
    FOR _stored IN SELECT DISTINCT b.time_zone FROM boards b LOOP
        BEGIN
            IF board_zone_name(_stored) <> _stored THEN
                UPDATE boards b SET time_zone = board_zone_name(_stored) WHERE b.time_zone = _stored;
            END IF;
        EXCEPTION WHEN SQLSTATE 'LW003' THEN
            RETURN QUERY UPDATE boards b SET time_zone = 'UTC' WHERE b.time_zone = _stored RETURNING b.id, _stored;
        END;
    END LOOP;
END $$;

-- source: db/functions/writes/together.sql
-- Writes of one kind that share a commit can be made in one statement, each to a card of its own. Triggers then learn
-- from a card whose write it was. Anything else that the statement changes has no actor.

-- Makes each card a command, counting from the current one. The setting reads " 7:2:41 9:3:40": card, command, actor.
CREATE OR REPLACE FUNCTION begin_together(_card_ids bigint[], _actors bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _command bigint := current_command();
    _words   text := set_config('laneway.actor', '', true);
BEGIN
    FOR _i IN 1..cardinality(_card_ids) LOOP
        _words := _words || concat(' ', _card_ids[_i], ':', _command + _i - 1, ':', _actors[_i]);
    END LOOP;
    _words := set_config('laneway.together', _words, true);
END $$;

CREATE OR REPLACE FUNCTION end_together() RETURNS text LANGUAGE sql AS $$
    SELECT set_config('laneway.together', '', true)
$$;

CREATE OR REPLACE FUNCTION together_word(_card_id bigint, _place integer) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT nullif(split_part(split_part(split_part(current_setting('laneway.together', true), ' ' || _card_id || ':', 2), ' ', 1), ':', _place), '')::bigint
$$;

CREATE OR REPLACE FUNCTION command_for(_card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(together_word(_card_id, 1), current_command())
$$;

CREATE OR REPLACE FUNCTION actor_for(_card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(together_word(_card_id, 2), current_actor())
$$;

-- source: db/functions/writes/touched_boards.sql
-- The board of a row in boards, in comments, or in any table with a board_id.
CREATE OR REPLACE FUNCTION board_of(_table text, _id bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_id bigint;
BEGIN
    IF _table = 'boards' THEN
        RETURN _id;
    ELSIF _table = 'comments' THEN
        RETURN (SELECT c.board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _id);
    END IF;
    EXECUTE format('SELECT board_id FROM %I WHERE id = $1', _table) INTO _board_id USING _id;
    RETURN _board_id;
END $$;

-- The boards that a write starting from these rows can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of the boards if no card is named.
CREATE OR REPLACE FUNCTION touched_boards(_actor bigint, _tables text[], _ids bigint[], _trees boolean)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _card_ids   bigint[];
    _column_ids bigint[];
    _boards     bigint[];
    _linked     bigint[];
    _in_tree    boolean;
BEGIN
    -- Cards and columns come by the thousand, and in every move, so they are looked up together.
    FOR _i IN 1..cardinality(_ids) LOOP
        CASE _tables[_i]
        WHEN 'cards' THEN
            _card_ids := _card_ids || _ids[_i];
        WHEN 'columns' THEN
            _column_ids := _column_ids || _ids[_i];
        WHEN 'users' THEN
            RETURN ARRAY(
                SELECT board_id FROM members
                WHERE user_id = _ids[_i] AND (user_id = _actor OR (SELECT is_admin FROM users WHERE id = _actor))
                ORDER BY board_id);
        WHEN 'teams' THEN
            RETURN boards_of_teams(ARRAY(
                SELECT _ids[_i] WHERE EXISTS (SELECT FROM team_members WHERE team_id = _ids[_i] AND user_id = _actor) OR manages_team(_actor, _ids[_i])));
        ELSE
            _boards := _boards || board_of(_tables[_i], _ids[_i]);
        END CASE;
    END LOOP;

    SELECT ARRAY(
               SELECT board_id FROM board_access
               WHERE user_id = _actor AND board_id = ANY (
                   _boards || ARRAY(SELECT board_id FROM cards WHERE id = ANY (_card_ids))
                           || ARRAY(SELECT board_id FROM columns WHERE id = ANY (_column_ids)))
               ORDER BY board_id),
           _trees OR EXISTS (SELECT FROM child_links WHERE card_id = ANY (_card_ids))
    INTO _boards, _in_tree;
    IF NOT _in_tree THEN
        RETURN _boards;
    END IF;
    _linked := nullif(ARRAY(
        SELECT id FROM cards WHERE id = ANY (_card_ids) AND (parent_id IS NOT NULL OR _trees) AND board_id = ANY (_boards)), '{}');

    IF _trees AND _card_ids IS NOT NULL THEN
        _linked := with_relatives(_linked);
    ELSIF _trees AND (_column_ids IS NULL OR columns_hold_trees(_column_ids, _boards)) THEN -- costly, and so not for a viewer
        _linked := with_relatives(cards_linked_elsewhere(ARRAY(
            SELECT board_id FROM board_access WHERE user_id = _actor AND board_id = ANY (_boards) AND role >= 'editor')));
    END IF;
    IF _linked IS NULL THEN
        RETURN _boards;
    END IF;
    RETURN ARRAY(
        WITH RECURSIVE lineage AS (
            SELECT board_id, parent_id FROM cards WHERE id = ANY (_linked)
            UNION
            SELECT c.board_id, c.parent_id FROM lineage l JOIN cards c ON c.id = l.parent_id
        )
        SELECT board_id FROM lineage UNION SELECT unnest(_boards) ORDER BY 1
    );
END $$;

CREATE OR REPLACE FUNCTION columns_hold_trees(_column_ids bigint[], _board_ids bigint[]) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM columns col, LATERAL (SELECT card_id FROM memberships WHERE column_id = col.id AND left_at IS NULL OFFSET 0) m
        WHERE col.id = ANY (_column_ids) AND col.board_id = ANY (_board_ids)
          AND ((SELECT true FROM child_links WHERE card_id = m.card_id) OR (SELECT true FROM rollups WHERE card_id = m.card_id)))
$$;

-- Adds the siblings and children whose shares a change to these cards' links can move:
-- those that have one, and enough of the rest to cover a family that shrinks to ten.
CREATE OR REPLACE FUNCTION with_relatives(_card_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT _card_ids || ARRAY(
        SELECT relative.card_id
        FROM (SELECT parent_id FROM child_links WHERE card_id = ANY (_card_ids) UNION SELECT unnest(_card_ids)) family
        CROSS JOIN LATERAL (
            SELECT card_id FROM child_links WHERE parent_id = family.parent_id AND share IS NOT NULL
            UNION ALL
            (SELECT card_id FROM child_links WHERE parent_id = family.parent_id ORDER BY card_id LIMIT 11)
        ) relative
    )
$$;

-- The children in the links that cross from or to these boards. Subqueries rather than joins
-- make it start from the boards' own cards, and not from every link in the database.
CREATE OR REPLACE FUNCTION cards_linked_elsewhere(_board_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT c.id FROM cards c
        WHERE c.board_id = ANY (_board_ids) AND c.board_id <> (SELECT board_id FROM cards WHERE id = c.parent_id)
        UNION ALL
        SELECT unnest(ARRAY(SELECT id FROM cards WHERE parent_id = c.id AND board_id <> c.board_id))
        FROM cards c WHERE c.board_id = ANY (_board_ids)
    )
$$;

-- source: db/functions/history/tracked_fields.sql
-- The card's fields whose changes are recorded, named as in the API. A line here brings a column
-- to history, activity, webhooks and the list of changed cards.
CREATE OR REPLACE FUNCTION tracked_fields(c cards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'number', c.number,
        'version', c.version,
        'title', c.title,
        'priority', c.priority,
        'start_date', c.start_date,
        'due_date', c.due_date,
        'estimate', trim_scale(c.estimate),
        'blocked', c.blocked,
        'blocked_reason', c.blocked_reason,
        'open_blockers', c.open_blockers,
        'parent_id', c.parent_id, -- an id, since a reader may not see the parent
        'archived', c.archived_at IS NOT NULL
    )
$$;

-- source: db/functions/trackers/tracker_cards.sql
-- A sync run's writes to cards, each after renew_tracker_lease. _fields is {title, body, closed, dropped, labels},
-- and _colors gives the colour for each label that the board may lack.

CREATE OR REPLACE FUNCTION add_synced_card(_board_id bigint, _fields jsonb, _colors jsonb, _created_at timestamptz, _closed_at timestamptz)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _started timestamptz := clock_timestamp();
    _closed  boolean := _fields -> 'closed';
    _card_id bigint;
BEGIN
    INSERT INTO cards (board_id, number, title, description, saved_by_name, created_at)
    VALUES (_board_id, next_card_number(_board_id), _fields ->> 'title', _fields ->> 'body', current_actor_name(),
            date_trunc('milliseconds', least(_created_at, _started)))
    RETURNING id INTO _card_id;
    -- An issue that arrives closed was not finished just now, and must not count as if it was.
    PERFORM place_synced_card(_card_id, column_for_issue(_board_id, _fields), least(_closed_at, _started), _history_missing => _closed);
    IF _fields -> 'labels' -> 0 IS NOT NULL THEN
        PERFORM label_synced_card(_board_id, _card_id, _fields -> 'labels', _colors);
    END IF;
    PERFORM reread_comments(_board_id, _created_at);
    RETURN _card_id;
END $$;

-- _clashes lists {field, lost, won}, for the card's history.
CREATE OR REPLACE FUNCTION edit_synced_card(_board_id bigint, _card_id bigint, _fields jsonb, _colors jsonb, _clashes jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _closed  boolean := _fields -> 'closed';
    _dropped boolean := coalesce(_fields ->> 'dropped', 'false');
    _kind    column_kind := (SELECT col.kind FROM memberships m JOIN columns col ON col.id = m.column_id WHERE card_id = _card_id AND left_at IS NULL);
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(_board_id, _card_id, field || '_clash', lost, won)
        FROM jsonb_to_recordset(nullif(_clashes, 'null')) AS clash (field text, lost text, won text)));

    UPDATE cards SET title = _fields ->> 'title', description = _fields ->> 'body'
    WHERE id = _card_id AND (title, description) <> (_fields ->> 'title', _fields ->> 'body');
    IF FOUND THEN
        UPDATE cards SET saved_by_name = current_actor_name() WHERE id = _card_id; -- keep_revision cleared it
    END IF;

    IF _closed <> (_kind IN ('done', 'dropped')) OR _dropped <> (_kind = 'dropped') THEN -- null for an archived card
        PERFORM move_synced_card(_card_id, column_for_issue(_board_id, _fields));
    END IF;
    PERFORM label_synced_card(_board_id, _card_id, _fields -> 'labels', _colors);
END $$;

-- An issue that was closed as not planned must not count as finished, so a board with no column for it gets one.
CREATE OR REPLACE FUNCTION column_for_issue(_board_id bigint, _fields jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint := (
        SELECT CASE WHEN (_fields -> 'closed')::boolean THEN closed_column_id ELSE open_column_id END FROM trackers WHERE board_id = _board_id);
BEGIN
    IF _fields -> 'dropped' = 'true' THEN
        SELECT id INTO _column_id FROM columns
        WHERE board_id = _board_id AND kind = 'dropped' AND archived_at IS NULL ORDER BY id <> _column_id, position LIMIT 1;
        IF NOT FOUND THEN
            INSERT INTO columns (board_id, name, kind, position)
            SELECT _board_id, 'Not planned', 'dropped', max(position) + 1 FROM columns WHERE board_id = _board_id
            RETURNING id INTO _column_id;
        END IF;
    END IF;
    RETURN _column_id;
END $$;

CREATE OR REPLACE FUNCTION move_synced_card(_card_id bigint, _column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _left_at timestamptz;
BEGIN
    UPDATE memberships SET left_at = greatest(clock_timestamp(), entered_at)
    WHERE card_id = _card_id AND left_at IS NULL AND column_id <> _column_id
    RETURNING left_at INTO _left_at;
    IF FOUND THEN
        PERFORM place_synced_card(_card_id, _column_id, _left_at, _history_missing => false);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION place_synced_card(_card_id bigint, _column_id bigint, _at timestamptz, _history_missing boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _position bigint := find_position(_column_id, _card_id, NULL, NULL);
BEGIN
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by_name, history_missing)
    SELECT board_id, id, _card_id, _position, _at, current_actor_name(), _history_missing FROM columns WHERE id = _column_id;
END $$;

CREATE OR REPLACE FUNCTION label_synced_card(_board_id bigint, _card_id bigint, _names jsonb, _colors jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _name      text;
    _label_id  bigint;
    _label_ids bigint[] := '{}';
BEGIN
    FOR _name IN SELECT jsonb_array_elements_text(_names) LOOP
        SELECT id INTO _label_id FROM labels WHERE board_id = _board_id AND lower(name COLLATE "und-x-icu") = lower(_name COLLATE "und-x-icu");
        IF NOT FOUND THEN
            INSERT INTO labels (board_id, name, color) VALUES (_board_id, _name, coalesce(_colors ->> _name, 'gray')::label_color)
            RETURNING id INTO _label_id;
        END IF;
        _label_ids := _label_ids || _label_id;
    END LOOP;
    DELETE FROM card_labels WHERE card_id = _card_id AND label_id <> ALL (_label_ids);
    INSERT INTO card_labels (board_id, card_id, label_id) SELECT _board_id, _card_id, unnest(_label_ids) ON CONFLICT DO NOTHING;
END $$;

-- A card that comes from another board on the same repository keeps its issue. If this board
-- had made a card of its own for that issue, that one is archived as a duplicate.
CREATE OR REPLACE FUNCTION adopt_issue_link(_board_id bigint, _card_id bigint, _marker text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _link    issue_links;
    _twin_id bigint;
BEGIN
    SELECT l.* INTO _link FROM issue_links l JOIN trackers t USING (host, repository_id) JOIN cards c ON c.id = l.card_id
    WHERE l.card_id = _card_id AND l.issue_number IS NOT NULL AND t.board_id = _board_id AND c.board_id = _board_id
    ORDER BY l.updated_at DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    UPDATE issue_links SET issue_number = NULL, superseded = true, problem = ''
    WHERE (board_id, host, repository_id, issue_number) = (_board_id, _link.host, _link.repository_id, _link.issue_number)
    RETURNING card_id INTO _twin_id;
    WITH ended AS (
        UPDATE memberships SET left_at = greatest(clock_timestamp(), entered_at)
        WHERE card_id = _twin_id AND board_id = _board_id AND left_at IS NULL RETURNING left_at)
    UPDATE cards SET archived_at = ended.left_at FROM ended WHERE id = _twin_id;
    IF FOUND AND NOT EXISTS (SELECT FROM card_links WHERE card_id IN (_twin_id, _card_id) AND kind = 'duplicate_of') THEN
        INSERT INTO card_links (card_id, kind, other_id) VALUES (_twin_id, 'duplicate_of', _card_id);
    END IF;

    -- The move dropped the labels that this board lacked. With none agreed, they come back instead of leaving the issue.
    INSERT INTO issue_links (board_id, host, repository_id, marker, card_id, issue_number, issue_url, bases, unread)
    VALUES (_board_id, _link.host, _link.repository_id, _marker, _card_id, _link.issue_number, _link.issue_url,
            _link.bases #- '{card,labels}' #- '{issue,labels}' #- '{sent}', true);
    PERFORM announce(_board_id, ARRAY[_card_id]), reread_comments(_board_id, 'epoch');
END $$;

-- A card's dialog shows its issue with its state, and any problem with it.
CREATE OR REPLACE FUNCTION announce_issue_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE ON issue_links FOR EACH ROW
    WHEN (NEW.card_id IS NOT NULL AND (OLD.issue_url, OLD.problem, OLD.bases #> '{issue,closed}') <> (NEW.issue_url, NEW.problem, NEW.bases #> '{issue,closed}'))
    EXECUTE FUNCTION announce_issue_link();

-- source: db/functions/trackers/tracker_comments.sql
-- Takes in an issue's comment: {id, issue, marker, author, body, created_at, updated_at}.
-- A copy that we made only confirms its link. Whatever is done to it there never changes a member's words.
CREATE OR REPLACE FUNCTION merge_synced_comment(_board_id bigint, _comment jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _remote_id  bigint := _comment ->> 'id';
    _body       text := _comment ->> 'body';
    _written_at timestamptz := _comment ->> 'updated_at';
    _issue      record;
    _link       comment_links;
BEGIN
    SELECT card_id, host, repository_id INTO _issue FROM card_issues WHERE board_id = _board_id AND issue_number = (_comment ->> 'issue')::bigint;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO _link FROM comment_links
    WHERE (card_id, host, repository_id) = (_issue.card_id, _issue.host, _issue.repository_id)
      AND (remote_id = _remote_id OR remote_id IS NULL AND marker = _comment ->> 'marker')
    ORDER BY remote_id LIMIT 1;

    IF _link.outgoing THEN
        IF _link.remote_id IS NULL THEN
            PERFORM settle_comment_link(_link.id, _remote_id, _link.written_at, false);
        END IF;
    ELSIF _body !~ '\S' THEN
        RETURN;
    ELSIF _link.id IS NULL THEN
        WITH added AS (
            INSERT INTO comments (card_id, author_name, body, created_at)
            VALUES (_issue.card_id, _comment ->> 'author', _body, least((_comment ->> 'created_at')::timestamptz, clock_timestamp())) RETURNING id)
        INSERT INTO comment_links (card_id, host, repository_id, comment_id, remote_id, outgoing, written_at)
        SELECT _issue.card_id, _issue.host, _issue.repository_id, id, _remote_id, false, _written_at FROM added;
    ELSIF _written_at >= _link.written_at AND EXISTS (SELECT FROM comments WHERE id = _link.comment_id AND author_id IS NULL AND body <> _body) THEN
        UPDATE comments SET body = _body, edited_at = greatest(created_at, least(_written_at, clock_timestamp())) WHERE id = _link.comment_id;
        UPDATE comment_links SET written_at = _written_at WHERE id = _link.id;
    END IF;
END $$;

-- Notes that the copy has the text that was written at that time, or with _detached that it is gone.
CREATE OR REPLACE FUNCTION settle_comment_link(_id bigint, _remote_id bigint, _written_at timestamptz, _detached boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE comment_links SET remote_id = _remote_id, written_at = _written_at, detached = _detached,
        create_sent_at = NULL, problem = '', failed_text_at = NULL, retry_at = 'epoch'
    WHERE id = _id;
END $$;

-- Comments on an issue that had no card were passed over, so the next reading goes back that far.
CREATE OR REPLACE FUNCTION reread_comments(_board_id bigint, _since timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE trackers SET comment_bookmark = comment_bookmark - '{etag,next_page,pending}'::text[]
        || jsonb_build_object('latest', least(_since, coalesce((comment_bookmark ->> 'latest')::timestamptz, 'epoch')))
    WHERE board_id = _board_id AND comment_bookmark <> '{}'
      AND (comment_bookmark ? 'pending' OR (comment_bookmark ->> 'latest')::timestamptz > _since);
END $$;

CREATE OR REPLACE FUNCTION announce_comment_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, ARRAY[id]) FROM cards WHERE id = NEW.card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE OF problem ON comment_links
    FOR EACH ROW WHEN (OLD.problem <> NEW.problem) EXECUTE FUNCTION announce_comment_link();

-- source: db/functions/trackers/trackers.sql
-- Connects the board, in place of any connection that it had. A sync in progress loses its lease.
-- _repository is {provider, server_url, host, id, name}, and _settings is as for set_tracker_settings.
CREATE OR REPLACE FUNCTION connect_tracker(_actor bigint, _board_id bigint, _repository jsonb, _sealed_token bytea, _settings jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    DELETE FROM trackers WHERE board_id = _board_id;
    INSERT INTO trackers (board_id, provider, server_url, host, repository_id, repository, sealed_token, connected_by)
    SELECT _board_id, provider, server_url, host, id, name, _sealed_token, _actor
    FROM jsonb_to_record(_repository) AS given (provider text, server_url text, host text, id bigint, name text);
    PERFORM set_tracker_settings(_board_id, _settings);
    PERFORM request_tracker_sync(_actor, _board_id); -- this token may be allowed what the last was not
END $$;

-- A null token leaves the one in use.
CREATE OR REPLACE FUNCTION edit_tracker(_actor bigint, _board_id bigint, _sealed_token bytea, _settings jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM request_tracker_sync(_actor, _board_id);
    UPDATE trackers SET sealed_token = _sealed_token, connected_by = _actor, paused_until = '-infinity'
    WHERE board_id = _board_id AND _sealed_token IS NOT NULL;
    PERFORM set_tracker_settings(_board_id, _settings);
END $$;

-- Applies the settings that are present, named as in the API. Turning one on covers what happens from then on.
CREATE OR REPLACE FUNCTION set_tracker_settings(_board_id bigint, _settings jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker trackers;
BEGIN
    IF EXISTS (
        SELECT FROM unnest(ARRAY['open_column_id', 'closed_column_id', 'review_column_id', 'merged_column_id']) AS setting
        WHERE _settings ->> setting IS NOT NULL
          AND NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, (_settings ->> setting)::bigint) AND archived_at IS NULL)
    ) THEN
        RAISE 'Choose columns of this board that are not archived.' USING ERRCODE = 'LW003';
    END IF;

    UPDATE trackers t SET
        (sync_issues, open_column_id, closed_column_id, review_column_id, merged_column_id) = (
            SELECT sync_issues, open_column_id, closed_column_id, review_column_id, merged_column_id FROM jsonb_populate_record(t, _settings)),
        publish_after = CASE WHEN coalesce((_settings ->> 'sync_issues')::boolean, sync_issues)
                              AND coalesce((_settings ->> 'create_issues')::boolean, publish_after IS NOT NULL)
            THEN coalesce(publish_after, (SELECT last_card_number FROM boards WHERE id = _board_id)) END,
        comments_since = CASE WHEN coalesce((_settings ->> 'sync_issues')::boolean, sync_issues)
                               AND coalesce((_settings ->> 'sync_comments')::boolean, comments_since IS NOT NULL)
            THEN coalesce(comments_since, clock_timestamp()) END,
        pull_requests_since = CASE WHEN coalesce((_settings ->> 'pull_requests')::boolean, pull_requests_since IS NOT NULL)
            THEN coalesce(pull_requests_since, clock_timestamp()) END
    WHERE board_id = _board_id RETURNING * INTO _tracker;

    IF NOT _tracker.sync_issues AND _tracker.pull_requests_since IS NULL THEN
        RAISE 'Choose issues, pull requests or both.' USING ERRCODE = 'LW003';
    ELSIF NOT _tracker.sync_issues AND 'true' IN (_settings ->> 'create_issues', _settings ->> 'sync_comments') THEN
        RAISE 'Creating issues and syncing comments need issues to sync.' USING ERRCODE = 'LW003';
    END IF;
    PERFORM check_tracker_columns(_tracker);

    IF _tracker.pull_requests_since IS NULL THEN
        DELETE FROM branches WHERE board_id = _board_id;
        UPDATE trackers SET branches_etag = '' WHERE board_id = _board_id;
    END IF;
END $$;

-- Asks for a sync run, which also retries the changes that the provider refused.
CREATE OR REPLACE FUNCTION request_tracker_sync(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE trackers SET asked = true WHERE board_id = _board_id;
    IF NOT FOUND THEN
        RAISE 'The board is not connected to a repository.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE issue_links SET settled_fingerprint = NULL, retry_at = 'epoch' WHERE board_id = _board_id AND problem <> '';
    UPDATE comment_links SET retry_at = 'epoch' WHERE problem <> '' AND card_id IN (SELECT card_id FROM issue_links WHERE board_id = _board_id);
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION disconnect_tracker(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM trackers WHERE board_id = _board_id;
END $$;

-- A card's state is its column's kind. So a column of the wrong kind would undo each
-- change that arrives, and one whose kind is changed would close or reopen all its issues.
CREATE OR REPLACE FUNCTION check_tracker_columns(_tracker trackers) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT _tracker.sync_issues THEN
        RETURN;
    ELSIF NOT EXISTS (SELECT FROM columns WHERE id = _tracker.open_column_id AND archived_at IS NULL AND kind IN ('todo', 'doing')) THEN
        RAISE 'Open issues need a column of this board that is for unfinished work, and is not archived.' USING ERRCODE = 'LW003';
    ELSIF NOT EXISTS (SELECT FROM columns WHERE id = _tracker.closed_column_id AND archived_at IS NULL AND kind IN ('done', 'dropped')) THEN
        RAISE 'Closed issues need a column of this board that is for done or dropped work, and is not archived.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION provider_name(_provider text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE _provider WHEN 'github' THEN 'GitHub' ELSE initcap(_provider) END
$$;

-- Every write of a sync run starts here. It renews the lease, and raises if the run has lost it or the
-- connection is no longer valid. The rest of the transaction's changes are attributed to the provider.
CREATE OR REPLACE FUNCTION renew_tracker_lease(_board_id bigint, _lease text, _ttl interval) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker trackers;
BEGIN
    UPDATE trackers SET leased_until = clock_timestamp() + _ttl WHERE board_id = _board_id AND lease = _lease RETURNING * INTO _tracker;
    IF NOT FOUND THEN
        RAISE 'Another sync has taken over.' USING ERRCODE = 'LW014';
    ELSIF NOT is_active_owner(_tracker.connected_by, _board_id) THEN
        RAISE 'Whoever gave the token is no longer an owner of the board. Enter a new token.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM authorize(_tracker.connected_by, _board_id, 'owner');
    PERFORM check_tracker_columns(_tracker);
    PERFORM set_config('laneway.actor', provider_name(_tracker.provider), true);
END $$;

-- A board shows its members that syncing has stopped.
CREATE OR REPLACE FUNCTION announce_tracker_problem() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(OLD.board_id, NULL);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE OF problem ON trackers
    FOR EACH ROW WHEN (OLD.problem <> NEW.problem) EXECUTE FUNCTION announce_tracker_problem();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON trackers
    FOR EACH ROW WHEN (OLD.problem <> '') EXECUTE FUNCTION announce_tracker_problem();

-- source: db/functions/trees/tree_shape.sql
-- Refuses a cycle, or a tree more than 8 levels deep, through these newly linked cards.
CREATE OR REPLACE FUNCTION check_tree_shape(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _max_levels constant integer := 8;
    _above      bigint[] := _card_ids;
    _cycle      boolean;
    _levels     integer;
BEGIN
    -- Holding the ancestors still makes two links that race take turns, even outside SERIALIZABLE.
    FOR _ IN 0.._max_levels LOOP
        _above := array_remove(ARRAY(SELECT parent_id FROM cards WHERE id = ANY (_above) FOR SHARE), NULL);
        EXIT WHEN _above = '{}';
    END LOOP;

    WITH RECURSIVE upward (card_id, next_id, level) AS (
        SELECT id, parent_id, 1 FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL
        UNION ALL
        SELECT u.card_id, c.parent_id, u.level + 1 FROM upward u JOIN cards c ON c.id = u.next_id WHERE u.level <= _max_levels
    ), downward (card_id, level) AS (
        SELECT card_id, max(level) FROM upward GROUP BY card_id
        UNION ALL -- UNION would make a hash table for as many rows as the planner fears
        SELECT c.id, d.level + 1 FROM downward d JOIN cards c ON c.parent_id = d.card_id WHERE d.level <= _max_levels
    )
    SELECT EXISTS (SELECT FROM upward WHERE next_id = card_id), (SELECT max(level) FROM downward) INTO _cycle, _levels;

    IF _cycle THEN
        RAISE 'That would make a cycle: a card cannot go under itself or one of its descendants.' USING ERRCODE = 'LW011';
    ELSIF _levels > _max_levels THEN
        RAISE 'That would make the tree too deep: it can have at most % levels.', _max_levels USING ERRCODE = 'LW012';
    END IF;
END $$;

-- source: db/functions/trees/tree_triggers.sql
-- Everything that can move a parent's figures ends in roll_up. A trigger that has work to do
-- announces first, which locks the board's row, so that writers outside SERIALIZABLE take turns.

CREATE OR REPLACE FUNCTION roll_up_changed_cards() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _relinked bigint[];
    _changed  bigint[] := '{}';
BEGIN
    -- EXCEPT rather than a join: these tables have no index, and the plan made for one row is kept.
    IF TG_OP = 'INSERT' THEN
        _relinked := ARRAY(SELECT id FROM new_rows WHERE parent_id IS NOT NULL AND NOT importing()); -- see import_placed_cards
    ELSIF TG_OP = 'DELETE' THEN
        _relinked := ARRAY(SELECT id FROM old_rows WHERE parent_id IS NOT NULL);
    ELSIF NOT EXISTS (SELECT FROM old_rows WHERE parent_id IS NOT NULL UNION ALL SELECT FROM new_rows WHERE parent_id IS NOT NULL) THEN
        RETURN NULL;
    ELSE
        _relinked := ARRAY(SELECT id FROM (SELECT id, parent_id FROM new_rows EXCEPT SELECT id, parent_id FROM old_rows) changed);
        _changed := ARRAY(SELECT id FROM (
            SELECT id, board_id, estimate, archived_at FROM new_rows WHERE parent_id IS NOT NULL
            EXCEPT
            SELECT id, board_id, estimate, archived_at FROM old_rows
        ) changed);
    END IF;

    IF _relinked || _changed = '{}' THEN
        RETURN NULL;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM announce(board_id, array_agg(id)) FROM old_rows GROUP BY board_id ORDER BY board_id;
    ELSE
        PERFORM announce(board_id, array_agg(id)) FROM new_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    IF TG_OP = 'INSERT' THEN
        PERFORM link_new_cards(_relinked);
    ELSIF _relinked <> '{}' THEN
        PERFORM check_tree_shape(_relinked);
        _changed := _changed || relink(_relinked);
    END IF;
    PERFORM roll_up(_changed);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_changed_cards();
CREATE OR REPLACE TRIGGER roll_up_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_changed_cards();
CREATE OR REPLACE TRIGGER roll_up_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION roll_up_changed_cards();

CREATE OR REPLACE FUNCTION roll_up_moved_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN -- record_membership has announced these, before the insert
        PERFORM roll_up(ARRAY(SELECT card_id FROM child_links WHERE card_id = ANY (ARRAY(SELECT card_id FROM new_rows))));
    ELSE
        PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]), roll_up(ARRAY[NEW.card_id]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_moved_cards();
-- Laneway never rewrites these, but someone in psql might.
CREATE OR REPLACE TRIGGER roll_up_update AFTER UPDATE OF card_id, column_id ON memberships
    FOR EACH ROW EXECUTE FUNCTION roll_up_moved_cards();

CREATE OR REPLACE FUNCTION roll_up_column() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.board_id, NULL);
    PERFORM roll_up(ARRAY(SELECT card_id FROM memberships WHERE board_id = NEW.board_id AND column_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF kind, progress ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.progress) IS DISTINCT FROM (NEW.kind, NEW.progress)) EXECUTE FUNCTION roll_up_column();

CREATE OR REPLACE FUNCTION roll_up_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.id, NULL);
    PERFORM roll_up(ARRAY(SELECT c.id FROM cards c JOIN rollups r ON r.card_id = c.id WHERE c.board_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF rollup ON boards
    FOR EACH ROW WHEN (OLD.rollup <> NEW.rollup) EXECUTE FUNCTION roll_up_board();

-- source: db/functions/inbox/undone_moves.sql
-- A move that is undone within a minute is no news, except to those who have already seen or been mailed it.

-- Called once the card is back. Undoing a reordering, or a move to another board, notes nothing.
CREATE OR REPLACE FUNCTION note_undone_move(_card_id bigint, _membership_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO undone_moves (card_id, moved_at, undone_at)
    SELECT _card_id, moved.entered_at, back.entered_at FROM memberships moved, memberships back
    WHERE moved.id = _membership_id AND moved.card_id = _card_id AND back.card_id = _card_id AND back.left_at IS NULL
      AND back.id > moved.id AND back.board_id = moved.board_id AND back.column_id = previous_column(moved)
      AND back.entered_at < moved.entered_at + interval '1 minute'
      -- Another undoing is not taken back, since it may have cancelled out already.
      AND NOT EXISTS (SELECT FROM undone_moves WHERE card_id = _card_id AND undone_at = moved.entered_at);
END $$;

-- For a move that was told before it was undone: deletes the items that nobody has seen, and leaves out those of its undoing.
CREATE OR REPLACE FUNCTION withdraw_undone_moves(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql AS $$
DECLARE
    _undone undone_moves[] := ARRAY(
        SELECT u FROM undone_moves u WHERE card_id = ANY (ARRAY(SELECT DISTINCT card_id FROM unnest(_items) WHERE kind = 'moved')));
BEGIN
    IF cardinality(_undone) > 0 THEN
        WITH withdrawn AS (
            DELETE FROM inbox_items old USING unnest(_items) i, unnest(_undone) u
            WHERE i.kind = 'moved' AND NOT i.repeated AND (i.card_id, i.at) = (u.card_id, u.undone_at)
              AND (old.user_id, old.card_id, old.kind, old.created_at) = (i.user_id, i.card_id, 'moved', u.moved_at)
              AND old.read_at IS NULL AND old.mailed_at IS NULL AND NOT old.repeated
            RETURNING old.user_id, old.card_id
        )
        SELECT ARRAY(
            SELECT i FROM unnest(_items) i
            WHERE NOT EXISTS (SELECT FROM withdrawn w WHERE (w.user_id, w.card_id, 'moved') = (i.user_id, i.card_id, i.kind)))
        INTO _items;
    END IF;
    RETURN _items;
END $$;

-- source: db/functions/files/unused_files.sql
-- Lists the files in a range of ids that no row refers to. It reads the foreign keys, so a new table of referrers needs no change here.
CREATE OR REPLACE FUNCTION unused_files(_first bigint, _last bigint, _created_before timestamptz, _limit integer)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _unreferenced text;
BEGIN
    SELECT string_agg(format('AND NOT EXISTS (SELECT FROM %s r WHERE r.%I = f.id)', k.conrelid::regclass, a.attname), ' ')
    INTO _unreferenced
    FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
    WHERE k.confrelid = 'files'::regclass AND k.conrelid <> 'file_chunks'::regclass;

    RETURN QUERY EXECUTE format('SELECT f.id FROM files f WHERE f.id BETWEEN $1 AND $2 AND f.created_at < $3 %s ORDER BY f.id LIMIT $4', _unreferenced)
    USING _first, _last, _created_before, _limit;
END $$;

-- Deletes a file unless a row refers to it, even one that is being committed. Returns the object that held it, if any.
-- It looks first, because a foreign key would object only after all the chunks had been deleted.
CREATE OR REPLACE FUNCTION delete_unused_file(_file bigint) RETURNS SETOF uuid LANGUAGE plpgsql AS $$
DECLARE
    _key uuid;
BEGIN
    DELETE FROM files WHERE id = (SELECT unused_files(_file, _file, 'infinity', 1)) RETURNING object_key INTO _key;
    RETURN QUERY SELECT _key WHERE _key IS NOT NULL;
EXCEPTION WHEN foreign_key_violation THEN
    RETURN;
END $$;

-- source: db/functions/history/updated_at.sql
-- An edit or a new comment makes a card recently updated. So does a move to another column, through its new membership.
CREATE OR REPLACE FUNCTION mark_cards_updated() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[] := ARRAY(SELECT card_id FROM new_rows c WHERE change_type(c) IN ('card.updated', 'card.commented'));
    _now      timestamptz := date_trunc('milliseconds', clock_timestamp());
BEGIN
    IF _card_ids <> '{}' THEN
        UPDATE memberships SET updated_at = _now WHERE card_id = ANY (_card_ids) AND left_at IS NULL AND updated_at < _now;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER mark_cards_updated AFTER INSERT ON changes
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION mark_cards_updated();

-- source: db/functions/accounts/users.sql
CREATE OR REPLACE FUNCTION create_user(_email text, _name text, _password_hash text, _is_admin boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint;
BEGIN
    PERFORM act_as(NULL);
    WHILE _user_id IS NULL LOOP -- again if someone else takes the handle meanwhile
        INSERT INTO users (email, name, handle, password_hash, is_admin)
        VALUES (_email, _name, free_handle(coalesce(handle_of(_name), 'user')), _password_hash, _is_admin)
        ON CONFLICT (handle) DO NOTHING
        RETURNING id INTO _user_id;
    END LOOP;
    RETURN _user_id;
END $$;

-- The handle stays, so that mentions already written keep their meaning.
CREATE OR REPLACE FUNCTION rename_user(_credential_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    UPDATE users SET name = _name WHERE id = _user_id AND name <> _name;
END $$;

CREATE OR REPLACE FUNCTION signal_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY[NEW.id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_user AFTER UPDATE ON users
    FOR EACH ROW WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION signal_user();

-- source: db/functions/cards/visits_of_cards.sql
-- A foreign key from memberships to cards, but for one thing: deleting a card deletes
-- only its visits on the board where it is. Boards that it left keep theirs.
CREATE OR REPLACE FUNCTION delete_visits_of_cards() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _card_ids bigint[];
BEGIN
    -- Not a join: old_rows has no index, and the plan made for one row is kept.
    FOR _board_id, _card_ids IN SELECT board_id, array_agg(id) FROM old_rows GROUP BY board_id LOOP
        DELETE FROM memberships WHERE card_id = ANY (_card_ids) AND board_id + 0 = _board_id; -- + 0 keeps to the card's index
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_visits AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION delete_visits_of_cards();

CREATE OR REPLACE FUNCTION check_cards_of_visits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM (SELECT board_id, card_id, bool_or(left_at IS NULL) AS live FROM new_rows GROUP BY 1, 2 OFFSET 0) m
    WHERE (SELECT id FROM cards WHERE id = m.card_id) IS NULL
      AND (m.live OR (SELECT card_id FROM departures WHERE board_id = m.board_id AND card_id = m.card_id) IS NULL);
    IF FOUND THEN
        RAISE 'a membership must be of a card, or be over and of one that has left the board' USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_cards AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION check_cards_of_visits();

-- source: db/functions/cards/visits_of_columns.sql
-- A foreign key from memberships to their board's columns, with cascading deletes. PostgreSQL's own would
-- look a column up for every row, which is a tenth of an import's work. This looks each up once for a statement.
CREATE OR REPLACE FUNCTION check_columns_of_visits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM FROM (SELECT DISTINCT board_id, column_id FROM new_rows) m
        WHERE (SELECT board_id FROM columns WHERE id = m.column_id FOR KEY SHARE) IS DISTINCT FROM m.board_id;
    ELSIF TG_TABLE_NAME = 'memberships' THEN
        PERFORM WHERE (SELECT board_id FROM columns WHERE id = NEW.column_id FOR KEY SHARE) IS DISTINCT FROM NEW.board_id;
    ELSE
        PERFORM FROM memberships WHERE board_id = OLD.board_id AND column_id = OLD.id LIMIT 1;
    END IF;
    IF FOUND THEN
        RAISE 'a membership must be of a column on its board' USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_columns AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION check_columns_of_visits();
CREATE OR REPLACE TRIGGER check_column AFTER UPDATE OF board_id, column_id ON memberships
    FOR EACH ROW EXECUTE FUNCTION check_columns_of_visits();
CREATE OR REPLACE TRIGGER check_visits AFTER UPDATE OF board_id, id ON columns
    FOR EACH ROW WHEN ((OLD.board_id, OLD.id) <> (NEW.board_id, NEW.id)) EXECUTE FUNCTION check_columns_of_visits();

-- A move and a change to a column both update their board's row, so a delete with an older snapshot fails rather than miss a visit.
CREATE OR REPLACE FUNCTION delete_visits_of_column() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        DELETE FROM memberships;
    ELSE
        DELETE FROM memberships WHERE board_id = OLD.board_id AND column_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_visits AFTER DELETE ON columns FOR EACH ROW EXECUTE FUNCTION delete_visits_of_column();
CREATE OR REPLACE TRIGGER delete_all_visits AFTER TRUNCATE ON columns EXECUTE FUNCTION delete_visits_of_column();

-- source: db/functions/inbox/watching.sql
CREATE OR REPLACE FUNCTION set_card_watched(_actor bigint, _card_id bigint, _watching boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Not authorize_card, which refuses every write on an archived board. This one changes nothing of the board.
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id AND NOT card_is_deleted(id)), 'viewer', 'card', true);
    INSERT INTO card_watches AS w (card_id, user_id, watching) VALUES (_card_id, _actor, _watching)
    ON CONFLICT (card_id, user_id) DO UPDATE SET watching = _watching, since = DEFAULT WHERE w.watching <> _watching;
    PERFORM signal_ids('users', ARRAY[_actor]);
END $$;

-- This leaves the person's choices about single cards as they are.
CREATE OR REPLACE FUNCTION set_board_watched(_actor bigint, _board_id bigint, _watching boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    IF _watching THEN
        INSERT INTO board_watches (board_id, user_id) VALUES (_board_id, _actor) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM board_watches WHERE board_id = _board_id AND user_id = _actor;
    END IF;
    PERFORM signal_ids('users', ARRAY[_actor]);
END $$;

-- For people who have become involved with a card. Those who have stopped watching it stay so.
CREATE OR REPLACE FUNCTION start_watching_each(_card_ids bigint[], _user_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_watches (card_id, user_id)
    SELECT * FROM unnest(_card_ids, _user_ids) AS pair (card_id, user_id) WHERE user_id IS NOT NULL ON CONFLICT DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION start_watching(_card_id bigint, _user_ids bigint[]) RETURNS void LANGUAGE sql AS $$
    SELECT start_watching_each(array_fill(_card_id, ARRAY[coalesce(cardinality(_user_ids), 0)]), _user_ids)
$$;

CREATE OR REPLACE FUNCTION watch_created_card() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM start_watching_each(array_agg(id), array_agg(created_by)) FROM new_rows;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_created AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION watch_created_card();

-- A comment that a sync or a copy brings is not its author's doing.
CREATE OR REPLACE FUNCTION watch_commented_card() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM start_watching_each(array_agg(card_id), array_agg(author_id)) FROM new_rows WHERE author_id = actor_for(card_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_commented AFTER INSERT ON comments
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION watch_commented_card();

-- source: db/functions/webhooks/webhook_cursors.sql
-- Each webhook follows its board's record after the commit, with a cursor. A write does nothing for it.

-- Makes the next deliveries. Returns false if there was nothing to read, or another job is reading it.
CREATE OR REPLACE FUNCTION advance_webhook(_webhook_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _places record_place[];
BEGIN
    PERFORM FROM webhooks WHERE id = _webhook_id FOR KEY SHARE; -- before its cursor, which is the order in which a deletion locks them
    SELECT advance_cursor(c.id, coalesce(w.paused_rev, b.rev), 100) INTO _places
    FROM webhooks w JOIN boards b ON b.id = w.board_id JOIN record_cursors c ON c.webhook_id = w.id WHERE w.id = _webhook_id;
    PERFORM make_deliveries(_webhook_id, rev, command, card_id) FROM unnest(_places);
    RETURN _places IS NOT NULL;
END $$;

-- Makes every delivery that is outstanding.
CREATE OR REPLACE FUNCTION catch_up_webhook(_webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM webhooks WHERE id = _webhook_id FOR NO KEY UPDATE;
    PERFORM FROM record_cursors WHERE webhook_id = _webhook_id FOR NO KEY UPDATE;
    LOOP
        EXIT WHEN NOT advance_webhook(_webhook_id);
    END LOOP;
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION make_deliveries(_webhook_id bigint, _rev bigint, _command bigint, _card_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _hook webhooks;
BEGIN
    -- The lock passes over a webhook that is just being deleted.
    SELECT * INTO _hook FROM webhooks WHERE id = _webhook_id FOR KEY SHARE;
    IF FOUND THEN
        INSERT INTO webhook_deliveries (webhook_id, event_seq, event, next_attempt_at)
        SELECT _webhook_id, e.seq, e.body, least(e.at, now())
        -- Putting a column in order would flood a chat.
        FROM webhook_events(_hook.board_id, _rev, _command, _card_id, _hook.events, _with_reordering => _hook.format = 'json') e
        ON CONFLICT DO NOTHING;
    END IF;
END $$;

-- An event shows its card and its comment as they were committed, and the record keeps neither once they
-- are deleted. So that first makes the card's deliveries that a cursor has not reached.
CREATE OR REPLACE FUNCTION make_deliveries_for_card(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _hook record;
BEGIN
    FOR _hook IN
        SELECT w.paused_rev, c.* FROM webhooks w JOIN record_cursors c ON c.webhook_id = w.id
        WHERE w.board_id = ANY (ARRAY(SELECT board_id FROM cards WHERE id = _card_id UNION SELECT board_id FROM memberships WHERE card_id = _card_id))
    LOOP
        PERFORM make_deliveries(_hook.webhook_id, rev, command, _card_id)
        FROM (
            SELECT DISTINCT rev, command FROM card_events
            WHERE board_id = _hook.board_id AND card_id = _card_id AND (rev, command, card_id) > (_hook.rev, _hook.command, _hook.card_id)
              AND (rev > _hook.paused_rev) IS NOT TRUE
            ORDER BY rev, command
        ) unread;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION make_deliveries_for_comment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM cards WHERE id = OLD.card_id) THEN
        PERFORM make_deliveries_for_card(OLD.card_id);
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;

CREATE OR REPLACE TRIGGER make_deliveries BEFORE UPDATE OF body OR DELETE ON comments
    FOR EACH ROW EXECUTE FUNCTION make_deliveries_for_comment();

-- A new webhook starts from now. A paused one stops here, and on resuming passes over what came between.
CREATE OR REPLACE FUNCTION place_webhook_cursor() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO record_cursors (reader, board_id, webhook_id, rev)
        VALUES ('webhook', NEW.board_id, NEW.id, committed_revision(NEW.board_id) + 1);
    END IF;
    IF NEW.paused THEN
        UPDATE webhooks SET paused_rev = committed_revision(NEW.board_id) WHERE id = NEW.id;
    ELSIF OLD.paused THEN
        PERFORM catch_up_webhook(NEW.id);
        UPDATE record_cursors SET (rev, command, card_id) = (committed_revision(NEW.board_id) + 1, 0, 0) WHERE webhook_id = NEW.id;
        UPDATE webhooks SET paused_rev = NULL WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER place_cursor AFTER INSERT ON webhooks FOR EACH ROW EXECUTE FUNCTION place_webhook_cursor();
CREATE OR REPLACE TRIGGER move_cursor AFTER UPDATE OF paused ON webhooks
    FOR EACH ROW WHEN (OLD.paused <> NEW.paused) EXECUTE FUNCTION place_webhook_cursor();

-- source: db/functions/webhooks/webhook_events.sql
-- The bodies of the deliveries for what one command did to one card. A board is told nothing of any other.
-- Null _types means all.
CREATE OR REPLACE FUNCTION webhook_events(
    _board_id bigint, _rev bigint, _command bigint, _card_id bigint, _types text[] DEFAULT NULL, _with_reordering boolean DEFAULT true
) RETURNS TABLE (seq bigint, at timestamptz, body jsonb) LANGUAGE plpgsql STABLE ROWS 1 AS $$
DECLARE
    _event record;
    _first jsonb;
    _last  jsonb;
    _card  jsonb;
BEGIN
    FOR _event IN SELECT * FROM command_events(_board_id, _rev, _command, _card_id) LOOP
        CONTINUE WHEN _event.type <> ALL (_types);
        CONTINUE WHEN NOT _with_reordering AND NOT _event.changes @? '$[*] ? (@.field != "position")';
        _first := _event.changes -> 0;
        _last := _event.changes -> -1;
        _card := card_as_of(_board_id, _card_id, _rev);
        CONTINUE WHEN _card IS NULL; -- its deliveries were made as it was deleted
        IF _last ->> 'field' IN ('left', 'deleted') THEN
            _card := jsonb_build_object('id', _card_id, 'number', _card -> 'number', 'title', _card -> 'title');
        ELSE
            _card := _card || webhook_card_names(_board_id, _card);
        END IF;

        SELECT _event.seq, _event.at, jsonb_strip_nulls(jsonb_build_object('type', _event.type, 'timestamp', _event.at, 'data',
            jsonb_build_object(
                'board', jsonb_build_object('id', b.id, 'name', b.name, 'rev', _rev),
                'card', _card || jsonb_build_object('key', card_key(b.id, (_card ->> 'number')::bigint)),
                'via', _event.actor_name,
                -- Someone who deletes or detaches from a parent may be a stranger to its children's boards.
                'actor', (
                    SELECT jsonb_build_object('id', u.id, 'name', u.name) FROM users u
                    WHERE u.id = _event.actor_id AND (
                        _event.changes @? '$[*] ? (@.field != "parent_id")'
                        OR EXISTS (SELECT FROM board_access WHERE board_id = b.id AND user_id = u.id)))
            ) || CASE _event.type
                WHEN 'card.moved' THEN jsonb_build_object(
                    'from', webhook_column(b.id, (_first ->> 'from_id')::bigint), 'to', webhook_column(b.id, (_last ->> 'to_id')::bigint))
                WHEN 'card.updated' THEN jsonb_build_object(
                    'changes', webhook_changes(_board_id, _card, _event.changes),
                    'fields', ARRAY(
                        SELECT DISTINCT CASE WHEN c.field LIKE 'field:%' THEN 'fields.' || c.to_id ELSE c.field END
                        FROM jsonb_to_recordset(_event.changes) AS c (field text, to_id bigint) ORDER BY 1))
                WHEN 'card.commented' THEN jsonb_build_object(
                    'comment', (SELECT jsonb_build_object('id', id, 'body', m.body) FROM comments m WHERE id = (_last ->> 'to_id')::bigint))
                ELSE '{}'
            END))
        INTO seq, at, body
        FROM boards b WHERE b.id = _board_id;
        IF FOUND THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$;

-- source: db/functions/webhooks/webhook_names.sql
-- The names beside an event's ids. A board is told nothing of any other, so a card elsewhere stays a bare id.

CREATE OR REPLACE FUNCTION webhook_column(_board_id bigint, _column_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind) FROM columns WHERE board_id = _board_id AND id = _column_id);
END $$;

CREATE OR REPLACE FUNCTION webhook_card_key(_board_id bigint, _card_id bigint) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT card_key(board_id, number) FROM cards WHERE id = _card_id AND board_id + 0 = _board_id);
END $$;

-- A card's labels or assignees. A label that has been deleted since still has its name in the record.
CREATE OR REPLACE FUNCTION webhook_tags(_card jsonb, _field text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(jsonb_build_object('id', tag.id::bigint, 'name', coalesce(
            child_name(_field, tag.id::bigint),
            (SELECT max(old_value) FROM changes WHERE card_id = (_card ->> 'id')::bigint AND field = _field AND old_id = tag.id::bigint),
            ''))), '[]')
        FROM jsonb_array_elements_text(_card -> _field) AS tag (id));
END $$;

-- What to add to a card from card_as_of.
CREATE OR REPLACE FUNCTION webhook_card_names(_board_id bigint, _card jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object(
        'column', webhook_column(_board_id, (_card ->> 'column_id')::bigint),
        'labels', webhook_tags(_card, 'label_ids'),
        'assignees', webhook_tags(_card, 'assignee_ids'),
        'parent_key', webhook_card_key(_board_id, (_card ->> 'parent_id')::bigint),
        'field_names', (SELECT jsonb_object_agg(id, name) FROM custom_fields WHERE board_id = _board_id AND _card -> 'fields' ? id::text));
END $$;

-- An event's rows of the record, with their texts turned back into the types that the card's fields have.
CREATE OR REPLACE FUNCTION webhook_changes(_board_id bigint, _card jsonb, _changes jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_agg(jsonb_build_object('field', c.field) || CASE
            WHEN c.field LIKE 'field:%' THEN jsonb_build_object(
                'field', 'fields.' || c.to_id, 'field_name', substr(c.field, length('field:') + 1), 'from', c."from"::jsonb, 'to', c."to"::jsonb)
            WHEN c.field = 'parent_id' OR c.field = ANY (enum_range(NULL::link_kind)::text[]) THEN jsonb_build_object(
                'from_id', c."from"::bigint, 'from', webhook_card_key(_board_id, c."from"::bigint),
                'to_id', c."to"::bigint, 'to', webhook_card_key(_board_id, c."to"::bigint))
            WHEN _card ? c.field AND c.field NOT IN ('label_ids', 'assignee_ids') THEN jsonb_build_object(
                'from', tracked_fields(jsonb_populate_record(NULL::cards, jsonb_build_object(c.field, c."from"))) -> c.field,
                'to', tracked_fields(jsonb_populate_record(NULL::cards, jsonb_build_object(c.field, c."to"))) -> c.field)
            ELSE jsonb_build_object('from', c."from", 'to', c."to", 'from_id', c.from_id, 'to_id', c.to_id)
        END)
        FROM jsonb_to_recordset(_changes) AS c (field text, "from" text, "to" text, from_id bigint, to_id bigint));
END $$;

-- Only the program knows its own address. A card that is gone from the board, or made up for a test, has none.
CREATE OR REPLACE FUNCTION with_addresses(_event jsonb, _public_url text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _board_url constant text := _public_url || '/boards/' || (_event #>> '{data,board,id}');
BEGIN
    IF _event #> '{data,card}' ?& '{key,column_id}' THEN
        _event := jsonb_set(_event, '{data,card,url}', to_jsonb(_board_url || '?card=' || (_event #>> '{data,card,key}')));
    END IF;
    RETURN jsonb_set(_event, '{data,board,url}', to_jsonb(_board_url));
END $$;

-- source: db/functions/webhooks/webhook_sending.sql
-- Adds a job, so that some instance sends whatever is then due for this webhook.
CREATE OR REPLACE FUNCTION wake_webhook(_webhook_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_webhook', jsonb_build_object('webhook_id', _webhook_id), _at);
END $$;

-- Takes the delivery that has been due longest, unless one is being sent: then its sender will come
-- back for the rest. So a receiver, however slow, occupies one worker among all instances.
CREATE OR REPLACE FUNCTION claim_delivery(_webhook_id bigint, _public_url text) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    -- pause_webhooks_of_former_owner cannot see a webhook that was being added or changed at that moment.
    PERFORM pause_if_unvouched(_webhook_id);
    PERFORM FROM webhooks WHERE id = _webhook_id AND NOT paused AND (held_until > now()) IS NOT TRUE FOR NO KEY UPDATE;
    IF NOT FOUND OR EXISTS (SELECT FROM webhook_deliveries WHERE webhook_id = _webhook_id AND claimed_until > now()) THEN
        RETURN;
    END IF;
    RETURN QUERY
    UPDATE webhook_deliveries SET claimed_until = now() + interval '30 seconds', attempts = attempts + 1,
        event = CASE attempts WHEN 0 THEN with_addresses(event, _public_url) ELSE event END -- once, so that every attempt has the same body
    WHERE id = (
        SELECT id FROM webhook_deliveries WHERE webhook_id = _webhook_id AND next_attempt_at <= now()
          -- Deleting a card makes its deliveries ahead of the cursor. They wait for the earlier events of other cards.
          AND ((event #>> '{data,board,rev}')::bigint > (SELECT rev FROM record_cursors WHERE webhook_id = _webhook_id)) IS NOT TRUE
        ORDER BY next_attempt_at, id LIMIT 1
    )
    RETURNING *;
END $$;

-- _error is null for a success, and _retry_after is what the receiver at _sealed_url asked for, if anything.
-- A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_delivery(
    _delivery_id bigint, _attempt integer, _sealed_url bytea, _status integer, _error text, _retry_after interval, _duration_ms integer
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _max_attempts constant integer := 12;
    _hook         webhooks;
    _held_until   timestamptz;
    _gone         boolean := false;
    _retry_at     timestamptz;
BEGIN
    SELECT * INTO _hook FROM webhooks WHERE id = (SELECT webhook_id FROM webhook_deliveries WHERE id = _delivery_id) FOR NO KEY UPDATE;
    -- What a former address answered says nothing of the present one.
    IF _hook.sealed_url = _sealed_url THEN
        _held_until := now() + nullif(_retry_after, '0');
        _gone := _status IS NOT DISTINCT FROM 410;
    END IF;
    IF _error IS NOT NULL AND _attempt < _max_attempts THEN
        _retry_at := CASE WHEN _gone THEN now() ELSE
            greatest(_held_until, now() + least(interval '5 seconds' * 4 ^ (_attempt - 1), interval '6 hours') * (0.9 + random() / 5)) END;
    END IF;

    UPDATE webhook_deliveries
    SET (claimed_until, attempted_at, status, error, duration_ms) = (NULL, now(), _status, _error, _duration_ms),
        next_attempt_at = CASE WHEN event ->> 'type' <> 'webhook.test' THEN _retry_at END
    WHERE id = _delivery_id AND attempts = _attempt
    RETURNING next_attempt_at INTO _retry_at;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    UPDATE webhooks SET failure = coalesce(_error, ''), held_until = _held_until
    WHERE id = _hook.id AND sealed_url = _sealed_url AND (failure, held_until) IS DISTINCT FROM (coalesce(_error, ''), _held_until);
    IF _gone THEN
        UPDATE webhooks SET paused = true, pause_reason = 'The receiver answered 410, which says that the address is gone for good.'
        WHERE id = _hook.id AND NOT paused;
    END IF;
    PERFORM wake_webhook(_hook.id, at) FROM (SELECT _retry_at UNION SELECT _held_until) AS due (at) WHERE at IS NOT NULL;
END $$;

-- source: db/functions/webhooks/webhooks.sql
CREATE OR REPLACE FUNCTION create_webhook(
    _actor bigint, _board_id bigint, _url text, _sealed_url bytea, _format text, _events text[], _sealed_secret bytea
) RETURNS webhooks LANGUAGE plpgsql AS $$
DECLARE
    _webhook webhooks;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    INSERT INTO webhooks (board_id, url, sealed_url, format, events, sealed_secret, vouched_by)
    VALUES (_board_id, _url, _sealed_url, _format, _events, _sealed_secret, _actor) RETURNING * INTO _webhook;
    RETURN _webhook;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON webhooks
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(10);

-- An archived board may still have deliveries waiting, so its webhooks can still be stopped.
CREATE OR REPLACE FUNCTION authorize_webhook(_actor bigint, _webhook_id bigint, _noun text DEFAULT 'webhook')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM webhooks WHERE id = _webhook_id), 'owner', _noun, _even_if_archived => true);
END $$;

-- Null leaves a field alone, and an address is given only if it is new. The actor then becomes responsible for the webhook,
-- as on resuming it when no owner is responsible for it.
CREATE OR REPLACE FUNCTION edit_webhook(
    _actor bigint, _webhook_id bigint, _url text, _sealed_url bytea, _format text, _events text[], _paused boolean
) RETURNS SETOF webhooks LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    IF _events IS NOT NULL THEN
        PERFORM catch_up_webhook(_webhook_id); -- what has happened so far goes by the earlier choice
    END IF;
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY
    UPDATE webhooks SET url = coalesce(_url, url), sealed_url = coalesce(_sealed_url, sealed_url),
        format = coalesce(_format, format), events = coalesce(_events, events), paused = coalesce(_paused, paused),
        held_until = CASE WHEN _url IS NOT NULL THEN NULL ELSE held_until END,
        failure = CASE WHEN _url IS NOT NULL THEN '' ELSE failure END,
        pause_reason = CASE WHEN NOT _paused THEN '' ELSE pause_reason END,
        vouched_by = CASE WHEN _url IS NOT NULL OR NOT _paused AND NOT is_active_owner(vouched_by, board_id) THEN _actor ELSE vouched_by END
    WHERE id = _webhook_id RETURNING *;
END $$;

-- Pauses a webhook whose responsible owner is no longer one. The address may be that person's own, and must not go on
-- receiving what they can no longer read.
CREATE OR REPLACE FUNCTION pause_if_unvouched(_webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE webhooks w SET paused = true, pause_reason = format('%s, who answered for its address, %s.', u.name,
        CASE WHEN u.deactivated_at IS NULL THEN 'stopped being an owner of the board' ELSE 'was deactivated' END)
    FROM users u
    WHERE w.id = _webhook_id AND u.id = w.vouched_by AND NOT w.paused AND NOT is_active_owner(w.vouched_by, w.board_id);
END $$;

CREATE OR REPLACE FUNCTION pause_webhooks_of_former_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'users' THEN
        PERFORM pause_if_unvouched(id) FROM webhooks WHERE vouched_by = OLD.id;
    ELSE
        PERFORM pause_if_unvouched(id) FROM webhooks WHERE board_id = OLD.board_id AND vouched_by = OLD.user_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER pause_webhooks AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION pause_webhooks_of_former_owner();
CREATE OR REPLACE TRIGGER pause_webhooks AFTER UPDATE OF deactivated_at ON users
    FOR EACH ROW WHEN (NEW.deactivated_at IS NOT NULL) EXECUTE FUNCTION pause_webhooks_of_former_owner();

CREATE OR REPLACE FUNCTION delete_webhook(_actor bigint, _webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    DELETE FROM webhooks WHERE id = _webhook_id;
END $$;

CREATE OR REPLACE FUNCTION redeliver(_actor bigint, _delivery_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
DECLARE
    _webhook_id bigint := (SELECT webhook_id FROM webhook_deliveries WHERE id = _delivery_id);
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id, 'delivery');
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY UPDATE webhook_deliveries SET next_attempt_at = now() WHERE id = _delivery_id RETURNING *;
END $$;

-- The made-up card lets a receiver read a test as it reads any other event.
CREATE OR REPLACE FUNCTION test_webhook(_actor bigint, _webhook_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    PERFORM wake_webhook(_webhook_id);
    RETURN QUERY
    INSERT INTO webhook_deliveries (webhook_id, event)
    SELECT w.id, jsonb_build_object('type', 'webhook.test', 'timestamp', now(), 'data', jsonb_build_object(
        'board', jsonb_build_object('id', b.id, 'name', b.name, 'rev', b.rev),
        'actor', jsonb_build_object('id', u.id, 'name', u.name),
        'card', jsonb_build_object('id', 0, 'number', 0, 'title', 'A test from Laneway')))
    FROM webhooks w JOIN boards b ON b.id = w.board_id JOIN users u ON u.id = _actor
    WHERE w.id = _webhook_id FOR KEY SHARE OF w
    RETURNING *;
END $$;

-- source: db/views/accounts.sql
CREATE OR REPLACE VIEW accounts AS
SELECT id, name, handle, email, is_admin, created_at, deactivated_at, fold_text(name)::text AS name_key,
       (password_hash <> '')::boolean AS has_password,
       ARRAY(SELECT issuer FROM identities WHERE user_id = users.id)::text[] AS issuers,
       (SELECT count(*) FROM boards_owned_alone(users.id))::bigint AS boards_owned_alone, is_guest, picture_id,
       EXISTS (SELECT FROM identities WHERE user_id = users.id AND lapsed)::boolean AS sign_on_lapsed,
       EXISTS (SELECT FROM second_factors WHERE user_id = users.id)::boolean AS has_second_factor,
       coalesce((SELECT cardinality(recovery_hashes) FROM second_factors WHERE user_id = users.id), 0)::integer AS recovery_codes_left
FROM users;

-- source: db/views/all_revisions.sql
-- Every version of every card, note and canvas: the replaced ones and the current one.
-- board_id is where the thing is now, which decides who may read them all.
CREATE OR REPLACE VIEW all_revisions AS
SELECT 'card'::text AS kind, c.id AS subject_id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM cards c JOIN revisions r ON r.card_id = c.id WHERE NOT card_is_deleted(c.id)
UNION ALL
SELECT 'note', n.id, n.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM notes n JOIN revisions r ON r.note_id = n.id
UNION ALL
SELECT 'canvas', c.id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM canvases c JOIN revisions r ON r.canvas_id = c.id
UNION ALL
SELECT 'card', id, board_id, version, title, description, saved_by, saved_by_name, coalesce(saved_at, created_at), false FROM cards
WHERE NOT card_is_deleted(id)
UNION ALL
SELECT 'note', id, board_id, version, title, body, saved_by, saved_by_name, saved_at, false FROM notes
UNION ALL
SELECT 'canvas', id, board_id, version, title, scene::text, saved_by, saved_by_name, saved_at, false FROM canvases;

-- source: db/views/api_tokens.sql
CREATE OR REPLACE VIEW api_tokens AS
SELECT id, user_id, name::text, kind::text AS scope, created_at, last_used_at, expires_at,
       (expires_at < '9999-01-01Z')::boolean AS expires, board_ids, paused
FROM credentials WHERE kind IN ('read', 'write');

-- source: db/views/board_access.sql
-- Who may see a board, and in which role. Everything that asks this asks here, and not
-- in members, which also has those who have been deactivated.
CREATE OR REPLACE VIEW board_access AS
SELECT m.board_id, m.user_id, m.role FROM members m
WHERE (SELECT u.deactivated_at IS NULL FROM users u WHERE u.id = m.user_id)
  -- These are set while a request runs with an API token that is limited to some boards.
  AND (current_setting('laneway.scope_user', true) IS DISTINCT FROM m.user_id::text
       OR m.board_id = ANY (nullif(current_setting('laneway.scope_boards', true), '')::bigint[]));

-- source: db/views/card_events.sql
-- The whole record: changes to cards, and the memberships that are their moves. Each branch reads one
-- table, so that the planner can merge their indexes. seq is odd for changes and even for moves, to be unique.
CREATE OR REPLACE VIEW card_events AS
SELECT c.board_id, c.rev, c.command, c.card_id, (c.id * 2 + 1)::bigint AS seq, c.at, change_type(c)::text AS type,
       c.field, c.old_value, c.new_value, c.old_id, c.new_id, c.actor_id, c.actor_name, false AS history_missing,
       false AS is_membership, NULL::timestamptz AS left_at
FROM changes c
UNION ALL
SELECT m.board_id, m.rev, m.command, m.card_id, m.id * 2, m.entered_at,
       CASE coalesce(previous_column(m), 0)
           WHEN m.column_id THEN NULL -- a restore is not a move
           WHEN 0 THEN CASE WHEN m.history_missing AND m.rev = 0 THEN 'card.moved' ELSE 'card.created' END
           ELSE 'card.moved'
       END,
       'column', NULL, NULL, previous_column(m), m.column_id, m.moved_by, m.moved_by_name, m.history_missing, true, m.left_at
FROM memberships m;

-- source: db/views/card_history.sql
-- A card's history as each reader may see it. The card's own fields are seen through the board that it
-- is on now. Columns, labels, assignees and custom fields belong to a board, and are seen only through that one.
CREATE OR REPLACE VIEW card_history AS
SELECT e.card_id, reader.id AS reader_id, e.seq, e.at,
       (CASE WHEN e.type = 'card.created' AND NOT e.history_missing THEN 'created' ELSE history_field(e.field) END)::text AS field,
       CASE WHEN e.field <> 'column' THEN e.old_value ELSE (
           SELECT previous.name FROM columns previous JOIN board_access m ON m.board_id = previous.board_id
           WHERE previous.id = e.old_id AND m.user_id = reader.id) END AS old_value,
       CASE WHEN e.field <> 'column' THEN e.new_value ELSE (SELECT name FROM columns WHERE id = e.new_id) END AS new_value,
       e.actor_id, e.actor_name, e.history_missing, e.is_membership, e.left_at
FROM card_events e
JOIN cards c ON c.id = e.card_id
JOIN users reader ON (
    SELECT true FROM board_access a WHERE a.user_id = reader.id AND a.board_id = CASE WHEN belongs_to_board(e.field) THEN e.board_id ELSE c.board_id END)
WHERE in_history(e.field, e.type)
  AND e.field NOT IN ('position', 'spacing', 'derived', 'version', 'comment'); -- implied, but the index changes_in_history needs it

-- source: db/views/card_issues.sql
-- The links that are in use: those of cards on a board that syncs the issues of that repository.
-- The problem is the link's own or, failing that, one of its comments'.
CREATE OR REPLACE VIEW card_issues AS
SELECT c.id AS card_id, l.board_id, l.host, l.repository_id, l.issue_number, l.issue_url,
       (l.bases -> 'issue' -> 'closed')::boolean AS closed,
       coalesce(nullif(l.problem, ''), (
           SELECT min(m.problem) FROM comment_links m
           WHERE (m.card_id, m.host, m.repository_id) = (l.card_id, l.host, l.repository_id) AND m.problem <> '' AND t.comments_since IS NOT NULL
             AND (m.comment_id IS NOT NULL OR m.remote_id IS NOT NULL)
       ), '')::text AS problem
FROM trackers t
JOIN issue_links l ON (l.board_id, l.host, l.repository_id) = (t.board_id, t.host, t.repository_id)
JOIN cards c ON (c.board_id, c.id) = (l.board_id, l.card_id)
WHERE t.sync_issues;

-- source: db/views/card_summaries.sql
-- A card as the API shows it, which is the same for every member of its board.
-- An archived card shows the place that it last had.
CREATE OR REPLACE VIEW card_summaries AS
SELECT c.id, c.board_id, m.column_id, c.number, c.title, c.title_key, m.position, c.version, b.rev,
       (c.description <> '')::boolean AS has_description,
       c.due_date,
       (c.due_date IS NOT NULL AND c.archived_at IS NULL AND c.due_date < today_in(b.time_zone)
            AND col.kind IN ('todo', 'doing'))::boolean AS overdue,
       c.estimate, c.blocked, c.blocked_reason, c.comment_count, c.tasks_done, c.tasks_total,
       ARRAY(SELECT l.label_id FROM card_labels l WHERE l.card_id = c.id ORDER BY l.label_id)::bigint[] AS label_ids,
       ARRAY(SELECT a.user_id FROM card_assignees a WHERE a.card_id = c.id ORDER BY a.user_id)::bigint[] AS assignee_ids,
       c.created_at, c.archived_at, col.kind AS column_kind, c.parent_id,
       (SELECT share FROM child_links WHERE card_id = c.id AND c.parent_id IS NOT NULL) AS share,
       coalesce(rollup_progress(r, b.rollup), col.progress, CASE col.kind WHEN 'done' THEN 100 ELSE 0 END)::integer AS progress,
       coalesce(r.children, 0)::integer AS child_count,
       coalesce(r.counted, 0)::integer AS children_total,
       coalesce(r.done, 0)::integer AS children_done,
       coalesce(r.size_weight, 0)::numeric AS estimate_total,
       c.old_key, c.old_assignees, c.created_by,
       greatest(m.updated_at, date_trunc('milliseconds', c.archived_at))::timestamptz AS updated_at,
       c.attachment_count, c.cover_id,
       c.priority, c.start_date, shown_values(c.field_values, b.amended_field_ids, b.amended_options)::jsonb AS field_values,
       (b.key || '-' || c.number)::text AS key, c.open_blockers,
       coalesce((SELECT ('{open,draft,merged,closed}'::text[])[min(array_position('{open,draft,merged,closed}', p.state))] -- cheaper than a sort
                 FROM pull_requests p WHERE p.card_id = c.id), '')::text AS pull_request_state
FROM cards c
JOIN boards b ON b.id = c.board_id
CROSS JOIN LATERAL (
    SELECT latest.column_id, latest.position, latest.updated_at FROM memberships latest
    WHERE latest.card_id = c.id ORDER BY latest.left_at DESC, latest.id DESC LIMIT 1
) m
JOIN columns col ON col.id = m.column_id
LEFT JOIN rollups r ON r.card_id = c.id
WHERE col.deleted_at IS NULL OR c.archived_at IS NOT NULL; -- the rest are waiting to be purged

-- source: db/views/card_template_summaries.sql
-- A card template as the API shows it, without the labels, people, fields and options that its board no longer has.
CREATE OR REPLACE VIEW card_template_summaries AS
SELECT t.id, t.board_id, t.name, t.title, t.description, t.priority, t.estimate, t.due_in_days,
       ARRAY(SELECT l.id FROM labels l WHERE l.board_id = t.board_id AND l.id = ANY (t.label_ids) ORDER BY l.id)::bigint[] AS label_ids,
       ARRAY(SELECT m.user_id FROM board_access m WHERE m.board_id = t.board_id AND m.user_id = ANY (t.assignee_ids) ORDER BY m.user_id)::bigint[] AS assignee_ids,
       shown_on_board(t.field_values, t.board_id)::jsonb AS field_values
FROM card_templates t;

-- source: db/views/card_watchers.sql
-- Everyone who may see a card, and whether they watch it. Their choice about the card outranks the one about its board.
CREATE OR REPLACE VIEW card_watchers AS
SELECT c.id AS card_id, a.user_id, coalesce(w.watching, b.user_id IS NOT NULL)::boolean AS watching
FROM cards c
JOIN board_access a ON a.board_id = c.board_id
LEFT JOIN card_watches w ON w.card_id = c.id AND w.user_id = a.user_id
LEFT JOIN board_watches b ON b.board_id = c.board_id AND b.user_id = a.user_id;

-- source: db/views/child_figures.sql
-- What a card adds to its parent. A dropped child is left out, and so is one that was archived unfinished.
CREATE OR REPLACE VIEW child_figures AS
SELECT s.id, verdict.counted,
       CASE WHEN verdict.counted THEN s.progress ELSE 0 END AS progress,
       CASE WHEN verdict.counted THEN coalesce(s.estimate, s.estimate_total) ELSE 0 END AS size
FROM card_summaries s
CROSS JOIN LATERAL (
    SELECT s.column_kind <> 'dropped' AND (s.archived_at IS NULL OR s.column_kind = 'done' OR s.progress = 100) AS counted
) verdict;

-- source: db/views/counted_columns.sql
-- Columns with the number of cards in them, this transaction's moves included.
CREATE OR REPLACE VIEW counted_columns AS
SELECT c.id, c.board_id, c.name, c.kind, c.position, c.progress, c.wip_limit, c.wip_mode, c.archived_at, c.deleted_at, c.deleted_by,
       ((SELECT cards FROM column_counts WHERE column_id = c.id) + pending_count(c.id))::integer AS card_count, c.waiting
FROM columns c;

-- source: db/views/field_summaries.sql
-- A custom field as the API shows it, without what has been removed.
CREATE OR REPLACE VIEW field_summaries AS
SELECT f.id, f.board_id, f.name, f.type, f.on_face,
       ARRAY(SELECT o.id FROM field_options o WHERE o.field_id = f.id AND o.removed_at IS NULL ORDER BY o.id)::bigint[] AS option_ids,
       ARRAY(SELECT o.name FROM field_options o WHERE o.field_id = f.id AND o.removed_at IS NULL ORDER BY o.id)::text[] AS option_names
FROM custom_fields f WHERE f.removed_at IS NULL;

-- source: db/views/flow_access.sql
-- The boards that the current role may see: all of them for an owner, and its user's for an analyst.
CREATE OR REPLACE VIEW flow_access AS
SELECT id FROM boards
WHERE deleted_at IS NULL AND (
    has_table_privilege('memberships'::regclass, 'SELECT') OR pg_has_role('pg_database_owner', 'USAGE')
    OR id IN (SELECT m.board_id FROM analysts a JOIN board_access m ON m.user_id = a.user_id WHERE a.login = current_user::text));

-- source: db/views/flow_active_visits.sql
-- Visits to todo and doing columns. Archiving a column ends those in it. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_active_visits AS
SELECT m.board_id, m.card_id, c.kind, c.waiting, m.entered_at,
       coalesce(m.left_at, CASE WHEN c.archived_at IS NOT NULL THEN greatest(c.archived_at, m.entered_at) END)::timestamptz AS left_at
FROM memberships m CROSS JOIN LATERAL (SELECT kind, waiting, archived_at FROM columns WHERE id = m.column_id OFFSET 0) c
WHERE c.kind IN ('todo', 'doing');

-- source: db/views/flow_board_keys.sql
-- Where each view in the schema analytics starts: from the ids of the reader's boards, or of their cards. A join's condition
-- never enters a security barrier, but it can use an index on these. Each view then looks up its report_ view, which is
-- a barrier, for only the rows that are left. ORDER BY keeps that a lookup, yet lets plain filters in, which OFFSET 0 would not.
--
-- A reader's filters do run on the ids, so row security hides the others first. Policies run with the reader's rights.
CREATE OR REPLACE VIEW analytics_keys.visible_boards WITH (security_barrier) AS SELECT id FROM flow_access;
GRANT SELECT (id) ON analytics_keys.visible_boards TO PUBLIC;

-- With IN, the planner would count the cost of the whole list at each lookup, and read every id instead.
DROP POLICY IF EXISTS visible ON analytics_keys.board_ids;
CREATE POLICY visible ON analytics_keys.board_ids FOR SELECT USING ((SELECT id FROM analytics_keys.visible_boards WHERE id = board_id) IS NOT NULL);
DROP POLICY IF EXISTS visible ON analytics_keys.card_ids;
CREATE POLICY visible ON analytics_keys.card_ids FOR SELECT USING ((SELECT id FROM analytics_keys.visible_boards WHERE id = board_id) IS NOT NULL);

-- Any other view would read the tables as their owner, to whom the policies do not apply.
CREATE OR REPLACE VIEW analytics_keys.readers_boards WITH (security_invoker) AS SELECT board_id FROM analytics_keys.board_ids;
CREATE OR REPLACE VIEW analytics_keys.readers_cards WITH (security_invoker) AS SELECT board_id, card_id FROM analytics_keys.card_ids;

-- The name is a subquery, so that the planner has one table less to order. The outer join, which the WHERE undoes, has
-- it read once for each board and not for each row. The WHERE also guards against a reader that bypasses row security.
-- The planner takes any such array for ten boards, and a filter then leaves one, so lookups always look worth it.
CREATE OR REPLACE VIEW flow_board_keys AS
SELECT b.board_id, b.board_name
FROM (SELECT) one
LEFT JOIN (SELECT board_id, (SELECT name FROM boards WHERE id = board_id)::text AS board_name FROM analytics_keys.readers_boards) b ON true
WHERE b.board_id = ANY (ARRAY(SELECT id FROM flow_access));

-- With =, a reader's board_id would reach the cards' index, where EXPLAIN would count a hidden board's cards.
CREATE OR REPLACE VIEW flow_card_keys AS
SELECT b.board_id, b.board_name, c.card_id
FROM flow_board_keys b JOIN analytics_keys.readers_cards c ON c.board_id BETWEEN b.board_id AND b.board_id;

-- source: db/views/flow_board_stages.sql
-- A board's stages, each a place in stage_ids. Archived and deleted columns keep theirs, since history runs through them.
-- It is looked up once for each card, so it reads the columns in one pass.
CREATE OR REPLACE VIEW flow_board_stages AS
SELECT c.board_id, array_agg(id ORDER BY kind, position, id) FILTER (WHERE kind <> 'dropped') AS stage_ids,
       array_agg(id) FILTER (WHERE archived_at IS NOT NULL) AS archived_ids,
       1 + count(*) FILTER (WHERE kind < 'doing') AS first_doing,
       1 + count(*) FILTER (WHERE kind < 'done') AS first_done,
       -- A restored copy has these cards' visits, which must not count twice.
       ARRAY(SELECT card_id FROM departures WHERE board_id = c.board_id AND replaced)::bigint[] AS replaced_ids,
       -- Deleted columns whose cards are not all gone yet, and must not count.
       array_agg(id) FILTER (WHERE deleted_at IS NOT NULL AND (SELECT cards FROM column_counts WHERE column_id = id) > 0) AS purging_ids
FROM columns c
GROUP BY c.board_id;

-- source: db/views/flow_boards.sql
-- The flow_ views define the metrics for analysts, and the report_ files publish them in the schema analytics. They check
-- no access: each is looked up for a row of flow_board_keys, and reaches other tables only by further lookups. So one board
-- costs the same in a database of any size, and no filter of a reader's meets a hidden row here, even to be counted
-- by EXPLAIN. OFFSET 0 is what keeps the planner from turning such a lookup into a join. Text comes out as an
-- expression, or a plan's estimates would tell which values the table's statistics hold.
--
-- A view runs functions with its reader's rights, so none of these may call one of ours.
CREATE OR REPLACE VIEW flow_boards AS
SELECT b.id AS board_id, b.name || '' AS board_name, b.time_zone, (now() AT TIME ZONE b.time_zone)::date AS today,
       b.archived_at, s.stage_ids, s.archived_ids, s.first_doing, s.first_done
FROM boards b LEFT JOIN LATERAL (SELECT * FROM flow_board_stages WHERE board_id = b.id OFFSET 0) s ON true;

-- source: db/views/flow_extents.sql
-- When a card first came to a board and, if it is no longer there, when it last left. Look it up by board_id and card_id.
CREATE OR REPLACE VIEW flow_extents AS
SELECT m.board_id, m.card_id, min(m.entered_at)::timestamptz AS arrived_at,
       (CASE WHEN (SELECT board_id FROM cards WHERE id = m.card_id) IS DISTINCT FROM m.board_id THEN max(m.left_at) END)::timestamptz AS left_at
FROM memberships m
GROUP BY m.board_id, m.card_id;

-- source: db/views/flow_field_spans.sql
-- The value that a card's field had, from each change to the next. The first span has no beginning, and the last
-- no end. A board learns nothing of a card after it has left. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_field_spans AS
SELECT e.board_id, e.card_id, s.field::text AS field, s.during::tstzrange AS during, s.value::text AS value
FROM flow_extents e
CROSS JOIN LATERAL (
    -- Each change ends a span, and one more row for each field ends the last.
    SELECT field, tstzrange(lag(at) OVER onward, at) AS during,
           CASE WHEN at IS NULL AND e.left_at IS NOT NULL THEN lag(new_value) OVER onward ELSE old_value END AS value
    FROM (
        SELECT field, old_value, new_value, at, id FROM changes
        WHERE card_id = e.card_id AND at <= coalesce(e.left_at, 'infinity')
          AND field IN ('blocked', 'blocked_reason', 'open_blockers', 'priority', 'estimate', 'start_date', 'due_date')
        UNION ALL
        SELECT today.field, today.value, NULL, NULL, NULL
        FROM (SELECT e.card_id AS id) wanted LEFT JOIN cards c ON c.id = wanted.id
        CROSS JOIN LATERAL (VALUES
            ('blocked', c.blocked::text), ('blocked_reason', nullif(c.blocked_reason, '')), ('open_blockers', c.open_blockers::text),
            ('priority', c.priority::text), ('estimate', trim_scale(c.estimate)::text),
            ('start_date', to_char(c.start_date, 'YYYY-MM-DD')), ('due_date', to_char(c.due_date, 'YYYY-MM-DD'))
        ) AS today (field, value)
    ) ends
    WINDOW onward AS (PARTITION BY field ORDER BY at, id)
) s;

-- source: db/views/flow_held.sql
-- When a card was marked as blocked, and when it had open blockers. The two may overlap. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_held AS
SELECT board_id, card_id, during, (field = 'blocked')::boolean AS marked
FROM flow_field_spans
WHERE field IN ('blocked', 'open_blockers') AND value NOT IN ('false', '0');

-- source: db/views/flow_holds.sql
-- Blocked periods. Only time in a board's todo and doing columns counts, or a mark that nobody
-- took off a finished card would run for ever. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_holds AS
SELECT unfinished.board_id, unfinished.card_id, lower(period)::timestamptz AS began_at, upper(period)::timestamptz AS ended_at,
       greatest(0, date_part('epoch', coalesce(upper(period), now()) - lower(period)))::double precision AS seconds,
       (SELECT value FROM flow_field_spans
        WHERE board_id = unfinished.board_id AND card_id = unfinished.card_id AND field = 'blocked_reason' AND value IS NOT NULL AND during && period
        ORDER BY during DESC LIMIT 1)::text AS reason,
       coalesce(held.marked && period, false)::boolean AS marked,
       coalesce(held.by_blockers && period, false)::boolean AS had_blockers,
       coalesce(held.undated && period, false)::boolean AS estimated
FROM (SELECT board_id, card_id, range_agg(tstzrange(entered_at, left_at)) AS during FROM flow_active_visits GROUP BY board_id, card_id) unfinished
CROSS JOIN LATERAL (
    SELECT range_agg(during) AS during, range_agg(during) FILTER (WHERE marked) AS marked,
           range_agg(during) FILTER (WHERE NOT marked) AS by_blockers, range_agg(during) FILTER (WHERE lower_inf(during)) AS undated
    FROM flow_held WHERE board_id = unfinished.board_id AND card_id = unfinished.card_id
) held
CROSS JOIN LATERAL unnest(unfinished.during * held.during) AS period;

-- source: db/views/flow_left.sql
-- Departures, less those of cards that were brought back in psql.
CREATE OR REPLACE VIEW flow_left AS
SELECT d.board_id, d.card_id, d.label_ids, d.assignee_ids, d.old_assignees
FROM departures d WHERE (SELECT board_id FROM cards WHERE id = d.card_id) IS DISTINCT FROM d.board_id;

-- source: db/views/flow_many.sql
-- One row, which the planner takes for a thousand. If it thought that a board has few people or columns,
-- it would work out a view that is joined to them once for each.
CREATE OR REPLACE VIEW flow_many AS SELECT FROM generate_series(1, (SELECT 1));

-- source: db/views/flow_moves.sql
-- Each visit, judged by what the card did afterwards on the same board. internal/flow/history.go does the same for the app.
--   recency  1 for the card's latest visit.
--   reached  The stage that the visit gives a date to. Null once a move back has erased it, and in a
--            dropped column. A move between done columns, either way, erases no finish.
--   begun    The card has not been back to a todo column since.
--   state    The card's, today. Withdrawn is unfinished and out of sight: archived, in an
--            archived column, or gone to another board.
CREATE OR REPLACE VIEW flow_moves AS
SELECT b.board_id, v.card_id, v.column_id, v.entered_at, v.history_missing, v.recency, v.stage,
       CASE WHEN v.stage = v.lowest_since OR (v.stage IS NOT NULL AND v.lowest_since >= b.first_done) THEN v.lowest_since END AS reached,
       (v.lowest_since >= b.first_doing)::boolean AS begun,
       CASE WHEN v.latest_stage IS NULL THEN 'dropped'
            WHEN v.latest_stage >= b.first_done THEN 'finished'
            WHEN v.latest_left_at IS NOT NULL OR b.stage_ids[v.latest_stage] = ANY (b.archived_ids) THEN 'withdrawn'
            WHEN v.latest_stage >= b.first_doing THEN 'in_progress'
            ELSE 'waiting'
       END AS state,
       v.entry_unknown, b.first_doing, b.first_done
FROM flow_board_stages b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, history_missing, entry_unknown, stage,
           row_number() OVER since AS recency, min(stage) OVER since AS lowest_since,
           first_value(stage) OVER since AS latest_stage, first_value(left_at) OVER since AS latest_left_at
    FROM (
        SELECT id, card_id, column_id, entered_at, left_at, history_missing, entry_unknown, array_position(b.stage_ids, column_id) AS stage
        FROM memberships m WHERE board_id = b.board_id AND card_id <> ALL (b.replaced_ids)
          AND (b.purging_ids IS NULL OR
               (SELECT column_id = ANY (b.purging_ids) FROM memberships WHERE card_id = m.card_id AND left_at IS NULL) IS NOT TRUE)
    ) visits
    WINDOW since AS (PARTITION BY card_id ORDER BY entered_at DESC, id DESC ROWS UNBOUNDED PRECEDING)
) v;

-- source: db/views/flow_outcomes.sql
-- When each card started and finished on each board that it has been on. Days are calendar days
-- in the board's time zone, and both ends count.
CREATE OR REPLACE VIEW flow_outcomes AS
SELECT b.board_id, b.board_name, b.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       (o.started_at AT TIME ZONE b.time_zone)::date AS started_on,
       (o.finished_at AT TIME ZONE b.time_zone)::date AS finished_on,
       ((o.finished_at AT TIME ZONE b.time_zone)::date - (o.started_at AT TIME ZONE b.time_zone)::date + 1)::integer AS cycle_days,
       (b.today - (o.started_at AT TIME ZONE b.time_zone)::date + 1)::integer AS age_days,
       o.never_started::boolean AS never_started
FROM (SELECT id AS board_id, name || '' AS board_name, time_zone, (now() AT TIME ZONE time_zone)::date AS today FROM boards) b
CROSS JOIN LATERAL (
    SELECT card_id, min(state) AS state, min(column_id) FILTER (WHERE recency = 1) AS column_id,
           -- A gap in imported history hides the start, unless the card was seen waiting after the gap.
           CASE WHEN max(recency) FILTER (WHERE reached >= first_doing) > coalesce(max(recency) FILTER (WHERE history_missing AND begun), 0)
                THEN min(entered_at) FILTER (WHERE reached >= first_doing AND reached < first_done)
           END AS started_at,
           -- No visit to a doing column stands, and no gap could hide one.
           count(*) FILTER (WHERE first_doing < first_done AND (reached >= first_doing AND reached < first_done OR history_missing AND begun)) = 0
               AS never_started,
           -- A finish that an import could not date belongs to no day.
           CASE WHEN NOT bool_or(entry_unknown) FILTER (WHERE reached >= first_done)
                THEN min(entered_at) FILTER (WHERE reached >= first_done AND state = 'finished')
           END AS finished_at
    FROM flow_moves WHERE board_id = b.board_id
    GROUP BY card_id
) o;

-- source: db/views/flow_progress.sql
-- A parent's progress. Analysts may not call rollup_progress, so this repeats it, and a test holds the two together.
CREATE OR REPLACE VIEW flow_progress AS
SELECT r.card_id, least(
    coalesce(
        CASE (SELECT rollup FROM boards WHERE id = (SELECT board_id FROM cards WHERE id = r.card_id))
            WHEN 'shares' THEN (r.share_progress * greatest(r.evens, 1) + r.even_progress * (100 - r.shares))
                / nullif(r.share_weight * greatest(r.evens, 1) + r.even_weight * (100 - r.shares), 0)
            WHEN 'estimate' THEN div(r.size_progress, nullif(r.size_weight, 0))::bigint
        END,
        r.count_progress / r.counted
    ),
    CASE WHEN r.done < r.counted THEN 99 ELSE 100 END
)::integer AS progress
FROM rollups r WHERE r.counted > 0;

-- source: db/views/flow_relatives.sql
-- The cards that the current role may see, for naming a parent or a linked card. Look one up by card_id.
CREATE OR REPLACE VIEW flow_relatives AS
SELECT c.id AS card_id, c.board_id, (b.key || '-' || c.number)::text AS key, (c.title || '')::text AS title
FROM cards c
CROSS JOIN LATERAL (SELECT key FROM boards WHERE id = c.board_id AND deleted_at IS NULL OFFSET 0) b
WHERE (SELECT true FROM flow_access WHERE id = c.board_id);

-- source: db/views/flow_tags.sql
-- A card's labels and assignees today, or those that it had when it left the board. An imported
-- assignee with no account has no id, and a deleted label no name. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_tags AS
SELECT board_id, card_id, 'label_ids'::text AS field, id::bigint AS id, (SELECT name FROM labels WHERE id = l.id)::text AS name
FROM (SELECT board_id, card_id, label_id AS id FROM card_labels UNION ALL SELECT board_id, card_id, unnest(label_ids) FROM flow_left) l
UNION ALL
SELECT board_id, card_id, 'assignee_ids', id, (SELECT name FROM users WHERE id = a.id)
FROM (SELECT board_id, card_id, user_id AS id FROM card_assignees UNION ALL SELECT board_id, card_id, unnest(assignee_ids) FROM flow_left) a
UNION ALL
SELECT board_id, id, 'assignee_ids', NULL, unnest(old_assignees) FROM cards
UNION ALL
SELECT board_id, card_id, 'assignee_ids', NULL, unnest(old_assignees) FROM flow_left;

-- source: db/views/flow_tags_held.sql
-- When a card had each label and assignee. A span has no beginning if the record lacks it. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_tags_held AS
SELECT e.board_id, e.card_id, s.field::text AS field, s.tag_id::bigint AS id, s.during::tstzrange AS during,
       coalesce(CASE s.field WHEN 'label_ids' THEN (SELECT name::text FROM labels WHERE id = s.tag_id)
                             ELSE (SELECT name FROM users WHERE id = s.tag_id) END, s.name)::text AS name
FROM flow_extents e
CROSS JOIN LATERAL (
    -- Each removal ends a span, and so does being there today.
    SELECT field, tag_id, name, CASE
        WHEN ends THEN tstzrange(lag(at) OVER onward, at)
        -- The card took this assignee to another board, and came back without.
        WHEN lead(ends) OVER onward IS NOT TRUE THEN (
            SELECT tstzrange(events.at, gone.at) FROM changes gone
            WHERE gone.card_id = e.card_id AND gone.board_id = e.board_id AND gone.field = 'left' AND gone.at >= events.at ORDER BY gone.at LIMIT 1)
    END AS during
    FROM (
        SELECT c.field, coalesce(c.old_value, c.new_value) AS name, c.new_value IS NULL AND c.new_id IS NULL AS ends, c.at, c.id AS seq,
               -- Imported rows, and those of the first version, have only a name.
               coalesce(c.old_id, c.new_id, CASE c.field
                   WHEN 'label_ids' THEN (SELECT min(id) FROM labels WHERE board_id = e.board_id AND name = coalesce(c.old_value, c.new_value))
                   ELSE (SELECT min(user_id) FROM members m
                         WHERE board_id = e.board_id AND (SELECT name FROM users WHERE id = m.user_id) = coalesce(c.old_value, c.new_value))
               END) AS tag_id
        FROM changes c
        WHERE c.card_id = e.card_id AND c.board_id = e.board_id AND c.field IN ('label_ids', 'assignee_ids')
          AND (c.old_id = c.new_id) IS NOT TRUE -- an assignee who came along from another board
          AND c.at <= coalesce(e.left_at, 'infinity')
        UNION ALL
        SELECT field, name, true, NULL, NULL, id FROM flow_tags WHERE board_id = e.board_id AND card_id = e.card_id AND name IS NOT NULL
    ) events
    WINDOW onward AS (PARTITION BY field, coalesce(tag_id::text, name), tag_id ORDER BY at, seq)
) s
WHERE s.during IS NOT NULL;

-- source: db/views/flow_titled.sql
-- Outcomes, with the card's text where the card is still on the board. Of one that left, nothing
-- is read but what the board knew then.
CREATE OR REPLACE VIEW flow_titled AS
SELECT o.board_id, o.board_name, o.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       o.started_on, o.finished_on, o.cycle_days, o.age_days,
       coalesce(c.created_at, (SELECT created_at FROM departures WHERE board_id = o.board_id AND card_id = o.card_id))::timestamptz(3) AS created_at,
       coalesce(c.created_at_estimated,
                (SELECT created_at_estimated FROM departures WHERE board_id = o.board_id AND card_id = o.card_id))::boolean AS created_at_estimated,
       (c.number IS NOT NULL)::boolean AS here, c.number, c.title, c.estimate, o.never_started
FROM flow_outcomes o
LEFT JOIN LATERAL (
    SELECT created_at, created_at_estimated, number, title || '' AS title, estimate
    FROM cards WHERE id = o.card_id AND board_id + 0 = o.board_id OFFSET 0 -- + 0 keeps to the card's index
) c ON true;

-- source: db/views/flow_visits.sql
-- A gap in imported history blurs the end of the visit before it, and the start of the one after.
CREATE OR REPLACE VIEW flow_visits AS
SELECT b.board_id, (SELECT name FROM boards WHERE id = b.board_id)::text AS board_name, v.card_id, v.column_id, v.entered_at, v.left_at,
       v.estimated, greatest(0, date_part('epoch', coalesce(v.left_at, now()) - v.entered_at))::double precision AS seconds
FROM flow_board_stages b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, left_at,
           history_missing OR lag(history_missing, 1, false) OVER (PARTITION BY card_id ORDER BY entered_at DESC, id DESC) AS estimated
    FROM memberships m WHERE board_id = b.board_id AND card_id <> ALL (b.replaced_ids)
      AND (b.purging_ids IS NULL OR
           (SELECT column_id = ANY (b.purging_ids) FROM memberships WHERE card_id = m.card_id AND left_at IS NULL) IS NOT TRUE)
) v;

-- source: db/views/flow_work.sql
-- Spells of work: time spent unblocked in doing columns that are not marked as waiting. Flow efficiency
-- is the share of a card's cycle that these cover. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_work AS
SELECT active.board_id, active.card_id, lower(spell)::timestamptz AS began_at, upper(spell)::timestamptz AS ended_at
FROM (
    SELECT board_id, card_id, range_agg(tstzrange(entered_at, left_at)) AS during
    FROM flow_active_visits WHERE kind = 'doing' AND NOT waiting GROUP BY board_id, card_id
) active
CROSS JOIN LATERAL unnest(active.during - (
    SELECT coalesce(range_agg(during), '{}') FROM flow_held WHERE board_id = active.board_id AND card_id = active.card_id)) AS spell;

-- source: db/views/inbox_entries.sql
-- The inbox items that their owners may see, with what it takes to word them. An item follows its card
-- to another board, and then needs access both to that board and to the one where it happened.
CREATE OR REPLACE VIEW inbox_entries AS
SELECT i.id, i.user_id, i.kind, i.subject,
       coalesce(c.board_id, i.board_id)::bigint AS board_id,
       (SELECT b.name FROM boards b WHERE b.id = coalesce(c.board_id, i.board_id))::text AS board_name,
       i.card_id, coalesce(c.number, 0)::bigint AS card_number, coalesce(c.title, '')::text AS card_title,
       i.note_id, coalesce((SELECT n.title FROM notes n WHERE n.id = i.note_id), '')::text AS note_title,
       i.comment_id, i.actor_id, coalesce((SELECT u.name FROM users u WHERE u.id = i.actor_id), i.actor_name, '')::text AS actor_name,
       coalesce((SELECT left(m.body, 1000) FROM comments m WHERE m.id = i.comment_id), i.detail)::text AS detail,
       i.card_count, i.created_at, i.read_at, i.mailed_at,
       coalesce(card_key(c.board_id, c.number), '')::text AS card_key
FROM inbox_items i
-- The limit keeps the planner from hashing every card.
LEFT JOIN LATERAL (SELECT cards.id, cards.board_id, cards.number, cards.title FROM cards WHERE cards.id = i.card_id LIMIT 1) c ON true
WHERE (SELECT true FROM board_access a WHERE a.board_id = i.board_id AND a.user_id = i.user_id)
  AND (c.id IS NULL OR NOT card_is_deleted(c.id)
       AND (c.board_id = i.board_id OR (SELECT true FROM board_access a WHERE a.board_id = c.board_id AND a.user_id = i.user_id)));

-- source: db/views/mail_recipients.sql
-- Who can get mail, and how often they want it. No notification from before since is mailed.
CREATE OR REPLACE VIEW mail_recipients AS
SELECT u.id AS user_id, u.email, coalesce(p.frequency, 'soon')::text AS frequency, coalesce(p.time_zone, 'UTC')::text AS time_zone,
       greatest(p.since, (SELECT coalesce(mail_since, 'infinity') FROM instance_settings WHERE only_row), now() - interval '2 days')::timestamptz AS since
FROM users u LEFT JOIN mail_preferences p ON p.user_id = u.id
WHERE u.deactivated_at IS NULL;

-- source: db/views/member_profiles.sql
-- A board's people, as its lists show them.
CREATE OR REPLACE VIEW member_profiles AS
SELECT m.board_id, u.id, u.name, u.handle, u.is_guest, u.picture_id, m.role, (u.deactivated_at IS NOT NULL)::boolean AS deactivated,
       fold_text(u.name)::text AS name_key
FROM members m JOIN users u ON u.id = m.user_id;

-- source: db/views/misplaced_cards.sql
-- Empty, between transactions: see check_card_placement.
CREATE OR REPLACE VIEW misplaced_cards AS
SELECT c.id FROM cards c
LEFT JOIN LATERAL (
    SELECT board_id, left_at FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1
) latest ON true
WHERE latest.board_id IS DISTINCT FROM c.board_id OR (latest.left_at IS NULL) <> (c.archived_at IS NULL);

-- source: db/views/open_boards.sql
-- The boards that anyone but a guest may find and join, with all that is shown of them until then.
CREATE OR REPLACE VIEW open_boards AS
SELECT p.board_id AS id, b.name, p.description, coalesce(p.color::text, '')::text AS color, p.join_role::text AS join_role,
       b.member_count, p.name_key
FROM board_profiles p JOIN boards b ON b.id = p.board_id
WHERE p.join_role IS NOT NULL AND b.archived_at IS NULL; -- a deleted board is archived too

-- source: db/views/open_invitations.sql
-- Invitations that can still be accepted. One names its board only while its sender owns it. One from someone who is
-- not an admin lasts only while they own the board and may invite guests. A set-up link lasts only while there is no admin.
CREATE OR REPLACE VIEW open_invitations AS
SELECT i.id, i.secret_hash, i.invited_by, sender.name AS invited_by_name,
       b.id AS board_id, b.name AS board_name, i.role, i.created_at, i.expires_at,
       i.email, i.is_guest, i.team_id, t.name AS team_name, i.maintainer,
       coalesce(mail.state, '')::text AS mail_state, coalesce(mail.error, '')::text AS mail_error
FROM invitations i
LEFT JOIN users sender ON sender.id = i.invited_by
LEFT JOIN board_access m ON m.board_id = i.board_id AND m.user_id = i.invited_by AND m.role = 'owner'
LEFT JOIN boards b ON b.id = m.board_id
LEFT JOIN teams t ON t.id = i.team_id
LEFT JOIN mails mail ON mail.invitation_id = i.id
WHERE i.expires_at > clock_timestamp() AND CASE
    WHEN i.invited_by IS NULL THEN NOT EXISTS (SELECT FROM users WHERE is_admin)
    ELSE sender.is_admin OR b.id IS NOT NULL AND i.is_guest AND (SELECT owners_invite_guests FROM instance_settings WHERE only_row)
END;

-- source: db/views/open_public_links.sql
-- The links that work now. One rests while its board is archived, and only an archived board can be deleted.
CREATE OR REPLACE VIEW open_public_links AS
SELECT l.id, l.board_id, l.secret_hash FROM public_links l JOIN boards b ON b.id = l.board_id WHERE b.archived_at IS NULL;

-- source: db/views/public_cards.sql
-- The cards that a public link shows, and all that it shows of them but their descriptions.
CREATE OR REPLACE VIEW public_cards AS
SELECT s.id, s.board_id, s.column_id, s.number, s.title, s.position, s.has_description,
       s.due_date, s.overdue, s.blocked, s.tasks_done, s.tasks_total, s.cover_id,
       ARRAY(SELECT name FROM labels WHERE id = ANY (s.label_ids) ORDER BY fold_text(name) COLLATE "C", id)::text[] AS label_names,
       ARRAY(SELECT color FROM labels WHERE id = ANY (s.label_ids) ORDER BY fold_text(name) COLLATE "C", id)::text[] AS label_colors,
       s.key
FROM card_summaries s JOIN columns col ON col.id = s.column_id
WHERE s.archived_at IS NULL AND col.archived_at IS NULL;

-- source: db/views/public_images.sql
-- The images that a public link shows: each public card's cover, and those of its own files that its description draws.
CREATE OR REPLACE VIEW public_images AS
SELECT a.id, p.board_id, a.file_id, a.media_type
FROM attachments a JOIN public_cards p ON p.id = a.card_id JOIN cards c ON c.id = a.card_id
WHERE a.shown AND a.width IS NOT NULL
  AND (a.is_cover OR a.comment_id IS NULL AND c.description ~ ('!\[(?:\\.|[^\]\\])*\]\(attachment:' || a.id || '\M'));

-- source: db/views/readable_attachments.sql
-- The attachments that each user may read: those of the cards and notes that they can see, and their own drafts.
CREATE OR REPLACE VIEW readable_attachments AS
SELECT reader.user_id AS reader_id, a.id, a.board_id, a.card_id, a.note_id, a.comment_id, a.file_id, a.name, a.media_type, a.size,
       a.width, a.height, a.is_cover, (a.drafted_at IS NOT NULL)::boolean AS draft,
       a.created_by, coalesce((SELECT u.name FROM users u WHERE u.id = a.created_by), a.created_by_name, '')::text AS created_by_name, a.created_at
FROM attachments a JOIN board_access reader ON reader.board_id = a.board_id
WHERE a.removed_at IS NULL AND a.taken_card_id IS NULL AND (a.drafted_at IS NULL OR a.created_by = reader.user_id)
  AND NOT card_is_deleted(a.card_id);

-- source: db/views/report_aging.sql
CREATE OR REPLACE VIEW report_aging WITH (security_barrier) AS
SELECT m.board_id, m.card_id, o.number::bigint AS number, o.title::text AS title, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name,
       o.started_at::timestamptz AS started_at, o.started_on, o.age_days
FROM (
    -- This spares reading the history of most cards.
    SELECT card_id, (SELECT board_id FROM columns WHERE id = column_id AND kind = 'doing')::bigint AS board_id FROM memberships WHERE left_at IS NULL
) m
CROSS JOIN LATERAL (SELECT * FROM flow_titled WHERE board_id = m.board_id AND card_id = m.card_id OFFSET 0) o
WHERE o.state = 'in_progress';

CREATE OR REPLACE VIEW analytics.aging AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.column_id, r.column_name, r.started_at, r.started_on, r.age_days
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_aging WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.aging IS 'A card in progress: in a doing column, with neither card nor column archived.';
COMMENT ON COLUMN analytics.aging.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.aging.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.aging.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.aging.number IS 'The card''s number.';
COMMENT ON COLUMN analytics.aging.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.aging.column_id IS 'The column it is in.';
COMMENT ON COLUMN analytics.aging.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.aging.started_at IS 'Its stage date for the first doing column. Null if an import lacked it.';
COMMENT ON COLUMN analytics.aging.started_on IS 'The day of started_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.aging.age_days IS 'Today - started_on + 1, which is its cycle time if it finishes today.';

-- source: db/views/report_arrivals.sql
CREATE OR REPLACE VIEW report_arrivals WITH (security_barrier) AS
SELECT b.board_id, d.day::date AS day, d.arrived::bigint AS arrived, d.started::bigint AS started,
       d.finished::bigint AS finished, d.abandoned::bigint AS abandoned
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, count(*) FILTER (WHERE event = 'arrived') AS arrived, count(*) FILTER (WHERE event = 'started') AS started,
           count(*) FILTER (WHERE event = 'finished') AS finished, count(*) FILTER (WHERE event = 'abandoned') AS abandoned
    FROM (
        SELECT (happened.at AT TIME ZONE b.time_zone)::date AS day, happened.event::text AS event
        FROM flow_outcomes o
        CROSS JOIN LATERAL (SELECT arrived_at FROM flow_extents WHERE board_id = o.board_id AND card_id = o.card_id OFFSET 0) e
        CROSS JOIN LATERAL (VALUES
            ('arrived', e.arrived_at), ('started', o.started_at), ('finished', o.finished_at),
            ('abandoned', CASE WHEN o.state IN ('dropped', 'withdrawn') THEN (
                SELECT coalesce(max(left_at), e.arrived_at) FROM flow_active_visits WHERE board_id = o.board_id AND card_id = o.card_id) END)
        ) AS happened (event, at)
        WHERE o.board_id = b.board_id AND happened.at IS NOT NULL
        UNION ALL
        SELECT day, NULL FROM flow_days WHERE board_id = b.board_id
    ) events
    GROUP BY day
) d;

CREATE OR REPLACE VIEW analytics.arrivals AS
SELECT k.board_id, k.board_name, r.day, r.arrived, r.started, r.finished, r.abandoned
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_arrivals WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.arrivals IS 'A day from the board''s first card to today, with the cards that came and went. A card counts at most once in each column.';
COMMENT ON COLUMN analytics.arrivals.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.arrivals.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.arrivals.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.arrivals.arrived IS 'Cards that first came to the board on that day, new or from another.';
COMMENT ON COLUMN analytics.arrivals.started IS 'Cards that started on that day.';
COMMENT ON COLUMN analytics.arrivals.finished IS 'Cards that finished on that day.';
COMMENT ON COLUMN analytics.arrivals.abandoned IS 'Cards now dropped or withdrawn that last left a todo or doing column on that day.';

-- source: db/views/report_blocked_periods.sql
CREATE OR REPLACE VIEW report_blocked_periods WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.title::text AS title, h.began_at, h.ended_at, h.seconds, h.reason, h.marked, h.had_blockers, h.estimated
FROM flow_titled o
CROSS JOIN LATERAL (SELECT * FROM flow_holds WHERE board_id = o.board_id AND card_id = o.card_id OFFSET 0) h;

CREATE OR REPLACE VIEW analytics.blocked_periods AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.began_at, r.ended_at, r.seconds, r.reason, r.marked, r.had_blockers, r.estimated
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_blocked_periods WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.blocked_periods IS 'An unbroken time in which a card in a todo or doing column was marked as blocked, or had an open blocker.';
COMMENT ON COLUMN analytics.blocked_periods.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.blocked_periods.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.blocked_periods.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.blocked_periods.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.blocked_periods.began_at IS 'When the period began.';
COMMENT ON COLUMN analytics.blocked_periods.ended_at IS 'When the card was freed, finished, dropped or withdrawn. Null while it goes on.';
COMMENT ON COLUMN analytics.blocked_periods.seconds IS 'The length of the period, up to now if it goes on.';
COMMENT ON COLUMN analytics.blocked_periods.reason IS 'The last reason that the card''s mark had in the period. Null if it had none.';
COMMENT ON COLUMN analytics.blocked_periods.marked IS 'The card was marked as blocked for some of the period.';
COMMENT ON COLUMN analytics.blocked_periods.had_blockers IS 'Another card blocked it for some of the period.';
COMMENT ON COLUMN analytics.blocked_periods.estimated IS 'The record lacks when it was blocked, so this counts from its arrival.';

-- source: db/views/report_boards.sql
CREATE OR REPLACE VIEW report_boards WITH (security_barrier) AS
SELECT b.board_id, b.time_zone,
       (SELECT min(day) FROM flow_days WHERE board_id = b.board_id)::date AS first_day, b.today, b.archived_at
FROM flow_boards b;

CREATE OR REPLACE VIEW analytics.boards AS
SELECT k.board_id, k.board_name, r.time_zone, r.first_day, r.today, r.archived_at
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_boards WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.boards IS 'A board that this login may see.';
COMMENT ON COLUMN analytics.boards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.boards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.boards.time_zone IS 'The time zone in which its days are counted.';
COMMENT ON COLUMN analytics.boards.first_day IS 'The day its first card arrived, or today if none has.';
COMMENT ON COLUMN analytics.boards.today IS 'Today, in its time zone.';
COMMENT ON COLUMN analytics.boards.archived_at IS 'When it was archived, if it is.';

-- source: db/views/report_cards.sql
CREATE OR REPLACE VIEW report_cards WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.state::text AS state, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name, o.estimate::numeric AS estimate,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'label_ids' AND name IS NOT NULL ORDER BY name, id)::text[] AS labels,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NOT NULL ORDER BY name, id)::text[] AS assignees,
       c.priority::text AS priority, ((SELECT key FROM boards WHERE id = o.board_id) || '-' || o.number)::text AS key,
       ARRAY(SELECT id FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'label_ids' AND name IS NOT NULL ORDER BY name, id)::bigint[] AS label_ids,
       ARRAY(SELECT id FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NOT NULL ORDER BY name, id)::bigint[] AS assignee_ids,
       ARRAY(SELECT name FROM flow_tags WHERE board_id = o.board_id AND card_id = o.card_id
             AND field = 'assignee_ids' AND id IS NULL ORDER BY name, id)::text[] AS old_assignees,
       c.old_key::text AS old_key, c.description::text AS description, c.start_date, c.due_date,
       coalesce(c.due_date < (now() AT TIME ZONE o.time_zone)::date AND o.state IN ('waiting', 'in_progress'), false)::boolean AS overdue,
       c.blocked, c.blocked_reason::text AS blocked_reason, c.open_blockers,
       (SELECT card_id FROM flow_relatives WHERE card_id = c.parent_id)::bigint AS parent_id,
       (SELECT key FROM flow_relatives WHERE card_id = c.parent_id)::text AS parent_key,
       (SELECT title FROM flow_relatives WHERE card_id = c.parent_id)::text AS parent_title,
       (SELECT share FROM child_links WHERE card_id = c.id)::integer AS share,
       coalesce((SELECT progress FROM flow_progress WHERE card_id = c.id),
                (SELECT coalesce(progress, CASE kind WHEN 'done' THEN 100 ELSE 0 END) FROM columns WHERE id = o.column_id AND o.here))::integer AS progress,
       c.tasks_done, c.tasks_total, c.comment_count, c.attachment_count,
       o.created_at::timestamptz AS created_at, c.created_by, (SELECT name FROM users WHERE id = c.created_by)::text AS created_by_name,
       (SELECT greatest(updated_at, date_trunc('milliseconds', c.archived_at)) FROM memberships
        WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1)::timestamptz AS updated_at,
       c.archived_at, o.started_at::timestamptz AS started_at, o.finished_at::timestamptz AS finished_at
FROM flow_titled o
LEFT JOIN LATERAL (
    SELECT id, priority::text AS priority, old_key || '' AS old_key, description || '' AS description, start_date, due_date,
           blocked, nullif(blocked_reason, '') AS blocked_reason, open_blockers, parent_id,
           tasks_done, tasks_total, comment_count, attachment_count, created_by, archived_at
    FROM cards WHERE id = o.card_id AND o.here OFFSET 0
) c ON true;

CREATE OR REPLACE VIEW analytics.cards AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.state, r.column_id, r.column_name, r.estimate, r.labels, r.assignees,
       r.priority, r.key, r.label_ids, r.assignee_ids, r.old_assignees, r.old_key, r.description, r.start_date, r.due_date, r.overdue,
       r.blocked, r.blocked_reason, r.open_blockers, r.parent_id, r.parent_key, r.parent_title, r.share, r.progress, r.tasks_done,
       r.tasks_total, r.comment_count, r.attachment_count, r.created_at, r.created_by, r.created_by_name, r.updated_at, r.archived_at,
       r.started_at, r.finished_at
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_cards WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cards IS 'A card that is, or once was, on the board. Once it has left, only its history, labels and assignees remain, and the rest is null.';
COMMENT ON COLUMN analytics.cards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cards.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cards.number IS 'The card''s number. Null if it has left the board.';
COMMENT ON COLUMN analytics.cards.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.cards.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.cards.column_id IS 'The column it is in, or was last in on this board.';
COMMENT ON COLUMN analytics.cards.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cards.estimate IS 'The card''s estimate. Null if it has none, or has left the board.';
COMMENT ON COLUMN analytics.cards.priority IS 'The card''s priority: urgent, high, medium or low. Null if it has none, or has left the board.';
COMMENT ON COLUMN analytics.cards.labels IS 'The names of its labels today, or of those that it had when it left the board.';
COMMENT ON COLUMN analytics.cards.assignees IS 'The names of its assignees today, or of those that it had when it left the board.';
COMMENT ON COLUMN analytics.cards.key IS 'The card''s key, such as WEB-12. Null if it has left the board.';
COMMENT ON COLUMN analytics.cards.label_ids IS 'The ids of those labels, in the same order.';
COMMENT ON COLUMN analytics.cards.assignee_ids IS 'The ids of those assignees, in the same order. They are user_id in people.';
COMMENT ON COLUMN analytics.cards.old_assignees IS 'The names of imported assignees who have no account.';
COMMENT ON COLUMN analytics.cards.old_key IS 'Its key in the tool that it was imported from.';
COMMENT ON COLUMN analytics.cards.description IS 'Its description, in Markdown.';
COMMENT ON COLUMN analytics.cards.start_date IS 'The day on which it is planned to start.';
COMMENT ON COLUMN analytics.cards.due_date IS 'Its due date today.';
COMMENT ON COLUMN analytics.cards.overdue IS 'It is waiting or in progress, and its due date has passed.';
COMMENT ON COLUMN analytics.cards.blocked IS 'It is marked as blocked. See also open_blockers.';
COMMENT ON COLUMN analytics.cards.blocked_reason IS 'The reason given with that mark.';
COMMENT ON COLUMN analytics.cards.open_blockers IS 'How many unfinished cards block it.';
COMMENT ON COLUMN analytics.cards.parent_id IS 'Its parent. Null if it has none, or that is on a board that this login may not see.';
COMMENT ON COLUMN analytics.cards.parent_key IS 'That parent''s key.';
COMMENT ON COLUMN analytics.cards.parent_title IS 'That parent''s title.';
COMMENT ON COLUMN analytics.cards.share IS 'Its share of its parent, in percent. Null for an even part of what the others leave.';
COMMENT ON COLUMN analytics.cards.progress IS 'From 0 to 100: its children''s by the board''s rule, or else its column''s.';
COMMENT ON COLUMN analytics.cards.tasks_done IS 'The ticked tasks in its description.';
COMMENT ON COLUMN analytics.cards.tasks_total IS 'All the tasks in its description.';
COMMENT ON COLUMN analytics.cards.comment_count IS 'How many comments it has.';
COMMENT ON COLUMN analytics.cards.attachment_count IS 'How many files it has.';
COMMENT ON COLUMN analytics.cards.created_at IS 'When it was created, on whichever board.';
COMMENT ON COLUMN analytics.cards.created_by IS 'The user who created it, if known.';
COMMENT ON COLUMN analytics.cards.created_by_name IS 'That user''s name.';
COMMENT ON COLUMN analytics.cards.updated_at IS 'When it was last changed.';
COMMENT ON COLUMN analytics.cards.archived_at IS 'When it was archived, if it is.';
COMMENT ON COLUMN analytics.cards.started_at IS 'When it started, as in cycle_times and aging.';
COMMENT ON COLUMN analytics.cards.finished_at IS 'When it finished, as in cycle_times.';

-- source: db/views/report_changes.sql
-- Fields are listed by name, so that nothing new in the record is published by accident.
CREATE OR REPLACE VIEW report_changes WITH (security_barrier) AS
SELECT o.board_id, o.card_id, c.field::text AS field, c.old_value::text AS old_value, c.new_value::text AS new_value,
       c.at AS changed_at, c.old_id::bigint AS old_id, c.new_id::bigint AS new_id, c.actor_id,
       coalesce((SELECT name FROM users WHERE id = c.actor_id), c.actor_name)::text AS actor_name
FROM flow_titled o
CROSS JOIN LATERAL (
    SELECT field || '' AS field, at, actor_id, actor_name || '' AS actor_name, names_card,
           CASE WHEN names_card THEN old_card::text ELSE old_value END AS old_value,
           CASE WHEN names_card THEN new_card::text ELSE new_value END AS new_value,
           CASE WHEN names_card THEN old_card ELSE old_id END AS old_id,
           CASE WHEN names_card THEN new_card ELSE new_id END AS new_id
    FROM (
        SELECT ch.*, ch.field IN ('parent_id', 'blocked_by', 'related', 'duplicate_of') AS names_card,
               (SELECT card_id FROM flow_relatives WHERE card_id = substring(ch.old_value FROM '^[0-9]{1,18}$')::bigint) AS old_card,
               (SELECT card_id FROM flow_relatives WHERE card_id = substring(ch.new_value FROM '^[0-9]{1,18}$')::bigint) AS new_card
        FROM changes ch WHERE ch.card_id = o.card_id AND ch.board_id = o.board_id
    ) recorded
    WHERE names_card OR field LIKE 'field:%' OR field = 'title' AND o.here
       OR field IN ('label_ids', 'assignee_ids') AND (old_id = new_id) IS NOT TRUE
       OR field IN ('description', 'priority', 'start_date', 'due_date', 'estimate', 'blocked', 'blocked_reason', 'open_blockers', 'archived')
    OFFSET 0
) c
WHERE NOT c.names_card OR coalesce(c.old_id, c.new_id) IS NOT NULL;

CREATE OR REPLACE VIEW analytics.changes AS
SELECT k.board_id, k.board_name, k.card_id, r.field, r.old_value, r.new_value, r.changed_at, r.old_id, r.new_id, r.actor_id, r.actor_name
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_changes WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.changes IS 'A change to a card''s field, made while it was on the board. Moves are in visits.';
COMMENT ON COLUMN analytics.changes.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.changes.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.changes.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.changes.field IS 'The field, as in the API: due_date, label_ids and so on. A link is blocked_by, related or duplicate_of, and a custom field is field: and its name.';
COMMENT ON COLUMN analytics.changes.old_value IS 'The value before: a name for a label or assignee that was removed, an id for a card, JSON for a custom field. Null for none, for a description, and for a card that this login may not see.';
COMMENT ON COLUMN analytics.changes.new_value IS 'The value after, or what was added, in the same form.';
COMMENT ON COLUMN analytics.changes.changed_at IS 'When it changed.';
COMMENT ON COLUMN analytics.changes.old_id IS 'The id of the label, user or card in old_value, where the record has it.';
COMMENT ON COLUMN analytics.changes.new_id IS 'The same for new_value. For a custom field, the field''s id.';
COMMENT ON COLUMN analytics.changes.actor_id IS 'The user who made the change. Null for a rule, a sync, or an imported person with no account.';
COMMENT ON COLUMN analytics.changes.actor_name IS 'The name of whoever or whatever made it.';

-- source: db/views/report_columns.sql
CREATE OR REPLACE VIEW report_columns WITH (security_barrier) AS
SELECT b.board_id, c.id AS column_id, c.name::text AS column_name, c.kind::text AS kind,
       array_position(b.stage_ids, c.id)::integer AS stage, c.archived_at, c.deleted_at, c.waiting, c.wip_limit::integer AS wip_limit
FROM flow_boards b
CROSS JOIN LATERAL (SELECT id, name || '' AS name, kind, archived_at, deleted_at, waiting, wip_limit FROM columns WHERE board_id = b.board_id OFFSET 0) c
CROSS JOIN flow_many;

CREATE OR REPLACE VIEW analytics.columns AS
SELECT k.board_id, k.board_name, r.column_id, r.column_name, r.kind, r.stage, r.archived_at, r.deleted_at, r.waiting, r.wip_limit
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_columns WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.columns IS 'A column, including archived and deleted ones, since history runs through them.';
COMMENT ON COLUMN analytics.columns.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.columns.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.columns.column_id IS 'The column.';
COMMENT ON COLUMN analytics.columns.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.columns.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.columns.stage IS 'Its place in the workflow, from 1: by kind, then by position. Null for a dropped column.';
COMMENT ON COLUMN analytics.columns.archived_at IS 'When it was archived, if it is.';
COMMENT ON COLUMN analytics.columns.deleted_at IS 'When it was deleted, if it was.';
COMMENT ON COLUMN analytics.columns.waiting IS 'It is a doing column whose time counts as waiting, not as work.';
COMMENT ON COLUMN analytics.columns.wip_limit IS 'The most cards that it should hold, if it has a limit.';

-- source: db/views/report_cumulative_flow.sql
CREATE OR REPLACE VIEW report_cumulative_flow WITH (security_barrier) AS
SELECT b.board_id, f.day, f.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = f.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = f.column_id)::text AS kind,
       array_position(b.stage_ids, f.column_id)::integer AS stage, f.arrived::bigint AS arrived
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, column_id, sum(count(card_id)) OVER (PARTITION BY column_id ORDER BY day) AS arrived
    FROM (
        SELECT entered_on AS day, column_id, card_id FROM flow_stages
        WHERE board_id = b.board_id AND state NOT IN ('dropped', 'withdrawn')
        UNION ALL
        SELECT day, unnest(b.stage_ids), NULL FROM flow_days WHERE board_id = b.board_id
    ) arrivals
    GROUP BY day, column_id
) f;

CREATE OR REPLACE VIEW analytics.cumulative_flow AS
SELECT k.board_id, k.board_name, r.day, r.column_id, r.column_name, r.kind, r.stage, r.arrived
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_cumulative_flow WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cumulative_flow IS 'A day and a stage. Dropped and withdrawn cards are left out, or they would look in progress for ever.';
COMMENT ON COLUMN analytics.cumulative_flow.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cumulative_flow.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.cumulative_flow.column_id IS 'The column.';
COMMENT ON COLUMN analytics.cumulative_flow.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.cumulative_flow.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.cumulative_flow.arrived IS 'Cards that had reached this stage by the end of the day. A card that has moved back since counts only as far as it stands now.';

-- source: db/views/report_cycle_time_summary.sql
CREATE OR REPLACE VIEW report_cycle_time_summary WITH (security_barrier) AS
SELECT b.board_id, s.cards::bigint AS cards,
       (s.days[1])::integer AS p50_days, (s.days[2])::integer AS p85_days, (s.days[3])::integer AS p95_days
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT count(cycle_days) AS cards,
           CASE WHEN count(cycle_days) >= 5 THEN percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY cycle_days) END AS days
    FROM flow_outcomes WHERE board_id = b.board_id AND finished_at IS NOT NULL
) s;

CREATE OR REPLACE VIEW analytics.cycle_time_summary AS
SELECT k.board_id, k.board_name, r.cards, r.p50_days, r.p85_days, r.p95_days
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_cycle_time_summary WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cycle_time_summary IS 'A board''s cycle times, over its whole history.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_time_summary.cards IS 'Finished cards whose cycle time is known.';
COMMENT ON COLUMN analytics.cycle_time_summary.p50_days IS '50% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p85_days IS '85% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p95_days IS '95% of those cards took at most this many days (nearest rank). Null under 5 cards.';

-- source: db/views/report_cycle_times.sql
CREATE OR REPLACE VIEW report_cycle_times WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.started_at::timestamptz AS started_at, o.finished_at::timestamptz AS finished_at, o.started_on, o.finished_on, o.cycle_days,
       date_part('epoch', o.finished_at - o.started_at)::double precision AS cycle_seconds,
       (o.finished_on - (least(o.created_at, o.started_at, o.finished_at) AT TIME ZONE o.time_zone)::date + 1)::integer AS lead_days,
       o.created_at_estimated AS lead_estimated, o.never_started,
       (SELECT coalesce(date_part('epoch', sum(least(ended_at, o.finished_at) - greatest(began_at, o.started_at))), 0)
               / nullif(date_part('epoch', o.finished_at - o.started_at), 0)
        FROM flow_work WHERE board_id = o.board_id AND card_id = o.card_id AND began_at < o.finished_at AND coalesce(ended_at > o.started_at, true)
        HAVING NOT EXISTS (
            SELECT FROM memberships
            WHERE board_id = o.board_id AND card_id = o.card_id AND history_missing AND entered_at > o.started_at AND entered_at <= o.finished_at)
       )::double precision AS flow_efficiency,
       o.due_date::date AS due_date, (o.finished_on <= o.due_date)::boolean AS met_due_date
FROM (
    SELECT t.*, (SELECT value::date FROM flow_field_spans
                 WHERE board_id = t.board_id AND card_id = t.card_id AND field = 'due_date' AND during @> t.finished_at
                   AND value ~ '^\d{4}-\d\d-\d\d$') AS due_date
    FROM flow_titled t
) o
WHERE o.finished_at IS NOT NULL;

CREATE OR REPLACE VIEW analytics.cycle_times AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.started_at, r.finished_at, r.started_on, r.finished_on, r.cycle_days,
       r.cycle_seconds, r.lead_days, r.lead_estimated, r.never_started, r.flow_efficiency, r.due_date, r.met_due_date
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_cycle_times WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.cycle_times IS 'A finished card, unless an import could not say when it finished. Archiving it changes nothing here.';
COMMENT ON COLUMN analytics.cycle_times.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_times.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_times.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cycle_times.number IS 'The card''s number. Null if it has left the board.';
COMMENT ON COLUMN analytics.cycle_times.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.cycle_times.started_at IS 'When it first entered a doing column, not to go back to a todo column since. Null if it never did, or an import lacked it.';
COMMENT ON COLUMN analytics.cycle_times.finished_at IS 'When it entered a done column, not to go back since.';
COMMENT ON COLUMN analytics.cycle_times.started_on IS 'The day of started_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.finished_on IS 'The day of finished_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.cycle_days IS 'finished_on - started_on + 1. Null if it has no started_at.';
COMMENT ON COLUMN analytics.cycle_times.cycle_seconds IS 'The exact time from started_at to finished_at.';
COMMENT ON COLUMN analytics.cycle_times.lead_days IS 'Like cycle_days, but from the day the card was created.';
COMMENT ON COLUMN analytics.cycle_times.lead_estimated IS 'An import had to infer when the card was created.';
COMMENT ON COLUMN analytics.cycle_times.never_started IS 'It finished without entering a doing column, so it has a lead time and no cycle time.';
COMMENT ON COLUMN analytics.cycle_times.flow_efficiency IS 'The share of its cycle, from 0 to 1, spent unblocked in doing columns that are not marked as waiting. Null without a cycle, or if an import lacked part of it.';
COMMENT ON COLUMN analytics.cycle_times.due_date IS 'The due date that it had at the moment it finished.';
COMMENT ON COLUMN analytics.cycle_times.met_due_date IS 'It finished on or before that date. Null if it had none.';

-- source: db/views/report_dependencies.sql
CREATE OR REPLACE VIEW report_dependencies WITH (security_barrier) AS
SELECT o.board_id, o.card_id, o.title::text AS title, l.kind::text AS kind, other.card_id AS other_id,
       other.board_id AS other_board_id, other.key AS other_key, other.title AS other_title, l.blocking
FROM flow_titled o
CROSS JOIN LATERAL (SELECT kind, other_id, blocking FROM card_links WHERE card_id = o.card_id AND o.here OFFSET 0) l
CROSS JOIN LATERAL (SELECT card_id, board_id, key, title FROM flow_relatives WHERE card_id = l.other_id OFFSET 0) other;

CREATE OR REPLACE VIEW analytics.dependencies AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.kind, r.other_id, r.other_board_id, r.other_key, r.other_title, r.blocking
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_dependencies WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.dependencies IS 'A link from a card to another that this login may see. Two related cards have one row, under either.';
COMMENT ON COLUMN analytics.dependencies.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.dependencies.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.dependencies.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.dependencies.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.dependencies.kind IS 'The card is blocked_by, related to, or a duplicate_of the other.';
COMMENT ON COLUMN analytics.dependencies.other_id IS 'The other card.';
COMMENT ON COLUMN analytics.dependencies.other_board_id IS 'The board that the other card is on.';
COMMENT ON COLUMN analytics.dependencies.other_key IS 'The other card''s key.';
COMMENT ON COLUMN analytics.dependencies.other_title IS 'The other card''s title.';
COMMENT ON COLUMN analytics.dependencies.blocking IS 'The other card is a blocker, and is still open.';

-- source: db/views/report_field_values.sql
CREATE OR REPLACE VIEW report_field_values WITH (security_barrier) AS
SELECT o.board_id, o.card_id, v.field_id::bigint AS field_id, v.field_name::text AS field_name, v.type::text AS type,
       v.value::text AS value,
       (CASE v.type WHEN 'number' THEN v.value::numeric END)::numeric AS number_value,
       (CASE v.type WHEN 'date' THEN v.value::date END)::date AS date_value
FROM flow_titled o
CROSS JOIN LATERAL (
    SELECT f.id AS field_id, f.name || '' AS field_name, f.type::text AS type,
           CASE WHEN f.type IN ('select', 'multi_select')
                THEN (SELECT name::text FROM field_options WHERE field_id = f.id AND key = item AND removed_at IS NULL)
                ELSE item END AS value
    FROM cards c
    CROSS JOIN LATERAL (SELECT id, name, type FROM custom_fields WHERE board_id = c.board_id AND removed_at IS NULL OFFSET 0) f
    CROSS JOIN LATERAL jsonb_array_elements_text('[]'::jsonb || (c.field_values -> f.id::text)) AS item
    WHERE c.id = o.card_id AND o.here
    OFFSET 0
) v
WHERE v.value IS NOT NULL;

CREATE OR REPLACE VIEW analytics.field_values AS
SELECT k.board_id, k.board_name, k.card_id, r.field_id, r.field_name, r.type, r.value, r.number_value, r.date_value
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_field_values WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.field_values IS 'A card''s value of a custom field today. Each chosen option has a row of its own.';
COMMENT ON COLUMN analytics.field_values.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.field_values.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.field_values.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.field_values.field_id IS 'The field.';
COMMENT ON COLUMN analytics.field_values.field_name IS 'The field''s name.';
COMMENT ON COLUMN analytics.field_values.type IS 'text, number, date, checkbox, select, multi_select or url.';
COMMENT ON COLUMN analytics.field_values.value IS 'The value as text, or the option''s name.';
COMMENT ON COLUMN analytics.field_values.number_value IS 'The value, for a number field.';
COMMENT ON COLUMN analytics.field_values.date_value IS 'The value, for a date field.';

-- source: db/views/report_people.sql
CREATE OR REPLACE VIEW report_people WITH (security_barrier) AS
SELECT b.board_id, m.user_id, u.name::text AS name, u.handle::text AS handle, m.role::text AS role, u.is_guest,
       u.deactivated::boolean AS deactivated
FROM flow_boards b
CROSS JOIN LATERAL (SELECT user_id, role FROM members WHERE board_id = b.board_id OFFSET 0) m
CROSS JOIN LATERAL (
    SELECT name || '' AS name, handle || '' AS handle, is_guest, deactivated_at IS NOT NULL AS deactivated FROM users WHERE id = m.user_id OFFSET 0
) u
CROSS JOIN flow_many;

CREATE OR REPLACE VIEW analytics.people AS
SELECT k.board_id, k.board_name, r.user_id, r.name, r.handle, r.role, r.is_guest, r.deactivated
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_people WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.people IS 'A member of the board, directly or through a team.';
COMMENT ON COLUMN analytics.people.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.people.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.people.user_id IS 'The user.';
COMMENT ON COLUMN analytics.people.name IS 'The user''s name.';
COMMENT ON COLUMN analytics.people.handle IS 'What follows the @ in a mention.';
COMMENT ON COLUMN analytics.people.role IS 'The strongest role that they have on the board.';
COMMENT ON COLUMN analytics.people.is_guest IS 'The account is a guest''s.';
COMMENT ON COLUMN analytics.people.deactivated IS 'The account is deactivated.';

-- source: db/views/report_progress.sql
CREATE OR REPLACE VIEW report_progress WITH (security_barrier) AS
SELECT c.board_id, r.card_id, c.key, c.title, c.state, c.parent_id, c.due_date, c.progress,
       r.children AS child_count, r.counted AS children_total, r.done AS children_done, r.size_weight AS estimate_total
FROM rollups r CROSS JOIN LATERAL (SELECT * FROM report_cards WHERE card_id = r.card_id ORDER BY board_id) c
WHERE r.children > 0 AND c.number IS NOT NULL;

CREATE OR REPLACE VIEW analytics.progress AS
SELECT k.board_id, k.board_name, k.card_id, r.key, r.title, r.state, r.parent_id, r.due_date, r.progress, r.child_count, r.children_total,
       r.children_done, r.estimate_total
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_progress WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.progress IS 'A card that has children, such as an epic. As in the app, its figures count children on every board.';
COMMENT ON COLUMN analytics.progress.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.progress.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.progress.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.progress.key IS 'The card''s key.';
COMMENT ON COLUMN analytics.progress.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.progress.state IS 'The card''s own state: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.progress.parent_id IS 'Its own parent, if this login may see it.';
COMMENT ON COLUMN analytics.progress.due_date IS 'Its due date.';
COMMENT ON COLUMN analytics.progress.progress IS 'From 0 to 100, by the board''s roll-up rule.';
COMMENT ON COLUMN analytics.progress.child_count IS 'All its children.';
COMMENT ON COLUMN analytics.progress.children_total IS 'The children that count towards its progress.';
COMMENT ON COLUMN analytics.progress.children_done IS 'Those of them that are done.';
COMMENT ON COLUMN analytics.progress.estimate_total IS 'The sum of their estimates.';

-- source: db/views/report_rework.sql
CREATE OR REPLACE VIEW report_rework WITH (security_barrier) AS
SELECT b.board_id, m.card_id,
       (SELECT CASE board_id WHEN b.board_id THEN title END FROM cards WHERE id = m.card_id)::text AS title,
       b.stage_ids[m.from_stage]::bigint AS from_column_id,
       (SELECT name FROM columns WHERE id = b.stage_ids[m.from_stage])::text AS from_column_name,
       m.column_id::bigint AS to_column_id, (SELECT name FROM columns WHERE id = m.column_id)::text AS to_column_name,
       m.entered_at AS moved_at, (m.entered_at AT TIME ZONE b.time_zone)::date AS moved_on, (m.from_stage >= b.first_done)::boolean AS reopened
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, stage, lag(stage) OVER (PARTITION BY card_id ORDER BY recency DESC) AS from_stage
    FROM flow_moves WHERE board_id = b.board_id AND stage IS NOT NULL
) m
WHERE m.stage < m.from_stage AND m.from_stage >= b.first_doing AND m.stage < b.first_done;

CREATE OR REPLACE VIEW analytics.rework AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.from_column_id, r.from_column_name, r.to_column_id, r.to_column_name, r.moved_at,
       r.moved_on, r.reopened
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_rework WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.rework IS 'A move back to an earlier stage. Moves among todo columns, or among done columns, are not rework.';
COMMENT ON COLUMN analytics.rework.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.rework.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.rework.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.rework.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.rework.from_column_id IS 'The doing or done column that it had reached.';
COMMENT ON COLUMN analytics.rework.from_column_name IS 'That column''s name.';
COMMENT ON COLUMN analytics.rework.to_column_id IS 'The column that it went back to.';
COMMENT ON COLUMN analytics.rework.to_column_name IS 'That column''s name.';
COMMENT ON COLUMN analytics.rework.moved_at IS 'When it went back.';
COMMENT ON COLUMN analytics.rework.moved_on IS 'The day of moved_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.rework.reopened IS 'It came out of a done column.';

-- source: db/views/report_stage_dates.sql
CREATE OR REPLACE VIEW report_stage_dates WITH (security_barrier) AS
SELECT s.board_id, s.card_id,
       (SELECT CASE board_id WHEN s.board_id THEN title END FROM cards WHERE id = s.card_id)::text AS title,
       s.state::text AS state, s.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = s.column_id)::text AS column_name,
       s.stage, s.entered_on, s.entered_at, s.skipped, s.history_missing
FROM flow_stages s;

CREATE OR REPLACE VIEW analytics.stage_dates AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.state, r.column_id, r.column_name, r.stage, r.entered_on, r.entered_at, r.skipped,
       r.history_missing
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_stage_dates WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.stage_dates IS 'When a card reached a column. A move back erases the dates of later columns.';
COMMENT ON COLUMN analytics.stage_dates.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.stage_dates.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.stage_dates.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.stage_dates.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.stage_dates.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.stage_dates.column_id IS 'The column.';
COMMENT ON COLUMN analytics.stage_dates.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.stage_dates.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.stage_dates.entered_on IS 'The day of its first entry, in the board''s time zone.';
COMMENT ON COLUMN analytics.stage_dates.entered_at IS 'The instant of that entry.';
COMMENT ON COLUMN analytics.stage_dates.skipped IS 'The card passed over this column, which takes the date of the next one reached.';
COMMENT ON COLUMN analytics.stage_dates.history_missing IS 'An import lacked the move, so this is only when the card is first known to have come this far.';

-- source: db/views/report_teams.sql
CREATE OR REPLACE VIEW report_teams WITH (security_barrier) AS
SELECT b.board_id, g.team_id, (SELECT name FROM teams WHERE id = g.team_id)::text AS team_name, g.role::text AS role,
       ARRAY(SELECT user_id FROM team_members WHERE team_id = g.team_id ORDER BY 1)::bigint[] AS user_ids
FROM flow_boards b
CROSS JOIN LATERAL (SELECT team_id, role FROM team_grants WHERE board_id = b.board_id OFFSET 0) g
CROSS JOIN flow_many
WHERE NOT EXISTS (SELECT FROM analysts a JOIN users u ON u.id = a.user_id WHERE a.login = current_user::text AND u.is_guest);

CREATE OR REPLACE VIEW analytics.teams AS
SELECT k.board_id, k.board_name, r.team_id, r.team_name, r.role, r.user_ids
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_teams WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.teams IS 'A team that has a role on the board. A guest''s login sees none.';
COMMENT ON COLUMN analytics.teams.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.teams.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.teams.team_id IS 'The team.';
COMMENT ON COLUMN analytics.teams.team_name IS 'The team''s name.';
COMMENT ON COLUMN analytics.teams.role IS 'The role that it gives its people on the board.';
COMMENT ON COLUMN analytics.teams.user_ids IS 'Its people. They are user_id in people.';

-- source: db/views/report_throughput.sql
CREATE OR REPLACE VIEW report_throughput WITH (security_barrier) AS
SELECT b.board_id, t.day, t.finished::bigint AS finished
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, count(card_id) AS finished
    FROM (
        SELECT finished_on AS day, card_id FROM flow_outcomes WHERE board_id = b.board_id AND finished_at IS NOT NULL
        UNION ALL
        SELECT day, NULL FROM flow_days WHERE board_id = b.board_id
    ) finishes
    GROUP BY day
) t;

CREATE OR REPLACE VIEW analytics.throughput AS
SELECT k.board_id, k.board_name, r.day, r.finished
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_throughput WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.throughput IS 'A day from the board''s first card to today, days on which nothing finished included.';
COMMENT ON COLUMN analytics.throughput.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.throughput.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.throughput.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.throughput.finished IS 'Cards that finished on that day.';

-- source: db/views/report_time_in_column.sql
CREATE OR REPLACE VIEW report_time_in_column WITH (security_barrier) AS
SELECT b.board_id, t.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = t.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = t.column_id)::text AS kind,
       array_position(b.stage_ids, t.column_id)::integer AS stage, t.cards::bigint AS cards,
       (t.seconds[1])::double precision AS p50_seconds, (t.seconds[2])::double precision AS p85_seconds,
       (t.seconds[3])::double precision AS p95_seconds
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT column_id, count(seconds) AS cards,
           CASE WHEN count(seconds) >= 5 THEN percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY seconds) END AS seconds
    FROM (
        SELECT column_id, sum(seconds) AS seconds FROM flow_visits WHERE board_id = b.board_id
        GROUP BY column_id, card_id HAVING NOT bool_or(estimated)
        UNION ALL
        SELECT id, NULL FROM columns WHERE board_id = b.board_id -- so that an unvisited column has a row
    ) stays
    GROUP BY column_id
) t;

CREATE OR REPLACE VIEW analytics.time_in_column AS
SELECT k.board_id, k.board_name, r.column_id, r.column_name, r.kind, r.stage, r.cards, r.p50_seconds, r.p85_seconds, r.p95_seconds
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_time_in_column WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.time_in_column IS 'How long cards stay in a column. A card''s time is the sum of its visits, one that goes on included.';
COMMENT ON COLUMN analytics.time_in_column.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.time_in_column.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.time_in_column.column_id IS 'The column.';
COMMENT ON COLUMN analytics.time_in_column.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.time_in_column.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.time_in_column.stage IS 'The column''s place in the workflow. Null for a dropped column.';
COMMENT ON COLUMN analytics.time_in_column.cards IS 'Cards that have been in the column, less those with an estimated visit there.';
COMMENT ON COLUMN analytics.time_in_column.p50_seconds IS '50% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.time_in_column.p85_seconds IS '85% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.time_in_column.p95_seconds IS '95% of those cards took at most this many seconds (nearest rank). Null under 5 cards.';

-- source: db/views/report_value_periods.sql
CREATE OR REPLACE VIEW report_value_periods WITH (security_barrier) AS
SELECT o.board_id, o.card_id, p.field::text AS field, p.value::text AS value, p.id::bigint AS value_id,
       lower(p.during)::timestamptz AS began_at, upper(p.during)::timestamptz AS ended_at
FROM flow_outcomes o
CROSS JOIN LATERAL (
    SELECT held.field || '' AS field, held.value, held.id, unnest(range_agg(held.during * tstzrange(e.arrived_at, e.left_at))) AS during
    FROM flow_extents e, (
        SELECT field, value, NULL::bigint AS id, during FROM flow_field_spans
        WHERE board_id = o.board_id AND card_id = o.card_id AND field IN ('priority', 'estimate', 'start_date', 'due_date') AND value IS NOT NULL
        UNION ALL
        SELECT field, name, id, during FROM flow_tags_held WHERE board_id = o.board_id AND card_id = o.card_id
    ) held
    WHERE e.board_id = o.board_id AND e.card_id = o.card_id
    GROUP BY held.field, held.value, held.id
    OFFSET 0
) p;

CREATE OR REPLACE VIEW analytics.value_periods AS
SELECT k.board_id, k.board_name, k.card_id, r.field, r.value, r.value_id, r.began_at, r.ended_at
FROM flow_card_keys k CROSS JOIN LATERAL (
    SELECT * FROM report_value_periods WHERE board_id = k.board_id AND card_id = k.card_id
      AND card_id + 0 = k.card_id -- or the planner would expect hundreds of rows for each card
    ORDER BY board_id
) r;

COMMENT ON VIEW analytics.value_periods IS 'A time in which a card had an assignee, a label, or one value of a field.';
COMMENT ON COLUMN analytics.value_periods.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.value_periods.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.value_periods.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.value_periods.field IS 'assignee_ids, label_ids, due_date, start_date, priority or estimate.';
COMMENT ON COLUMN analytics.value_periods.value IS 'The person''s or the label''s name, or the value as text.';
COMMENT ON COLUMN analytics.value_periods.value_id IS 'The user''s or the label''s id. Null for other fields, and for an imported name that matches none.';
COMMENT ON COLUMN analytics.value_periods.began_at IS 'When the card got it, or came to the board with it.';
COMMENT ON COLUMN analytics.value_periods.ended_at IS 'When the card lost it, or left the board. Null while it has it.';

-- source: db/views/report_visits.sql
CREATE OR REPLACE VIEW report_visits WITH (security_barrier) AS
SELECT v.board_id, v.card_id,
       (SELECT CASE board_id WHEN v.board_id THEN title END FROM cards WHERE id = v.card_id)::text AS title,
       v.column_id, (SELECT name FROM columns WHERE id = v.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = v.column_id)::text AS kind,
       v.entered_at, v.left_at, v.seconds, v.estimated::boolean AS estimated
FROM flow_visits v;

CREATE OR REPLACE VIEW analytics.visits AS
SELECT k.board_id, k.board_name, k.card_id, r.title, r.column_id, r.column_name, r.kind, r.entered_at, r.left_at, r.seconds, r.estimated
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_visits WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.visits IS 'One stay of a card in a column.';
COMMENT ON COLUMN analytics.visits.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.visits.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.visits.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.visits.title IS 'The card''s title. Null if it has left the board.';
COMMENT ON COLUMN analytics.visits.column_id IS 'The column.';
COMMENT ON COLUMN analytics.visits.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.visits.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.visits.entered_at IS 'When the card entered the column.';
COMMENT ON COLUMN analytics.visits.left_at IS 'When it moved on or was archived. Null while it is there.';
COMMENT ON COLUMN analytics.visits.seconds IS 'The length of the stay, up to now if it goes on.';
COMMENT ON COLUMN analytics.visits.estimated IS 'An import lacked the history just before or just after the stay, so its length is not known.';

-- source: db/views/report_work_in_progress.sql
CREATE OR REPLACE VIEW report_work_in_progress WITH (security_barrier) AS
SELECT b.board_id, d.day::date AS day, d.cards::bigint AS cards, d.waiting::bigint AS waiting
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT day, sum(sum(step)) OVER onward AS cards, sum(sum(step * waiting::integer)) OVER onward AS waiting
    FROM (
        SELECT (edge.at AT TIME ZONE b.time_zone)::date AS day, edge.step::integer AS step, v.waiting
        FROM flow_outcomes o
        CROSS JOIN LATERAL (
            SELECT entered_at, left_at, waiting FROM flow_active_visits WHERE board_id = o.board_id AND card_id = o.card_id AND kind = 'doing' OFFSET 0
        ) v
        CROSS JOIN LATERAL (VALUES (v.entered_at, 1), (v.left_at, -1)) AS edge (at, step)
        WHERE o.board_id = b.board_id AND edge.at IS NOT NULL
        UNION ALL
        SELECT day, 0, false FROM flow_days WHERE board_id = b.board_id
    ) steps
    GROUP BY day
    WINDOW onward AS (ORDER BY day)
) d;

CREATE OR REPLACE VIEW analytics.work_in_progress AS
SELECT k.board_id, k.board_name, r.day, r.cards, r.waiting
FROM flow_board_keys k CROSS JOIN LATERAL (SELECT * FROM report_work_in_progress WHERE board_id = k.board_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.work_in_progress IS 'A day from the board''s first card to today, with where cards really were, whatever became of them later.';
COMMENT ON COLUMN analytics.work_in_progress.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.work_in_progress.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.work_in_progress.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.work_in_progress.cards IS 'Cards in doing columns at the end of that day, or now.';
COMMENT ON COLUMN analytics.work_in_progress.waiting IS 'Those of them in columns that are marked as waiting.';

-- source: db/views/rule_summaries.sql
-- A board's rule as the API shows it.
CREATE OR REPLACE VIEW rule_summaries AS
SELECT r.id, r.board_id, r.name, r.trigger, r.condition, r.actions, r.author_id, u.name AS author_name, r.paused, r.pause_reason, r.created_at,
       coalesce(rule_problem(r.id), '')::text AS problem,
       coalesce((
           SELECT CASE run.outcome WHEN 'refused' THEN run.reason END FROM rule_runs run WHERE run.rule_id = r.id ORDER BY run.id DESC LIMIT 1
       ), '')::text AS last_refusal
FROM board_rules r JOIN users u ON u.id = r.author_id;

-- source: db/views/schedule_summaries.sql
-- A schedule as the API shows it.
CREATE OR REPLACE VIEW schedule_summaries AS
SELECT s.id, s.board_id, s.template_id, s.column_id, s.author_id, s.frequency::text AS frequency, s.every, s.weekdays, s.starts_on, s.paused,
       (CASE WHEN s.paused THEN '{}' ELSE upcoming_dates(s, today_in(b.time_zone)) END)::date[] AS next_dates,
       coalesce(schedule_obstacle(s), s.refusal, '')::text AS problem
FROM schedules s JOIN boards b ON b.id = s.board_id;

-- source: db/views/synced_cards.sql
-- A card as a tracker sees it. The fingerprint changes whenever one of those fields does, so
-- comparing fingerprints finds the changed cards, and no trigger has to watch for them.
CREATE OR REPLACE VIEW synced_cards AS
SELECT c.id, c.board_id, c.number, c.title, c.description, place.kind, tags.labels,
       (c.archived_at IS NOT NULL)::boolean AS archived,
       concat_ws(' ', c.version, place.kind IN ('done', 'dropped'), c.archived_at IS NULL, tags.labels)::text AS fingerprint
FROM cards c
CROSS JOIN LATERAL (
    SELECT col.kind, col.deleted_at FROM memberships m JOIN columns col ON col.id = m.column_id
    WHERE m.card_id = c.id ORDER BY m.left_at DESC, m.id DESC LIMIT 1
) place
CROSS JOIN LATERAL (
    SELECT ARRAY(SELECT l.name FROM card_labels cl JOIN labels l ON l.id = cl.label_id WHERE cl.card_id = c.id ORDER BY l.id)::text[] AS labels
) tags
WHERE place.deleted_at IS NULL OR c.archived_at IS NOT NULL;

-- source: db/views/team_access.sql
-- The strongest role that each person's teams have on each board. members.team_role is kept equal to it.
CREATE OR REPLACE VIEW team_access AS
SELECT g.board_id, t.user_id, max(g.role) AS role
FROM team_grants g JOIN team_members t ON t.team_id = g.team_id
GROUP BY g.board_id, t.user_id;

-- source: db/views/team_summaries.sql
-- Each team as each user sees it.
CREATE OR REPLACE VIEW team_summaries AS
SELECT t.id, t.name, t.handle, t.description, t.provider_group, fold_text(t.name)::text AS name_key, viewer.id AS viewer_id,
       EXISTS (SELECT FROM team_members m WHERE m.team_id = t.id AND m.user_id = viewer.id) AS is_member,
       manages_team(viewer.id, t.id)::boolean AS can_manage,
       has_active_maintainer(t.id)::boolean AS has_maintainer,
       (SELECT count(*) FROM team_members m WHERE m.team_id = t.id) AS member_count
FROM teams t CROSS JOIN users viewer;

-- source: db/views/visible_views.sql
-- Each saved view with each user who may see it.
CREATE OR REPLACE VIEW visible_views AS
SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, m.user_id,
       (NOT v.shared OR m.role >= 'editor' AND b.archived_at IS NULL)::boolean AS can_edit
FROM saved_views v
JOIN boards b ON b.id = v.board_id
JOIN board_access m ON m.board_id = v.board_id
WHERE v.shared OR m.user_id = v.owner_id
UNION ALL
SELECT * FROM (
    SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, v.owner_id AS user_id, true AS can_edit
    FROM saved_views v WHERE v.board_id IS NULL AND v.team_id IS NULL
    UNION ALL
    SELECT v.id, v.board_id, v.owner_id, v.name, v.settings, v.shared, v.team_id, t.user_id, t.maintainer OR t.user_id = v.owner_id
    FROM saved_views v JOIN team_members t ON t.team_id = v.team_id
) across_boards
WHERE current_setting('laneway.scope_user', true) IS DISTINCT FROM user_id::text; -- not for a token that is limited to some boards

