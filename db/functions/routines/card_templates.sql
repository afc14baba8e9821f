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
