-- Files are copied in alphabetical order, so a body may call a function defined further down.
SET LOCAL check_function_bodies = off;

-- source: db/functions/admin.sql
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
CREATE OR REPLACE FUNCTION hold_user(_user_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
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
CREATE OR REPLACE FUNCTION edit_account(_credential_id bigint, _user_id bigint, _email text, _is_admin boolean, _active boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    UPDATE users SET email = coalesce(_email, email), is_admin = coalesce(_is_admin, is_admin),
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
CREATE OR REPLACE FUNCTION end_links_of_admin() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM invitations WHERE invited_by = NEW.id;
    DELETE FROM reset_links WHERE made_by = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_links_with_rights AFTER UPDATE OF is_admin, deactivated_at ON users
    FOR EACH ROW WHEN (OLD.is_admin AND (NOT NEW.is_admin OR NEW.deactivated_at IS NOT NULL)) EXECUTE FUNCTION end_links_of_admin();
CREATE OR REPLACE TRIGGER end_links_with_password AFTER UPDATE OF password_hash ON users
    FOR EACH ROW WHEN (OLD.is_admin) EXECUTE FUNCTION end_links_of_admin();

-- The boards that the user owns, and no other active user does.
CREATE OR REPLACE FUNCTION boards_owned_alone(_user_id bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT m.board_id FROM members m
    WHERE m.user_id = _user_id AND m.role = 'owner' AND NOT EXISTS (
        SELECT FROM members other JOIN users u ON u.id = other.user_id
        WHERE other.board_id = m.board_id AND other.role = 'owner' AND other.user_id <> _user_id AND u.deactivated_at IS NULL
    )
$$;

-- The former owner stays one, so that reactivating them gives everything back.
CREATE OR REPLACE FUNCTION hand_over_boards(_credential_id bigint, _user_id bigint, _heir_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id, _user_id);
    IF hold_user(_user_id) THEN
        RAISE 'Only a deactivated account''s boards can be handed over.' USING ERRCODE = 'LW002';
    ELSIF NOT hold_user(_heir_id) THEN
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
CREATE OR REPLACE TRIGGER signal_admins AFTER INSERT OR DELETE ON invitations FOR EACH ROW EXECUTE FUNCTION signal_admins();

-- source: db/functions/announce.sql
-- Notes that these cards, notes or canvases changed, or with null that the whole board must
-- be read again. The first call for a board in a transaction raises its revision, and that
-- update queues the one notification, which goes out at commit.
--
-- What is pending lives in a transaction-local setting, as {"board id": {"cards": [ids]} or null},
-- so it vanishes with a rollback, to a savepoint too.
CREATE OR REPLACE FUNCTION announce(_board_id bigint, _ids bigint[], _kind text DEFAULT 'cards') RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    -- Together they fit NOTIFY's 8,000 bytes, and the cards fit one read by ids.
    _max_ids constant integer := CASE _kind WHEN 'cards' THEN 200 ELSE 50 END;
    _pending jsonb := coalesce(nullif(current_setting('laneway.pending', true), ''), '{}');
    _noted   jsonb := _pending -> _board_id::text;
    _merged  jsonb;
    _stored  text;
BEGIN
    IF _noted = 'null' OR _noted -> _kind @> to_jsonb(_ids) THEN
        RETURN;
    END IF;

    IF cardinality(_ids) = 1 THEN
        _merged := coalesce(_noted -> _kind, '[]') || to_jsonb(_ids);
    ELSIF cardinality(_ids) <= _max_ids THEN
        SELECT jsonb_agg(DISTINCT id) INTO _merged FROM jsonb_array_elements(coalesce(_noted -> _kind, '[]') || to_jsonb(_ids)) AS id;
    END IF;
    _pending := _pending || jsonb_build_object(_board_id,
        CASE WHEN jsonb_array_length(_merged) <= _max_ids THEN coalesce(_noted, '{}') || jsonb_build_object(_kind, _merged) END);
    _stored := set_config('laneway.pending', _pending::text, true); -- PERFORM would start an executor

    IF _noted IS NULL THEN
        PERFORM check_locked(_board_id);
        UPDATE boards SET rev = rev + 1 WHERE id = _board_id;
    END IF;
END $$;

-- Announces each card on its own board.
CREATE OR REPLACE FUNCTION announce_by_id(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, array_agg(id)) FROM cards WHERE id = ANY (_card_ids) GROUP BY board_id ORDER BY board_id;
END $$;

CREATE OR REPLACE FUNCTION send_announcement() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _pending jsonb := coalesce(nullif(current_setting('laneway.pending', true), ''), '{}');
    _ids     jsonb := nullif(_pending -> NEW.id::text, 'null');
BEGIN
    -- Under SET CONSTRAINTS IMMEDIATE this runs early, and later changes must start afresh.
    PERFORM set_config('laneway.pending', (_pending - NEW.id::text)::text, true),
            send_signal(jsonb_build_object('board', NEW.id, 'rev', NEW.rev) || coalesce(_ids, '{}'));

    IF _ids IS NULL THEN
        PERFORM signal_ids('users', ARRAY(SELECT user_id FROM members WHERE board_id = NEW.id));
    ELSE
        PERFORM signal_ids('assignees', array_agg(DISTINCT user_id))
        FROM card_assignees WHERE card_id = ANY (translate(_ids ->> 'cards', '[]', '{}')::bigint[])
        HAVING count(*) > 0;
    END IF;
    RETURN NULL;
END $$;

-- Constraint triggers have no OR REPLACE.
DROP TRIGGER IF EXISTS send_announcement ON boards;
CREATE CONSTRAINT TRIGGER send_announcement AFTER UPDATE OF rev ON boards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION send_announcement();

-- source: db/functions/announce_board.sql
-- A change to the board itself, or to its columns, members or labels, has every screen reload.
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

CREATE OR REPLACE TRIGGER announce AFTER DELETE OR UPDATE OF name, time_zone, rollup, archived_at ON boards
    FOR EACH ROW EXECUTE FUNCTION announce_board();

CREATE OR REPLACE FUNCTION announce_board_of_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD IS DISTINCT FROM NEW THEN
        PERFORM announce(board_id, NULL) FROM unnest(ARRAY[OLD.board_id, NEW.board_id]) AS board_id WHERE board_id IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;

-- Not card_count: counts travel with the cards that changed them.
CREATE OR REPLACE TRIGGER announce
    AFTER INSERT OR DELETE OR UPDATE OF name, kind, position, progress, wip_limit, wip_mode, archived_at, deleted_at ON columns
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON members
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON labels
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();

CREATE OR REPLACE FUNCTION announce_boards_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, NULL) FROM members WHERE user_id = NEW.id ORDER BY board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE OF name, handle, deactivated_at ON users
    FOR EACH ROW WHEN ((OLD.name, OLD.handle, OLD.deactivated_at) IS DISTINCT FROM (NEW.name, NEW.handle, NEW.deactivated_at))
    EXECUTE FUNCTION announce_boards_of_user();

-- source: db/functions/announce_cards.sql
-- These triggers announce every change to a card, whoever makes it. An update
-- announces its old rows too, since a card may have left for another board.
-- Memberships are announced as they are counted, in column_counts.sql.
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

-- The same, for tables with a board_id and a card_id.
CREATE OR REPLACE FUNCTION announce_cards_of_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)) FROM old_rows GROUP BY board_id;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)) FROM new_rows GROUP BY board_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_cards();

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON card_labels
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards_of_rows();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON card_labels
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards_of_rows();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON card_labels
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_cards_of_rows();

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards_of_rows();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON card_assignees
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards_of_rows();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_cards_of_rows();

-- source: db/functions/announce_documents.sql
-- Notes and canvases change one at a time, so these are row triggers.
CREATE OR REPLACE FUNCTION announce_document() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'card_notes' THEN
        PERFORM announce(coalesce(NEW.board_id, OLD.board_id), ARRAY[coalesce(NEW.note_id, OLD.note_id)], 'notes');
    ELSE
        PERFORM announce(coalesce(NEW.board_id, OLD.board_id), ARRAY[coalesce(NEW.id, OLD.id)], TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON notes
    FOR EACH ROW EXECUTE FUNCTION announce_document();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON card_notes
    FOR EACH ROW EXECUTE FUNCTION announce_document();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON canvases
    FOR EACH ROW EXECUTE FUNCTION announce_document();

-- source: db/functions/api_tokens.sql
CREATE OR REPLACE FUNCTION create_api_token(_credential_id bigint, _secret_hash bytea, _name text, _scope text, _expires_at timestamptz)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user_id  bigint;
    _token_id bigint;
BEGIN
    -- The lock makes a reset of the password either refuse this token or revoke it.
    PERFORM FROM users WHERE id = (SELECT user_id FROM credentials WHERE id = _credential_id) FOR SHARE;
    _user_id := authorize_session(_credential_id);
    IF _expires_at <= clock_timestamp() THEN
        RAISE 'The expiry must be in the future.' USING ERRCODE = 'LW003';
    ELSIF (SELECT count(*) FROM api_tokens WHERE user_id = _user_id) >= 200 THEN
        RAISE 'You can have at most 200 API tokens.' USING ERRCODE = 'LW009';
    END IF;

    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at)
    VALUES (_user_id, _scope, _name, _secret_hash, least(_expires_at, '9999-01-01Z'))
    RETURNING id INTO _token_id;
    RETURN _token_id;
END $$;

CREATE OR REPLACE FUNCTION revoke_api_token(_credential_id bigint, _token_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := authorize_session(_credential_id);
BEGIN
    DELETE FROM credentials WHERE id = _token_id AND user_id = _user_id AND kind <> 'session';
    IF NOT FOUND THEN
        RAISE 'There is no such token.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- source: db/functions/archive_card.sql
-- Archiving and restoring are both safe to repeat.
CREATE OR REPLACE FUNCTION archive_card(_actor bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _now timestamptz;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor', _even_if_archived => true);
    UPDATE memberships SET left_at = greatest(clock_timestamp(), entered_at)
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

-- source: db/functions/authorize.sql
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
    SELECT m.role, b.archived_at IS NOT NULL INTO _role, _archived
    FROM members m JOIN boards b ON b.id = m.board_id
    WHERE m.board_id = _board_id AND m.user_id = _actor;

    IF NOT FOUND THEN
        RAISE 'There is no such %.', _noun USING ERRCODE = 'LW001';
    ELSIF _role < _needs THEN
        RAISE 'This needs the % role on the board.', _needs USING ERRCODE = 'LW002';
    ELSIF _archived AND NOT _even_if_archived THEN
        RAISE 'The board is archived. Restore it first.' USING ERRCODE = 'LW004';
    END IF;

    _actor := set_config('laneway.actor', _actor::text, true); -- PERFORM would start an executor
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
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived FROM cards WHERE id = _card_id;
    RETURN authorize_item(_actor, _board_id, _needs, 'card', _archived AND NOT _even_if_archived);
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

-- Who was last authorized in this transaction, for triggers that record history.
-- Null when the change was typed straight into the database.
CREATE OR REPLACE FUNCTION current_actor() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT nullif(current_setting('laneway.actor', true), '')::bigint
$$;

-- source: db/functions/authorize_batch.sql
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
        RAISE 'There is no card % on this board.', _stranger USING ERRCODE = 'LW001';
    END IF;
END $$;

-- source: db/functions/board_limits.sql
-- These are listed whole, without paging, so each has a ceiling.
CREATE OR REPLACE FUNCTION limit_rows_per_board() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _limit constant integer := TG_ARGV[0];
    _most  bigint;
BEGIN
    EXECUTE format(
        'SELECT count(*) FROM %I WHERE board_id IN (SELECT board_id FROM new_rows) AND %s GROUP BY board_id ORDER BY 1 DESC',
        TG_TABLE_NAME, coalesce(TG_ARGV[1], 'true')
    ) INTO _most;
    IF _most > _limit THEN
        RAISE 'A board can have at most % %.', _limit, TG_TABLE_NAME USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON columns
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'deleted_at IS NULL');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON labels
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON members
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON notes
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON canvases
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);

-- source: db/functions/boards.sql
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

-- source: db/functions/canvases.sql
-- Returns the canvas's board.
CREATE OR REPLACE FUNCTION authorize_canvas(
    _actor bigint, _canvas_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived FROM canvases WHERE id = _canvas_id;
    RETURN authorize_item(_actor, _board_id, _needs, 'canvas', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION create_canvas(_actor bigint, _board_id bigint, _title text, _scene jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _canvas_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO canvases (board_id, title, scene, saved_by) VALUES (_board_id, _title, _scene, _actor) RETURNING id INTO _canvas_id;
    RETURN _canvas_id;
END $$;

-- Needs both the live lease and the current version, so that a holder who slept cannot
-- overwrite the next one, even after taking the lease again. Saving renews the lease.
CREATE OR REPLACE FUNCTION save_canvas(_actor bigint, _canvas_id bigint, _token text, _version bigint, _title text, _scene jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'editor');
    IF NOT renew_lease(_actor, _canvas_id, _token) THEN
        PERFORM refuse_if_leased(_canvas_id);
        RAISE 'Take the lease before saving. One lasts 30 seconds unless it is renewed.' USING ERRCODE = 'LW014';
    END IF;
    UPDATE canvases SET title = coalesce(_title, title), scene = _scene WHERE id = _canvas_id AND version = _version;
    IF NOT FOUND THEN
        RAISE 'Someone else saved this canvas first.' USING ERRCODE = 'LW015';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION set_canvas_archived(_actor bigint, _canvas_id bigint, _archived boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'editor', _even_if_archived => true);
    UPDATE canvases SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _canvas_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

CREATE OR REPLACE FUNCTION delete_canvas(_actor bigint, _canvas_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'owner', _even_if_archived => true);
    DELETE FROM canvases WHERE id = _canvas_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the canvas before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;

-- source: db/functions/card_filter.sql
-- Listings build their SQL, because the planner can only pick the right index for a
-- filter when it sees just the conditions in use, with their values. Every value goes
-- through format's %L or a cast.

-- The condition, on a live membership m and its card c, that a filter stands for.
--   {"q": text, "due": text, "tags": [{"kind": "label", "assignee" or "parent", "ids": [], "none": bool}]}
-- A card must match each of the tags, by having any of its ids, or none of that kind.
CREATE OR REPLACE FUNCTION card_filter(_board_id bigint, _filter jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _conditions text[] := '{true}';
    _tag        record;
BEGIN
    FOR _tag IN SELECT * FROM jsonb_to_recordset(_filter -> 'tags') AS (kind text, ids bigint[], "none" boolean) LOOP
        _conditions := _conditions || CASE _tag.kind
            WHEN 'parent' THEN format('c.board_id = %s AND (c.parent_id = ANY (%L) OR %L AND c.parent_id IS NULL)', _board_id, _tag.ids, _tag.none)
            ELSE tag_condition(_board_id, _tag.kind, coalesce(_tag.ids, '{}'), _tag.none)
        END;
    END LOOP;
    IF _filter ? 'q' THEN
        _conditions := _conditions || format('c.board_id = %s AND (%s OR %s)',
            _board_id, words_condition('search_text', _filter ->> 'q'), named_condition(ARRAY[_board_id], _filter ->> 'q'));
    END IF;
    IF _filter ? 'due' THEN
        _conditions := _conditions || format('c.board_id = %s AND c.archived_at IS NULL AND %s',
            _board_id, due_condition(_board_id, _filter ->> 'due'));
    END IF;
    RETURN array_to_string(_conditions, ' AND ');
END $$;

CREATE OR REPLACE FUNCTION tag_condition(_board_id bigint, _kind text, _ids bigint[], _none boolean)
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _table  text := CASE _kind WHEN 'label' THEN 'card_labels' ELSE 'card_assignees' END;
    _column text := CASE _kind WHEN 'label' THEN 'label_id' ELSE 'user_id' END;
    _rows   text := format('SELECT FROM %I t WHERE t.board_id = %s AND t.card_id = m.card_id', _table, _board_id);
    _known  bigint[] := ARRAY(
        SELECT id FROM labels WHERE _kind = 'label' AND board_id = _board_id
        UNION ALL
        SELECT user_id FROM members WHERE _kind = 'assignee' AND board_id = _board_id
    );
BEGIN
    IF NOT _ids <@ _known THEN
        RAISE 'The filter names % that this board does not have.', CASE _kind WHEN 'label' THEN 'a label' ELSE 'a member' END
            USING ERRCODE = 'LW003';
    END IF;
    RETURN '(' || concat_ws(' OR ',
        CASE WHEN _ids <> '{}' THEN format('EXISTS (%s AND t.%I = ANY (%L))', _rows, _column, _ids) END,
        CASE WHEN _none THEN format('NOT EXISTS (%s)', _rows) END
    ) || ')';
END $$;

CREATE OR REPLACE FUNCTION due_condition(_board_id bigint, _due text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT 'coalesce(c.due_date, ''infinity'') ' || CASE _due
        WHEN 'none' THEN '= ''infinity'''
        WHEN 'any' THEN '< ''infinity'''
        WHEN 'today' THEN format('= %L', today)
        WHEN 'week' THEN format('BETWEEN %L AND %L', today, today + 6)
        WHEN 'overdue' THEN format('< %L AND m.column_id = ANY (%L)', today,
            ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND kind IN ('todo', 'doing')))
    END
    FROM boards, today_in(time_zone) AS today WHERE id = _board_id
$$;

-- True where the card's folded text holds every word. LIKE's wildcards are plain characters.
CREATE OR REPLACE FUNCTION words_condition(_column text, _query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '(' || coalesce(string_agg(format('c.%I LIKE %L', _column, like_pattern(word)), ' AND '), (_query = '')::text) || ')'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> ''
$$;

CREATE OR REPLACE FUNCTION like_pattern(_text text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '%' || regexp_replace(_text, '[\\%_]', '\\\&', 'g') || '%'
$$;

-- True of the cards that the query names outright: by number, or by the whole of an old key.
CREATE OR REPLACE FUNCTION named_condition(_board_ids bigint[], _query text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    _keyed bigint[] := ARRAY(SELECT id FROM cards WHERE lower(old_key) = lower(btrim(_query)) AND board_id + 0 = ANY (_board_ids)); -- + 0 keeps to the key's index
BEGIN
    RETURN format('(c.number = %L%s)', card_number_in(_query), CASE WHEN _keyed <> '{}' THEN format(' OR c.id = ANY (%L)', _keyed) END);
END $$;

-- 12 for "12" and "#12", else null.
CREATE OR REPLACE FUNCTION card_number_in(_query text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(_query FROM '^\s*#?([0-9]{1,15})\s*$')::bigint
$$;

-- source: db/functions/card_history.sql
CREATE OR REPLACE FUNCTION record_card_changes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    INSERT INTO card_changes (card_id, board_id, field, old_value, new_value, changed_by)
    SELECT NEW.id, NEW.board_id, field, old_value, new_value, current_actor()
    FROM (VALUES
        ('title', OLD.title, NEW.title),
        ('due_date', to_char(OLD.due_date, 'YYYY-MM-DD'), to_char(NEW.due_date, 'YYYY-MM-DD')),
        ('estimate', trim_scale(OLD.estimate)::text, trim_scale(NEW.estimate)::text),
        ('blocked', OLD.blocked::text, NEW.blocked::text),
        ('blocked_reason', nullif(OLD.blocked_reason, ''), nullif(NEW.blocked_reason, '')),
        ('parent', OLD.parent_id::text, NEW.parent_id::text), -- ids, since a reader may not see the parent
        ('archived', (OLD.archived_at IS NOT NULL)::text, (NEW.archived_at IS NOT NULL)::text)
    ) AS change (field, old_value, new_value)
    WHERE old_value IS DISTINCT FROM new_value
    UNION ALL
    SELECT NEW.id, NEW.board_id, 'description', NULL, NULL, current_actor()
    WHERE NEW.version <> OLD.version AND NEW.description <> OLD.description;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_changes
    AFTER UPDATE OF title, description, due_date, estimate, blocked, blocked_reason, parent_id, archived_at ON cards
    FOR EACH ROW EXECUTE FUNCTION record_card_changes();

-- History keeps names, since a label may be renamed or deleted later. Nothing is
-- recorded when the label or the card itself is what was deleted.
CREATE OR REPLACE FUNCTION record_tag_changes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    INSERT INTO card_changes (card_id, board_id, field, old_value, new_value, changed_by)
    SELECT r.card_id, r.board_id, TG_ARGV[0],
           CASE TG_OP WHEN 'DELETE' THEN tag.name END, CASE TG_OP WHEN 'INSERT' THEN tag.name END, current_actor()
    FROM changed_rows r
    JOIN cards c ON c.id = r.card_id
    CROSS JOIN LATERAL (
        SELECT name FROM labels WHERE id = (to_jsonb(r) ->> 'label_id')::bigint
        UNION ALL
        SELECT name FROM users WHERE id = (to_jsonb(r) ->> 'user_id')::bigint
    ) tag;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_insert AFTER INSERT ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('label');
CREATE OR REPLACE TRIGGER record_delete AFTER DELETE ON card_labels
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('label');
CREATE OR REPLACE TRIGGER record_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('assignee');
CREATE OR REPLACE TRIGGER record_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION record_tag_changes('assignee');

-- An import sets this for its transaction: what it brings in did not happen just now.
CREATE OR REPLACE FUNCTION importing() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(current_setting('laneway.importing', true) = 'on', false)
$$;

-- source: db/functions/card_placement.sql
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

    PERFORM FROM cards c
    LEFT JOIN LATERAL (
        SELECT board_id, left_at FROM memberships WHERE card_id = c.id ORDER BY left_at DESC, id DESC LIMIT 1
    ) latest ON true
    WHERE c.id = _card_id
      AND (latest.board_id IS DISTINCT FROM c.board_id OR (latest.left_at IS NULL) <> (c.archived_at IS NULL));
    IF FOUND THEN
        RAISE 'card % must have a live membership on its board, or be archived and have left its last one', _card_id
            USING ERRCODE = 'integrity_constraint_violation',
                  HINT = 'Use create_card, move_card, archive_card or restore_card.';
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS check_placement ON cards;
CREATE CONSTRAINT TRIGGER check_placement AFTER INSERT OR UPDATE OF board_id, archived_at ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();

DROP TRIGGER IF EXISTS check_placement ON memberships;
CREATE CONSTRAINT TRIGGER check_placement AFTER DELETE OR UPDATE OF board_id, card_id, left_at ON memberships
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();

-- source: db/functions/card_text.sql
-- Keeps what derives from a card's text.
CREATE OR REPLACE FUNCTION derive_from_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND (NEW.title, NEW.description) = (OLD.title, OLD.description) THEN
        RETURN NEW;
    END IF;
    NEW.title_key := left(btrim(fold_text(NEW.title)), 500); -- at most 2,000 bytes, to fit an index entry
    NEW.search_text := fold_text(NEW.title || E'\n' || NEW.description);
    IF TG_OP = 'UPDATE' OR strpos(NEW.description, '[') > 0 THEN
        SELECT * INTO NEW.tasks_done, NEW.tasks_total FROM count_tasks(NEW.description);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_from_text BEFORE INSERT OR UPDATE OF title, description ON cards
    FOR EACH ROW EXECUTE FUNCTION derive_from_card_text();

-- source: db/functions/column_counts.sql
-- Every move runs this twice, so one pass over the rows both announces and counts. It adds
-- differences rather than recounting, which is cheaper and also right outside SERIALIZABLE.
CREATE OR REPLACE FUNCTION announce_and_count_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, sum((left_at IS NULL)::integer))
        FROM new_rows GROUP BY board_id, column_id;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, -sum((left_at IS NULL)::integer))
        FROM old_rows GROUP BY board_id, column_id;
    ELSE
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, sum(change))
        FROM (
            SELECT board_id, column_id, card_id, (left_at IS NULL)::integer AS change FROM new_rows
            UNION ALL
            SELECT board_id, column_id, card_id, -(left_at IS NULL)::integer FROM old_rows
        ) changes
        GROUP BY board_id, column_id;
    END IF;
    RETURN NULL;
END $$;

-- A hard WIP limit refuses arrivals only, so an over-full column can still be emptied.
CREATE OR REPLACE FUNCTION add_to_column_count(_column_id bigint, _change bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _overfull boolean;
BEGIN
    IF _change = 0 THEN
        RETURN;
    END IF;
    UPDATE columns SET card_count = card_count + _change WHERE id = _column_id
    RETURNING wip_mode = 'hard' AND card_count > wip_limit INTO _overfull;
    IF _change > 0 AND _overfull THEN
        RAISE USING ERRCODE = 'LW008',
            MESSAGE = (SELECT format('“%s” is full: its limit is %s.', name, wip_limit) FROM columns WHERE id = _column_id);
    END IF;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_and_count_memberships();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_and_count_memberships();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_and_count_memberships();

-- source: db/functions/columns.sql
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

-- Applies the fields present in _patch, where null clears.
CREATE OR REPLACE FUNCTION edit_column(_actor bigint, _column_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor');
    UPDATE columns c
    SET (name, kind, progress, wip_limit, wip_mode) =
        (SELECT name, kind, progress, wip_limit, wip_mode FROM jsonb_populate_record(c, _patch))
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

-- Its cards stay in it, out of sight, and come back with it.
CREATE OR REPLACE FUNCTION set_column_archived(_actor bigint, _column_id bigint, _archived boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor', _even_if_archived => true);
    UPDATE columns SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _column_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

-- Takes the cards that are in it along. Those that only passed through keep their history.
CREATE OR REPLACE FUNCTION delete_column(_actor bigint, _column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'owner', _even_if_archived => true);
    UPDATE columns SET deleted_at = clock_timestamp() WHERE id = _column_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the column before deleting it.' USING ERRCODE = 'LW005';
    END IF;
    DELETE FROM cards WHERE id IN (SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL);
END $$;

-- source: db/functions/comments.sql
CREATE OR REPLACE FUNCTION add_comment(_actor bigint, _card_id bigint, _body text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id   bigint := authorize_card(_actor, _card_id, 'editor');
    _comment_id bigint;
BEGIN
    INSERT INTO comments (card_id, author_id, body) VALUES (_card_id, _actor, _body) RETURNING id INTO _comment_id;
    PERFORM deliver_mentions(_comment_id, _board_id);
    RETURN _comment_id;
END $$;

CREATE OR REPLACE FUNCTION edit_comment(_actor bigint, _comment_id bigint, _body text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := (SELECT c.board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id);
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor', 'comment');
    UPDATE comments SET body = _body, edited_at = clock_timestamp() WHERE id = _comment_id AND author_id = _actor;
    IF NOT FOUND THEN
        RAISE 'Only its author can edit a comment.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM deliver_mentions(_comment_id, _board_id);
END $$;

-- Authors delete their own comments, and owners anyone's.
CREATE OR REPLACE FUNCTION delete_comment(_actor bigint, _comment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _needs    board_role;
BEGIN
    SELECT c.board_id, CASE WHEN author_id = _actor THEN 'editor' ELSE 'owner' END INTO _board_id, _needs
    FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    PERFORM authorize(_actor, _board_id, _needs, 'comment');
    DELETE FROM comments WHERE id = _comment_id;
END $$;

-- Tells each member whose @handle is in the comment, outside code, once.
CREATE OR REPLACE FUNCTION deliver_mentions(_comment_id bigint, _board_id bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO inbox_items (user_id, card_id, comment_id, actor_id)
    SELECT DISTINCT u.id, c.card_id, c.id, c.author_id
    FROM comments c
    CROSS JOIN regexp_matches(
        regexp_replace(c.body, '`[^`]*`', ' ', 'g'), '(?<![A-Za-z0-9/])@(' || handle_pattern() || ')', 'g'
    ) AS mention
    JOIN users u ON u.handle = rtrim(fold_text(mention[1]), '-')
    JOIN members m ON m.board_id = _board_id AND m.user_id = u.id
    WHERE c.id = _comment_id AND u.id <> c.author_id
    ON CONFLICT DO NOTHING
$$;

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

-- source: db/functions/count_cards.sql
-- Exact counts of the cards that pass a filter, for every column in sight.
CREATE OR REPLACE FUNCTION count_cards(_board_id bigint, _filter jsonb)
RETURNS TABLE (column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF _filter = '{}' THEN
        RETURN QUERY SELECT id, card_count::bigint FROM columns WHERE board_id = _board_id AND archived_at IS NULL;
        RETURN;
    END IF;
    RETURN QUERY EXECUTE format(
        'SELECT id, coalesce(matches.cards, 0)
         FROM unnest($1) AS id
         LEFT JOIN (
             SELECT m.column_id, count(*) AS cards FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
             WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY m.column_id
         ) matches ON matches.column_id = id', card_filter(_board_id, _filter)
    ) USING open_column_ids(_board_id);
END $$;

-- The same for each swimlane that has cards. A card is in the lane of each of its
-- labels or assignees, or of its parent, or with none in lane 0.
CREATE OR REPLACE FUNCTION count_lane_cards(_board_id bigint, _filter jsonb, _kind text)
RETURNS TABLE (lane_id bigint, column_id bigint, cards bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT coalesce(%s, 0), m.column_id, count(*)
         FROM memberships m LEFT JOIN cards c ON c.id = m.card_id %s
         WHERE m.column_id = ANY ($1) AND m.left_at IS NULL AND %s GROUP BY 1, 2 ORDER BY 1, 2',
        CASE _kind WHEN 'label' THEN 'lane.label_id' WHEN 'assignee' THEN 'lane.user_id' ELSE 'c.parent_id' END,
        CASE _kind
            WHEN 'label' THEN 'LEFT JOIN card_labels lane ON lane.card_id = m.card_id AND lane.board_id = $2'
            WHEN 'assignee' THEN 'LEFT JOIN card_assignees lane ON lane.card_id = m.card_id AND lane.board_id = $2'
        END,
        card_filter(_board_id, _filter)
    ) USING open_column_ids(_board_id), _board_id;
END $$;

CREATE OR REPLACE FUNCTION open_column_ids(_board_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND archived_at IS NULL)
$$;

-- source: db/functions/count_tasks.sql
-- Counts Markdown's task list items, at any depth, outside code and HTML comments. It is here,
-- and not with the real parser in Go, so that the count holds for every writer.
CREATE OR REPLACE FUNCTION count_tasks(_markdown text, OUT done integer, OUT total integer) LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _line    text;
    _text    text;    -- the line, after its indent and quote marks
    _indent  integer;
    _in_list boolean := false;
    _closer  text;    -- the pattern that ends the fence or comment that is open
    _mark    text;
BEGIN
    done := 0;
    total := 0;
    IF _markdown !~ '\[[ xX]\]' THEN
        RETURN;
    END IF;

    FOREACH _line IN ARRAY string_to_array(replace(replace(_markdown, E'\r', ''), E'\t', '    '), E'\n') LOOP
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
            total := total + (rtrim(left(_text, 4)) IN ('[ ]', '[x]', '[X]'))::integer;
            done := done + (rtrim(left(_text, 4)) IN ('[x]', '[X]'))::integer;
        END IF;
        _closer := CASE
            WHEN starts_with(_text, '~~~') THEN '^~*' || left(substring(_text FROM '^~+'), 50) || ' *$'
            WHEN starts_with(_text, '```') THEN '^`*' || left(substring(_text FROM '^(`+)[^`]*$'), 50) || ' *$'
            WHEN starts_with(_text, '<!--') AND strpos(_text, '-->') = 0 THEN '-->'
        END;
    END LOOP;
END $$;

-- source: db/functions/create_card.sql
CREATE OR REPLACE FUNCTION create_card(
    _actor bigint, _column_id bigint, _title text, _description text DEFAULT '',
    _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_column(_actor, _column_id, 'editor');
    _position bigint := find_position(_column_id, NULL, _before_id, _after_id);
    _card_id  bigint;
BEGIN
    INSERT INTO cards (board_id, number, title, description, saved_by)
    VALUES (_board_id, next_card_number(_board_id), _title, _description, _actor)
    RETURNING id INTO _card_id;

    INSERT INTO memberships (board_id, column_id, card_id, position, moved_by)
    VALUES (_board_id, _column_id, _card_id, _position, _actor);
    RETURN _card_id;
END $$;

CREATE OR REPLACE FUNCTION next_card_number(_board_id bigint) RETURNS bigint LANGUAGE sql AS $$
    UPDATE boards SET last_card_number = last_card_number + 1 WHERE id = _board_id RETURNING last_card_number
$$;

-- source: db/functions/credentials.sql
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

-- source: db/functions/edit_card.sql
-- Applies the fields present in _patch, where null clears. The version is checked by
-- the statement that writes, so no edit can slip in between. Returns false if the card
-- is at none of _versions; null accepts any.
CREATE OR REPLACE FUNCTION edit_card(_actor bigint, _card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _new      cards;
    _accepted boolean;
BEGIN
    IF _patch ? 'share' AND _patch - '{share,version,merge}'::text[] = '{}' THEN
        -- A share alone asks nothing of this board but that the actor can see the card.
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
        RETURN _versions IS NULL OR EXISTS (SELECT FROM cards WHERE id = _card_id AND version = ANY (_versions));
    END IF;

    PERFORM authorize_card(_actor, _card_id, 'editor');
    _new := jsonb_populate_record(NULL::cards, _patch);

    WITH accepted AS (
        SELECT coalesce(_new.title, title) AS title,
               CASE WHEN _patch ? 'description' THEN coalesce(_new.description, '') ELSE description END AS description,
               CASE WHEN _patch ? 'due_date' THEN _new.due_date ELSE due_date END AS due_date,
               CASE WHEN _patch ? 'estimate' THEN _new.estimate ELSE estimate END AS estimate,
               -- A reason blocks the card, and unblocking drops the reason.
               coalesce(_new.blocked, blocked OR coalesce(_new.blocked_reason, '') <> '') AS blocked,
               CASE WHEN _patch ? 'blocked_reason' OR NOT _new.blocked THEN coalesce(_new.blocked_reason, '') ELSE blocked_reason END AS reason
        FROM cards
        WHERE id = _card_id AND (_versions IS NULL OR version = ANY (_versions))
        FOR NO KEY UPDATE
    ), written AS (
        UPDATE cards c
        SET (title, description, due_date, estimate, blocked, blocked_reason) = (a.title, a.description, a.due_date, a.estimate, a.blocked, a.reason)
        FROM accepted a
        WHERE c.id = _card_id AND (c.title, c.description, c.due_date, c.estimate, c.blocked, c.blocked_reason)
            IS DISTINCT FROM (a.title, a.description, a.due_date, a.estimate, a.blocked, a.reason)
    )
    SELECT EXISTS (SELECT FROM accepted) INTO _accepted;
    IF NOT _accepted THEN
        RETURN false;
    END IF;

    IF _patch ? 'parent_id' THEN
        PERFORM set_parent(_actor, _card_id, _new.parent_id);
    END IF;
    IF _patch ? 'share' THEN
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
    END IF;
    RETURN true;
END $$;

-- source: db/functions/enqueue_job.sql
-- Adds a background job if this transaction commits. _kind and _args are the Kind and the JSON of
-- the type given to jobs.Handle. It reads nothing, so serializable writers never conflict over the queue.
CREATE OR REPLACE FUNCTION enqueue_job(_kind text, _args jsonb, _not_before timestamptz DEFAULT now())
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO river.river_job (kind, args, scheduled_at) VALUES (_kind, _args, _not_before);
END $$;

-- source: db/functions/evict_lock_holders.sql
-- Ends the sessions that keep these boards locked, or every board, while they wait on an instance that
-- has fallen silent. PostgreSQL's idle timeouts would miss one that has been sent half a batch, or
-- cannot send its answer. Returns how many there were.
CREATE OR REPLACE FUNCTION evict_lock_holders(_board_ids bigint[], _silence interval) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _keys   bigint[] := ARRAY(SELECT hashtextextended(lock_salt, id) FROM secrets, unnest(_board_ids || 0::bigint) AS id WHERE only_row);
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

-- source: db/functions/find_position.sql
-- Where a card goes when dropped before or after an anchor, or at the end with neither.
-- A card that is already there gets the position it has. _card_id is null for a new card.
CREATE OR REPLACE FUNCTION find_position(_column_id bigint, _card_id bigint, _before_id bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap    constant bigint := 1 << 20;
    _bound  constant bigint := 1::bigint << 53;
    _anchor memberships;
    _lower  memberships;
    _upper  memberships;
    _position bigint;
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    END IF;
    IF coalesce(_before_id, _after_id) IS NOT NULL THEN
        SELECT * INTO _anchor FROM memberships WHERE card_id = coalesce(_before_id, _after_id) AND left_at IS NULL;
        IF _anchor.column_id IS DISTINCT FROM _column_id THEN
            RAISE 'The card to drop beside is not in that column.' USING ERRCODE = 'LW006';
        END IF;
    END IF;

    IF _after_id IS NOT NULL THEN
        _lower := _anchor;
        SELECT * INTO _upper FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL AND (position, card_id) > (_lower.position, _lower.card_id)
        ORDER BY position, card_id LIMIT 1;
    ELSE
        _upper := _anchor;
        SELECT * INTO _lower FROM memberships
        WHERE column_id = _column_id AND left_at IS NULL
          AND (position, card_id) < (coalesce(_upper.position, _bound), coalesce(_upper.card_id, 0))
        ORDER BY position DESC, card_id DESC LIMIT 1;
    END IF;

    _position := CASE
        WHEN _lower.card_id = _card_id THEN _lower.position
        WHEN _upper.card_id = _card_id THEN _upper.position
        WHEN _upper.id IS NULL THEN coalesce(_lower.position, 0) + _gap
        WHEN _lower.id IS NULL THEN _upper.position - _gap
        WHEN _upper.position - _lower.position > 1 THEN _lower.position + (_upper.position - _lower.position) / 2
    END;
    IF abs(_position) < _bound THEN
        RETURN _position;
    END IF;
    RETURN make_room(_column_id, _card_id, coalesce(_lower.position, -_bound), coalesce(_lower.card_id, 0));
END $$;

-- source: db/functions/fold_text.sql
-- The form in which text is searched and sorted: one letter case, no accents, and
-- plain forms of ligatures and full-width letters. ICU does the case folding, so the
-- result does not depend on the database's locale.
-- Cards store the result: a migration that changes this must refresh them.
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

-- source: db/functions/identities.sql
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
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;

-- It cannot replace an identity, or an old password would be a way round the provider.
CREATE OR REPLACE FUNCTION connect_by_password(_issuer text, _subject text, _user_id bigint, _hash_digest bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_password(_user_id, _hash_digest);
    INSERT INTO identities (issuer, subject, user_id)
    SELECT _issuer, _subject, _user_id EXCEPT SELECT issuer, subject, user_id FROM identities WHERE user_id = _user_id;
END $$;

-- Leaves the identity as the account's only way in. Taking it from a deactivated account is how an admin
-- mends a second account that was made by mistake.
CREATE OR REPLACE FUNCTION connect_by_reset_link(_issuer text, _subject text, _secret_hash bytea)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_id bigint := use_reset_link(_secret_hash, _password_hash => '');
BEGIN
    DELETE FROM identities i USING users u
    WHERE i.issuer = _issuer AND i.subject = _subject AND u.id = i.user_id AND u.deactivated_at IS NOT NULL;
    INSERT INTO identities (issuer, subject, user_id) VALUES (_issuer, _subject, _user_id);
END $$;

-- Returns the session.
CREATE OR REPLACE FUNCTION sign_on(_issuer text, _subject text, _secret_hash bytea, _lifetime interval)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _user       users;
    _session_id bigint;
BEGIN
    SELECT * INTO _user FROM users WHERE id = (SELECT user_id FROM identities WHERE issuer = _issuer AND subject = _subject) FOR SHARE;
    -- A new password may have disconnected it during the wait for that lock.
    IF NOT EXISTS (SELECT FROM identities WHERE issuer = _issuer AND subject = _subject AND user_id = _user.id) THEN
        RAISE 'No account is connected to this sign-on.' USING ERRCODE = 'LW023';
    ELSIF _user.deactivated_at IS NOT NULL THEN
        RAISE 'Your account is deactivated. An admin can reactivate it.' USING ERRCODE = 'LW022';
    END IF;
    INSERT INTO credentials (user_id, secret_hash, expires_at) VALUES (_user.id, _secret_hash, clock_timestamp() + _lifetime)
    RETURNING id INTO _session_id;
    RETURN _session_id;
END $$;

-- source: db/functions/import_plans.sql
-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Else every search would read these lists, and the next edit of a card would have to empty them.
    PERFORM gin_clean_pending_list('cards_title_trigrams'), gin_clean_pending_list('cards_text_trigrams');
    ANALYZE (SKIP_LOCKED) cards, memberships, card_labels, card_assignees, comments, card_changes, child_links, rollups;
END $$;

-- Run after each batch of cards. While that table is small, any index that starts with board_id
-- looks as good for checking a foreign key, and such a plan would now read the whole board for
-- every row. The new plans are generic, since the statistics take this board to be empty.
CREATE OR REPLACE FUNCTION import_replan() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL plan_cache_mode = force_generic_plan;
    DISCARD PLANS;
END $$;

-- source: db/functions/import_shares.sql
-- Pins the shares of imported children all at once: one at a time, each would make the others give way.
CREATE OR REPLACE FUNCTION import_shares(_card_ids bigint[], _shares smallint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[] := ARRAY(SELECT DISTINCT parent_id FROM child_links WHERE card_id = ANY (_card_ids));
BEGIN
    UPDATE child_links l SET share = pinned.share, share_pinned = true
    FROM unnest(_card_ids, _shares) AS pinned (card_id, share) WHERE l.card_id = pinned.card_id;
    PERFORM rebalance_shares(id) FROM unnest(_parent_ids) AS id;
    PERFORM roll_up(_parent_ids);
END $$;

-- source: db/functions/invitations.sql
CREATE OR REPLACE FUNCTION create_invitation(_credential_id bigint, _secret_hash bytea, _board_id bigint, _role board_role)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _actor         bigint := authorize_admin_session(_credential_id);
    _invitation_id bigint;
BEGIN
    IF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'owner');
    END IF;
    INSERT INTO invitations (secret_hash, invited_by, board_id, role) VALUES (_secret_hash, _actor, _board_id, _role)
    RETURNING id INTO _invitation_id;
    RETURN _invitation_id;
END $$;

CREATE OR REPLACE FUNCTION withdraw_invitation(_credential_id bigint, _invitation_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_admin_session(_credential_id);
    DELETE FROM invitations WHERE id = _invitation_id;
    IF NOT FOUND THEN
        RAISE 'There is no such invitation.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- Uses up the invitation, and returns the new user.
CREATE OR REPLACE FUNCTION accept_invitation(_secret_hash bytea, _email text, _name text, _password_hash text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _invitation record;
    _user_id    bigint;
BEGIN
    SELECT * INTO _invitation FROM open_invitations WHERE secret_hash = _secret_hash;
    IF NOT FOUND THEN
        RAISE 'This link has been used, withdrawn or has expired. Ask for a new one.' USING ERRCODE = 'LW010';
    END IF;
    DELETE FROM invitations WHERE id = _invitation.id;

    _user_id := create_user(_email, _name, _password_hash, _is_admin => _invitation.invited_by IS NULL);
    IF _invitation.board_id IS NOT NULL THEN
        INSERT INTO members (board_id, user_id, role) VALUES (_invitation.board_id, _user_id, _invitation.role);
    END IF;
    RETURN _user_id;
END $$;

-- For someone who turns out to have an account. The invitation is used up only if it puts them on a board.
CREATE OR REPLACE FUNCTION join_invited_board(_secret_hash bytea, _user_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO members (board_id, user_id, role)
    SELECT i.board_id, u.id, i.role FROM open_invitations i, users u
    WHERE i.secret_hash = _secret_hash AND i.board_id IS NOT NULL AND u.id = _user_id AND u.deactivated_at IS NULL
    ON CONFLICT DO NOTHING;
    IF FOUND THEN
        DELETE FROM invitations WHERE secret_hash = _secret_hash;
    END IF;
END $$;

-- source: db/functions/labels.sql
CREATE OR REPLACE FUNCTION create_label(_actor bigint, _board_id bigint, _name text, _color label_color DEFAULT 'gray')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _label_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO labels (board_id, name, color) VALUES (_board_id, _name, _color) RETURNING id INTO _label_id;
    RETURN _label_id;
END $$;

-- Applies the fields present in _patch.
CREATE OR REPLACE FUNCTION edit_label(_actor bigint, _label_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM labels WHERE id = _label_id), 'editor', 'label');
    UPDATE labels l SET (name, color) = (SELECT name, color FROM jsonb_populate_record(l, _patch)) WHERE id = _label_id;
END $$;

CREATE OR REPLACE FUNCTION delete_label(_actor bigint, _label_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM labels WHERE id = _label_id), 'editor', 'label');
    DELETE FROM labels WHERE id = _label_id;
END $$;

-- source: db/functions/leases.sql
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
    SELECT u.id, u.name, u.handle INTO _holder
    FROM leases l JOIN users u ON u.id = l.holder_id
    WHERE l.canvas_id = _canvas_id AND l.expires_at > clock_timestamp();
    IF FOUND THEN
        RAISE '% is editing this canvas.', _holder.name USING ERRCODE = 'LW013', DETAIL = jsonb_build_object('holder', _holder);
    END IF;
END $$;

-- source: db/functions/list_cards.sql
-- Callers have already checked that the user may see the board. In each query the
-- planner drops the join to cards when nothing reads c.

-- The ids of a column's next cards after (_after_key, _after_id), in order.
CREATE OR REPLACE FUNCTION page_card_ids(
    _board_id bigint, _column_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _order text := CASE _sort
        WHEN 'manual' THEN 'm.position, m.card_id'
        WHEN 'due' THEN 'coalesce(c.due_date, ''infinity''), c.id'
        WHEN 'created' THEN 'c.created_at, c.id'
        WHEN 'title' THEN 'c.title_key, c.id'
    END;
    _ids bigint[];
BEGIN
    -- Opening a board is common enough to deserve a plan that is kept.
    IF _filter = '{}' AND _sort = 'manual' AND _after_id IS NULL THEN
        RETURN ARRAY(
            SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL
            ORDER BY position, card_id LIMIT _limit
        );
    END IF;

    EXECUTE format(
        'SELECT ARRAY(
            SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
            WHERE m.column_id = %s AND m.left_at IS NULL AND %s ORDER BY %s LIMIT %s
        )',
        _column_id,
        concat_ws(' AND ',
            card_filter(_board_id, _filter),
            CASE WHEN _sort <> 'manual' THEN format('c.board_id = %s AND c.archived_at IS NULL', _board_id) END,
            CASE WHEN _after_id IS NOT NULL THEN format('(%s) > (%L, %s)', _order, _after_key, _after_id) END),
        _order, _limit
    ) INTO _ids;
    RETURN _ids;
END $$;

-- Those of _card_ids that are on the board, in sight, and pass the filter.
CREATE OR REPLACE FUNCTION matching_card_ids(_board_id bigint, _card_ids bigint[], _filter jsonb)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _ids bigint[] := ARRAY(
        SELECT m.card_id FROM memberships m JOIN columns col ON col.id = m.column_id
        WHERE m.card_id = ANY (_card_ids) AND m.left_at IS NULL AND col.board_id = _board_id AND col.archived_at IS NULL
        ORDER BY m.card_id
    );
BEGIN
    IF _filter <> '{}' THEN
        EXECUTE format(
            'SELECT ARRAY(
                SELECT m.card_id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
                WHERE m.card_id = ANY ($1) AND m.left_at IS NULL AND %s ORDER BY m.card_id
            )', card_filter(_board_id, _filter)
        ) INTO _ids USING _ids;
    END IF;
    RETURN _ids;
END $$;

-- source: db/functions/lock_boards.sql
-- These are connection-level locks, so take them before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.

CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _salt     text := (SELECT lock_salt FROM secrets WHERE only_row);
    _board_id bigint;
BEGIN
    PERFORM replan_if_grown();
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(_salt, _board_id));
    END LOOP;
    -- Every writer shares this one, last, so that none waits for a board while holding it.
    PERFORM pg_advisory_lock_shared(hashtextextended(_salt, 0)), set_config('laneway.locked', _board_ids::text, false);
END $$;

-- Unrelated boards can abort each other, since they share index pages. After lock_boards,
-- this waits for all other writers to finish, so that one who keeps losing gets a turn alone.
-- New writers queue behind that wait, so it gives up quickly, and returns false.
CREATE OR REPLACE FUNCTION lock_out_other_writers() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _key bigint := (SELECT hashtextextended(lock_salt, 0) FROM secrets WHERE only_row);
BEGIN
    PERFORM pg_advisory_unlock_shared(_key);
    BEGIN
        SET LOCAL lock_timeout = '250ms';
        PERFORM pg_advisory_lock(_key);
        RETURN true;
    EXCEPTION WHEN lock_not_available THEN
        PERFORM pg_advisory_lock_shared(_key);
        RETURN false;
    END;
END $$;

-- A card can change boards or parents while a write waits for its locks. This stops a write
-- that reaches further than it locked, naming the board, so that it can start again.
-- Writers that take no locks, such as psql, are let through.
CREATE OR REPLACE FUNCTION check_locked(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _locked bigint[] := nullif(current_setting('laneway.locked', true), '');
BEGIN
    IF _locked <> '{}' AND _board_id <> ALL (_locked) THEN
        RAISE '%', _board_id USING ERRCODE = 'LW000';
    END IF;
END $$;

-- source: db/functions/make_room.sql
-- Spreads out the cards around the spot just after (_position, _after_id), and returns
-- the position left free there. The window doubles until it can be made sparse, so the
-- cost follows the crowding and not the length of the column.
CREATE OR REPLACE FUNCTION make_room(_column_id bigint, _moving_id bigint, _position bigint, _after_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _gap     constant bigint := 1 << 20;
    _bound   constant bigint := 1::bigint << 53;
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
    PERFORM set_config('laneway.making_room', 'on', true); -- so that webhooks take none of these for a move
    UPDATE memberships m
    SET position = _spot + spread.distance * _step
    FROM (
        SELECT id, -n AS distance FROM unnest(_below) WITH ORDINALITY AS below (id, n)
        UNION ALL
        SELECT id, n FROM unnest(_above) WITH ORDINALITY AS above (id, n)
    ) spread
    WHERE m.card_id = spread.id AND m.left_at IS NULL AND m.position <> _spot + spread.distance * _step;
    PERFORM set_config('laneway.making_room', '', true);

    -- The moving card has changed places, so it must not keep its position by coincidence.
    RETURN _spot + (EXISTS (SELECT FROM memberships WHERE card_id = _moving_id AND left_at IS NULL AND position = _spot))::integer;
END $$;

-- source: db/functions/members.sql
CREATE OR REPLACE FUNCTION set_member(_actor bigint, _board_id bigint, _user_id bigint, _role board_role)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    INSERT INTO members (board_id, user_id, role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET role = _role WHERE members.role <> _role;
END $$;

-- Anyone may leave; only an owner removes others.
CREATE OR REPLACE FUNCTION remove_member(_actor bigint, _board_id bigint, _user_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, CASE WHEN _user_id = _actor THEN 'viewer' ELSE 'owner' END::board_role,
                      _even_if_archived => true);
    DELETE FROM members WHERE board_id = _board_id AND user_id = _user_id;
    IF NOT FOUND THEN
        RAISE 'There is no such member.' USING ERRCODE = 'LW001';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION is_active_owner(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM members m JOIN users u ON u.id = m.user_id
        WHERE m.board_id = _board_id AND m.user_id = _user_id AND m.role = 'owner' AND u.deactivated_at IS NULL
    )
$$;

CREATE OR REPLACE FUNCTION keep_an_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = OLD.board_id)
       AND NOT EXISTS (SELECT FROM members WHERE board_id = OLD.board_id AND role = 'owner' AND is_active_owner(user_id, board_id)) THEN
        RAISE 'A board needs an active owner. Make someone else an owner first.' USING ERRCODE = 'LW007';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_owner AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION keep_an_owner();

-- source: db/functions/move_card.sql
-- Last write wins: a move names a neighbour, needs no version, and raises none.
CREATE OR REPLACE FUNCTION move_card(
    _actor bigint, _card_id bigint, _column_id bigint, _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor');
    _to_board   bigint;
    _position   bigint;
    _now        timestamptz;
BEGIN
    SELECT board_id INTO _to_board FROM columns WHERE id = _column_id AND archived_at IS NULL;
    IF _to_board IS DISTINCT FROM _from_board THEN
        _to_board := authorize_column(_actor, _column_id, 'editor');
    END IF;
    _position := find_position(_column_id, _card_id, _before_id, _after_id);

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

-- The card takes a new number, leaves its labels and notes, and keeps only the assignees who are members there too.
CREATE OR REPLACE FUNCTION change_card_board(_card_id bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_labels WHERE card_id = _card_id;
    DELETE FROM card_notes WHERE card_id = _card_id;
    DELETE FROM card_assignees a
    WHERE a.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = a.user_id);

    -- One statement, so that the assignees' keys are checked with the card already moved.
    WITH assignees AS (UPDATE card_assignees SET board_id = _board_id WHERE card_id = _card_id)
    UPDATE cards SET board_id = _board_id, number = next_card_number(_board_id) WHERE id = _card_id;
END $$;

-- source: db/functions/notes.sql
-- Returns the note's board.
CREATE OR REPLACE FUNCTION authorize_note(
    _actor bigint, _note_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived FROM notes WHERE id = _note_id;
    RETURN authorize_item(_actor, _board_id, _needs, 'note', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION create_note(_actor bigint, _board_id bigint, _title text, _body text DEFAULT '')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _note_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO notes (board_id, title, body, saved_by) VALUES (_board_id, _title, _body, _actor) RETURNING id INTO _note_id;
    RETURN _note_id;
END $$;

-- Null leaves the title or the body alone. Returns false if the note is not at _version.
CREATE OR REPLACE FUNCTION save_note(_actor bigint, _note_id bigint, _version bigint, _title text, _body text)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'editor');
    UPDATE notes SET title = coalesce(_title, title), body = coalesce(_body, body) WHERE id = _note_id AND version = _version;
    RETURN FOUND;
END $$;

-- A foreign key refuses a card from another board.
CREATE OR REPLACE FUNCTION set_note_linked(_actor bigint, _note_id bigint, _card_id bigint, _linked boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_note(_actor, _note_id, 'editor');
BEGIN
    IF _linked THEN
        INSERT INTO card_notes (board_id, card_id, note_id) VALUES (_board_id, _card_id, _note_id) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM card_notes WHERE card_id = _card_id AND note_id = _note_id;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION set_note_archived(_actor bigint, _note_id bigint, _archived boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'editor', _even_if_archived => true);
    UPDATE notes SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _note_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

CREATE OR REPLACE FUNCTION delete_note(_actor bigint, _note_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_note(_actor, _note_id, 'owner', _even_if_archived => true);
    DELETE FROM notes WHERE id = _note_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the note before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;

-- source: db/functions/parent.sql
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
    ELSIF NOT EXISTS (SELECT FROM cards c JOIN members m USING (board_id) WHERE c.id = _parent_id AND m.user_id = _actor) THEN
        RAISE 'A share needs the editor role on the parent''s board.' USING ERRCODE = 'LW002';
    ELSE
        PERFORM set_share(_actor, _parent_id, _card_id, _share);
    END IF;
END $$;

-- source: db/functions/passwords.sql
-- Also closes every other way in, since whoever knew the old password could have opened it.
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
    PERFORM hold_password(_user_id, sha256(convert_to(_old_hash, 'UTF8')));
    PERFORM set_password(_user_id, _new_hash,
        _credential_id || ARRAY(SELECT id FROM api_tokens WHERE user_id = _user_id AND _keep_api_tokens));
END $$;

-- Locks a user whose password was checked a moment ago, unless it has been replaced since.
CREATE OR REPLACE FUNCTION hold_password(_user_id bigint, _hash_digest bytea) RETURNS void LANGUAGE plpgsql AS $$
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
    IF NOT hold_user(_user_id) THEN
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
    PERFORM hold_user(user_id) FROM reset_links WHERE secret_hash = _secret_hash;
    _user_id := user_of_reset_link(_secret_hash);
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

-- source: db/functions/presence.sql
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

-- source: db/functions/replan.sql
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
        FROM unnest('{columns, cards, memberships, child_links, rollups, card_labels, card_assignees}'::regclass[]) AS name
    );
    IF _sizes IS DISTINCT FROM current_setting('laneway.planned_at', true) THEN
        DISCARD PLANS;
        PERFORM set_config('laneway.planned_at', _sizes, false);
    END IF;
END $$;

-- source: db/functions/revisions.sql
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
    NEW.saved_by_name := NULL;
    NEW.saved_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, description ON cards
    FOR EACH ROW WHEN ((OLD.title, OLD.description) <> (NEW.title, NEW.description)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, body ON notes
    FOR EACH ROW WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, scene ON canvases
    FOR EACH ROW WHEN ((OLD.title, OLD.scene) <> (NEW.title, NEW.scene)) EXECUTE FUNCTION keep_revision();

-- source: db/functions/roll_up.sql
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

-- Returns the parents of the links that changed. A dropped child is left out, and so is
-- one that was archived unfinished.
CREATE OR REPLACE FUNCTION refresh_links(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH fresh AS (
        SELECT s.id, verdict.counted,
               CASE WHEN verdict.counted THEN s.progress ELSE 0 END AS progress,
               CASE WHEN verdict.counted THEN coalesce(s.estimate, s.estimate_total) ELSE 0 END AS size
        FROM card_summaries s
        CROSS JOIN LATERAL (
            SELECT s.column_kind <> 'dropped' AND (s.archived_at IS NULL OR s.column_kind = 'done' OR s.progress = 100) AS counted
        ) verdict
        WHERE s.id = ANY (_card_ids)
    ), changed AS (
        UPDATE child_links l SET counted = f.counted, progress = f.progress, size = f.size
        FROM fresh f
        WHERE l.card_id = f.id AND (l.counted, l.progress, l.size) <> (f.counted, f.progress, f.size)
        RETURNING l.parent_id
    )
    SELECT ARRAY(SELECT DISTINCT parent_id FROM changed) INTO _parent_ids;
    RETURN _parent_ids;
END $$;

-- Makes these cards' links follow their parent_id, and returns their old and new parents.
-- A new link adds nothing until roll_up fills it in. The settings are for writers other than
-- the server, whose plans might scan child_links once for each parent while it fills.
CREATE OR REPLACE FUNCTION relink(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _old_parents bigint[];
    _new_parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL);
BEGIN
    WITH removed AS (DELETE FROM child_links WHERE card_id = ANY (_card_ids) RETURNING parent_id)
    SELECT ARRAY(SELECT DISTINCT parent_id FROM removed) INTO _old_parents;
    DELETE FROM rollups WHERE card_id = ANY (_old_parents) AND children = 0;
    PERFORM rebalance_shares(id) FROM unnest(_old_parents) AS id;

    INSERT INTO rollups (card_id) SELECT unnest(_new_parents) ON CONFLICT DO NOTHING;
    INSERT INTO child_links (card_id, parent_id) SELECT id, parent_id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL;
    PERFORM rebalance_shares(id, _has_newcomer => true) FROM unnest(_new_parents) AS id;

    RETURN _old_parents || _new_parents;
END $$;

-- source: db/functions/rollup_sums.sql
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
    PERFORM announce_by_id(_parent_ids);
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

-- source: db/functions/search_cards.sql
-- The best matches on the user's boards: by number or old key, then in the title, then anywhere,
-- then by the start of an old key, and newest first within each. Archived boards are left out, but not archived cards.
-- Each tier stops at the limit, so a common word costs no more than a rare one.
CREATE OR REPLACE FUNCTION search_card_ids(_user_id bigint, _query text, _limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_ids bigint[] := ARRAY(
        SELECT b.id FROM members m JOIN boards b ON b.id = m.board_id WHERE m.user_id = _user_id AND b.archived_at IS NULL
    );
    _tier  text;
    _more  bigint[];
    _found bigint[] := '{}';
BEGIN
    FOREACH _tier IN ARRAY ARRAY[
        named_condition(_board_ids, _query),
        words_condition('title_key', _query),
        words_condition('search_text', _query),
        format('lower(c.old_key) LIKE %L', substr(like_pattern(lower(_query)), 2))
    ] LOOP
        EXECUTE format(
            'SELECT ARRAY(SELECT c.id FROM cards c WHERE c.board_id = ANY ($1) AND c.id <> ALL ($2) AND %s ORDER BY c.id DESC LIMIT $3)',
            _tier
        ) INTO _more USING _board_ids, _found, _limit - cardinality(_found);
        _found := _found || _more;
        EXIT WHEN cardinality(_found) = _limit;
    END LOOP;
    RETURN _found;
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
            WHERE c.board_id = $1 AND c.archived_at IS NOT NULL AND (c.archived_at, c.id) < ($2, $3) AND (%s OR %s)
            ORDER BY c.archived_at DESC, c.id DESC LIMIT $4
        )', words_condition('search_text', _query), named_condition(ARRAY[_board_id], _query)
    ) INTO _ids USING _board_id, coalesce(_before_at, 'infinity'), _before_id, _limit;
    RETURN _ids;
END $$;

-- source: db/functions/shares.sql
-- Shares belong to the parent, so they take the editor role on its board. Null gives
-- the child back to the even split.
CREATE OR REPLACE FUNCTION set_share(_actor bigint, _parent_id bigint, _card_id bigint, _share integer)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_child(_actor, _parent_id, _card_id);
    IF _share <> 100 AND (SELECT children FROM rollups WHERE card_id = _parent_id) = 1 THEN
        RAISE 'An only child''s share is always 100.' USING ERRCODE = 'LW003';
    END IF;

    UPDATE child_links SET share = coalesce(_share, share), share_pinned = _share IS NOT NULL
    WHERE card_id = _card_id AND (CASE WHEN share_pinned THEN share END) IS DISTINCT FROM _share;
    IF FOUND THEN
        PERFORM announce_by_id(ARRAY[_card_id]);
        PERFORM rebalance_shares(_parent_id, _just_set => _card_id);
        PERFORM roll_up(ARRAY[_parent_id]);
    END IF;
END $$;

-- Makes a parent's shares total 100 again. Children that nobody has touched split what
-- the pinned ones leave; pinned ones give way, in proportion, only when that cannot do it.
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

    WITH giving_way AS (
        SELECT card_id, CASE WHEN _total = _kept THEN 1 ELSE share END AS weight
        FROM unnest(_links) WHERE share_pinned AND card_id IS DISTINCT FROM _just_set
    ), running AS (
        SELECT card_id, ceil((_target - _kept) * sum(weight) OVER (ORDER BY card_id) / sum(weight) OVER ()::numeric) AS so_far
        FROM giving_way
    ), wanted AS (
        -- Rounding the running total, rather than each share, keeps the sum exact.
        SELECT card_id, so_far - coalesce(lag(so_far) OVER (ORDER BY card_id), 0) AS share FROM running
        UNION ALL
        SELECT card_id, CASE WHEN _children <= 10 THEN
            (100 - _target) / count(*) OVER () + (row_number() OVER (ORDER BY card_id) <= (100 - _target) % count(*) OVER ())::integer
        END
        FROM unnest(_links) WHERE NOT share_pinned
    ), changed AS (
        UPDATE child_links l SET share = w.share FROM wanted w
        WHERE l.card_id = w.card_id AND l.share IS DISTINCT FROM w.share
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM announce_by_id(_changed);
END $$;

-- source: db/functions/sign_in_throttle.sql
-- A failure counts against three buckets. The tight one is per account and address, so
-- that a stranger guessing from elsewhere does not readily lock the owner out.
CREATE OR REPLACE FUNCTION sign_in_buckets(_email text, _address text)
RETURNS TABLE (bucket bytea, size integer, drip interval) LANGUAGE sql IMMUTABLE AS $$
    SELECT sha256(convert_to(name, 'UTF8')), size, drip
    FROM (VALUES
        ('both ' || _address || ' ' || lower(_email), 10, interval '1 minute'),
        ('account ' || lower(_email), 100, interval '30 seconds'),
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

-- source: db/functions/signal.sql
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

-- For tables with a user_id: tells those users that their boards, cards or inbox changed.
CREATE OR REPLACE FUNCTION signal_users_of_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT DISTINCT user_id FROM changed_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_insert AFTER INSERT ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON inbox_items
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();
CREATE OR REPLACE TRIGGER signal_delete AFTER DELETE ON inbox_items
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION signal_users_of_rows();

-- source: db/functions/tag_cards.sql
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
    WITH assigned AS (
        INSERT INTO card_assignees (board_id, card_id, user_id)
        SELECT c.board_id, c.id, user_id FROM cards c, unnest(_add_assignees) AS user_id WHERE c.id = ANY (_card_ids)
        ON CONFLICT DO NOTHING
        RETURNING card_id, user_id
    )
    INSERT INTO inbox_items (user_id, card_id, actor_id)
    SELECT user_id, card_id, _actor FROM assigned WHERE user_id <> _actor;
END $$;

-- source: db/functions/time_zone.sql
CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE AS $$
    SELECT (now() AT TIME ZONE _time_zone)::date
$$;

-- Browsers still report these old names, which recent systems no longer install.
CREATE OR REPLACE FUNCTION current_zone_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('{
        "Africa/Asmera": "Africa/Asmara", "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
        "America/Catamarca": "America/Argentina/Catamarca", "America/Coral_Harbour": "America/Atikokan",
        "America/Cordoba": "America/Argentina/Cordoba", "America/Godthab": "America/Nuuk",
        "America/Indianapolis": "America/Indiana/Indianapolis", "America/Jujuy": "America/Argentina/Jujuy",
        "America/Louisville": "America/Kentucky/Louisville", "America/Mendoza": "America/Argentina/Mendoza",
        "Asia/Calcutta": "Asia/Kolkata", "Asia/Katmandu": "Asia/Kathmandu", "Asia/Rangoon": "Asia/Yangon",
        "Asia/Saigon": "Asia/Ho_Chi_Minh", "Atlantic/Faeroe": "Atlantic/Faroe", "Europe/Kiev": "Europe/Kyiv",
        "Pacific/Enderbury": "Pacific/Kanton", "Pacific/Ponape": "Pacific/Pohnpei", "Pacific/Truk": "Pacific/Chuuk"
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

-- source: db/functions/touched_boards.sql
-- The boards that a write naming these things can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of a board that is named or whose column is. Of the board, label, comment,
-- note and canvas, a write names at most one.
CREATE OR REPLACE FUNCTION touched_boards(
    _actor bigint, _board_id bigint, _column_ids bigint[], _card_ids bigint[],
    _label_id bigint, _comment_id bigint, _note_id bigint, _canvas_id bigint, _trees boolean
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _boards bigint[];
    _linked bigint[];
BEGIN
    -- Each query costs more to start than to run, so only those that are needed are started.
    IF _label_id <> 0 THEN
        SELECT board_id INTO _board_id FROM labels WHERE id = _label_id;
    ELSIF _comment_id <> 0 THEN
        SELECT c.board_id INTO _board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    ELSIF _note_id <> 0 THEN
        SELECT board_id INTO _board_id FROM notes WHERE id = _note_id;
    ELSIF _canvas_id <> 0 THEN
        SELECT board_id INTO _board_id FROM canvases WHERE id = _canvas_id;
    END IF;

    _boards := ARRAY(
        SELECT board_id FROM members
        WHERE user_id = _actor AND board_id = ANY (
            _board_id || ARRAY(SELECT board_id FROM cards WHERE id = ANY (_card_ids))
                      || ARRAY(SELECT board_id FROM columns WHERE id = ANY (_column_ids)))
        ORDER BY board_id);
    _linked := nullif(ARRAY(
        SELECT id FROM cards WHERE id = ANY (_card_ids) AND (parent_id IS NOT NULL OR _trees) AND board_id = ANY (_boards)), '{}');

    IF _trees THEN
        _linked := with_relatives(CASE WHEN _card_ids IS NULL THEN cards_linked_elsewhere(_boards) ELSE _linked END);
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

-- source: db/functions/tracker_cards.sql
-- What a pass does to cards, after hold_tracker. _fields is {title, body, closed, labels},
-- and _colors gives the colour for each label that the board may lack.

CREATE OR REPLACE FUNCTION add_synced_card(_board_id bigint, _fields jsonb, _colors jsonb, _created_at timestamptz, _closed_at timestamptz)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _started timestamptz := clock_timestamp();
    _closed  boolean := _fields -> 'closed';
    _card_id bigint;
BEGIN
    INSERT INTO cards (board_id, number, title, description, saved_by_name, created_at)
    VALUES (_board_id, next_card_number(_board_id), _fields ->> 'title', _fields ->> 'body', 'GitHub',
            date_trunc('milliseconds', least(_created_at, _started)))
    RETURNING id INTO _card_id;
    -- An issue that arrives closed was not finished just now, and must not count as if it was.
    PERFORM place_synced_card(_board_id, _card_id, _closed, least(_closed_at, _started), _history_missing => _closed);
    IF _fields -> 'labels' -> 0 IS NOT NULL THEN
        PERFORM label_synced_card(_board_id, _card_id, _fields -> 'labels', _colors);
        PERFORM credit_github(_card_id, _started);
    END IF;
    RETURN _card_id;
END $$;

-- _clashes lists {field, lost, won}, for the card's history.
CREATE OR REPLACE FUNCTION edit_synced_card(_board_id bigint, _card_id bigint, _fields jsonb, _colors jsonb, _clashes jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _started timestamptz := clock_timestamp();
    _closed  boolean := _fields -> 'closed';
    _left_at timestamptz;
BEGIN
    INSERT INTO card_changes (card_id, board_id, field, old_value, new_value)
    SELECT _card_id, _board_id, field || '_clash', lost, won
    FROM jsonb_to_recordset(nullif(_clashes, 'null')) AS clash (field text, lost text, won text);
    IF FOUND THEN
        PERFORM announce(_board_id, ARRAY[_card_id]);
    END IF;

    UPDATE cards SET title = _fields ->> 'title', description = _fields ->> 'body'
    WHERE id = _card_id AND (title, description) <> (_fields ->> 'title', _fields ->> 'body');
    IF FOUND THEN
        UPDATE cards SET saved_by_name = 'GitHub' WHERE id = _card_id; -- keep_revision cleared it
    END IF;

    UPDATE memberships m SET left_at = greatest(clock_timestamp(), entered_at)
    WHERE card_id = _card_id AND left_at IS NULL
      AND _closed <> (SELECT kind IN ('done', 'dropped') FROM columns WHERE id = m.column_id)
    RETURNING left_at INTO _left_at;
    IF FOUND THEN
        PERFORM place_synced_card(_board_id, _card_id, _closed, _left_at, _history_missing => false);
    END IF;

    PERFORM label_synced_card(_board_id, _card_id, _fields -> 'labels', _colors);
    PERFORM credit_github(_card_id, _started);
END $$;

CREATE OR REPLACE FUNCTION place_synced_card(_board_id bigint, _card_id bigint, _closed boolean, _at timestamptz, _history_missing boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint := (SELECT CASE WHEN _closed THEN closed_column_id ELSE open_column_id END FROM trackers WHERE board_id = _board_id);
    _position  bigint := find_position(_column_id, _card_id, NULL, NULL);
BEGIN
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by_name, history_missing)
    VALUES (_board_id, _column_id, _card_id, _position, _at, 'GitHub', _history_missing);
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

-- Signs the history that the triggers have just written.
CREATE OR REPLACE FUNCTION credit_github(_card_id bigint, _since timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE card_changes SET changed_by_name = 'GitHub' WHERE card_id = _card_id AND changed_at >= _since AND changed_by IS NULL;
END $$;

-- A card's dialog shows its issue, and any problem with it.
CREATE OR REPLACE FUNCTION announce_issue_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE ON issue_links FOR EACH ROW
    WHEN (NEW.card_id IS NOT NULL AND (OLD.issue_url, OLD.problem) <> (NEW.issue_url, NEW.problem))
    EXECUTE FUNCTION announce_issue_link();

-- source: db/functions/trackers.sql
-- Connects the board, in place of any connection that it had. A pass that is running loses its lease.
CREATE OR REPLACE FUNCTION connect_tracker(
    _actor bigint, _board_id bigint, _repository_id bigint, _repository text, _sealed_token bytea,
    _open_column_id bigint, _closed_column_id bigint, _publish boolean
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    PERFORM check_tracker_columns(_board_id, _open_column_id, _closed_column_id);
    DELETE FROM trackers WHERE board_id = _board_id;
    INSERT INTO trackers (board_id, repository_id, repository, sealed_token, connected_by, open_column_id, closed_column_id, publish_after)
    SELECT id, _repository_id, _repository, _sealed_token, _actor, _open_column_id, _closed_column_id,
           CASE WHEN _publish THEN last_card_number END
    FROM boards WHERE id = _board_id;
END $$;

-- Null leaves a setting alone.
CREATE OR REPLACE FUNCTION edit_tracker(
    _actor bigint, _board_id bigint, _sealed_token bytea, _open_column_id bigint, _closed_column_id bigint, _publish boolean
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM prompt_tracker(_actor, _board_id);
    PERFORM check_tracker_columns(board_id, coalesce(_open_column_id, open_column_id), coalesce(_closed_column_id, closed_column_id))
    FROM trackers WHERE board_id = _board_id;
    UPDATE trackers t SET
        sealed_token = coalesce(_sealed_token, sealed_token),
        connected_by = CASE WHEN _sealed_token IS NULL THEN connected_by ELSE _actor END,
        paused_until = CASE WHEN _sealed_token IS NULL THEN paused_until ELSE '-infinity' END,
        open_column_id = coalesce(_open_column_id, open_column_id),
        closed_column_id = coalesce(_closed_column_id, closed_column_id),
        publish_after = CASE WHEN coalesce(_publish, publish_after IS NOT NULL) THEN coalesce(publish_after, b.last_card_number) END
    FROM boards b WHERE t.board_id = _board_id AND b.id = _board_id;
END $$;

-- Asks for a pass, which also tries again whatever GitHub refused.
CREATE OR REPLACE FUNCTION prompt_tracker(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE trackers SET asked = true WHERE board_id = _board_id;
    IF NOT FOUND THEN
        RAISE 'The board is not connected to a repository.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE issue_links SET settled_print = NULL, retry_at = 'epoch' WHERE board_id = _board_id AND problem <> '';
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION disconnect_tracker(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM trackers WHERE board_id = _board_id;
END $$;

-- A card's state is its column's kind. So a column of the wrong kind would undo each
-- change that arrives, and one whose kind is changed would close or reopen all its issues.
CREATE OR REPLACE FUNCTION check_tracker_columns(_board_id bigint, _open_column_id bigint, _closed_column_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, _open_column_id) AND archived_at IS NULL AND kind IN ('todo', 'doing')) THEN
        RAISE 'Open issues need a column of this board that is for unfinished work, and is not archived.' USING ERRCODE = 'LW003';
    ELSIF NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, _closed_column_id) AND archived_at IS NULL AND kind IN ('done', 'dropped')) THEN
        RAISE 'Closed issues need a column of this board that is for done or dropped work, and is not archived.' USING ERRCODE = 'LW003';
    END IF;
END $$;

-- Every write of a pass starts here. It renews the lease, and stops a pass that has lost it
-- or must not go on. What follows in the transaction is nobody's doing but GitHub's.
CREATE OR REPLACE FUNCTION hold_tracker(_board_id bigint, _lease text, _ttl interval) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker trackers;
BEGIN
    UPDATE trackers SET leased_until = clock_timestamp() + _ttl WHERE board_id = _board_id AND lease = _lease RETURNING * INTO _tracker;
    IF NOT FOUND THEN
        RAISE 'Another pass has taken over.' USING ERRCODE = 'LW014';
    ELSIF NOT is_active_owner(_tracker.connected_by, _board_id) THEN
        RAISE 'Whoever gave the token is no longer an owner of the board. Enter a new token.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM authorize(_tracker.connected_by, _board_id, 'owner');
    PERFORM check_tracker_columns(_board_id, _tracker.open_column_id, _tracker.closed_column_id);
    PERFORM set_config('laneway.actor', '', true);
END $$;

-- source: db/functions/tree_shape.sql
-- Refuses a cycle, or a tree more than 8 levels deep, through these newly linked cards.
CREATE OR REPLACE FUNCTION check_tree_shape(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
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
        UNION
        SELECT c.id, d.level + 1 FROM downward d JOIN cards c ON c.parent_id = d.card_id WHERE d.level <= _max_levels
    )
    SELECT EXISTS (SELECT FROM upward WHERE next_id = card_id), (SELECT max(level) FROM downward) INTO _cycle, _levels;

    IF _cycle THEN
        RAISE 'That would make a cycle: a card cannot go under itself or one of its descendants.' USING ERRCODE = 'LW011';
    ELSIF _levels > _max_levels THEN
        RAISE 'That would make the tree too deep: it can have at most % levels.', _max_levels USING ERRCODE = 'LW012';
    END IF;
END $$;

-- source: db/functions/tree_triggers.sql
-- Everything that can move a parent's figures ends in roll_up. Triggers fire in order of
-- name, so each of these runs after the announcement has locked the board's row.

CREATE OR REPLACE FUNCTION roll_up_changed_cards() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _relinked bigint[];
    _changed  bigint[] := '{}';
BEGIN
    -- EXCEPT rather than a join: these tables have no index, and the plan made for one row is kept.
    IF TG_OP = 'INSERT' THEN
        _relinked := ARRAY(SELECT id FROM new_rows WHERE parent_id IS NOT NULL);
    ELSIF TG_OP = 'DELETE' THEN
        _relinked := ARRAY(SELECT id FROM old_rows WHERE parent_id IS NOT NULL);
    ELSE
        _relinked := ARRAY(SELECT id FROM (SELECT id, parent_id FROM new_rows EXCEPT SELECT id, parent_id FROM old_rows) changed);
        _changed := ARRAY(SELECT id FROM (
            SELECT id, board_id, estimate, archived_at FROM new_rows WHERE parent_id IS NOT NULL
            EXCEPT
            SELECT id, board_id, estimate, archived_at FROM old_rows
        ) changed);
    END IF;

    IF _relinked <> '{}' THEN
        PERFORM check_tree_shape(_relinked);
        _changed := _changed || _relinked || relink(_relinked);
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
    IF TG_OP = 'INSERT' THEN
        PERFORM roll_up(ARRAY(SELECT card_id FROM new_rows n WHERE (SELECT true FROM child_links WHERE card_id = n.card_id)));
    ELSE
        PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]), roll_up(ARRAY[NEW.card_id]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_moved_cards();
-- Laneway never rewrites these, but someone in psql might. A row trigger comes before the announcement, so it makes its own.
CREATE OR REPLACE TRIGGER roll_up_update AFTER UPDATE OF card_id, column_id ON memberships
    FOR EACH ROW EXECUTE FUNCTION roll_up_moved_cards();

CREATE OR REPLACE FUNCTION roll_up_column() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM roll_up(ARRAY(SELECT card_id FROM memberships WHERE board_id = NEW.board_id AND column_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF kind, progress ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.progress) IS DISTINCT FROM (NEW.kind, NEW.progress)) EXECUTE FUNCTION roll_up_column();

CREATE OR REPLACE FUNCTION roll_up_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM roll_up(ARRAY(SELECT c.id FROM cards c JOIN rollups r ON r.card_id = c.id WHERE c.board_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF rollup ON boards
    FOR EACH ROW WHEN (OLD.rollup <> NEW.rollup) EXECUTE FUNCTION roll_up_board();

-- source: db/functions/users.sql
CREATE OR REPLACE FUNCTION create_user(_email text, _name text, _password_hash text, _is_admin boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _words   text[] := ARRAY(SELECT (regexp_matches(replace(fold_text(_name), '-', ' '), handle_pattern(), 'g'))[1]);
    _handle  text := coalesce(nullif(rtrim(left(array_to_string(_words, '-'), 40), '-'), ''), 'user');
    _user_id bigint;
BEGIN
    FOR _try IN 1..100000 LOOP
        INSERT INTO users (email, name, handle, password_hash, is_admin)
        VALUES (_email, _name, _handle || CASE WHEN _try > 1 THEN _try::text ELSE '' END, _password_hash, _is_admin)
        ON CONFLICT (handle) DO NOTHING
        RETURNING id INTO _user_id;
        EXIT WHEN FOUND;
    END LOOP;
    RETURN _user_id;
END $$;

-- ASCII letters, digits and hyphens, and the letters of other scripts: everything
-- from U+00C0 on, less the blocks of punctuation, symbols and emoji.
CREATE OR REPLACE FUNCTION handle_pattern() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]+'
$$;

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

-- source: db/functions/webhook_events.sql
-- Turns the facts that webhook_facts.sql noted into deliveries, for all the transaction's boards at once.
CREATE OR REPLACE FUNCTION record_webhook_events() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _facts      text := nullif(current_setting('laneway.facts', true), '');
    _webhook_id bigint;
BEGIN
    IF _facts IS NULL THEN
        RETURN NULL;
    END IF;
    PERFORM set_config('laneway.facts', '', true);

    FOR _webhook_id IN
        WITH by_card AS (
            SELECT (fact ->> 'board_id')::bigint AS board_id, (fact ->> 'card_id')::bigint AS card_id,
                   jsonb_agg(fact ORDER BY turn) AS facts, min(turn) AS turn
            FROM jsonb_array_elements(('[' || _facts || ']')::jsonb) WITH ORDINALITY AS noted (fact, turn)
            GROUP BY 1, 2
        ), recorded AS (
            INSERT INTO webhook_deliveries (webhook_id, event)
            SELECT w.id, e.event
            FROM by_card c
            CROSS JOIN card_webhook_events(c.board_id, c.card_id, c.facts) WITH ORDINALITY AS e (event, turn)
            -- The lock passes over a webhook that is just being deleted, which would fail the write.
            CROSS JOIN LATERAL (SELECT id FROM webhooks WHERE board_id = c.board_id AND NOT paused FOR KEY SHARE) w
            ORDER BY c.turn, e.turn
            RETURNING webhook_id
        )
        SELECT DISTINCT webhook_id FROM recorded
    LOOP
        PERFORM wake_webhook(_webhook_id);
    END LOOP;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS record_webhook_events ON boards;
CREATE CONSTRAINT TRIGGER record_webhook_events AFTER UPDATE OF rev ON boards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION record_webhook_events();

-- What one board is told of one card. It reads nothing from any other board.
CREATE OR REPLACE FUNCTION card_webhook_events(_board_id bigint, _card_id bigint, _facts jsonb)
RETURNS SETOF jsonb LANGUAGE plpgsql STABLE ROWS 1 AS $$
DECLARE
    _kinds    jsonb := jsonb_path_query_array(_facts, '$[*].kind');
    _was      jsonb := jsonb_path_query_first(_facts, '$[*] ? (@.kind == "moved").detail');
    _from     jsonb := webhook_column((_was ->> 'column_id')::bigint);
    _card     jsonb;
    _fact     jsonb;
    _reported jsonb := '[]';
BEGIN
    SELECT to_jsonb(card) INTO _card
    FROM (
        SELECT id, number, title, column_id, position, version, due_date, estimate, blocked, blocked_reason,
               label_ids, assignee_ids, parent_id, archived_at
        FROM card_summaries WHERE id = _card_id AND board_id = _board_id
    ) card;

    IF _card IS NULL THEN
        _fact := jsonb_path_query_array(_facts, '$[*] ? (@.kind == "deleted" || @.kind == "left")') -> -1;
        _card := jsonb_build_object('id', _card_id) || (_fact -> 'detail');
        IF _fact ->> 'kind' = 'deleted' THEN
            RETURN NEXT webhook_event('card.deleted', _fact, _card);
        ELSIF _fact ->> 'kind' = 'left' THEN
            RETURN NEXT webhook_event('card.moved', _fact, _card, jsonb_build_object('from', _from));
        END IF;
        RETURN;
    END IF;

    FOR _fact IN SELECT jsonb_array_elements(_facts) LOOP
        CONTINUE WHEN _fact ->> 'kind' IN ('moved', 'updated') AND (_reported ? (_fact ->> 'kind') OR _kinds ?| '{created,arrived}');
        _reported := _reported || (_fact -> 'kind');
        CASE _fact ->> 'kind'
        WHEN 'created', 'archived', 'restored' THEN
            RETURN NEXT webhook_event('card.' || (_fact ->> 'kind'), _fact, _card);
        WHEN 'commented' THEN
            RETURN NEXT webhook_event('card.commented', _fact, _card, jsonb_build_object('comment', _fact -> 'detail'));
        WHEN 'updated' THEN
            RETURN NEXT webhook_event('card.updated', _fact, _card, jsonb_build_object('fields',
                ARRAY(SELECT DISTINCT jsonb_path_query(_facts, '$[*] ? (@.kind == "updated").detail') ORDER BY 1)));
        WHEN 'moved', 'arrived' THEN
            -- Archiving also ends a stay, but leaves the card showing the same place.
            CONTINUE WHEN _fact ->> 'kind' = 'moved' AND _card @> _was;
            RETURN NEXT webhook_event('card.moved', _fact, _card, jsonb_build_object(
                'from', CASE _fact ->> 'kind' WHEN 'moved' THEN _from END, 'to', webhook_column((_card ->> 'column_id')::bigint)));
        ELSE -- it left, and came back
        END CASE;
    END LOOP;
END $$;

-- The actor is named only if a member, since deleting a parent on one board changes its children on others.
CREATE OR REPLACE FUNCTION webhook_event(_type text, _fact jsonb, _card jsonb, _more jsonb DEFAULT '{}')
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_strip_nulls(jsonb_build_object('type', _type, 'timestamp', clock_timestamp(), 'data', _more || jsonb_build_object(
            'board', jsonb_build_object('id', b.id, 'name', b.name, 'rev', b.rev),
            'card', _card,
            'actor', (
                SELECT jsonb_build_object('id', u.id, 'name', u.name) FROM members m JOIN users u ON u.id = m.user_id
                WHERE m.board_id = b.id AND m.user_id = (_fact ->> 'actor_id')::bigint
            ))))
        FROM boards b WHERE b.id = (_fact ->> 'board_id')::bigint
    );
END $$;

CREATE OR REPLACE FUNCTION webhook_column(_column_id bigint) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind) FROM columns WHERE id = _column_id);
END $$;

-- source: db/functions/webhook_facts.sql
-- One command changes several tables, and is still one event. So these triggers only note facts, in a
-- transaction-local setting, and record_webhook_events sums them up at commit.
--
-- They sort by name after the triggers that announce the same change, which raise the board's
-- revision and so run watch_board. Until that has found a webhook, they return at once.

CREATE OR REPLACE FUNCTION watched_boards() RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT nullif(current_setting('laneway.watched', true), '')::bigint[]
$$;

CREATE OR REPLACE FUNCTION watch_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM webhooks WHERE board_id = NEW.id AND NOT paused) THEN
        PERFORM set_config('laneway.watched', (watched_boards() || NEW.id)::text, true);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_board AFTER UPDATE OF rev ON boards FOR EACH ROW EXECUTE FUNCTION watch_board();

CREATE OR REPLACE FUNCTION card_fact(_board_id bigint, _card_id bigint, _kind text, _detail jsonb DEFAULT '{}')
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', _board_id, 'card_id', _card_id, 'kind', _kind, 'detail', _detail, 'actor_id', current_actor())
    WHERE _board_id = ANY (watched_boards())
$$;

-- The setting is a JSON list without its brackets, so that adding to it parses nothing.
CREATE OR REPLACE FUNCTION note_facts(_facts jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    _facts := array_remove(_facts, NULL);
    IF cardinality(_facts) > 0 THEN
        PERFORM set_config('laneway.facts',
            concat_ws(',', nullif(current_setting('laneway.facts', true), ''), array_to_string(_facts, ',')), true);
        -- This does nothing, except under SET CONSTRAINTS IMMEDIATE, where the summing up has already run.
        PERFORM announce((fact ->> 'board_id')::bigint, array_agg(DISTINCT (fact ->> 'card_id')::bigint))
        FROM unnest(_facts) AS fact GROUP BY fact ->> 'board_id';
    END IF;
END $$;

-- The join is a full one because the write pool would run any other as a nested loop, in quadratic time.
CREATE OR REPLACE FUNCTION note_card_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NULL THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        PERFORM note_facts(ARRAY(SELECT card_fact(board_id, id, 'created') FROM new_rows));
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact(board_id, id, 'deleted', jsonb_build_object('number', number, 'title', title)) FROM old_rows));
    ELSE
        PERFORM note_facts(ARRAY(
            SELECT unnest(ARRAY[
                CASE WHEN o.board_id <> n.board_id THEN
                    card_fact(o.board_id, id, 'left', jsonb_build_object('number', o.number, 'title', o.title)) END,
                CASE WHEN o.board_id <> n.board_id THEN card_fact(n.board_id, id, 'arrived') END,
                CASE WHEN o.archived_at IS NULL AND n.archived_at IS NOT NULL THEN card_fact(n.board_id, id, 'archived') END,
                CASE WHEN o.archived_at IS NOT NULL AND n.archived_at IS NULL THEN card_fact(n.board_id, id, 'restored') END
            ] || ARRAY(
                SELECT card_fact(n.board_id, id, 'updated', to_jsonb(field))
                FROM (VALUES
                    ('title', o.title <> n.title),
                    ('description', o.version <> n.version AND o.description <> n.description),
                    ('due_date', o.due_date IS DISTINCT FROM n.due_date),
                    ('estimate', o.estimate IS DISTINCT FROM n.estimate),
                    ('blocked', o.blocked <> n.blocked),
                    ('blocked_reason', o.blocked_reason <> n.blocked_reason),
                    ('parent_id', o.parent_id IS DISTINCT FROM n.parent_id)
                ) AS comparison (field, changed)
                WHERE changed
            ))
            FROM old_rows o FULL JOIN new_rows n USING (id)));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION note_card_facts();
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION note_card_facts();
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_card_facts();

-- Notes where a card was. Whether it ended up anywhere else is seen at commit.
CREATE OR REPLACE FUNCTION note_place_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL AND current_setting('laneway.making_room', true) IS DISTINCT FROM 'on' THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact(board_id, card_id, 'moved', jsonb_build_object('column_id', column_id, 'position', position))
            FROM old_rows WHERE left_at IS NULL));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_place_facts();
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_place_facts();

CREATE OR REPLACE FUNCTION note_tag_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL THEN
        PERFORM note_facts(ARRAY(SELECT card_fact(board_id, card_id, 'updated', to_jsonb(TG_ARGV[0])) FROM changed_rows));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON card_labels
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');

-- The fact carries the comment. Finding it again by id would read the index page that all boards add to.
CREATE OR REPLACE FUNCTION note_comment_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact((SELECT board_id FROM cards WHERE id = n.card_id), card_id, 'commented', jsonb_build_object('id', id, 'body', body))
            FROM new_rows n));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON comments
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION note_comment_facts();

-- source: db/functions/webhook_sending.sql
-- Has some instance send whatever is then due for this webhook.
CREATE OR REPLACE FUNCTION wake_webhook(_webhook_id bigint, _at timestamptz DEFAULT now()) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM enqueue_job('send_webhook', jsonb_build_object('webhook_id', _webhook_id), _at);
END $$;

-- Takes the delivery that has been due longest, unless one is being sent: then its sender will come
-- back for the rest. So a receiver, however slow, occupies one worker among all instances.
CREATE OR REPLACE FUNCTION claim_delivery(_webhook_id bigint) RETURNS SETOF webhook_deliveries LANGUAGE plpgsql AS $$
BEGIN
    -- pause_webhooks_of_former_owner cannot see a webhook that was being added or changed at that moment.
    PERFORM pause_if_unvouched(_webhook_id);
    PERFORM FROM webhooks WHERE id = _webhook_id AND NOT paused FOR NO KEY UPDATE;
    IF NOT FOUND OR EXISTS (SELECT FROM webhook_deliveries WHERE webhook_id = _webhook_id AND claimed_until > now()) THEN
        RETURN;
    END IF;
    RETURN QUERY
    UPDATE webhook_deliveries SET claimed_until = now() + interval '30 seconds', attempts = attempts + 1
    WHERE id = (
        SELECT id FROM webhook_deliveries WHERE webhook_id = _webhook_id AND next_attempt_at <= now()
        ORDER BY next_attempt_at, id LIMIT 1
    )
    RETURNING *;
END $$;

-- _error is null for a success. A sender that outlasted its claim and was replaced changes nothing.
CREATE OR REPLACE FUNCTION finish_delivery(_delivery_id bigint, _attempt integer, _status integer, _error text, _duration_ms integer)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _max_attempts constant integer := 12;
    _retry_at     timestamptz;
    _webhook_id   bigint;
BEGIN
    IF _error IS NOT NULL AND _attempt < _max_attempts THEN
        _retry_at := now() + least(interval '5 seconds' * 4 ^ (_attempt - 1), interval '6 hours') * (0.9 + random() / 5);
    END IF;
    UPDATE webhook_deliveries
    SET (claimed_until, next_attempt_at, attempted_at, status, error, duration_ms) = (NULL, _retry_at, now(), _status, _error, _duration_ms)
    WHERE id = _delivery_id AND attempts = _attempt
    RETURNING webhook_id INTO _webhook_id;
    IF FOUND AND _retry_at IS NOT NULL THEN
        PERFORM wake_webhook(_webhook_id, _retry_at);
    END IF;
END $$;

-- source: db/functions/webhooks.sql
CREATE OR REPLACE FUNCTION create_webhook(_actor bigint, _board_id bigint, _url text, _sealed_secret bytea)
RETURNS webhooks LANGUAGE plpgsql AS $$
DECLARE
    _webhook webhooks;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    INSERT INTO webhooks (board_id, url, sealed_secret, vouched_by) VALUES (_board_id, _url, _sealed_secret, _actor) RETURNING * INTO _webhook;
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

-- Null leaves a field alone. The actor vouches for a new address, or for resuming one that nobody vouches for.
CREATE OR REPLACE FUNCTION edit_webhook(_actor bigint, _webhook_id bigint, _url text, _paused boolean)
RETURNS SETOF webhooks LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_webhook(_actor, _webhook_id);
    IF NOT _paused THEN
        PERFORM wake_webhook(_webhook_id);
    END IF;
    RETURN QUERY
    UPDATE webhooks SET url = coalesce(_url, url), paused = coalesce(_paused, paused),
        pause_reason = CASE WHEN NOT _paused THEN '' ELSE pause_reason END,
        vouched_by = CASE WHEN _url <> url OR NOT _paused AND NOT is_active_owner(vouched_by, board_id) THEN _actor ELSE vouched_by END
    WHERE id = _webhook_id RETURNING *;
END $$;

-- The address may be their own, and must not go on receiving what they can no longer read.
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

-- source: db/views/accounts.sql
CREATE OR REPLACE VIEW accounts AS
SELECT id, name, handle, email, is_admin, created_at, deactivated_at, fold_text(name)::text AS name_key,
       (password_hash <> '')::boolean AS has_password,
       ARRAY(SELECT issuer FROM identities WHERE user_id = users.id)::text[] AS issuers,
       (SELECT count(*) FROM boards_owned_alone(users.id))::bigint AS boards_owned_alone
FROM users;

-- source: db/views/all_revisions.sql
-- Every version of every card, note and canvas: the replaced ones and the current one.
-- board_id is where the thing is now, which decides who may read them all.
CREATE OR REPLACE VIEW all_revisions AS
SELECT 'card'::text AS kind, c.id AS subject_id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at
FROM cards c JOIN revisions r ON r.card_id = c.id
UNION ALL
SELECT 'note', n.id, n.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at
FROM notes n JOIN revisions r ON r.note_id = n.id
UNION ALL
SELECT 'canvas', c.id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at
FROM canvases c JOIN revisions r ON r.canvas_id = c.id
UNION ALL
SELECT 'card', id, board_id, version, title, description, saved_by, saved_by_name, coalesce(saved_at, created_at) FROM cards
UNION ALL
SELECT 'note', id, board_id, version, title, body, saved_by, saved_by_name, saved_at FROM notes
UNION ALL
SELECT 'canvas', id, board_id, version, title, scene::text, saved_by, saved_by_name, saved_at FROM canvases;

-- source: db/views/api_tokens.sql
CREATE OR REPLACE VIEW api_tokens AS
SELECT id, user_id, name::text, kind::text AS scope, created_at, last_used_at, expires_at,
       (expires_at < '9999-01-01Z')::boolean AS expires
FROM credentials WHERE kind <> 'session';

-- source: db/views/canvas_summaries.sql
CREATE OR REPLACE VIEW canvas_summaries AS
SELECT c.id, c.board_id, c.title, c.version, coalesce(u.name, c.saved_by_name, '')::text AS saved_by_name, c.saved_at, c.archived_at
FROM canvases c LEFT JOIN users u ON u.id = c.saved_by;

-- source: db/views/card_events.sql
-- A card's history as each reader may see it. The card's own fields are seen through
-- the board that it is on now. Columns, labels and assignees belong to a board, and are
-- seen only through that one. seq is odd for changes and even for moves, to be unique.
CREATE OR REPLACE VIEW card_events AS
SELECT ch.card_id, reader.user_id AS reader_id, (ch.id * 2 + 1)::bigint AS seq, ch.changed_at AS at,
       ch.field, ch.old_value, ch.new_value, ch.changed_by AS actor_id, ch.changed_by_name AS actor_name, false AS history_missing
FROM card_changes ch
JOIN cards c ON c.id = ch.card_id
JOIN members reader ON reader.board_id = CASE WHEN ch.field IN ('label', 'assignee') THEN ch.board_id ELSE c.board_id END
UNION ALL
SELECT visit.card_id, reader.user_id, visit.id * 2, visit.entered_at,
       CASE WHEN visit.previous_column_id IS NULL AND NOT visit.history_missing THEN 'created' ELSE 'column' END,
       (SELECT previous.name FROM columns previous JOIN members m ON m.board_id = previous.board_id
        WHERE previous.id = visit.previous_column_id AND m.user_id = reader.user_id),
       col.name, visit.moved_by, visit.moved_by_name, visit.history_missing
FROM (
    SELECT memberships.*, lag(column_id) OVER (PARTITION BY card_id ORDER BY entered_at, id) AS previous_column_id FROM memberships
) visit
JOIN columns col ON col.id = visit.column_id
JOIN members reader ON reader.board_id = visit.board_id
WHERE visit.previous_column_id IS DISTINCT FROM visit.column_id; -- a restore is not a move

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
       (SELECT share FROM child_links WHERE card_id = c.id) AS share,
       coalesce(rollup_progress(r, b.rollup), col.progress, CASE col.kind WHEN 'done' THEN 100 ELSE 0 END)::integer AS progress,
       coalesce(r.children, 0)::integer AS child_count,
       coalesce(r.counted, 0)::integer AS children_total,
       coalesce(r.done, 0)::integer AS children_done,
       coalesce(r.size_weight, 0)::numeric AS estimate_total,
       c.old_key, c.old_assignees
FROM cards c
JOIN boards b ON b.id = c.board_id
CROSS JOIN LATERAL (
    SELECT latest.column_id, latest.position FROM memberships latest
    WHERE latest.card_id = c.id ORDER BY latest.left_at DESC, latest.id DESC LIMIT 1
) m
JOIN columns col ON col.id = m.column_id
LEFT JOIN rollups r ON r.card_id = c.id;

-- source: db/views/flow_boards.sql
-- The boards that the current role may see. The flow_ views hold the definitions of the metrics,
-- and the report_ files publish them in the schema analytics. All of them start here, and reach
-- other tables only by a lookup from these rows. So one board costs the same in a database of
-- any size, and no filter of a reader's meets a hidden row, even to be counted by EXPLAIN.
-- OFFSET 0 is what keeps the planner from turning such a lookup into a join. Text comes out as an
-- expression, or a plan's estimates would tell which values the table's statistics hold.
--
-- A view runs functions with its reader's rights, so none of these may call one of ours.
CREATE OR REPLACE VIEW flow_boards AS
SELECT visible.id AS board_id, b.name AS board_name, b.time_zone, (now() AT TIME ZONE b.time_zone)::date AS today,
       b.archived_at, stages.stage_ids, stages.archived_ids, stages.first_doing, stages.first_done
FROM boards visible
CROSS JOIN LATERAL (SELECT name || '' AS name, time_zone, archived_at FROM boards WHERE id = visible.id OFFSET 0) b
CROSS JOIN LATERAL (
    -- A stage is a place in stage_ids. Archived and deleted columns keep theirs, since history runs through them.
    SELECT array_agg(id ORDER BY kind, position, id) AS stage_ids,
           array_agg(id) FILTER (WHERE archived_at IS NOT NULL) AS archived_ids,
           1 + count(*) FILTER (WHERE kind < 'doing') AS first_doing,
           1 + count(*) FILTER (WHERE kind < 'done') AS first_done
    FROM columns WHERE board_id = visible.id AND kind <> 'dropped'
) stages
WHERE has_table_privilege('memberships'::regclass, 'SELECT') OR pg_has_role('pg_database_owner', 'USAGE')
   OR visible.id IN (
       SELECT m.board_id FROM analysts a
       JOIN users u ON u.id = a.user_id AND u.deactivated_at IS NULL
       JOIN members m ON m.user_id = a.user_id
       WHERE a.login = current_user::text
   );

-- source: db/views/flow_days.sql
-- Every day from a board's first card to today, whether or not anything happened on it.
CREATE OR REPLACE VIEW flow_days AS
SELECT b.board_id, (b.today - days_ago)::date AS day
FROM flow_boards b
CROSS JOIN LATERAL (SELECT min(entered_at) AS at FROM memberships WHERE board_id = b.board_id) earliest
CROSS JOIN LATERAL generate_series(0, greatest(0, b.today - (earliest.at AT TIME ZONE b.time_zone)::date)) AS days_ago;

-- source: db/views/flow_moves.sql
-- Each visit, judged by what the card did afterwards on the same board.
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
       v.entry_unknown
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, history_missing, entry_unknown, stage,
           row_number() OVER since AS recency, min(stage) OVER since AS lowest_since,
           first_value(stage) OVER since AS latest_stage, first_value(left_at) OVER since AS latest_left_at
    FROM (
        SELECT id, card_id, column_id, entered_at, left_at, history_missing, entry_unknown, array_position(b.stage_ids, column_id) AS stage
        FROM memberships WHERE board_id = b.board_id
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
       (b.today - (o.started_at AT TIME ZONE b.time_zone)::date + 1)::integer AS age_days
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, state, min(column_id) FILTER (WHERE recency = 1) AS column_id,
           -- A gap in imported history hides the start, unless the card was seen waiting after the gap.
           CASE WHEN max(recency) FILTER (WHERE reached >= b.first_doing) > coalesce(max(recency) FILTER (WHERE history_missing AND begun), 0)
                THEN min(entered_at) FILTER (WHERE reached >= b.first_doing)
           END AS started_at,
           -- A finish that an import could not date belongs to no day.
           CASE WHEN NOT bool_or(entry_unknown) FILTER (WHERE reached >= b.first_done)
                THEN min(entered_at) FILTER (WHERE reached >= b.first_done AND state = 'finished')
           END AS finished_at
    FROM flow_moves WHERE board_id = b.board_id
    GROUP BY card_id, state
) o;

-- source: db/views/flow_stages.sql
-- A visit dates every stage after the last one reached before it, up to its own. That gives each
-- column its first entry, and a skipped column the date of the next one reached.
CREATE OR REPLACE VIEW flow_stages AS
SELECT b.board_id, b.board_name, v.card_id, v.state, dated.column_id, (v.before + dated.n)::integer AS stage,
       v.entered_at, (v.entered_at AT TIME ZONE b.time_zone)::date AS entered_on,
       (dated.column_id <> v.column_id)::boolean AS skipped, v.history_missing
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, state, column_id, entered_at, history_missing, reached,
           lag(reached, 1, 0) OVER (PARTITION BY card_id ORDER BY recency DESC) AS before
    FROM flow_moves WHERE board_id = b.board_id AND reached IS NOT NULL
) v
CROSS JOIN LATERAL unnest(b.stage_ids[v.before + 1:v.reached]) WITH ORDINALITY AS dated (column_id, n);

-- source: db/views/flow_titled.sql
-- Outcomes, with the card's text where the card is still on the board.
CREATE OR REPLACE VIEW flow_titled AS
SELECT o.board_id, o.board_name, o.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       o.started_on, o.finished_on, o.cycle_days, o.age_days, c.created_at, c.created_at_estimated,
       c.here, c.number, c.title, c.estimate
FROM flow_outcomes o
CROSS JOIN LATERAL (
    SELECT created_at, created_at_estimated, board_id = o.board_id AS here,
           CASE board_id WHEN o.board_id THEN number END AS number,
           CASE board_id WHEN o.board_id THEN title END AS title,
           CASE board_id WHEN o.board_id THEN estimate END AS estimate
    FROM cards WHERE id = o.card_id OFFSET 0
) c;

-- source: db/views/flow_visits.sql
-- A gap in imported history blurs the end of the visit before it, and the start of the one after.
CREATE OR REPLACE VIEW flow_visits AS
SELECT b.board_id, b.board_name, v.card_id, v.column_id, v.entered_at, v.left_at, v.estimated,
       greatest(0, date_part('epoch', coalesce(v.left_at, now()) - v.entered_at))::double precision AS seconds
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, left_at,
           history_missing OR lag(history_missing, 1, false) OVER (PARTITION BY card_id ORDER BY entered_at DESC, id DESC) AS estimated
    FROM memberships WHERE board_id = b.board_id
    OFFSET 0
) v;

-- source: db/views/note_summaries.sql
CREATE OR REPLACE VIEW note_summaries AS
SELECT n.id, n.board_id, n.title, n.version,
       ARRAY(SELECT l.card_id FROM card_notes l WHERE l.note_id = n.id ORDER BY l.card_id)::bigint[] AS card_ids,
       coalesce(u.name, n.saved_by_name, '')::text AS saved_by_name, n.saved_at, n.archived_at
FROM notes n LEFT JOIN users u ON u.id = n.saved_by;

-- source: db/views/open_invitations.sql
-- Invitations that can still be accepted. One names its board only while its sender owns it.
-- A set-up link lasts only while there is no admin.
CREATE OR REPLACE VIEW open_invitations AS
SELECT i.id, i.secret_hash, i.invited_by, sender.name AS invited_by_name,
       b.id AS board_id, b.name AS board_name, i.role, i.created_at, i.expires_at
FROM invitations i
LEFT JOIN users sender ON sender.id = i.invited_by
LEFT JOIN members m ON m.board_id = i.board_id AND m.user_id = i.invited_by AND m.role = 'owner'
LEFT JOIN boards b ON b.id = m.board_id
WHERE i.expires_at > clock_timestamp() AND (i.invited_by IS NOT NULL OR NOT EXISTS (SELECT FROM users WHERE is_admin));

-- source: db/views/report_aging.sql
CREATE OR REPLACE VIEW analytics.aging WITH (security_barrier) AS
SELECT o.board_id, o.board_name, o.card_id, o.number::bigint AS number, o.title::text AS title, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name,
       o.started_at::timestamptz AS started_at, o.started_on, o.age_days
FROM flow_titled o
WHERE o.state = 'in_progress';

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

-- source: db/views/report_boards.sql
CREATE OR REPLACE VIEW analytics.boards WITH (security_barrier) AS
SELECT b.board_id, b.board_name, b.time_zone,
       (SELECT min(day) FROM flow_days WHERE board_id = b.board_id)::date AS first_day, b.today, b.archived_at
FROM flow_boards b;

COMMENT ON VIEW analytics.boards IS 'A board that this login may see.';
COMMENT ON COLUMN analytics.boards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.boards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.boards.time_zone IS 'The time zone in which its days are counted.';
COMMENT ON COLUMN analytics.boards.first_day IS 'The day its first card arrived, or today if none has.';
COMMENT ON COLUMN analytics.boards.today IS 'Today, in its time zone.';
COMMENT ON COLUMN analytics.boards.archived_at IS 'When it was archived, if it is.';

-- source: db/views/report_cards.sql
CREATE OR REPLACE VIEW analytics.cards WITH (security_barrier) AS
SELECT o.board_id, o.board_name, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.state::text AS state, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name, o.estimate::numeric AS estimate,
       ARRAY(SELECT (SELECT name FROM labels WHERE id = t.label_id) FROM card_labels t
             WHERE t.card_id = o.card_id AND o.here ORDER BY 1)::text[] AS labels,
       ARRAY(SELECT (SELECT name FROM users WHERE id = t.user_id) FROM card_assignees t
             WHERE t.card_id = o.card_id AND o.here ORDER BY 1)::text[] AS assignees
FROM flow_titled o;

COMMENT ON VIEW analytics.cards IS 'A card that is, or once was, on the board.';
COMMENT ON COLUMN analytics.cards.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cards.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cards.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cards.number IS 'The card''s number. Null if it is now on another board.';
COMMENT ON COLUMN analytics.cards.title IS 'The card''s title. Null if it is now on another board.';
COMMENT ON COLUMN analytics.cards.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.cards.column_id IS 'The column it is in, or was last in on this board.';
COMMENT ON COLUMN analytics.cards.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cards.estimate IS 'The card''s estimate. Null if it has none, or is now on another board.';
COMMENT ON COLUMN analytics.cards.labels IS 'The names of its labels today.';
COMMENT ON COLUMN analytics.cards.assignees IS 'The names of its assignees today.';

-- source: db/views/report_columns.sql
CREATE OR REPLACE VIEW analytics.columns WITH (security_barrier) AS
SELECT b.board_id, b.board_name, c.id AS column_id, c.name::text AS column_name, c.kind::text AS kind,
       array_position(b.stage_ids, c.id)::integer AS stage, c.archived_at, c.deleted_at
FROM flow_boards b
CROSS JOIN LATERAL (SELECT id, name || '' AS name, kind, archived_at, deleted_at FROM columns WHERE board_id = b.board_id OFFSET 0) c;

COMMENT ON VIEW analytics.columns IS 'A column, including archived and deleted ones, since history runs through them.';
COMMENT ON COLUMN analytics.columns.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.columns.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.columns.column_id IS 'The column.';
COMMENT ON COLUMN analytics.columns.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.columns.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.columns.stage IS 'Its place in the workflow, from 1: by kind, then by position. Null for a dropped column.';
COMMENT ON COLUMN analytics.columns.archived_at IS 'When it was archived, if it is.';
COMMENT ON COLUMN analytics.columns.deleted_at IS 'When it was deleted, if it was.';

-- source: db/views/report_cumulative_flow.sql
CREATE OR REPLACE VIEW analytics.cumulative_flow WITH (security_barrier) AS
SELECT b.board_id, b.board_name, f.day, f.column_id::bigint AS column_id,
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

COMMENT ON VIEW analytics.cumulative_flow IS 'A day and a stage. Dropped and withdrawn cards are left out, or they would look in progress for ever.';
COMMENT ON COLUMN analytics.cumulative_flow.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cumulative_flow.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.cumulative_flow.column_id IS 'The column.';
COMMENT ON COLUMN analytics.cumulative_flow.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.cumulative_flow.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.cumulative_flow.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.cumulative_flow.arrived IS 'Cards that had reached this stage by the end of the day. Less the next stage''s, it is the cards then in this one.';

-- source: db/views/report_cycle_time_summary.sql
CREATE OR REPLACE VIEW analytics.cycle_time_summary WITH (security_barrier) AS
SELECT b.board_id, b.board_name, s.cards::bigint AS cards,
       (s.days[1])::integer AS p50_days, (s.days[2])::integer AS p85_days, (s.days[3])::integer AS p95_days
FROM flow_boards b
CROSS JOIN LATERAL (
    SELECT count(cycle_days) AS cards,
           CASE WHEN count(cycle_days) >= 5 THEN percentile_disc(ARRAY[0.5, 0.85, 0.95]) WITHIN GROUP (ORDER BY cycle_days) END AS days
    FROM flow_outcomes WHERE board_id = b.board_id AND finished_at IS NOT NULL
) s;

COMMENT ON VIEW analytics.cycle_time_summary IS 'A board''s cycle times, over its whole history.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_time_summary.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_time_summary.cards IS 'Finished cards whose cycle time is known.';
COMMENT ON COLUMN analytics.cycle_time_summary.p50_days IS '50% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p85_days IS '85% of those cards took at most this many days (nearest rank). Null under 5 cards.';
COMMENT ON COLUMN analytics.cycle_time_summary.p95_days IS '95% of those cards took at most this many days (nearest rank). Null under 5 cards.';

-- source: db/views/report_cycle_times.sql
CREATE OR REPLACE VIEW analytics.cycle_times WITH (security_barrier) AS
SELECT o.board_id, o.board_name, o.card_id, o.number::bigint AS number, o.title::text AS title,
       o.started_at::timestamptz AS started_at, o.finished_at::timestamptz AS finished_at, o.started_on, o.finished_on, o.cycle_days,
       date_part('epoch', o.finished_at - o.started_at)::double precision AS cycle_seconds,
       (o.finished_on - (least(o.created_at, o.started_at, o.finished_at) AT TIME ZONE o.time_zone)::date + 1)::integer AS lead_days,
       o.created_at_estimated AS lead_estimated
FROM flow_titled o
WHERE o.finished_at IS NOT NULL;

COMMENT ON VIEW analytics.cycle_times IS 'A finished card, unless an import could not say when it finished. Archiving it changes nothing here.';
COMMENT ON COLUMN analytics.cycle_times.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.cycle_times.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.cycle_times.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.cycle_times.number IS 'The card''s number. Null if it is now on another board.';
COMMENT ON COLUMN analytics.cycle_times.title IS 'The card''s title. Null if it is now on another board.';
COMMENT ON COLUMN analytics.cycle_times.started_at IS 'Its stage date for the first doing column. Null if an import lacked it.';
COMMENT ON COLUMN analytics.cycle_times.finished_at IS 'When it entered a done column, not to go back since.';
COMMENT ON COLUMN analytics.cycle_times.started_on IS 'The day of started_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.finished_on IS 'The day of finished_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.cycle_times.cycle_days IS 'finished_on - started_on + 1. Null if the start is not known.';
COMMENT ON COLUMN analytics.cycle_times.cycle_seconds IS 'The exact time from started_at to finished_at.';
COMMENT ON COLUMN analytics.cycle_times.lead_days IS 'Like cycle_days, but from the day the card was created.';
COMMENT ON COLUMN analytics.cycle_times.lead_estimated IS 'An import had to infer when the card was created.';

-- source: db/views/report_stage_dates.sql
CREATE OR REPLACE VIEW analytics.stage_dates WITH (security_barrier) AS
SELECT s.board_id, s.board_name, s.card_id,
       (SELECT CASE board_id WHEN s.board_id THEN title END FROM cards WHERE id = s.card_id)::text AS title,
       s.state::text AS state, s.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = s.column_id)::text AS column_name,
       s.stage, s.entered_on, s.entered_at, s.skipped, s.history_missing
FROM flow_stages s;

COMMENT ON VIEW analytics.stage_dates IS 'When a card reached a column. A move back erases the dates of later columns.';
COMMENT ON COLUMN analytics.stage_dates.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.stage_dates.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.stage_dates.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.stage_dates.title IS 'The card''s title. Null if it is now on another board.';
COMMENT ON COLUMN analytics.stage_dates.state IS 'The card''s state on this board: waiting, in_progress, finished, dropped or withdrawn.';
COMMENT ON COLUMN analytics.stage_dates.column_id IS 'The column.';
COMMENT ON COLUMN analytics.stage_dates.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.stage_dates.stage IS 'The column''s place in the workflow, from 1: by kind, then by position.';
COMMENT ON COLUMN analytics.stage_dates.entered_on IS 'The day of its first entry, in the board''s time zone.';
COMMENT ON COLUMN analytics.stage_dates.entered_at IS 'The instant of that entry.';
COMMENT ON COLUMN analytics.stage_dates.skipped IS 'The card passed over this column, which takes the date of the next one reached.';
COMMENT ON COLUMN analytics.stage_dates.history_missing IS 'An import lacked the move, so this is only when the card is first known to have come this far.';

-- source: db/views/report_throughput.sql
CREATE OR REPLACE VIEW analytics.throughput WITH (security_barrier) AS
SELECT b.board_id, b.board_name, t.day, t.finished::bigint AS finished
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

COMMENT ON VIEW analytics.throughput IS 'A day from the board''s first card to today, days on which nothing finished included.';
COMMENT ON COLUMN analytics.throughput.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.throughput.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.throughput.day IS 'A day in the board''s time zone.';
COMMENT ON COLUMN analytics.throughput.finished IS 'Cards that finished on that day.';

-- source: db/views/report_time_in_column.sql
CREATE OR REPLACE VIEW analytics.time_in_column WITH (security_barrier) AS
SELECT b.board_id, b.board_name, t.column_id::bigint AS column_id,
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

-- source: db/views/report_visits.sql
CREATE OR REPLACE VIEW analytics.visits WITH (security_barrier) AS
SELECT v.board_id, v.board_name, v.card_id,
       (SELECT CASE board_id WHEN v.board_id THEN title END FROM cards WHERE id = v.card_id)::text AS title,
       v.column_id, (SELECT name FROM columns WHERE id = v.column_id)::text AS column_name,
       (SELECT kind FROM columns WHERE id = v.column_id)::text AS kind,
       v.entered_at, v.left_at, v.seconds, v.estimated::boolean AS estimated
FROM flow_visits v;

COMMENT ON VIEW analytics.visits IS 'One stay of a card in a column.';
COMMENT ON COLUMN analytics.visits.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.visits.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.visits.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.visits.title IS 'The card''s title. Null if it is now on another board.';
COMMENT ON COLUMN analytics.visits.column_id IS 'The column.';
COMMENT ON COLUMN analytics.visits.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.visits.kind IS 'The column''s kind today: todo, doing, done or dropped.';
COMMENT ON COLUMN analytics.visits.entered_at IS 'When the card entered the column.';
COMMENT ON COLUMN analytics.visits.left_at IS 'When it moved on or was archived. Null while it is there.';
COMMENT ON COLUMN analytics.visits.seconds IS 'The length of the stay, up to now if it goes on.';
COMMENT ON COLUMN analytics.visits.estimated IS 'An import lacked the history just before or just after the stay, so its length is not known.';

-- source: db/views/synced_cards.sql
-- A card as a tracker sees it. The print changes whenever one of those fields does, so
-- comparing prints finds the changed cards, and no trigger has to watch for them.
CREATE OR REPLACE VIEW synced_cards AS
SELECT c.id, c.board_id, c.number, c.title, c.description, place.kind, tags.labels,
       (c.archived_at IS NOT NULL)::boolean AS archived,
       concat_ws(' ', c.version, place.kind IN ('done', 'dropped'), c.archived_at IS NULL, tags.labels)::text AS print
FROM cards c
CROSS JOIN LATERAL (
    SELECT col.kind FROM memberships m JOIN columns col ON col.id = m.column_id
    WHERE m.card_id = c.id ORDER BY m.left_at DESC, m.id DESC LIMIT 1
) place
CROSS JOIN LATERAL (
    SELECT ARRAY(SELECT l.name FROM card_labels cl JOIN labels l ON l.id = cl.label_id WHERE cl.card_id = c.id ORDER BY l.id)::text[] AS labels
) tags;

