-- For any table with a card_id. The arguments are the field to record, and the column that tells a card's rows apart.
-- Nothing is recorded for rows that go with their card.
CREATE OR REPLACE FUNCTION record_child_rows() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _field text := TG_ARGV[0];
    _key   text := TG_ARGV[1];
    _rows  new_change[] := '{}';
BEGIN
    IF importing() THEN
        RETURN NULL;
    END IF;
    IF TG_OP <> 'INSERT' THEN
        _rows := ARRAY(
            SELECT new_change((r ->> 'board_id')::bigint, card_id, _field, _old_id => (r ->> _key)::bigint) FROM old_rows o, to_jsonb(o) r);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _rows := _rows || ARRAY(SELECT new_change(NULL, card_id, _field, _new_id => (to_jsonb(n) ->> _key)::bigint) FROM new_rows n);
    END IF;
    IF cardinality(_rows) > 0 THEN
        PERFORM record_changes(ARRAY(
            -- A row that a card gives up as it changes boards belongs to the board that it leaves.
            SELECT new_change(coalesce(CASE WHEN r.new_id IS NULL THEN r.old_board_id END, c.board_id), c.id, _field,
                              child_name(_field, r.old_id), child_name(_field, r.new_id), r.old_id, r.new_id)
            FROM (
                SELECT card_id, max(board_id) AS old_board_id, max(old_id) AS old_id, max(new_id) AS new_id
                FROM unnest(_rows) GROUP BY card_id, coalesce(old_id, new_id)
            ) r
            JOIN cards c ON c.id = r.card_id
            ORDER BY c.id, r.old_id, r.new_id));
    END IF;
    RETURN NULL;
END $$;

-- The record keeps names beside ids, since a label may be renamed or deleted later.
CREATE OR REPLACE FUNCTION child_name(_field text, _id bigint) RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    CASE _field
        WHEN 'label_ids' THEN RETURN (SELECT name FROM labels WHERE id = _id);
        WHEN 'assignee_ids' THEN RETURN (SELECT name FROM users WHERE id = _id);
        ELSE RETURN NULL;
    END CASE;
END $$;

DO $$
DECLARE
    _child record;
BEGIN
    FOR _child IN
        SELECT * FROM (VALUES
            ('card_labels', 'label_ids', 'label_id'),
            ('card_assignees', 'assignee_ids', 'user_id'),
            ('comments', 'comment', 'id')
        ) AS child (name, field, key),
        -- A trigger with transition tables can have only one event.
        (VALUES
            ('insert', 'NEW TABLE AS new_rows'),
            ('update', 'OLD TABLE AS old_rows NEW TABLE AS new_rows'),
            ('delete', 'OLD TABLE AS old_rows')
        ) AS event (operation, tables)
    LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER record_%s AFTER %1$s ON %2$I REFERENCING %3$s EXECUTE FUNCTION record_child_rows(%4$L, %5$L)',
            _child.operation, _child.name, _child.tables, _child.field, _child.key);
    END LOOP;
END $$;

-- The foreign key would do this too, but only once the label's name is gone.
CREATE OR REPLACE FUNCTION take_label_off_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_labels WHERE board_id = OLD.board_id AND label_id = OLD.id;
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER take_off_cards BEFORE DELETE ON labels FOR EACH ROW EXECUTE FUNCTION take_label_off_cards();
