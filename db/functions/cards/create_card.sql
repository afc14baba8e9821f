-- Makes cards from a list in the API's form, each with its column_id, and returns their ids in that order.
-- Each table is written once for the whole list. _board_id, if given, is where the columns must be.
--
-- With _actors in place of _actor, each card is another write. None of those may have a parent, a template, an assignee or a mention.
CREATE OR REPLACE FUNCTION create_cards(_actor bigint, _cards jsonb, _board_id bigint DEFAULT NULL, _actors bigint[] DEFAULT NULL)
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _now         timestamptz := clock_timestamp();
    _id          bigint;
    _last_number bigint;
    _values      jsonb;
    _ids         bigint[];
BEGIN
    FOR _id IN
        SELECT authorize_column(actor, column_id, 'editor') FROM (
            SELECT DISTINCT coalesce(_actors[n], _actor), (card -> 'column_id')::bigint FROM jsonb_array_elements(_cards) WITH ORDINALITY AS asked (card, n)
        ) asked (actor, column_id)
    LOOP
        _board_id := coalesce(_board_id, _id);
        IF _id <> _board_id THEN
            RAISE 'The column is not on this board.' USING ERRCODE = 'LW001';
        END IF;
    END LOOP;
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

-- The cards that go to the end of one column are placed together, and one with an anchor by itself.
CREATE OR REPLACE FUNCTION place_new_cards(_actor bigint, _board_id bigint, _ids bigint[], _cards jsonb, _at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _run      record;
    _position bigint;
BEGIN
    FOR _run IN
        SELECT column_id, before_id, after_id, array_agg(_ids[n] ORDER BY n) AS ids
        FROM ROWS FROM (jsonb_to_recordset(_cards) AS (column_id bigint, before_id bigint, after_id bigint))
            WITH ORDINALITY AS asked (column_id, before_id, after_id, n)
        GROUP BY column_id, before_id, after_id, CASE WHEN coalesce(before_id, after_id) IS NOT NULL THEN n END
        ORDER BY min(n)
    LOOP
        _position := find_position(_run.column_id, NULL, _run.before_id, _run.after_id);
        INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
        SELECT _board_id, _run.column_id, id, _position + (n - 1) * position_gap(), _at, coalesce(_actor, actor_for(id))
        FROM unnest(_run.ids) WITH ORDINALITY AS card (id, n);
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION create_card(
    _actor bigint, _column_id bigint, _title text, _description text DEFAULT '',
    _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS bigint LANGUAGE sql AS $$
    SELECT (create_cards(_actor, jsonb_build_array(jsonb_build_object(
        'column_id', _column_id, 'title', _title, 'description', _description, 'before_id', _before_id, 'after_id', _after_id))))[1]
$$;
