CREATE OR REPLACE FUNCTION create_column(_actor bigint, _board_id bigint, _name text, _kind column_kind DEFAULT 'todo')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO columns (board_id, name, kind, position)
    SELECT _board_id, _name, _kind, coalesce(max(position), 0) + 1 FROM columns WHERE board_id = _board_id
    RETURNING id INTO _column_id;
    RETURN _column_id;
END $$;

-- Applies the fields present in _patch, where null clears. A column that changes its kind is no longer waiting.
CREATE OR REPLACE FUNCTION edit_column(_actor bigint, _column_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor');
    UPDATE columns c
    SET (name, kind, progress, wip_limit, wip_mode, waiting) = (
        SELECT name, kind, progress, wip_limit, wip_mode, waiting AND (kind = 'doing' OR _patch ? 'waiting')
        FROM jsonb_populate_record(c, _patch))
    WHERE id = _column_id;
END $$;

-- Boards have few columns, so they are simply numbered again. Archived ones keep their turn.
CREATE OR REPLACE FUNCTION move_column(_actor bigint, _column_id bigint, _before_id bigint, _after_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _anchor_id bigint := coalesce(_before_id, _after_id);
    _order     bigint[] := ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND id <> _column_id ORDER BY position, id);
    _ahead     integer := cardinality(_order);
BEGIN
    IF _before_id IS NOT NULL AND _after_id IS NOT NULL THEN
        RAISE 'Give before_id or after_id, not both.' USING ERRCODE = 'LW003';
    ELSIF _anchor_id = _column_id THEN
        RETURN;
    ELSIF _anchor_id IS NOT NULL THEN
        IF NOT EXISTS (SELECT FROM columns WHERE id = _anchor_id AND board_id = _board_id AND archived_at IS NULL) THEN
            RAISE 'The column to drop beside is not on the board.' USING ERRCODE = 'LW006';
        END IF;
        _ahead := array_position(_order, _anchor_id) - (_before_id IS NOT NULL)::integer;
    END IF;

    UPDATE columns c SET position = wanted.position
    FROM unnest(_order[:_ahead] || _column_id || _order[_ahead + 1:]) WITH ORDINALITY AS wanted (id, position)
    WHERE c.id = wanted.id AND c.position <> wanted.position;
END $$;

-- Takes the columns from one order back to another. Any that were added since keep their places.
CREATE OR REPLACE FUNCTION revert_column_move(_actor bigint, _column_id bigint, _from_ids bigint[], _to_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _ids       bigint[];
    _positions bigint[];
BEGIN
    SELECT array_agg(id ORDER BY position, id), array_agg(position ORDER BY position, id) INTO _ids, _positions
    FROM columns WHERE board_id = _board_id AND id = ANY (_from_ids) AND id = ANY (_to_ids);
    IF _ids IS DISTINCT FROM ARRAY(SELECT id FROM unnest(_ids) AS id ORDER BY array_position(_from_ids, id)) THEN
        RAISE 'The columns have been reordered since.' USING ERRCODE = 'LW016';
    END IF;

    UPDATE columns c SET position = wanted.position
    FROM unnest(ARRAY(SELECT id FROM unnest(_ids) AS id ORDER BY array_position(_to_ids, id)), _positions) AS wanted (id, position)
    WHERE c.id = wanted.id AND c.position <> wanted.position;
END $$;

-- Its cards stay in it, out of sight, and come back with it.
CREATE OR REPLACE FUNCTION set_column_archived(_actor bigint, _column_id bigint, _archived boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'editor', _even_if_archived => true);
    UPDATE columns SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _column_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

-- Takes the cards that are in it along. Those that only passed through keep their history.
-- A small column is emptied at once, and a large one is left to purge.sql.
CREATE OR REPLACE FUNCTION delete_column(_actor bigint, _column_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_column(_actor, _column_id, 'owner', _even_if_archived => true);
    UPDATE columns SET deleted_at = clock_timestamp(), deleted_by = _actor WHERE id = _column_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the column before deleting it.' USING ERRCODE = 'LW005';
    END IF;
    PERFORM purge_column_step(_column_id);
    IF column_count(_column_id) > 0 THEN
        PERFORM roll_up(unlink(ARRAY(SELECT card_id FROM memberships WHERE column_id = _column_id AND left_at IS NULL)));
        PERFORM enqueue_job('purge_deleted', '{}');
    END IF;
END $$;
