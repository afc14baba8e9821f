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
