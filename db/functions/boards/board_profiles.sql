-- Applies the fields of a profile that are present in _patch. The caller authorizes.
CREATE OR REPLACE FUNCTION write_board_profile(_board_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old board_profiles := coalesce((SELECT p FROM board_profiles p WHERE board_id = _board_id), ROW(_board_id, '', NULL, NULL, false, '')::board_profiles);
    _new board_profiles := jsonb_populate_record(_old, _patch);
BEGIN
    IF _new IS DISTINCT FROM _old THEN
        INSERT INTO board_profiles VALUES (_new.*)
        ON CONFLICT (board_id) DO UPDATE SET (description, color, join_role, is_template) = (_new.description, _new.color, _new.join_role, _new.is_template);
    END IF;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON board_profiles
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();

CREATE OR REPLACE FUNCTION set_name_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.name_key := coalesce((SELECT fold_text(name) FROM boards WHERE id = NEW.board_id), '');
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER set_name_key BEFORE INSERT ON board_profiles FOR EACH ROW EXECUTE FUNCTION set_name_key();

CREATE OR REPLACE FUNCTION update_name_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_profiles SET name_key = fold_text(NEW.name) WHERE board_id = NEW.id AND name_key <> fold_text(NEW.name);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER update_name_key AFTER UPDATE OF name ON boards FOR EACH ROW EXECUTE FUNCTION update_name_key();

-- Safe to repeat. A role that an owner has given the actor stays as it is.
CREATE OR REPLACE FUNCTION join_open_board(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _role board_role := (SELECT join_role::board_role FROM open_boards WHERE id = _board_id);
BEGIN
    PERFORM refuse_guest(_actor, 'join boards');
    PERFORM admit(_actor, _board_id, _role, 'viewer', 'open board', false);
    PERFORM add_member(_board_id, _actor, _role);
END $$;
