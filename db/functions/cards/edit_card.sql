-- Applies the fields present in _patch, where null clears. The version is checked by
-- the statement that writes, so no edit can slip in between. Returns false if the card
-- is at none of _versions; null accepts any.
CREATE OR REPLACE FUNCTION edit_card(_actor bigint, _card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _new      cards;
    _accepted boolean;
BEGIN
    IF _patch ? 'share' AND _patch - '{share,version,merge}'::text[] = '{}' THEN
        -- A share alone asks nothing of this board but that the actor can see the card.
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
        RETURN _versions IS NULL OR EXISTS (SELECT FROM cards WHERE id = _card_id AND version = ANY (_versions));
    END IF;

    PERFORM authorize_card(_actor, _card_id, 'editor');
    _new := jsonb_populate_record(NULL::cards, _patch);

    WITH accepted AS (
        SELECT coalesce(_new.title, title) AS title,
               CASE WHEN _patch ? 'description' THEN coalesce(_new.description, '') ELSE description END AS description,
               CASE WHEN _patch ? 'due_date' THEN _new.due_date ELSE due_date END AS due_date,
               CASE WHEN _patch ? 'estimate' THEN _new.estimate ELSE estimate END AS estimate,
               -- A reason blocks the card, and unblocking drops the reason.
               coalesce(_new.blocked, blocked OR coalesce(_new.blocked_reason, '') <> '') AS blocked,
               CASE WHEN _patch ? 'blocked_reason' OR NOT _new.blocked THEN coalesce(_new.blocked_reason, '') ELSE blocked_reason END AS reason
        FROM cards
        WHERE id = _card_id AND (_versions IS NULL OR version = ANY (_versions))
        FOR NO KEY UPDATE
    ), written AS (
        UPDATE cards c
        SET (title, description, due_date, estimate, blocked, blocked_reason) = (a.title, a.description, a.due_date, a.estimate, a.blocked, a.reason)
        FROM accepted a
        WHERE c.id = _card_id AND (c.title, c.description, c.due_date, c.estimate, c.blocked, c.blocked_reason)
            IS DISTINCT FROM (a.title, a.description, a.due_date, a.estimate, a.blocked, a.reason)
    )
    SELECT EXISTS (SELECT FROM accepted) INTO _accepted;
    IF NOT _accepted THEN
        RETURN false;
    END IF;

    IF _patch ? 'parent_id' THEN
        PERFORM set_parent(_actor, _card_id, _new.parent_id);
    END IF;
    IF _patch ? 'share' THEN
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
    END IF;
    RETURN true;
END $$;
