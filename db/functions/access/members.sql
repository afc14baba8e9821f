CREATE OR REPLACE FUNCTION set_member(_actor bigint, _board_id bigint, _user_id bigint, _role board_role)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    INSERT INTO members (board_id, user_id, role) VALUES (_board_id, _user_id, _role)
    ON CONFLICT (board_id, user_id) DO UPDATE SET role = _role WHERE members.role <> _role;
END $$;

-- Anyone may leave; only an owner removes others.
CREATE OR REPLACE FUNCTION remove_member(_actor bigint, _board_id bigint, _user_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, CASE WHEN _user_id = _actor THEN 'viewer' ELSE 'owner' END::board_role,
                      _even_if_archived => true);
    DELETE FROM members WHERE board_id = _board_id AND user_id = _user_id;
    IF NOT FOUND THEN
        RAISE 'There is no such member.' USING ERRCODE = 'LW001';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION is_active_owner(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM members m JOIN users u ON u.id = m.user_id
        WHERE m.board_id = _board_id AND m.user_id = _user_id AND m.role = 'owner' AND u.deactivated_at IS NULL
    )
$$;

CREATE OR REPLACE FUNCTION keep_an_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM boards WHERE id = OLD.board_id)
       AND NOT EXISTS (SELECT FROM members WHERE board_id = OLD.board_id AND role = 'owner' AND is_active_owner(user_id, board_id)) THEN
        RAISE 'A board needs an active owner. Make someone else an owner first.' USING ERRCODE = 'LW007';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_an_owner AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner') EXECUTE FUNCTION keep_an_owner();
