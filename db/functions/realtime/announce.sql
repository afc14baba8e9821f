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

-- The board's revision, leaving out the one that this transaction may be making.
CREATE OR REPLACE FUNCTION committed_revision(_board_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT rev - coalesce(nullif(current_setting('laneway.pending', true), '')::jsonb ? id::text, false)::integer FROM boards WHERE id = _board_id
$$;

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
