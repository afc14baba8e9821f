-- _action completes the sentence "A guest cannot".
CREATE OR REPLACE FUNCTION refuse_guest(_actor bigint, _action text) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (SELECT is_guest FROM users WHERE id = _actor) THEN
        RAISE 'A guest cannot %.', _action USING ERRCODE = 'LW002';
    END IF;
END $$;

-- Whether the actor may know that a user exists. A guest knows only the people on their boards.
CREATE OR REPLACE FUNCTION can_see_user(_actor bigint, _user_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT _actor = _user_id OR NOT (SELECT is_guest FROM users WHERE id = _actor) OR EXISTS (
        SELECT FROM board_access mine JOIN members theirs ON theirs.board_id = mine.board_id AND theirs.user_id = _user_id
        WHERE mine.user_id = _actor)
$$;

-- A guest owns no board. These two triggers lock the user's row in modes that conflict, so
-- that they cannot both pass at the same moment. This one's is the lock that the foreign key takes anyway.
CREATE OR REPLACE FUNCTION refuse_guest_as_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT is_guest FROM users WHERE id = NEW.user_id FOR KEY SHARE) THEN
        RAISE 'A guest cannot own a board. Choose another role or another person.' USING ERRCODE = 'LW060';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER refuse_guest_as_owner AFTER INSERT OR UPDATE ON members
    FOR EACH ROW WHEN (NEW.role = 'owner') EXECUTE FUNCTION refuse_guest_as_owner();

CREATE OR REPLACE FUNCTION refuse_owner_as_guest() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _owned bigint;
BEGIN
    PERFORM FROM users WHERE id = NEW.id FOR UPDATE;
    _owned := (SELECT count(*) FROM members WHERE user_id = NEW.id AND role = 'owner');
    IF _owned > 0 THEN
        RAISE 'A guest cannot own a board, and % owns %. An owner must give them another role there first.',
            NEW.name, CASE _owned WHEN 1 THEN 'one' ELSE _owned::text END USING ERRCODE = 'LW060';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER refuse_owner_as_guest BEFORE UPDATE OF is_guest ON users
    FOR EACH ROW WHEN (NEW.is_guest AND NOT OLD.is_guest) EXECUTE FUNCTION refuse_owner_as_guest();
