-- The subjects in a person's inbox, by their latest item, which must come before _before_id. The settings keep
-- the planner to walking the person's items in order, so that it stops when the page is full.
CREATE OR REPLACE FUNCTION inbox_groups(_user_id bigint, _only_unread boolean, _before_id bigint, _most integer)
RETURNS TABLE (subject text, latest_id bigint)
LANGUAGE plpgsql STABLE SET enable_sort = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _items refcursor;
    _seen  text[] := '{}';
BEGIN
    IF _only_unread THEN
        OPEN _items FOR
        SELECT e.subject, e.id FROM inbox_entries e WHERE e.user_id = _user_id AND e.id < _before_id AND e.read_at IS NULL ORDER BY e.id DESC;
    ELSE
        OPEN _items FOR SELECT e.subject, e.id FROM inbox_entries e WHERE e.user_id = _user_id AND e.id < _before_id ORDER BY e.id DESC;
    END IF;
    WHILE _most > 0 LOOP
        FETCH _items INTO subject, latest_id;
        EXIT WHEN NOT FOUND;
        CONTINUE WHEN subject = ANY (_seen);
        _seen := _seen || subject;
        CONTINUE WHEN EXISTS ( -- it was on an earlier page
            SELECT FROM inbox_entries e
            WHERE e.user_id = _user_id AND e.subject = inbox_groups.subject COLLATE "C" AND e.id >= _before_id
              AND (e.read_at IS NULL OR NOT _only_unread));
        RETURN NEXT;
        _most := _most - 1;
    END LOOP;
    CLOSE _items;
END $$;
