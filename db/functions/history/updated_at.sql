-- An edit or a new comment makes a card recently updated. So does a move to another column, through its new membership.
CREATE OR REPLACE FUNCTION mark_cards_updated() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[] := ARRAY(SELECT card_id FROM new_rows c WHERE change_type(c) IN ('card.updated', 'card.commented'));
    _now      timestamptz := date_trunc('milliseconds', clock_timestamp());
BEGIN
    IF _card_ids <> '{}' THEN
        UPDATE memberships SET updated_at = _now WHERE card_id = ANY (_card_ids) AND left_at IS NULL AND updated_at < _now;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER mark_cards_updated AFTER INSERT ON changes
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION mark_cards_updated();
