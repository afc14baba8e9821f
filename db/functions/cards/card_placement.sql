-- The partial unique index allows a card at most one live membership. This adds the
-- other half at commit: it has one, on its own board, unless it is archived.
CREATE OR REPLACE FUNCTION check_card_placement() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint;
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        _card_id := NEW.id;
    ELSE
        _card_id := coalesce(OLD.card_id, NEW.card_id);
    END IF;

    PERFORM refuse_placement(id) FROM misplaced_cards WHERE id = _card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION refuse_placement(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'card % must have a live membership on its board, or be archived and have left its last one', _card_id
        USING ERRCODE = 'integrity_constraint_violation',
              HINT = 'Use create_card, move_card, archive_card or restore_card.';
END $$;

DROP TRIGGER IF EXISTS check_first_placement ON cards;
CREATE CONSTRAINT TRIGGER check_first_placement AFTER INSERT ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION check_card_placement();

DROP TRIGGER IF EXISTS check_placement ON cards;
CREATE CONSTRAINT TRIGGER check_placement AFTER UPDATE OF board_id, archived_at ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();

DROP TRIGGER IF EXISTS check_placement ON memberships;
CREATE CONSTRAINT TRIGGER check_placement AFTER DELETE OR UPDATE OF board_id, card_id, left_at ON memberships
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION check_card_placement();
