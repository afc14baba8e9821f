-- The subjects in a person's inbox, by their latest item, which must come before _before_id. The settings keep
-- the planner to walking the person's items in order. Those of a subject that has been seen are passed over before access is checked.
CREATE OR REPLACE FUNCTION inbox_groups(_user_id bigint, _only_unread boolean, _before_id bigint, _most integer)
RETURNS TABLE (subject text, latest_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _seen text[] := '{}';
BEGIN
    latest_id := _before_id;
    WHILE _most > 0 LOOP
        IF _only_unread THEN
            SELECT e.subject, e.id INTO subject, latest_id FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.id < latest_id AND e.subject <> ALL (_seen) AND e.read_at IS NULL ORDER BY e.id DESC LIMIT 1;
        ELSE
            SELECT e.subject, e.id INTO subject, latest_id FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.id < latest_id AND e.subject <> ALL (_seen) ORDER BY e.id DESC LIMIT 1;
        END IF;
        EXIT WHEN NOT FOUND;
        _seen := subject || _seen;
        CONTINUE WHEN EXISTS ( -- it was on an earlier page
            SELECT FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.subject = inbox_groups.subject COLLATE "C" AND e.id >= _before_id
              AND (e.read_at IS NULL OR NOT _only_unread));
        RETURN NEXT;
        _most := _most - 1;
    END LOOP;
END $$;

-- The ids of a subject's latest items, and of its latest unread mention, which is listed however much has followed it.
CREATE OR REPLACE FUNCTION inbox_group_item_ids(_user_id bigint, _subject text, _only_unread boolean, _most integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    -- Ordering by the subject too keeps the planner off the index of all the person's items.
    RETURN ARRAY(
        SELECT id FROM inbox_entries
        WHERE user_id = _user_id AND subject >= _subject COLLATE "C" AND subject <= _subject COLLATE "C" AND (read_at IS NULL OR NOT _only_unread)
        ORDER BY subject DESC, id DESC LIMIT _most
    ) || ARRAY(
        SELECT id FROM inbox_items WHERE user_id = _user_id AND subject = _subject COLLATE "C" AND kind = 'mention' AND read_at IS NULL
        ORDER BY id DESC LIMIT 1);
END $$;
