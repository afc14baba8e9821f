-- A column's count is written once, at commit, however many moves share it. Until then the differences wait in a
-- transaction-local setting, as " 12:3 13:-1", and the view counted_columns adds them in. Adding differences
-- is cheaper than recounting, and also right outside SERIALIZABLE.

CREATE OR REPLACE FUNCTION count_new_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM add_to_column_count(board_id, column_id, array_agg(card_id), count(*)::integer)
    FROM new_rows WHERE left_at IS NULL GROUP BY board_id, column_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_new_memberships();

CREATE OR REPLACE FUNCTION count_membership() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint; -- PERFORM would start an executor
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.column_id = NEW.column_id AND (OLD.left_at IS NULL) = (NEW.left_at IS NULL) THEN
        RETURN NULL;
    END IF;
    IF OLD.left_at IS NULL THEN
        _rev := add_to_column_count(OLD.board_id, OLD.column_id, ARRAY[OLD.card_id], -1);
    END IF;
    IF TG_OP = 'UPDATE' AND NEW.left_at IS NULL THEN
        _rev := add_to_column_count(NEW.board_id, NEW.column_id, ARRAY[NEW.card_id], 1);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count AFTER DELETE OR UPDATE OF column_id, left_at ON memberships
    FOR EACH ROW EXECUTE FUNCTION count_membership();

-- Returns the board's revision. A hard WIP limit refuses arrivals only, so an over-full column can still be emptied.
CREATE OR REPLACE FUNCTION add_to_column_count(_board_id bigint, _column_id bigint, _card_ids bigint[], _change integer)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _counts  text := coalesce(current_setting('laneway.counts', true), '');
    _key     text := ' ' || _column_id || ':';
    _so_far  integer := pending_count(_column_id);
    _rev     bigint;
    _refusal text;
BEGIN
    _counts := set_config('laneway.counts', replace(_counts, _key || _so_far, '') || _key || _so_far + _change, true);
    -- This queues store_column_counts, and locks the board's row, so that two arrivals take turns.
    _rev := announce(_board_id, _card_ids);
    IF _change > 0 THEN
        SELECT format('“%s” is full: its limit is %s.', name, wip_limit) INTO _refusal FROM columns
        WHERE id = _column_id AND CASE WHEN wip_mode = 'hard' THEN column_count(id) > wip_limit END;
        IF FOUND THEN
            IF NOT is_reimport(_board_id, _rev) THEN -- a file says where cards are, whether or not they fit
                RAISE USING ERRCODE = 'LW008', MESSAGE = _refusal;
            END IF;
        END IF;
    END IF;
    RETURN _rev;
END $$;

CREATE OR REPLACE FUNCTION pending_count(_column_id bigint) RETURNS integer LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(split_part(split_part(current_setting('laneway.counts', true), ' ' || _column_id || ':', 2), ' ', 1), '')::integer, 0)
$$;

CREATE OR REPLACE FUNCTION column_count(_column_id bigint) RETURNS integer LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT card_count FROM counted_columns WHERE id = _column_id);
END $$;

CREATE OR REPLACE FUNCTION store_column_counts() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _counts text := coalesce(current_setting('laneway.counts', true), '');
BEGIN
    IF _counts <> '' THEN
        UPDATE column_counts SET cards = cards + split_part(word, ':', 2)::integer FROM string_to_table(ltrim(_counts), ' ') AS word
        WHERE column_id = split_part(word, ':', 1)::bigint AND split_part(word, ':', 2) <> '0';
        _counts := set_config('laneway.counts', '', true);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS store_column_counts ON boards;
CREATE CONSTRAINT TRIGGER store_column_counts AFTER UPDATE OF rev ON boards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION store_column_counts();

CREATE OR REPLACE FUNCTION start_column_count() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO column_counts (column_id) VALUES (NEW.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER start_count AFTER INSERT ON columns FOR EACH ROW EXECUTE FUNCTION start_column_count();
