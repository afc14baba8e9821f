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
