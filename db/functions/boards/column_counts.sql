-- Every move runs this twice, so one pass over the rows both announces and counts. It adds
-- differences rather than recounting, which is cheaper and also right outside SERIALIZABLE.
CREATE OR REPLACE FUNCTION announce_and_count_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, sum((left_at IS NULL)::integer))
        FROM new_rows GROUP BY board_id, column_id;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, -sum((left_at IS NULL)::integer))
        FROM old_rows GROUP BY board_id, column_id;
    ELSE
        PERFORM announce(board_id, array_agg(DISTINCT card_id)), add_to_column_count(column_id, sum(change))
        FROM (
            SELECT board_id, column_id, card_id, (left_at IS NULL)::integer AS change FROM new_rows
            UNION ALL
            SELECT board_id, column_id, card_id, -(left_at IS NULL)::integer FROM old_rows
        ) changes
        GROUP BY board_id, column_id;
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

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_and_count_memberships();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_and_count_memberships();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_and_count_memberships();
