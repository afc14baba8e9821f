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
