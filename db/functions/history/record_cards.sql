-- A card's creation is its first membership, so only updates are recorded here. The join is a full one
-- because the write pool would run any other as a nested loop, in quadratic time.
CREATE OR REPLACE FUNCTION record_card_updates() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _changes new_change[];
BEGIN
    _changes := ARRAY(
        SELECT change FROM old_rows o FULL JOIN new_rows n USING (id)
        CROSS JOIN LATERAL (SELECT tracked_fields(o) AS before, tracked_fields(n) AS after OFFSET 0) fields
        CROSS JOIN LATERAL (
            -- The old board keeps the number and title that it knew, and learns nothing later.
            SELECT new_change(o.board_id, o.id, 'left', o.number::text, o.title, last_column_on_board(o.board_id, o.id))
            WHERE o.board_id <> n.board_id
            UNION ALL
            SELECT new_change(n.board_id, n.id, key, nullif(value, ''), nullif(after ->> key, ''))
            FROM jsonb_each_text(before) WHERE before <> after AND value IS DISTINCT FROM after ->> key
            UNION ALL
            SELECT new_change(n.board_id, n.id, 'description') -- its texts are in revisions
            WHERE o.version <> n.version AND o.description <> n.description
            UNION ALL
            SELECT new_change(n.board_id, n.id, 'derived')
            WHERE (o.old_key, o.old_assignees, o.created_at, o.created_by) IS DISTINCT FROM (n.old_key, n.old_assignees, n.created_at, n.created_by)
        ) AS found (change));
    PERFORM record_changes(_changes);
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION last_column_on_board(_board_id bigint, _card_id bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT column_id FROM memberships WHERE board_id = _board_id AND card_id = _card_id ORDER BY entered_at DESC, id DESC LIMIT 1
$$;

CREATE OR REPLACE TRIGGER record_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION record_card_updates();

-- Leaves only a marker with the card's number. Boards that it left earlier keep their own part of the record.
CREATE OR REPLACE FUNCTION record_card_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY[new_change(OLD.board_id, OLD.id, 'deleted', OLD.number::text)]);
    PERFORM make_deliveries_for_card(OLD.id);
    DELETE FROM changes c
    WHERE card_id = OLD.id AND field <> 'deleted' AND (board_id = OLD.board_id OR (SELECT id FROM boards WHERE id = c.board_id) IS NULL);
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER record_delete BEFORE DELETE ON cards FOR EACH ROW EXECUTE FUNCTION record_card_deletion();

-- Cards that left the board still show their earlier changes in their history.
CREATE OR REPLACE FUNCTION erase_record_of_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM changes c WHERE board_id = OLD.id AND NOT EXISTS (SELECT FROM cards WHERE id = c.card_id AND board_id <> OLD.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER erase_record AFTER DELETE ON boards FOR EACH ROW EXECUTE FUNCTION erase_record_of_board();

-- What new cards were given is recorded as if it had been set afterwards, so that rules meet it.
CREATE OR REPLACE FUNCTION record_first_values(_board_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _blank constant jsonb := '{"blocked": false, "blocked_reason": "", "open_blockers": 0, "archived": false}';
    _board boards := (SELECT b FROM boards b WHERE id = _board_id);
    _names jsonb := (SELECT jsonb_object_agg(id, name) FROM custom_fields WHERE board_id = _board_id);
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT change FROM cards c CROSS JOIN LATERAL (
            SELECT new_change(_board_id, c.id, key, nullif(_blank ->> key, ''), value)
            FROM jsonb_each_text(tracked_fields(c) - '{number,version,title}'::text[]) WHERE value IS DISTINCT FROM _blank ->> key
            UNION ALL
            SELECT new_change(_board_id, c.id, 'field:' || (_names ->> key), NULL, value::text, _new_id => key::bigint)
            FROM jsonb_each(shown_values(c.field_values, _board.amended_field_ids, _board.amended_options))
        ) AS found (change)
        WHERE c.id = ANY (_card_ids)));
END $$;
