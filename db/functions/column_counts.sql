-- Adds differences rather than recounting, which is cheaper and also right outside SERIALIZABLE.
CREATE OR REPLACE FUNCTION count_live_memberships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM add_to_column_count(column_id, count(*)) FROM new_rows WHERE left_at IS NULL GROUP BY column_id;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM add_to_column_count(column_id, -count(*)) FROM old_rows WHERE left_at IS NULL GROUP BY column_id;
    ELSE
        PERFORM add_to_column_count(column_id, sum(change))
        FROM (
            SELECT column_id, 1 AS change FROM new_rows WHERE left_at IS NULL
            UNION ALL
            SELECT column_id, -1 FROM old_rows WHERE left_at IS NULL
        ) changes
        GROUP BY column_id
        HAVING sum(change) <> 0;
    END IF;
    RETURN NULL;
END $$;

-- A hard WIP limit refuses arrivals only, so an over-full column can still be emptied.
CREATE OR REPLACE FUNCTION add_to_column_count(_column_id bigint, _change bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column columns;
BEGIN
    UPDATE columns SET card_count = card_count + _change WHERE id = _column_id RETURNING * INTO _column;
    IF _change > 0 AND _column.wip_mode = 'hard' AND _column.card_count > _column.wip_limit THEN
        RAISE '“%” is full: its limit is %.', _column.name, _column.wip_limit USING ERRCODE = 'LW008';
    END IF;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_live_memberships();
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION count_live_memberships();
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION count_live_memberships();
