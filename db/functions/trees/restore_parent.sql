-- The shares that someone has set among a parent's children, by card id.
CREATE OR REPLACE FUNCTION pinned_shares(_parent_id bigint) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_object_agg(card_id, share), '{}') FROM child_links WHERE parent_id = _parent_id AND share IS NOT NULL AND share_pinned
$$;

-- How pinned_shares differs from _before, for restore_parent. Only those who can see the parent are told.
CREATE OR REPLACE FUNCTION changed_shares(_actor bigint, _parent_id bigint, _before jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _now jsonb := pinned_shares(_parent_id);
BEGIN
    IF NOT EXISTS (SELECT FROM cards c JOIN board_access m USING (board_id) WHERE c.id = _parent_id AND m.user_id = _actor) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_agg(jsonb_build_object('card_id', id::bigint, 'from', _now -> id, 'to', share))
        FROM jsonb_each(_before) AS old (id, share) WHERE share IS DISTINCT FROM _now -> id);
END $$;

-- Puts a card back under its old parent, with its share. Its siblings get theirs back too,
-- unless one of those has changed since: then they just make room.
CREATE OR REPLACE FUNCTION restore_parent(_actor bigint, _card_id bigint, _parent_id bigint, _shares jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _wanted  jsonb := pinned_shares(_parent_id); -- read first, since a newcomer disturbs them
    _old     jsonb;
    _intact  boolean;
    _changed bigint[];
BEGIN
    PERFORM set_parent(_actor, _card_id, _parent_id);
    IF _parent_id IS NULL THEN
        RETURN;
    END IF;
    PERFORM authorize_child(_actor, _parent_id, _card_id);

    SELECT coalesce(jsonb_object_agg(s ->> 'card_id', s -> 'to'), '{}'),
           coalesce(bool_and(_wanted -> (s ->> 'card_id') IS NOT DISTINCT FROM s -> 'from'), true)
    INTO _old, _intact FROM jsonb_array_elements(_shares) AS s;
    IF _intact THEN
        _wanted := _wanted || _old;
    ELSIF _old ? _card_id::text THEN
        _wanted := _wanted || jsonb_build_object(_card_id, _old -> _card_id::text);
    END IF;

    WITH changed AS (
        UPDATE child_links l SET share = w.share::smallint, share_pinned = true, share_set_at = DEFAULT -- so that they give way alike
        FROM jsonb_each_text(_wanted) AS w (id, share)
        WHERE l.card_id = w.id::bigint AND l.parent_id = _parent_id
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM record_derived(_changed);
    -- An only child has no sibling to give way, so its share must.
    PERFORM rebalance_shares(_parent_id, _just_set => CASE WHEN _wanted ? _card_id::text AND children > 1 THEN _card_id END)
    FROM rollups WHERE card_id = _parent_id;
    PERFORM roll_up(ARRAY[_parent_id]);
END $$;
