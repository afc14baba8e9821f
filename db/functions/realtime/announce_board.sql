-- A change to the board itself, or to its columns, labels or fields, has every screen reload.
CREATE OR REPLACE FUNCTION announce_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        -- No row is left to carry a revision. Rooms look, find no members, and close.
        PERFORM send_signal(jsonb_build_object('board', OLD.id, 'rev', OLD.rev + 1));
    ELSE
        PERFORM announce(NEW.id, NULL);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER DELETE OR UPDATE OF name, key, time_zone, rollup, archived_at ON boards
    FOR EACH ROW EXECUTE FUNCTION announce_board();

CREATE OR REPLACE FUNCTION announce_board_of_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD IS DISTINCT FROM NEW THEN
        PERFORM announce(board_id, NULL) FROM unnest(ARRAY[OLD.board_id, NEW.board_id]) AS board_id WHERE board_id IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce
    AFTER INSERT OR DELETE OR UPDATE OF name, kind, position, progress, wip_limit, wip_mode, waiting, archived_at, deleted_at ON columns
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON labels
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON card_templates
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON custom_fields
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE ON field_options
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();
CREATE OR REPLACE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE OF secret_hash ON public_links
    FOR EACH ROW EXECUTE FUNCTION announce_board_of_row();

CREATE OR REPLACE FUNCTION announce_boards_of_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, NULL) FROM members WHERE user_id = NEW.id ORDER BY board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE OF name, handle, is_guest, picture_id, deactivated_at ON users
    FOR EACH ROW WHEN ((OLD.name, OLD.handle, OLD.is_guest, OLD.picture_id, OLD.deactivated_at)
        IS DISTINCT FROM (NEW.name, NEW.handle, NEW.is_guest, NEW.picture_id, NEW.deactivated_at))
    EXECUTE FUNCTION announce_boards_of_user();
