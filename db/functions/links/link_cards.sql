-- A link belongs to the card that it is about, so it takes the editor role there, and only sight of the other card. Safe to repeat.
CREATE OR REPLACE FUNCTION link_cards(_actor bigint, _card_id bigint, _kind link_kind, _other_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF NOT can_see_card(_actor, _other_id) THEN
        RAISE 'There is no such card.' USING ERRCODE = 'LW001';
    END IF;
    INSERT INTO card_links (card_id, kind, other_id) VALUES (_card_id, _kind, _other_id) ON CONFLICT DO NOTHING;
END $$;

-- The other card may be hidden from the actor, who is not told whether it exists. Either end can remove a link of related cards.
CREATE OR REPLACE FUNCTION unlink_cards(_actor bigint, _card_id bigint, _kind link_kind, _other_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    DELETE FROM card_links
    WHERE (card_id, kind, other_id) = (_card_id, _kind, _other_id)
       OR (card_id, kind, other_id) = (_other_id, 'related', _card_id) AND _kind = 'related';
END $$;
