-- A company whose every list is _times its usual length. It is shaped unlike seed.sql's boards, which the listings were
-- tuned on: most cards are finished, the owner has a third of them, and one card has a very long life.
-- Returns what stands in the paths of operation_list.go.
CREATE OR REPLACE FUNCTION pg_temp.seed_company(_team bigint[], _times integer) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    _cards  constant integer := 500 * _times;
    _long   constant integer := 60 * _times; -- for a paged list: always more than a page
    _short  constant integer := 5 * _times;  -- for a list that comes whole
    _me     constant bigint := _team[1];
    _people bigint[];
    _board  bigint;
    _columns bigint[];
    _labels bigint[];
    _field  bigint;
    _card   bigint; -- the one with a long life
    _epic   bigint;
    _note   bigint;
    _canvas bigint;
    _teams  bigint[];
    _rule   bigint;
    _hook   bigint;
    _file   bigint;
    _view   bigint;
    _open   bigint;
    _other  bigint;
BEGIN
    PERFORM setseed(0.25);
    UPDATE users SET is_admin = true WHERE id = _me;
    WITH added AS (
        INSERT INTO users (email, name, handle, password_hash)
        SELECT format('person-%s@example.com', n), 'Person ' || md5(n::text), 'person-' || n, '' FROM generate_series(1, _long) n RETURNING id
    )
    SELECT array_agg(id) INTO _people FROM added;

    -- The board, and its people
    _board := create_board(_me, 'Operations');
    INSERT INTO members (board_id, user_id, role) SELECT _board, unnest(_team[2:]), 'editor';
    _columns := ARRAY(SELECT create_column(_me, _board, initcap(kind::text), kind) FROM unnest('{todo,doing,done,dropped}'::column_kind[]) kind);
    _labels := ARRAY(SELECT create_label(_me, _board, 'Label ' || n) FROM generate_series(1, 12) n);
    _field := create_field(_me, _board, 'Size', 'select', '{Small,Large}');
    WITH added AS (INSERT INTO teams (name, handle) SELECT 'Team ' || md5(n::text), 'team-' || n FROM generate_series(1, _long) n RETURNING id)
    SELECT array_agg(id) INTO _teams FROM added;
    INSERT INTO team_members (team_id, user_id, maintainer) SELECT _teams[1], id, id = _me FROM unnest(_me || _people[:45 * _times]) id;
    INSERT INTO team_members (team_id, user_id, maintainer) SELECT unnest(_teams[2:]), unnest(_people[2:]), true;
    INSERT INTO team_grants SELECT _board, unnest(_teams[:least(_times, 100)]), 'commenter';

    -- A card every four hours. The older a card, the likelier it is finished.
    INSERT INTO cards (board_id, number, title, description, created_at, due_date, start_date, priority, estimate, field_values)
    SELECT _board, n, pg_temp.title(n), CASE WHEN n % 3 = 0 THEN pg_temp.title(0) ELSE '' END, born,
           CASE WHEN random() < 0.5 THEN born::date + (random() * 60)::integer END, CASE WHEN random() < 0.2 THEN born::date END,
           pg_temp.one_of('{urgent,high,low,NULL,NULL,NULL}')::card_priority, CASE WHEN random() < 0.3 THEN 1 + n % 8 END,
           CASE WHEN n % 4 = 0 THEN jsonb_build_object(_field, 'Large') ELSE '{}' END
    FROM generate_series(1, _cards) n, LATERAL (SELECT now() - (_cards - n + 12) * interval '4 hours' AS born) b;
    UPDATE boards SET last_card_number = _cards WHERE id = _board;
    SELECT min(id), min(id) + 1 INTO _card, _epic FROM cards WHERE board_id = _board;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, moved_by, rev, command, updated_at)
    SELECT _board, _columns[1 + n % 2], _card, 0, now() - (_long - n + 2) * interval '1 hour', now() - (_long - n + 1) * interval '1 hour', _team[2], 0, n, now()
    FROM generate_series(1, _long) n;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, moved_by)
    SELECT _board, _columns[2], id, 0, created_at, created_at + interval '1 day', _me FROM cards WHERE board_id = _board AND number % 4 = 3;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    SELECT _board, _columns[CASE WHEN number <= 2 THEN 2 WHEN number % 40 = 5 THEN 4 WHEN random() > 0.6 * number / _cards + 0.05 THEN 3 WHEN random() < 0.6 THEN 1 ELSE 2 END],
           id, number << 20, CASE WHEN id = _card THEN now() - interval '1 hour' WHEN number % 4 = 3 THEN created_at + interval '1 day' ELSE created_at END, _me
    FROM cards WHERE board_id = _board ORDER BY id;
    INSERT INTO card_labels SELECT _board, id, _labels[1 + floor(power(random(), 3) * 12)::integer] FROM cards WHERE board_id = _board AND number % 2 = 0;
    INSERT INTO card_assignees SELECT _board, id, _team[1 + floor(power(random(), 3) * 10)::integer] FROM cards WHERE board_id = _board AND random() < 0.7;
    UPDATE cards SET parent_id = _epic WHERE board_id = _board AND number % 8 = 4;
    INSERT INTO card_links (card_id, kind, other_id) SELECT _card, 'related', _card + 10 + n FROM generate_series(1, least(_short, 100)) n;

    -- What gathers on a card, a note and a canvas
    INSERT INTO comments (card_id, author_id, body, created_at)
    SELECT _card, _team[1 + n % 10], pg_temp.title(0), now() - n * interval '1 hour' FROM generate_series(1, _long) n;
    UPDATE changes SET command = id WHERE card_id = _card; -- as if each had been written alone
    INSERT INTO comments (card_id, author_id, body)
    SELECT _card + 1 + n, _team[2], 'See ' || card_key(_board, 1) FROM generate_series(1, _long) n;
    INSERT INTO changes (card_id, board_id, field, old_value, new_value, actor_id, at, rev, command)
    SELECT _card, _board, 'estimate', n % 7, n % 7 + 1, _team[3], now() - (_long - n + 2) * interval '1 hour', 0, n FROM generate_series(1, _long) n;
    INSERT INTO notes (board_id, title, body) SELECT _board, pg_temp.title(0), repeat(pg_temp.title(0), 20) FROM generate_series(1, _short);
    _note := create_note(_me, _board, 'Minutes', 'Nothing yet');
    PERFORM create_canvas(_me, _board, pg_temp.title(0), '{"nodes": [], "edges": []}') FROM generate_series(1, _short);
    _canvas := (SELECT min(id) FROM canvases WHERE board_id = _board);
    INSERT INTO card_notes SELECT _board, _card, id FROM notes WHERE board_id = _board ORDER BY id LIMIT _times;
    INSERT INTO revisions (card_id, note_id, canvas_id, version, title, body, saved_by, saved_at)
    SELECT card_id, note_id, canvas_id, n, 'Earlier', '{"nodes": [], "edges": []}', _me, now() FROM generate_series(1, _long) n,
        (VALUES (_card, NULL, NULL), (NULL, _note, NULL), (NULL, NULL, _canvas)) AS subjects (card_id, note_id, canvas_id);
    UPDATE cards SET version = _long + 1 WHERE id = _card;
    UPDATE notes SET version = _long + 1 WHERE id = _note;
    UPDATE canvases SET version = _long + 1 WHERE id = _canvas;
    INSERT INTO files (size, sha256) VALUES (4, sha256('file')) RETURNING id INTO _file;
    INSERT INTO file_chunks VALUES (_file, 0, 'file');
    INSERT INTO attachments (board_id, card_id, note_id, file_id, name, media_type, size, created_by)
    SELECT _board, card_id, note_id, _file, n || '.txt', 'text/plain', 4, _me FROM generate_series(1, _short) n,
        (VALUES (_card, NULL), (NULL, _note)) AS subjects (card_id, note_id);
    INSERT INTO pull_requests
    SELECT _card, 'github', 1, n, 'acme/site', 'Fix', 'https://example.com/' || n, 'fix', 'merged', false, now() FROM generate_series(1, _times) n;

    -- What has left the board
    PERFORM archive_card(_me, id) FROM cards WHERE board_id = _board AND number % 8 = 6;
    INSERT INTO departures (board_id, card_id, created_at, created_at_estimated) SELECT _board, -n, now(), false FROM generate_series(1, _long) n;
    INSERT INTO taken_cards (board_id, card_id, taken_at, taken_by, number, title, description, fields, child_ids, note_ids)
    SELECT _board, -n, now() - n * interval '1 hour', _team[2], _cards + n, pg_temp.title(0), '', '{}', '{}', '{}' FROM generate_series(1, _long) n;
    UPDATE boards SET last_card_number = _cards + _long WHERE id = _board;
    INSERT INTO imported_people (board_id, name) SELECT _board, 'Imported ' || n FROM generate_series(1, _short) n;

    -- Logs. The rule and the webhook are paused, so that nothing runs beside the measurements.
    _rule := create_rule(_me, _board, 'Remind', '{"type": "card.due"}', '{}', '[{"type": "comment", "body": "Due"}]', true);
    INSERT INTO rule_runs (rule_id, card_id, outcome, reason, chain, depth) SELECT _rule, _card + n, 'done', '', n, 1 FROM generate_series(1, _long) n;
    INSERT INTO webhooks (board_id, url, sealed_secret, paused, vouched_by) VALUES (_board, 'https://receiver.invalid', '', true, _me) RETURNING id INTO _hook;
    INSERT INTO webhook_deliveries (webhook_id, event, next_attempt_at, attempts, attempted_at, status)
    SELECT _hook, '{"type": "card.moved", "data": {"card": {"title": "Moved"}}}', NULL, 1, now(), 200 FROM generate_series(1, _long);
    INSERT INTO mails (kind, address, next_attempt_at, error)
    SELECT 'test', 'person@example.com', NULL, CASE WHEN n <= 60 THEN 'Refused' END FROM generate_series(1, 2 * _long) n;
    INSERT INTO credentials (user_id, secret_hash, expires_at) SELECT _me, sha256(('session ' || n)::bytea), now() + '1 day' FROM generate_series(1, _short) n;
    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at)
    SELECT _me, 'read', 'Script', sha256(('token ' || n)::bytea), now() + '1 day' FROM generate_series(1, _times) n;
    INSERT INTO invitations (secret_hash, invited_by, board_id, role)
    SELECT sha256(('invitation ' || n)::bytea), _me, _board, 'editor' FROM generate_series(1, 4 * _times) n;

    -- An inbox that is never read: an item for each of many cards, and one for each comment on the first
    INSERT INTO inbox_items (user_id, board_id, card_id, comment_id, kind, actor_id, mailed_at)
    SELECT _me, _board, _card + n, NULL::bigint, 'moved', _team[2], now() FROM generate_series(1, 2 * _long) n
    UNION ALL
    SELECT _me, _board, _card, id, 'comment', author_id, now() FROM comments WHERE card_id = _card;

    -- Other boards: the owner's own, with a few cards each, and those that are open to the company
    FOR _n IN 1.._times * 2 LOOP
        _other := create_board(_me, 'Project ' || md5(_n::text));
        PERFORM create_label(_me, _other, 'Label ' || _n);
        INSERT INTO card_assignees
        SELECT _other, create_card(_me, id, pg_temp.title(0)), _me FROM create_column(_me, _other, 'To do') id, generate_series(1, 3);
    END LOOP;
    FOR _n IN 1.._short LOOP
        _open := create_board(_team[2], 'Open ' || md5(_n::text));
        PERFORM edit_board(_team[2], _open, jsonb_build_object('join_role', 'viewer', 'is_template', _n % 5 = 0));
    END LOOP;
    -- Enough cards that were really taken, for the rounds that restore and delete one
    PERFORM move_card(_team[2], create_card(_me, _columns[1], pg_temp.title(0)), id) FROM create_column(_team[2], _open, 'Taken') id, generate_series(1, 20);
    PERFORM create_saved_view(_me, _board, 'View ' || n, '{}', true, NULL) FROM generate_series(1, _times) n;
    _view := create_saved_view(_me, NULL, 'Mine', '{"assignee": ["me"]}', false, NULL);
    INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, view_id) VALUES (_me, 'calendar', 'Feed', sha256('feed'), '9999-01-01Z', _view);
    PERFORM create_public_link(_me, _board, sha256('link'), '', false);
    UPDATE record_cursors c SET rev = b.rev + 1 FROM boards b WHERE b.id = c.board_id; -- nobody is to be told of all this

    RETURN jsonb_build_object(
        'board', _board, 'otherBoard', _other, 'openBoard', _open, 'todo', _columns[1], 'done', _columns[3], 'label', _labels[12],
        'field', _field, 'option', (SELECT max(id) FROM field_options WHERE field_id = _field), 'card', _card, 'key', card_key(_board, 1),
        'epic', _epic, 'note', _note, 'canvas', _canvas, 'attachment', (SELECT min(id) FROM attachments), 'me', _me, 'colleague', _team[10],
        'version', 1, 'emoji', 'heart', 'outsider', _people[_long], 'otherColumn', (SELECT id FROM columns WHERE board_id = _other),
        'team', _teams[1], 'rule', _rule, 'webhook', _hook, 'item', (SELECT max(id) FROM inbox_items WHERE user_id = _me),
        'from', current_date - 14, 'today', current_date, 'to', current_date + 14);
END $$;
