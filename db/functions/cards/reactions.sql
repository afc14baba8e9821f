CREATE OR REPLACE FUNCTION set_reaction(_actor bigint, _comment_id bigint, _emoji text, _given boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := (SELECT card_id FROM comments WHERE id = _comment_id);
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id), 'commenter', 'comment');
    PERFORM authorize_card(_actor, _card_id, 'commenter'); -- refuses an archived card
    IF _given THEN
        INSERT INTO reactions (comment_id, emoji, user_id) VALUES (_comment_id, _emoji, _actor) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM reactions WHERE comment_id = _comment_id AND emoji = _emoji AND user_id = _actor;
    END IF;
END $$;

-- A screen reads a card's comments again when the card is announced.
CREATE OR REPLACE FUNCTION announce_reaction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(c.board_id, ARRAY[c.id])
    FROM comments m JOIN cards c ON c.id = m.card_id WHERE m.id = coalesce(NEW.comment_id, OLD.comment_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON reactions
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION announce_reaction();
