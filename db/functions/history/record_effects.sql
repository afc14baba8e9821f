-- A column's kind and progress show in its cards, and a board's rule and time zone in its parents and its late cards.
CREATE OR REPLACE FUNCTION record_effect_on_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'columns' THEN
        PERFORM record_derived(ARRAY(
            SELECT m.card_id FROM memberships m
            WHERE m.board_id = NEW.board_id AND m.column_id = NEW.id
              AND m.id = (SELECT id FROM memberships WHERE card_id = m.card_id ORDER BY left_at DESC, id DESC LIMIT 1)));
    ELSE
        PERFORM record_derived(ARRAY(
            SELECT c.id FROM cards c WHERE c.board_id = NEW.id AND (
                OLD.rollup <> NEW.rollup AND (SELECT true FROM rollups WHERE card_id = c.id)
                OR (c.due_date < today_in(OLD.time_zone)) <> (c.due_date < today_in(NEW.time_zone)))));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF kind, progress ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.progress) IS DISTINCT FROM (NEW.kind, NEW.progress)) EXECUTE FUNCTION record_effect_on_cards();
CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF rollup, time_zone ON boards
    FOR EACH ROW WHEN ((OLD.rollup, OLD.time_zone) <> (NEW.rollup, NEW.time_zone)) EXECUTE FUNCTION record_effect_on_cards();
