-- Applies the fields present in _patch, where null clears. Returns false if the card
-- is at none of _versions; null accepts any.
CREATE OR REPLACE FUNCTION edit_card(_actor bigint, _card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _patch ? 'share' AND _patch - '{share,version,merge}'::text[] = '{}' THEN
        -- A share alone asks nothing of this board but that the actor can see the card.
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
        RETURN _versions IS NULL OR EXISTS (SELECT FROM cards WHERE id = _card_id AND version = ANY (_versions));
    END IF;

    PERFORM authorize_card(_actor, _card_id, 'editor');
    IF NOT write_card_fields(_card_id, _patch, _versions) THEN
        RETURN false;
    END IF;

    IF _patch ? 'fields' THEN
        PERFORM set_field_values(_card_id, _patch -> 'fields');
    END IF;
    IF _patch ?| '{add_label_ids,remove_label_ids,add_assignee_ids,remove_assignee_ids}' THEN
        PERFORM tag_cards(_actor, ARRAY[_card_id], add_label_ids, remove_label_ids, add_assignee_ids, remove_assignee_ids)
        FROM jsonb_to_record(_patch) AS tags (add_label_ids bigint[], remove_label_ids bigint[], add_assignee_ids bigint[], remove_assignee_ids bigint[]);
    END IF;
    IF _patch ? 'parent_id' THEN
        PERFORM set_parent(_actor, _card_id, (_patch ->> 'parent_id')::bigint);
    END IF;
    IF _patch ? 'share' THEN
        PERFORM set_own_share(_actor, _card_id, (_patch ->> 'share')::integer);
    END IF;
    RETURN true;
END $$;

-- The part of an edit that sets the text and the short fields. It checks no role.
-- The version is checked as the row is locked, so no other edit can slip in before the write.
CREATE OR REPLACE FUNCTION write_card_fields(_card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _before jsonb;
    _new    cards;
BEGIN
    SELECT short_fields(c) INTO _before FROM cards c
    WHERE id = _card_id AND (_versions IS NULL OR version = ANY (_versions)) FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN false;
    END IF;

    _new := jsonb_populate_record(NULL::cards, _before || with_blocked_implied(_patch));
    _new.blocked_reason := coalesce(_new.blocked_reason, '');
    IF _patch ? 'description' THEN
        _new.description := coalesce(_new.description, '');
    END IF;

    UPDATE cards
    SET title = coalesce(_new.title, title),
        description = coalesce(_new.description, description),
        priority = _new.priority,
        start_date = _new.start_date,
        due_date = _new.due_date,
        estimate = _new.estimate,
        blocked = _new.blocked,
        blocked_reason = _new.blocked_reason
    WHERE id = _card_id AND (title <> _new.title OR description <> _new.description OR short_fields(_new) <> _before);
    RETURN true;
END $$;

-- A reason blocks the card, and unblocking drops the reason, unless the patch says otherwise.
CREATE OR REPLACE FUNCTION with_blocked_implied(_patch jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _patch ->> 'blocked_reason' <> '' THEN '{"blocked": true}' || _patch
        WHEN _patch -> 'blocked' = 'false' THEN '{"blocked_reason": ""}' || _patch
        ELSE _patch
    END
$$;
