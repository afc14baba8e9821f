-- Every command starts here. What the actor may not see looks exactly like what does not exist.
-- Returns the board.
CREATE OR REPLACE FUNCTION authorize(
    _actor bigint, _board_id bigint, _needs board_role,
    _noun text DEFAULT 'board', _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _role     board_role;
    _archived boolean;
BEGIN
    SELECT role, (SELECT true FROM boards WHERE id = _board_id AND archived_at IS NOT NULL) IS NOT NULL INTO _role, _archived
    FROM board_access WHERE board_id = _board_id AND user_id = _actor;
    RETURN admit(_actor, _board_id, _role, _needs, _noun, _archived AND NOT _even_if_archived);
END $$;

-- The verdict, once the actor's role has been looked up. Returns the board.
CREATE OR REPLACE FUNCTION admit(_actor bigint, _board_id bigint, _role board_role, _needs board_role, _noun text, _refuse_as_archived boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    IF _role IS NULL THEN
        RAISE 'There is no such %.', _noun USING ERRCODE = 'LW001';
    ELSIF _role < _needs THEN
        RAISE 'This needs the % role on the board.', _needs USING ERRCODE = 'LW002';
    ELSIF _refuse_as_archived THEN
        RAISE 'The board is archived. Restore it first.' USING ERRCODE = 'LW004';
    END IF;

    IF current_automation() IS NULL THEN
        _actor := set_config('laneway.actor', _actor::text, true); -- PERFORM would start an executor
    END IF;
    RETURN _board_id;
END $$;

-- For something on a board that can be archived. Returns the board.
CREATE OR REPLACE FUNCTION authorize_item(_actor bigint, _board_id bigint, _needs board_role, _noun text, _refuse_as_archived boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    _board_id := authorize(_actor, _board_id, _needs, _noun);
    IF _refuse_as_archived THEN
        RAISE 'The % is archived. Restore it first.', _noun USING ERRCODE = 'LW004';
    END IF;
    RETURN _board_id;
END $$;

-- Returns the card's board.
CREATE OR REPLACE FUNCTION authorize_card(
    _actor bigint, _card_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id       bigint;
    _role           board_role;
    _archived       boolean;
    _board_archived boolean;
BEGIN
    SELECT board_id, role, archived, board_archived INTO _board_id, _role, _archived, _board_archived FROM card_access(_actor, _card_id);
    _board_id := admit(_actor, _board_id, _role, _needs, 'card', _board_archived);
    IF _archived AND NOT _even_if_archived THEN
        RAISE 'The card is archived. Restore it first.' USING ERRCODE = 'LW004';
    END IF;
    RETURN _board_id;
END $$;

-- All that authorize_card asks, in one query, since every move starts here.
CREATE OR REPLACE FUNCTION card_access(_actor bigint, _card_id bigint)
RETURNS TABLE (board_id bigint, parent_id bigint, role board_role, archived boolean, board_archived boolean) LANGUAGE sql STABLE AS $$
    SELECT c.board_id, c.parent_id, (SELECT a.role FROM board_access a WHERE a.board_id = c.board_id AND user_id = _actor),
           archived_at IS NOT NULL, (SELECT true FROM boards WHERE id = c.board_id AND archived_at IS NOT NULL) IS NOT NULL
    FROM cards c
    WHERE id = _card_id AND (NOT EXISTS (SELECT FROM columns WHERE board_id = c.board_id AND deleted_at IS NOT NULL) OR NOT card_is_deleted(id))
$$;

-- Has a row if authorize_card would admit the actor.
CREATE OR REPLACE FUNCTION changeable_card(_actor bigint, _card_id bigint, _needs board_role)
RETURNS TABLE (board_id bigint, parent_id bigint) LANGUAGE sql STABLE AS $$
    SELECT board_id, parent_id FROM card_access(_actor, _card_id) WHERE role >= _needs AND NOT archived AND NOT board_archived
$$;

-- Checks each actor for the card in the same place. It does not say who is acting.
CREATE OR REPLACE FUNCTION authorize_each_card(_actors bigint[], _card_ids bigint[], _needs board_role) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(actor, card_id, _needs) FROM unnest(_actors, _card_ids) AS asked (actor, card_id)
    WHERE (SELECT true FROM changeable_card(actor, card_id, _needs)) IS NULL;
END $$;

CREATE OR REPLACE FUNCTION can_see_card(_user_id bigint, _card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM board_access WHERE board_id = (SELECT board_id FROM cards WHERE id = _card_id) AND user_id = _user_id)
        AND NOT card_is_deleted(_card_id);
END $$;

-- Returns the column's board.
CREATE OR REPLACE FUNCTION authorize_column(
    _actor bigint, _column_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived
    FROM columns WHERE id = _column_id AND deleted_at IS NULL;
    RETURN authorize_item(_actor, _board_id, _needs, 'column', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION authorize_admin(_actor bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM users WHERE id = _actor AND is_admin) THEN
        RAISE 'Only an admin can do this.' USING ERRCODE = 'LW002';
    END IF;
END $$;
