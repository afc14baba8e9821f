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
