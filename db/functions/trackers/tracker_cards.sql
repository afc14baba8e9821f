-- A sync run's writes to cards, each after renew_tracker_lease. _fields is {title, body, closed, labels},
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
    END IF;
    RETURN _card_id;
END $$;

-- _clashes lists {field, lost, won}, for the card's history.
CREATE OR REPLACE FUNCTION edit_synced_card(_board_id bigint, _card_id bigint, _fields jsonb, _colors jsonb, _clashes jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _closed  boolean := _fields -> 'closed';
    _left_at timestamptz;
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(_board_id, _card_id, field || '_clash', lost, won)
        FROM jsonb_to_recordset(nullif(_clashes, 'null')) AS clash (field text, lost text, won text)));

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

-- A card's dialog shows its issue, and any problem with it.
CREATE OR REPLACE FUNCTION announce_issue_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE ON issue_links FOR EACH ROW
    WHEN (NEW.card_id IS NOT NULL AND (OLD.issue_url, OLD.problem) <> (NEW.issue_url, NEW.problem))
    EXECUTE FUNCTION announce_issue_link();
