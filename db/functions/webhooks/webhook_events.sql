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
