-- Everything that can move a parent's figures ends in roll_up. A trigger that has work to do
-- announces first, which locks the board's row, so that writers outside SERIALIZABLE take turns.

CREATE OR REPLACE FUNCTION roll_up_changed_cards() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _relinked bigint[];
    _changed  bigint[] := '{}';
BEGIN
    -- EXCEPT rather than a join: these tables have no index, and the plan made for one row is kept.
    IF TG_OP = 'INSERT' THEN
        _relinked := ARRAY(SELECT id FROM new_rows WHERE parent_id IS NOT NULL AND NOT importing()); -- see import_placed_cards
    ELSIF TG_OP = 'DELETE' THEN
        _relinked := ARRAY(SELECT id FROM old_rows WHERE parent_id IS NOT NULL);
    ELSIF NOT EXISTS (SELECT FROM old_rows WHERE parent_id IS NOT NULL UNION ALL SELECT FROM new_rows WHERE parent_id IS NOT NULL) THEN
        RETURN NULL;
    ELSE
        _relinked := ARRAY(SELECT id FROM (SELECT id, parent_id FROM new_rows EXCEPT SELECT id, parent_id FROM old_rows) changed);
        _changed := ARRAY(SELECT id FROM (
            SELECT id, board_id, estimate, archived_at FROM new_rows WHERE parent_id IS NOT NULL
            EXCEPT
            SELECT id, board_id, estimate, archived_at FROM old_rows
        ) changed);
    END IF;

    IF _relinked || _changed = '{}' THEN
        RETURN NULL;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM announce(board_id, array_agg(id)) FROM old_rows GROUP BY board_id ORDER BY board_id;
    ELSE
        PERFORM announce(board_id, array_agg(id)) FROM new_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    IF TG_OP = 'INSERT' THEN
        PERFORM link_new_cards(_relinked);
    ELSIF _relinked <> '{}' THEN
        PERFORM check_tree_shape(_relinked);
        _changed := _changed || relink(_relinked);
    END IF;
    PERFORM roll_up(_changed);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_changed_cards();
CREATE OR REPLACE TRIGGER roll_up_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_changed_cards();
CREATE OR REPLACE TRIGGER roll_up_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION roll_up_changed_cards();

CREATE OR REPLACE FUNCTION roll_up_moved_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN -- record_membership has announced these, before the insert
        PERFORM roll_up(ARRAY(SELECT card_id FROM child_links WHERE card_id = ANY (ARRAY(SELECT card_id FROM new_rows))));
    ELSE
        PERFORM announce(NEW.board_id, ARRAY[NEW.card_id]), roll_up(ARRAY[NEW.card_id]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION roll_up_moved_cards();
-- Laneway never rewrites these, but someone in psql might.
CREATE OR REPLACE TRIGGER roll_up_update AFTER UPDATE OF card_id, column_id ON memberships
    FOR EACH ROW EXECUTE FUNCTION roll_up_moved_cards();

CREATE OR REPLACE FUNCTION roll_up_column() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.board_id, NULL);
    PERFORM roll_up(ARRAY(SELECT card_id FROM memberships WHERE board_id = NEW.board_id AND column_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF kind, progress ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.progress) IS DISTINCT FROM (NEW.kind, NEW.progress)) EXECUTE FUNCTION roll_up_column();

CREATE OR REPLACE FUNCTION roll_up_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(NEW.id, NULL);
    PERFORM roll_up(ARRAY(SELECT c.id FROM cards c JOIN rollups r ON r.card_id = c.id WHERE c.board_id = NEW.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER roll_up AFTER UPDATE OF rollup ON boards
    FOR EACH ROW WHEN (OLD.rollup <> NEW.rollup) EXECUTE FUNCTION roll_up_board();
