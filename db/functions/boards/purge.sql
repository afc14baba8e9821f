-- Deleting a board or a column only hides it. A job then calls purge_step until the rows are gone,
-- so no transaction lasts long, and other writes pass between the steps.

-- Removes a few rows of a deleted board, or of a board's deleted columns.
CREATE OR REPLACE FUNCTION purge_step(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column counted_columns;
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = _board_id AND deleted_at IS NOT NULL) THEN
        PERFORM purge_board_step(_board_id);
        RETURN;
    END IF;
    SELECT * INTO _column FROM counted_columns WHERE board_id = _board_id AND deleted_at IS NOT NULL AND card_count > 0 LIMIT 1;
    IF FOUND THEN
        PERFORM act_as(_column.deleted_by);
        PERFORM purge_column_step(_column.id);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION purge_column_step(_column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM purge_cards(ARRAY(
        SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL ORDER BY position DESC LIMIT 100));
END $$;

-- Whatever is not named here goes with the board's own row, at the end.
CREATE OR REPLACE FUNCTION purge_board_step(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[] := ARRAY(SELECT id FROM cards WHERE board_id = _board_id ORDER BY id DESC LIMIT 100);
BEGIN
    PERFORM set_config('laneway.importing', 'on', true); -- nobody is left to read a record of this
    IF purge_rows('webhook_deliveries', 'webhook_id = ANY (ARRAY(SELECT id FROM webhooks WHERE board_id = $1))', _board_id, 1000)
       OR purge_rows('webhooks', 'board_id = $1', _board_id, 10) OR purge_rows('issue_links', 'board_id = $1', _board_id, 1000)
       OR purge_rows('imported_cards', 'board_id = $1', _board_id, 5000) THEN
        RETURN;
    ELSIF _card_ids <> '{}' THEN
        PERFORM purge_cards(_card_ids);
    ELSIF NOT (purge_rows('notes', 'board_id = $1', _board_id, 10) OR purge_rows('canvases', 'board_id = $1', _board_id, 10)
               OR purge_rows('memberships', 'board_id = $1', _board_id, 1000) OR purge_rows('departures', 'board_id = $1', _board_id, 100)) THEN
        DELETE FROM boards WHERE id = _board_id;
    END IF;
END $$;

-- Deletes the cards, unless they still have many children: then it only detaches some of those.
CREATE OR REPLACE FUNCTION purge_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _most      constant integer := 200;
    _child_ids bigint[] := ARRAY(SELECT id FROM cards WHERE parent_id = ANY (_card_ids) AND id <> ALL (_card_ids) LIMIT _most);
BEGIN
    UPDATE cards SET parent_id = NULL WHERE id = ANY (_child_ids);
    IF cardinality(_child_ids) < _most THEN
        DELETE FROM cards WHERE id = ANY (_card_ids);
    END IF;
END $$;

-- Returns whether it deleted any. The condition has the board as $1.
CREATE OR REPLACE FUNCTION purge_rows(_table regclass, _condition text, _board_id bigint, _most integer)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _deleted bigint;
BEGIN
    EXECUTE format('DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE %s LIMIT $2))', _table, _condition)
        USING _board_id, _most;
    GET DIAGNOSTICS _deleted = ROW_COUNT;
    RETURN _deleted > 0;
END $$;

-- Whether the card is in a deleted column, waiting to be purged. Whatever finds cards by
-- anything but their column, or card_summaries, must leave these out.
CREATE OR REPLACE FUNCTION card_is_deleted(_card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM columns
        WHERE id = (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL) AND deleted_at IS NOT NULL);
END $$;

-- Whether any card of these boards is waiting to be purged. A query over many cards asks this first.
CREATE OR REPLACE FUNCTION has_deleted_cards(VARIADIC _board_ids bigint[]) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM counted_columns WHERE board_id = ANY (_board_ids) AND deleted_at IS NOT NULL AND card_count > 0)
$$;
