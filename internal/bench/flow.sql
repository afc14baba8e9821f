-- A board on which cards have arrived evenly for some days. Each spends one to three days in each of four columns, and then
-- rests in Done, from which every other one is archived after ten days. One in 20 is blocked for a day. Cards are dated
-- back from a fixed moment, so two boards have the same latest days.
CREATE OR REPLACE FUNCTION pg_temp.seed_flow(_owner bigint, _cards integer, _apart interval, _end timestamptz) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := create_board(_owner, _cards || ' cards');
BEGIN
    INSERT INTO columns (board_id, name, kind, position)
    SELECT _board_id, name, kind, n
    FROM unnest('{Backlog,Ready,Doing,Review,Done}'::text[], '{todo,todo,doing,doing,done}'::column_kind[]) WITH ORDINALITY AS c (name, kind, n);

    CREATE TEMPORARY TABLE seeded ON COMMIT DROP AS
    SELECT nextval(pg_get_serial_sequence('cards', 'id')) AS id, n, created_at, stay,
           CASE WHEN n % 2 = 0 AND created_at + 4 * stay + interval '240 hours' < _end THEN created_at + 4 * stay + interval '240 hours' END AS archived_at
    FROM generate_series(_cards, 1, -1) AS n, LATERAL (SELECT _end - n * _apart AS created_at, (1 + n % 3) * interval '24 hours' AS stay) times;

    -- Triggers would make this take minutes, so what they keep for Flow is filled in here.
    ALTER TABLE cards DISABLE TRIGGER USER;
    ALTER TABLE memberships DISABLE TRIGGER USER;
    ALTER TABLE changes DISABLE TRIGGER USER;
    ALTER TABLE exits DISABLE TRIGGER USER;
    INSERT INTO cards (id, board_id, number, title, title_key, created_at, archived_at) OVERRIDING SYSTEM VALUE
    SELECT id, _board_id, _cards + 1 - n, 'A', 'a', created_at, archived_at FROM seeded;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, command, updated_at)
    SELECT _board_id, col.id, s.id, s.id << 20, v.entered_at, CASE WHEN col.kind = 'done' THEN s.archived_at WHEN v.next_at < _end THEN v.next_at END, 0, v.entered_at
    FROM seeded s JOIN columns col ON col.board_id = _board_id,
         LATERAL (SELECT s.created_at + (col.position - 1) * s.stay AS entered_at, s.created_at + col.position * s.stay AS next_at) v
    WHERE v.entered_at < _end ORDER BY v.entered_at;

    INSERT INTO changes (board_id, command, card_id, field, old_value, new_value, at)
    SELECT _board_id, 0, id, 'blocked', (day = 1)::text, (day = 0)::text, created_at + 2 * stay + day * interval '24 hours'
    FROM seeded, generate_series(0, 1) AS day WHERE n % 20 = 0 AND created_at + 2 * stay + interval '24 hours' < _end;

    INSERT INTO exits (board_id, card_id, column_id)
    SELECT _board_id, s.id, col.id FROM seeded s JOIN columns col ON col.board_id = _board_id AND col.kind = 'done' WHERE s.archived_at IS NOT NULL;
    UPDATE column_counts n SET cards = (SELECT count(*) FROM memberships WHERE column_id = n.column_id AND left_at IS NULL),
                               exits = (SELECT count(*) FROM exits WHERE board_id = _board_id AND column_id = n.column_id)
    WHERE column_id IN (SELECT id FROM columns WHERE board_id = _board_id);
    UPDATE boards SET last_card_number = _cards WHERE id = _board_id;
    ALTER TABLE cards ENABLE TRIGGER USER;
    ALTER TABLE memberships ENABLE TRIGGER USER;
    ALTER TABLE changes ENABLE TRIGGER USER;
    ALTER TABLE exits ENABLE TRIGGER USER;
    RETURN _board_id;
END $$;
