-- Linking takes the editor role at both ends. Either end may unlink: the child's with a
-- null parent here, and the parent's with detach_child.
CREATE OR REPLACE FUNCTION set_parent(_actor bigint, _card_id bigint, _parent_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF _parent_id IS NOT DISTINCT FROM (SELECT parent_id FROM cards WHERE id = _card_id) THEN
        RETURN;
    ELSIF _parent_id IS NOT NULL THEN
        PERFORM authorize_card(_actor, _parent_id, 'editor');
    END IF;
    UPDATE cards SET parent_id = _parent_id WHERE id = _card_id;
END $$;

CREATE OR REPLACE FUNCTION detach_child(_actor bigint, _parent_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_child(_actor, _parent_id, _card_id);
    UPDATE cards SET parent_id = NULL WHERE id = _card_id;
END $$;

-- For what a parent's editors may do to a child, even one that they cannot see.
CREATE OR REPLACE FUNCTION authorize_child(_actor bigint, _parent_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _parent_id, 'editor');
    IF NOT EXISTS (SELECT FROM child_links WHERE card_id = _card_id AND parent_id = _parent_id) THEN
        RAISE 'The card has no such child.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- set_share, asked for from the child's end.
CREATE OR REPLACE FUNCTION set_own_share(_actor bigint, _card_id bigint, _share integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_id bigint := (SELECT parent_id FROM cards WHERE id = _card_id);
BEGIN
    PERFORM authorize_card(_actor, _card_id, CASE WHEN _parent_id IS NULL THEN 'editor' ELSE 'viewer' END::board_role);
    IF _parent_id IS NULL THEN
        IF _share IS NOT NULL THEN
            RAISE 'Only a card with a parent has a share.' USING ERRCODE = 'LW003';
        END IF;
    ELSIF NOT EXISTS (SELECT FROM cards c JOIN board_access m USING (board_id) WHERE c.id = _parent_id AND m.user_id = _actor) THEN
        RAISE 'A share needs the editor role on the parent''s board.' USING ERRCODE = 'LW002';
    ELSE
        PERFORM set_share(_actor, _parent_id, _card_id, _share);
    END IF;
END $$;
