-- Adds differences rather than recounting, which is cheaper and also right outside SERIALIZABLE.
CREATE OR REPLACE FUNCTION count_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _left    bigint[] := '{}'; -- a column's id for each card
    _entered bigint[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        _left := ARRAY(SELECT column_id FROM old_rows WHERE left_at IS NULL);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _entered := ARRAY(SELECT column_id FROM new_rows WHERE left_at IS NULL);
    END IF;

    -- Every move comes here twice, with one row, and grouping would cost it more than the update.
    IF cardinality(_left) + cardinality(_entered) = 1 THEN
        PERFORM add_to_column_count(coalesce(_left[1], _entered[1]), cardinality(_entered) - cardinality(_left));
    ELSIF _left <> _entered THEN
        PERFORM add_to_column_count(id, sum(change))
        FROM (SELECT unnest(_left) AS id, -1 AS change UNION ALL SELECT unnest(_entered), 1) changes GROUP BY id;
    END IF;
    RETURN NULL;
END $$;

-- A hard WIP limit refuses arrivals only, so an over-full column can still be emptied.
CREATE OR REPLACE FUNCTION add_to_column_count(_column_id bigint, _change bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _overfull boolean;
BEGIN
    IF _change = 0 THEN
        RETURN;
    END IF;
    UPDATE columns SET card_count = card_count + _change WHERE id = _column_id
    RETURNING wip_mode = 'hard' AND card_count > wip_limit INTO _overfull;
    IF _change > 0 AND _overfull THEN
        RAISE USING ERRCODE = 'LW008',
            MESSAGE = (SELECT format('“%s” is full: its limit is %s.', name, wip_limit) FROM columns WHERE id = _column_id);
    END IF;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_memberships();
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION count_memberships();
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION count_memberships();
