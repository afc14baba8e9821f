-- Says who a name from the board's file is, and adds them to the board. An address that no account has is awaited.
-- With neither, the name is nobody's again. Returns the member, if any. Their cards come with assign_imported_cards.
CREATE OR REPLACE FUNCTION match_imported_person(_actor bigint, _board_id bigint, _name text, _user_id bigint, _email text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _is_guest boolean;
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    _user_id := coalesce(_user_id, (SELECT id FROM findable_accounts(_actor, _board_id) WHERE lower(email) = lower(_email)));
    IF _user_id IS NOT NULL THEN
        SELECT is_guest INTO _is_guest FROM users WHERE id = _user_id AND deactivated_at IS NULL;
        IF NOT FOUND THEN
            RAISE 'The account chosen for “%” does not exist, or is deactivated.', _name USING ERRCODE = 'LW003';
        END IF;
        PERFORM add_member(_board_id, _user_id, CASE WHEN _is_guest THEN 'commenter' ELSE 'editor' END::board_role)
        WHERE NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = _user_id);
    END IF;

    UPDATE imported_people SET user_id = _user_id, awaited_email = CASE WHEN _user_id IS NULL THEN _email END
    WHERE board_id = _board_id AND name = _name;
    IF NOT FOUND THEN
        RAISE 'The import named nobody “%”.', _name USING ERRCODE = 'LW003';
    END IF;
    PERFORM announce_members(ARRAY[_board_id]);
    RETURN _user_id;
END $$;

-- Gives a matched member the cards that show their name, so many at a time that the board is not held up.
-- Returns whether there may be more. The caller authorizes.
CREATE OR REPLACE FUNCTION hand_over_cards(_board_id bigint, _name text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _most     constant integer := 500;
    _user_id  bigint := (SELECT user_id FROM imported_people WHERE board_id = _board_id AND name = _name);
    _card_ids bigint[];
BEGIN
    IF _user_id IS NULL THEN
        RETURN false;
    END IF;
    _card_ids := ARRAY(SELECT id FROM cards WHERE board_id = _board_id AND old_assignees <> '{}' AND old_assignees @> ARRAY[_name] LIMIT _most);
    UPDATE cards SET old_assignees = array_remove(old_assignees, _name) WHERE id = ANY (_card_ids);
    INSERT INTO card_assignees (board_id, card_id, user_id) SELECT _board_id, unnest(_card_ids), _user_id ON CONFLICT DO NOTHING;
    RETURN cardinality(_card_ids) = _most;
END $$;

CREATE OR REPLACE FUNCTION assign_imported_cards(_actor bigint, _board_id bigint, _name text) RETURNS boolean LANGUAGE sql AS $$
    SELECT hand_over_cards(authorize(_actor, _board_id, 'owner'), _name)
$$;

-- Joining must stay quick, so cards beyond one chunk wait for an owner.
CREATE OR REPLACE FUNCTION match_awaited_members() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _matched record;
BEGIN
    FOR _matched IN
        UPDATE imported_people p SET user_id = m.user_id, awaited_email = NULL
        FROM new_rows m JOIN users u ON u.id = m.user_id
        WHERE p.board_id = m.board_id AND p.awaited_email IS NOT NULL AND lower(p.awaited_email) = lower(u.email)
        RETURNING p.board_id, p.name
    LOOP
        PERFORM hand_over_cards(_matched.board_id, _matched.name);
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER match_awaited AFTER INSERT ON members
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION match_awaited_members();

-- A card's names can be filtered and matched on the board that it moves to.
CREATE OR REPLACE FUNCTION carry_old_assignees() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO imported_people (board_id, name) SELECT NEW.board_id, unnest(NEW.old_assignees) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER carry_old_assignees AFTER UPDATE OF board_id ON cards
    FOR EACH ROW WHEN (NEW.old_assignees <> '{}') EXECUTE FUNCTION carry_old_assignees();
