-- Keeps the ids that the analytics views start from: each board's, and those of the cards that are or were on it.
-- A move within a board fires none of these triggers.
CREATE OR REPLACE FUNCTION follow_board_id() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO analytics_keys.board_ids VALUES (NEW.id);
    ELSE
        DELETE FROM analytics_keys.board_ids WHERE board_id = OLD.id;
        DELETE FROM analytics_keys.card_ids WHERE board_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_id AFTER INSERT OR DELETE ON boards FOR EACH ROW EXECUTE FUNCTION follow_board_id();

CREATE OR REPLACE FUNCTION follow_card_ids() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _card_ids bigint[];
BEGIN
    IF TG_TABLE_NAME = 'departures' THEN -- an import's card that had left
        INSERT INTO analytics_keys.card_ids SELECT board_id, card_id FROM new_rows ON CONFLICT DO NOTHING;
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO analytics_keys.card_ids SELECT board_id, id FROM new_rows;
    ELSIF TG_OP = 'UPDATE' THEN
        INSERT INTO analytics_keys.card_ids VALUES (NEW.board_id, NEW.id) ON CONFLICT DO NOTHING;
    ELSE
        FOR _board_id, _card_ids IN SELECT board_id, array_agg(id) FROM old_rows GROUP BY board_id LOOP
            DELETE FROM analytics_keys.card_ids WHERE card_id = ANY (_card_ids) AND board_id + 0 = _board_id; -- + 0 keeps to the card's index
        END LOOP;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER add_ids AFTER INSERT ON departures REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER add_ids AFTER INSERT ON cards REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER follow_id AFTER UPDATE OF board_id ON cards
    FOR EACH ROW WHEN (OLD.board_id <> NEW.board_id) EXECUTE FUNCTION follow_card_ids();
CREATE OR REPLACE TRIGGER delete_ids AFTER DELETE ON cards REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION follow_card_ids();
