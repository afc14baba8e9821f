-- A newer export comes in a few cards at a time, in writes that commit alone. Each authorizes an owner, compares, and then calls
-- begin_reimport, copies new cards and comments as any import does, and calls reimport_edits and end_reimport.

CREATE OR REPLACE FUNCTION is_reimport(_board_id bigint, _rev bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM reimports WHERE board_id = _board_id AND rev = _rev)
$$;

-- Numbers new cards. Each keeps the number that it asks for unless a card has had that here, and the rest follow them all.
CREATE OR REPLACE FUNCTION reserve_card_numbers(_board_id bigint, _wanted bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _last    bigint := (SELECT last_card_number FROM boards WHERE id = _board_id FOR NO KEY UPDATE);
    _numbers bigint[];
BEGIN
    _numbers := ARRAY(
        SELECT CASE WHEN wanted > _last OR NOT (
                   EXISTS (SELECT FROM cards WHERE board_id = _board_id AND number = wanted)
                   OR EXISTS (SELECT FROM former_numbers WHERE board_id = _board_id AND number = wanted)
                   OR wanted IN (SELECT old_value::bigint FROM changes WHERE board_id = _board_id AND rev > 0 AND field IN ('deleted', 'left')))
               THEN wanted END
        FROM unnest(_wanted) WITH ORDINALITY AS w (wanted, place) ORDER BY place);
    _last := greatest(_last, (SELECT max(n) FROM unnest(_numbers) AS n));
    FOR _place IN 1..cardinality(_numbers) LOOP
        IF _numbers[_place] IS NULL THEN
            _last := _last + 1;
            _numbers[_place] := _last;
        END IF;
    END LOOP;
    UPDATE boards SET last_card_number = _last WHERE id = _board_id AND last_card_number < _last;
    RETURN _numbers;
END $$;

-- Changes are recorded under a name and no user, so assignments and mentions notify nobody.
CREATE OR REPLACE FUNCTION begin_reimport(_board_id bigint, _card_ids bigint[], _column_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM columns WHERE id = ANY (_column_ids) AND deleted_at IS NOT NULL) THEN
        RAISE 'A column was deleted during the import. Import the file again for the rest.' USING ERRCODE = 'LW004';
    END IF;
    INSERT INTO reimports (board_id, rev) VALUES (_board_id, announce(_board_id, _card_ids));
    PERFORM set_config('laneway.importing', 'on', true), set_config('laneway.actor', 'Import', true);
END $$;

CREATE OR REPLACE FUNCTION reimport_edits(_board_id bigint, _edits jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    e record;
BEGIN
    PERFORM set_config('laneway.importing', 'off', true);
    FOR e IN
        SELECT * FROM jsonb_to_recordset(_edits) AS edit (
            id bigint, patch jsonb, fields jsonb, add_labels bigint[], remove_labels bigint[], add_users bigint[], remove_users bigint[],
            names text[], left_at timestamptz, visits jsonb, finished_at timestamptz)
    LOOP
        IF e.patch IS NOT NULL THEN
            PERFORM write_card_fields(e.id, e.patch);
            UPDATE cards SET saved_by_name = current_actor_name() WHERE id = e.id AND e.patch ?| '{title,description}'; -- keep_revision cleared it
        END IF;
        IF e.fields IS NOT NULL THEN
            UPDATE cards SET field_values = jsonb_strip_nulls(field_values || e.fields) WHERE id = e.id;
        END IF;
        IF e.add_labels || e.remove_labels IS NOT NULL THEN
            DELETE FROM card_labels WHERE card_id = e.id AND label_id = ANY (e.remove_labels);
            INSERT INTO card_labels (board_id, card_id, label_id) SELECT _board_id, e.id, unnest(e.add_labels) ON CONFLICT DO NOTHING;
        END IF;
        IF e.names IS NOT NULL THEN
            DELETE FROM card_assignees WHERE card_id = e.id AND user_id = ANY (e.remove_users);
            INSERT INTO card_assignees (board_id, card_id, user_id) SELECT _board_id, e.id, unnest(e.add_users) ON CONFLICT DO NOTHING;
            PERFORM reimport_names(_board_id, e.id, e.names);
        END IF;
        IF e.left_at IS NOT NULL THEN
            PERFORM reimport_visits(_board_id, e.id, e.left_at, e.visits);
        ELSIF e.finished_at IS NOT NULL THEN
            PERFORM reimport_finish(e.id, e.finished_at);
        END IF;
    END LOOP;
END $$;

-- Sets the assignees that have no account. The triggers record no more of those than that the card reads differently.
CREATE OR REPLACE FUNCTION reimport_names(_board_id bigint, _card_id bigint, _names text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT new_change(_board_id, _card_id, 'assignee_ids', gone, come)
        FROM unnest((SELECT old_assignees FROM cards WHERE id = _card_id)) AS gone FULL JOIN unnest(_names) AS come ON come = gone
        WHERE gone IS NULL OR come IS NULL));
    UPDATE cards SET old_assignees = _names WHERE id = _card_id AND old_assignees <> _names;
END $$;

-- Ends the card's stay, and adds those that followed. If the last has ended too, the card is archived.
-- Earlier times that lie after _left_at were guesses, and are brought back to it.
CREATE OR REPLACE FUNCTION reimport_visits(_board_id bigint, _card_id bigint, _left_at timestamptz, _visits jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := announce(_board_id, ARRAY[_card_id]);
    v    memberships;
BEGIN
    UPDATE memberships SET left_at = _left_at, entered_at = least(entered_at, _left_at),
        command = CASE WHEN entered_at > _left_at THEN extract(epoch FROM _left_at) * 1000000 ELSE command END
    WHERE card_id = _card_id AND (left_at IS NULL OR left_at > _left_at);
    UPDATE cards SET created_at = date_trunc('milliseconds', _left_at) WHERE id = _card_id AND created_at > _left_at;
    FOR v IN SELECT * FROM jsonb_populate_recordset(NULL::memberships, _visits) LOOP
        INSERT INTO memberships (
            board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown, rev, command, updated_at
        ) VALUES (
            _board_id, v.column_id, _card_id, find_position(v.column_id, _card_id, NULL, NULL), v.entered_at, v.left_at, v.moved_by, v.moved_by_name,
            v.history_missing, v.entry_unknown, _rev, extract(epoch FROM v.entered_at) * 1000000, date_trunc('milliseconds', clock_timestamp()));
        _left_at := v.left_at;
    END LOOP;
    UPDATE cards SET archived_at = _left_at WHERE id = _card_id AND archived_at IS DISTINCT FROM _left_at;
END $$;

-- Gives the card's last move another date. Earlier times that lie after it were guesses, and are brought back to it.
CREATE OR REPLACE FUNCTION reimport_finish(_card_id bigint, _at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _ids bigint[] := ARRAY(SELECT id FROM memberships WHERE card_id = _card_id ORDER BY left_at DESC, id DESC LIMIT 2);
BEGIN
    UPDATE memberships SET left_at = _at, entered_at = least(entered_at, _at),
        command = CASE WHEN entered_at > _at THEN extract(epoch FROM _at) * 1000000 ELSE command END
    WHERE card_id = _card_id AND id <> _ids[1] AND (id = _ids[2] OR left_at > _at);
    UPDATE memberships SET entered_at = _at, entry_unknown = false, command = extract(epoch FROM _at) * 1000000 WHERE id = _ids[1];
    UPDATE cards SET created_at = date_trunc('milliseconds', _at) WHERE id = _card_id AND created_at > _at;
END $$;

-- Makes or removes a link, or with the kind 'parent' that to a parent. Returns false if that is refused, as when
-- it would close a cycle with what was linked here.
CREATE OR REPLACE FUNCTION reimport_link(_card_id bigint, _kind text, _other_id bigint, _wanted boolean) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _kind = 'parent' THEN
        UPDATE cards SET parent_id = CASE WHEN _wanted THEN _other_id END WHERE id = _card_id;
    ELSIF _wanted THEN
        INSERT INTO card_links (card_id, kind, other_id) VALUES (_card_id, _kind::link_kind, _other_id) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM card_links WHERE (card_id, kind, other_id) = (_card_id, _kind::link_kind, _other_id);
        DELETE FROM card_links WHERE (card_id, kind, other_id) = (_other_id, 'related', _card_id) AND _kind = 'related';
    END IF;
    RETURN true;
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    RETURN false;
END $$;

-- Puts what was copied into this revision of the record, with its own times and authors, and counts it.
CREATE OR REPLACE FUNCTION end_reimport(_board_id bigint, _added_ids bigint[], _commented_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := (SELECT rev FROM boards WHERE id = _board_id);
BEGIN
    UPDATE memberships SET rev = _rev WHERE card_id = ANY (_added_ids);
    INSERT INTO changes (board_id, rev, command, card_id, field, new_id, actor_id, actor_name, at)
    SELECT _board_id, _rev, extract(epoch FROM created_at) * 1000000, card_id, 'comment', id, author_id, author_name, created_at
    FROM comments m
    WHERE card_id = ANY (_added_ids || _commented_ids)
      AND NOT EXISTS (SELECT FROM changes WHERE card_id = m.card_id AND field = 'comment' AND new_id = m.id);
    UPDATE cards c SET comment_count = (SELECT count(*) FROM comments WHERE card_id = c.id) WHERE id = ANY (_commented_ids);

    UPDATE imported_people p SET comments = p.comments + work.comments, actions = p.actions + work.actions
    FROM (
        SELECT actor_name, count(*) FILTER (WHERE field = 'comment') AS comments, count(*) FILTER (WHERE field = 'column') AS actions
        FROM card_events WHERE board_id = _board_id AND rev = _rev GROUP BY actor_name
    ) work
    WHERE p.board_id = _board_id AND p.name = work.actor_name;
END $$;
