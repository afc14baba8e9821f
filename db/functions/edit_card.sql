-- Applies the fields present in _patch, where null clears. The version is checked by
-- the statement that writes, so no edit can slip in between. Returns false if the card
-- is at none of _versions; null accepts any.
CREATE OR REPLACE FUNCTION edit_card(_actor bigint, _card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _new cards;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor');
    _new := jsonb_populate_record(NULL::cards, _patch);

    UPDATE cards SET
        title          = coalesce(_new.title, title),
        description    = CASE WHEN _patch ? 'description' THEN coalesce(_new.description, '') ELSE description END,
        due_date       = CASE WHEN _patch ? 'due_date' THEN _new.due_date ELSE due_date END,
        estimate       = CASE WHEN _patch ? 'estimate' THEN _new.estimate ELSE estimate END,
        -- A reason blocks the card, and unblocking drops the reason.
        blocked        = coalesce(_new.blocked, blocked OR coalesce(_new.blocked_reason, '') <> ''),
        blocked_reason = CASE WHEN _patch ? 'blocked_reason' OR NOT _new.blocked THEN coalesce(_new.blocked_reason, '') ELSE blocked_reason END
    WHERE id = _card_id AND (_versions IS NULL OR version = ANY (_versions));
    RETURN FOUND;
END $$;
