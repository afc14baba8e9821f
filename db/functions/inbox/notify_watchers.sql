-- Watchers are told after the commit, from the record, so a write does nothing for them.

-- Turns the next part of a board's record into items. It locks cards in no useful order, so when it meets a writer
-- it gives way and leaves its cursor for the next round. Otherwise the writer could be a deadlock's victim.
CREATE OR REPLACE FUNCTION notify_watchers(_cursor_id bigint) RETURNS void LANGUAGE plpgsql SET lock_timeout = '50ms' AS $$
DECLARE
    _board_id bigint;
    _last_rev bigint;
    _places   record_place[];
    _news     new_inbox_item[];
    _written  integer;
BEGIN
    -- Comments are never merged, so only a few are taken at a time.
    SELECT b.id, least(b.rev, (
        SELECT rev FROM changes WHERE board_id = b.id AND rev >= c.rev AND field = 'comment' ORDER BY rev OFFSET 50 LIMIT 1))
    INTO _board_id, _last_rev
    FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE c.id = _cursor_id;

    _places := advance_cursor(_cursor_id, _last_rev, 20000);
    IF cardinality(_places) > 0 THEN
        _news := board_news(_board_id, _places[1], _places[cardinality(_places)]);
    END IF;
    IF cardinality(_news) > 0 THEN
        _written := add_to_inboxes(withdraw_undone_moves(detach_departed_cards(items_for_watchers(_board_id, _news))));
        -- Resting in proportion keeps this to a few percent of a core, and lets more of a busy board's changes merge.
        UPDATE record_cursors SET resume_at = clock_timestamp() + least(_written, 10000) * interval '1 ms' WHERE id = _cursor_id;
    END IF;
EXCEPTION WHEN lock_not_available OR foreign_key_violation THEN -- or the writer has just deleted what an item is about
    RETURN;
END $$;

-- What watchers hear of in a part of the record, as items for nobody yet. Of one person's repeats on a card, only the last is left.
-- A move and its undoing cancel out.
CREATE OR REPLACE FUNCTION board_news(_board_id bigint, _first record_place, _last record_place)
RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    RETURN ARRAY(
        WITH events AS MATERIALIZED (
            SELECT card_id, actor_id, actor_name, at, rev, command, new_id, new_value, CASE field WHEN 'comment' THEN new_id END AS comment_id,
                   CASE field
                       WHEN 'column' THEN CASE type WHEN 'card.moved' THEN 'moved' END
                       WHEN 'left' THEN 'left'
                       WHEN 'comment' THEN CASE type WHEN 'card.commented' THEN 'comment' END
                       WHEN 'blocked' THEN CASE new_value WHEN 'true' THEN 'blocked' ELSE 'unblocked' END
                       WHEN 'open_blockers' THEN CASE WHEN type IS NOT NULL AND card_is_open(card_id)
                           THEN CASE new_value WHEN '0' THEN 'blockers_cleared' ELSE 'blockers_open' END END
                       WHEN 'archived' THEN CASE new_value WHEN 'true' THEN 'archived' ELSE 'restored' END
                       WHEN 'due_date' THEN 'due_changed'
                   END AS kind
            FROM card_events
            WHERE board_id = _board_id AND (rev, command, card_id) >= (_first.rev, _first.command, _first.card_id)
              AND (rev, command, card_id) <= (_last.rev, _last.command, _last.card_id)
              AND rev NOT IN (SELECT rev FROM reimports WHERE board_id = _board_id AND rev BETWEEN _first.rev AND _last.rev)
        ), cancelled AS (
            SELECT u.card_id, unnest(ARRAY[u.moved_at, u.undone_at]) AS at, 'moved' AS kind
            FROM undone_moves u
            WHERE u.card_id = ANY (ARRAY(SELECT card_id FROM events WHERE kind = 'moved'))
              AND (u.card_id, u.moved_at) IN (SELECT card_id, at FROM events) AND (u.card_id, u.undone_at) IN (SELECT card_id, at FROM events)
        )
        SELECT (NULL, _board_id, kind, card_id, NULL, comment_id, coalesce(CASE kind
                    WHEN 'moved' THEN (SELECT name::text FROM columns WHERE id = e.new_id)
                    WHEN 'blocked' THEN c.blocked_reason
                    WHEN 'due_changed' THEN new_value
                    WHEN 'left' THEN new_value
                END, ''), 1, actor_id, actor_name, at, rev, command, repeated)::new_inbox_item
        FROM (
            SELECT DISTINCT ON (card_id, kind, comment_id, actor_id) *, count(*) OVER (PARTITION BY card_id, kind) > 1 AS repeated
            FROM events WHERE kind IS NOT NULL AND (card_id, at, kind) NOT IN (SELECT * FROM cancelled)
            ORDER BY card_id, kind, comment_id, actor_id, at DESC
        ) e
        JOIN cards c ON c.id = e.card_id
        WHERE (comment_id IS NULL OR (SELECT true FROM comments WHERE id = e.comment_id)) AND (kind <> 'left' OR c.board_id <> _board_id));
END $$;

-- Addresses the news. Most of a board's watchers hear all of it, so their items are worked out once, for
-- the user null, and copied at the end. The cost is then the news plus the watchers, and not their product.
CREATE OR REPLACE FUNCTION items_for_watchers(_board_id bigint, _news new_inbox_item[])
RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _hear_all bigint[] := ARRAY(
        SELECT user_id FROM board_watches WHERE board_id = _board_id AND since <= (SELECT min(at) FROM unnest(_news))
        EXCEPT SELECT actor_id FROM unnest(_news)
        EXCEPT SELECT user_id FROM card_watches WHERE NOT watching AND card_id = ANY (ARRAY(SELECT card_id FROM unnest(_news))));
    _items new_inbox_item[];
BEGIN
    _items := merge_batches(ARRAY(
        WITH hear_some AS MATERIALIZED (
            SELECT user_id, since FROM board_watches WHERE board_id = _board_id AND user_id NOT IN (SELECT unnest(_hear_all))
        )
        SELECT DISTINCT ON (w.user_id, n.card_id, n.kind, n.comment_id) addressed_to(w.user_id, n)
        FROM unnest(_news) n CROSS JOIN LATERAL (
            SELECT NULL::bigint WHERE _hear_all <> '{}'
            UNION ALL
            SELECT user_id FROM card_watches
            WHERE card_id = n.card_id AND watching AND since <= n.at AND user_id NOT IN (SELECT unnest(_hear_all))
            UNION ALL
            SELECT user_id FROM hear_some h
            WHERE since <= n.at AND NOT EXISTS (SELECT FROM card_watches WHERE card_id = n.card_id AND user_id = h.user_id AND NOT watching)
        ) w (user_id)
        WHERE (w.user_id = n.actor_id) IS NOT TRUE
        ORDER BY w.user_id, n.card_id, n.kind, n.comment_id, n.at DESC));

    IF (SELECT sum(CASE WHEN user_id IS NULL THEN cardinality(_hear_all) ELSE 1 END) FROM unnest(_items)) > 2000 THEN
        _items := summarize_items(_items);
    END IF;
    RETURN ARRAY(
        SELECT addressed_to(reader.id, i)
        FROM unnest(_items) i, unnest(CASE WHEN i.user_id IS NULL THEN _hear_all ELSE ARRAY[i.user_id] END) AS reader (id));
END $$;

CREATE OR REPLACE FUNCTION addressed_to(_user_id bigint, i new_inbox_item) RETURNS new_inbox_item LANGUAGE sql IMMUTABLE AS $$
    SELECT (_user_id, i.board_id, i.kind, i.card_id, i.note_id, i.comment_id, i.detail, i.card_count,
            i.actor_id, i.actor_name, i.at, i.rev, i.command, i.repeated)::new_inbox_item
$$;

-- That a card has left is news about its old board, since its watchers may not see the new one. Whoever hears of its arrival needs none.
CREATE OR REPLACE FUNCTION detach_departed_cards(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT (user_id, board_id, kind, CASE WHEN kind <> 'left' THEN card_id END, note_id, comment_id, detail, card_count,
                actor_id, actor_name, at, rev, command, repeated)::new_inbox_item
        FROM unnest(_items) i
        WHERE kind <> 'left' OR (SELECT watching FROM card_watchers w WHERE (w.card_id, w.user_id) = (i.card_id, i.user_id)) IS NOT TRUE);
END $$;

-- For when there is too much to write, or to read: whoever has many items gets one that counts them, and the comments.
CREATE OR REPLACE FUNCTION summarize_items(_items new_inbox_item[]) RETURNS new_inbox_item[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        WITH items AS (
            SELECT i AS item, i.*,
                   comment_id IS NULL AND count(*) FILTER (WHERE comment_id IS NULL) OVER (PARTITION BY user_id) > most_items_at_once() AS counted
            FROM unnest(_items) i
        )
        SELECT item FROM items WHERE NOT counted
        UNION ALL
        SELECT (user_id, board_id, 'changes', NULL, NULL, NULL, '', sum(card_count), NULL, NULL, max(at), NULL, NULL, true)::new_inbox_item
        FROM items WHERE counted GROUP BY user_id, board_id);
END $$;
