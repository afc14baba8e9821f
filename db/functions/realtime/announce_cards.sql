-- These triggers announce every change to a card, whoever makes it. An update
-- announces its old rows too, since a card may have left for another board.
-- Memberships, labels and assignees are announced as they are recorded or counted.
CREATE OR REPLACE FUNCTION announce_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM announce(board_id, array_agg(id)) FROM old_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        PERFORM announce(board_id, array_agg(id)) FROM new_rows GROUP BY board_id ORDER BY board_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION announce_cards();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION announce_cards();
