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

-- For a change that shows in too many cards to name. A script that last read the board before it is given every card.
CREATE OR REPLACE FUNCTION record_effect_on_all(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rev bigint := announce(_board_id, NULL);
BEGIN
    UPDATE boards SET recorded_after = _rev WHERE id = _board_id;
END $$;

CREATE OR REPLACE FUNCTION record_effect_of_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_effect_on_all(NEW.id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_key_effect AFTER UPDATE OF key ON boards
    FOR EACH ROW WHEN (OLD.key <> NEW.key AND NOT importing()) EXECUTE FUNCTION record_effect_of_key();

-- A field that is removed or restored shows in the cards that have it, and so does an option, also when renamed.
CREATE OR REPLACE FUNCTION record_effect_on_values() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _most     CONSTANT integer := 200;
    _card_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'custom_fields' THEN
        _card_ids := ARRAY(SELECT card_id FROM field_entries WHERE field_id = NEW.id LIMIT _most + 1);
    ELSE
        _card_ids := ARRAY(SELECT card_id FROM field_entries WHERE field_id = NEW.field_id AND key = NEW.key COLLATE "C" LIMIT _most + 1);
    END IF;
    IF cardinality(_card_ids) > _most THEN
        PERFORM record_effect_on_all(NEW.board_id);
    ELSE
        PERFORM record_derived(_card_ids);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF removed_at ON custom_fields
    FOR EACH ROW WHEN (OLD.removed_at IS DISTINCT FROM NEW.removed_at) EXECUTE FUNCTION record_effect_on_values();
CREATE OR REPLACE TRIGGER record_effect AFTER UPDATE OF name, removed_at ON field_options
    FOR EACH ROW WHEN ((OLD.name, OLD.removed_at) IS DISTINCT FROM (NEW.name, NEW.removed_at)) EXECUTE FUNCTION record_effect_on_values();
