-- A foreign key from memberships to cards, but for one thing: deleting a card deletes
-- only its visits on the board where it is. Boards that it left keep theirs.
CREATE OR REPLACE FUNCTION delete_visits_of_cards() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _card_ids bigint[];
BEGIN
    -- Not a join: old_rows has no index, and the plan made for one row is kept.
    FOR _board_id, _card_ids IN SELECT board_id, array_agg(id) FROM old_rows GROUP BY board_id LOOP
        DELETE FROM memberships WHERE card_id = ANY (_card_ids) AND board_id + 0 = _board_id; -- + 0 keeps to the card's index
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_visits AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION delete_visits_of_cards();

CREATE OR REPLACE FUNCTION check_cards_of_visits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM (SELECT board_id, card_id, bool_or(left_at IS NULL) AS live FROM new_rows GROUP BY 1, 2 OFFSET 0) m
    WHERE (SELECT id FROM cards WHERE id = m.card_id) IS NULL
      AND (m.live OR (SELECT card_id FROM departures WHERE board_id = m.board_id AND card_id = m.card_id) IS NULL);
    IF FOUND THEN
        RAISE 'a membership must be of a card, or be over and of one that has left the board' USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_cards AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION check_cards_of_visits();
