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

-- Gives the same short and custom fields to each card.
CREATE OR REPLACE FUNCTION edit_cards(_actor bigint, _card_ids bigint[], _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _size integer[] := ARRAY[cardinality(_card_ids)];
BEGIN
    PERFORM authorize_each_card(array_fill(_actor, _size), _card_ids, 'editor'), act_as(_actor);
    PERFORM write_fields_of_cards(_card_ids, array_fill(_patch, _size));
    PERFORM set_field_values(id, _patch -> 'fields') FROM unnest(_card_ids) AS id WHERE _patch ? 'fields';
END $$;

-- Makes several people's edits of short fields, each of another card.
CREATE OR REPLACE FUNCTION edit_together(_actors bigint[], _card_ids bigint[], _patches jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_each_card(_actors, _card_ids, 'editor'), begin_together(_card_ids, _actors);
    PERFORM write_fields_of_cards(_card_ids, _patches), end_together();
END $$;

-- The part of an edit that sets the text and the short fields. It checks no role.
-- The version is checked as the row is locked, so no other edit can slip in before the write.
CREATE OR REPLACE FUNCTION write_card_fields(_card_id bigint, _patch jsonb, _versions bigint[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF _versions IS NOT NULL THEN
        PERFORM FROM cards WHERE id = _card_id AND version = ANY (_versions) FOR NO KEY UPDATE;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
    END IF;
    PERFORM write_fields_of_cards(ARRAY[_card_id], ARRAY[_patch]);
    RETURN true;
END $$;

CREATE OR REPLACE FUNCTION write_fields_of_cards(_card_ids bigint[], _patches jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c
    SET title = coalesce(n.title, c.title),
        description = coalesce(n.description, c.description),
        priority = n.priority,
        start_date = n.start_date,
        due_date = n.due_date,
        estimate = n.estimate,
        blocked = n.blocked,
        blocked_reason = n.blocked_reason
    FROM unnest(_card_ids, _patches) AS asked (id, patch)
    CROSS JOIN LATERAL (SELECT short_fields(old) AS before FROM cards old WHERE old.id = asked.id FOR NO KEY UPDATE) locked
    CROSS JOIN LATERAL jsonb_populate_record(NULL::cards, before || with_cleared_texts(with_blocked_implied(patch))) n
    WHERE c.id = asked.id AND (c.title <> n.title OR c.description <> n.description OR short_fields(n) <> before);
END $$;

-- A text is cleared with null, and stored as empty.
CREATE OR REPLACE FUNCTION with_cleared_texts(_patch jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN _patch || CASE WHEN _patch -> 'description' = 'null' THEN '{"description": ""}' ELSE '{}' END::jsonb
                  || CASE WHEN _patch -> 'blocked_reason' = 'null' THEN '{"blocked_reason": ""}' ELSE '{}' END::jsonb;
END $$;

-- A reason blocks the card, and unblocking drops the reason, unless the patch says otherwise.
CREATE OR REPLACE FUNCTION with_blocked_implied(_patch jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN _patch ->> 'blocked_reason' <> '' THEN '{"blocked": true}' || _patch
        WHEN _patch -> 'blocked' = 'false' THEN '{"blocked_reason": ""}' || _patch
        ELSE _patch
    END
$$;
