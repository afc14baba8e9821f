-- Fills boards with cards that go from Backlog to Done in five visits. The visits are written in
-- the order of time, so each board's rows lie scattered among the others', as they do in real use.
CREATE OR REPLACE FUNCTION pg_temp.seed_histories(_board_ids bigint[], _cards integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO columns (board_id, name, kind, position)
    SELECT board_id, name, kind, n
    FROM unnest(_board_ids) AS board_id,
         unnest('{Backlog,Ready,Doing,Review,Done}'::text[], '{todo,todo,doing,doing,done}'::column_kind[]) WITH ORDINALITY AS c (name, kind, n);

    INSERT INTO cards (board_id, number, title, created_at)
    SELECT board_id, n, 'Card', date_trunc('day', now()) - interval '60 days' - n * interval '7 hours'
    FROM generate_series(_cards, 1, -1) AS n, unnest(_board_ids) AS board_id;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at)
    SELECT c.board_id, col.id, c.id, c.number << 20, c.created_at + (col.position - 1) * stay,
           CASE WHEN col.kind <> 'done' THEN c.created_at + col.position * stay END
    FROM cards c JOIN columns col ON col.board_id = c.board_id, LATERAL (SELECT (1 + c.number % 10) * interval '24 hours' AS stay) s
    ORDER BY 5;
END $$;
