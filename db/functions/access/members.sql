CREATE OR REPLACE FUNCTION set_member(_actor bigint, _board_id bigint, _user_id bigint, _role board_role)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    INSERT INTO members (board_id, user_id, direct_role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET direct_role = _role WHERE members.direct_role IS DISTINCT FROM _role;
END $$;

-- For joining a board: gives a direct grant to someone who has none, and returns whether it did. The caller authorizes.
CREATE OR REPLACE FUNCTION add_member(_board_id bigint, _user_id bigint, _role board_role) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO members (board_id, user_id, direct_role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET direct_role = _role WHERE members.direct_role IS NULL;
    RETURN FOUND;
END $$;

-- Anyone may leave; only an owner removes others. Their open cards go to the successor, if one is named.
-- Someone who is also on the board through a team loses only their direct grant, and keeps their cards.
CREATE OR REPLACE FUNCTION remove_member(_actor bigint, _board_id bigint, _user_id bigint, _successor_id bigint DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, CASE WHEN _user_id = _actor THEN 'viewer' ELSE 'owner' END::board_role,
                      _even_if_archived => true);
    IF _successor_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'editor');
        IF _successor_id = _user_id OR NOT EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _successor_id) THEN
            RAISE 'Cards can be handed only to another active member of the board.' USING ERRCODE = 'LW003';
        END IF;
        PERFORM tag_cards(_actor, open_cards_of(_board_id, _user_id), '{}', '{}', ARRAY[_successor_id], '{}');
    END IF;
    UPDATE members SET direct_role = NULL
    WHERE board_id = _board_id AND user_id = _user_id AND direct_role IS NOT NULL AND team_role IS NOT NULL AND _successor_id IS NULL;
    IF NOT FOUND THEN
        DELETE FROM members WHERE board_id = _board_id AND user_id = _user_id; -- refused while a team has them here
    END IF;
    IF NOT FOUND THEN
        RAISE 'There is no such member.' USING ERRCODE = 'LW001';
    END IF;
END $$;

-- The member's cards that are not archived, finished or dropped.
CREATE OR REPLACE FUNCTION open_cards_of(_board_id bigint, _user_id bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT a.card_id FROM card_assignees a
        JOIN memberships m ON m.card_id = a.card_id AND m.left_at IS NULL
        JOIN columns col ON col.id = m.column_id
        WHERE a.board_id = _board_id AND a.user_id = _user_id AND col.kind IN ('todo', 'doing') AND col.deleted_at IS NULL)
$$;

CREATE OR REPLACE FUNCTION is_active_owner(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id AND role = 'owner');
END $$;

CREATE OR REPLACE FUNCTION keep_an_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = OLD.board_id AND deleted_at IS NULL)
       AND NOT EXISTS (SELECT FROM board_access WHERE board_id = OLD.board_id AND role = 'owner') THEN
        RAISE 'A board needs an active owner. Make someone else an owner first.' USING ERRCODE = 'LW007';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_owner AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION keep_an_owner();
