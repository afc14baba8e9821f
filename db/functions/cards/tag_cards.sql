-- Adds and removes labels and assignees, rather than replacing the sets, so that two
-- people tagging one card at once both get their way. Foreign keys refuse a label or
-- a person from outside the board.
CREATE OR REPLACE FUNCTION tag_cards(
    _actor bigint, _card_ids bigint[],
    _add_labels bigint[], _remove_labels bigint[], _add_assignees bigint[], _remove_assignees bigint[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_card(_actor, id, 'editor') FROM unnest(_card_ids) AS id;

    DELETE FROM card_labels WHERE card_id = ANY (_card_ids) AND label_id = ANY (_remove_labels);
    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT c.board_id, c.id, label_id FROM cards c, unnest(_add_labels) AS label_id WHERE c.id = ANY (_card_ids)
    ON CONFLICT DO NOTHING;

    DELETE FROM card_assignees WHERE card_id = ANY (_card_ids) AND user_id = ANY (_remove_assignees);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT c.board_id, c.id, user_id FROM cards c, unnest(_add_assignees) AS user_id WHERE c.id = ANY (_card_ids)
    ON CONFLICT DO NOTHING;
END $$;
