CREATE OR REPLACE VIEW report_aging WITH (security_barrier) AS
SELECT m.board_id, m.card_id, o.number::bigint AS number, o.title::text AS title, o.column_id::bigint AS column_id,
       (SELECT name FROM columns WHERE id = o.column_id)::text AS column_name,
       o.started_at::timestamptz AS started_at, o.started_on, o.age_days
FROM (
    -- This spares reading the history of most cards.
    SELECT card_id, (SELECT board_id FROM columns WHERE id = column_id AND kind = 'doing')::bigint AS board_id FROM memberships WHERE left_at IS NULL
) m
CROSS JOIN LATERAL (SELECT * FROM flow_titled WHERE board_id = m.board_id AND card_id = m.card_id OFFSET 0) o
WHERE o.state = 'in_progress';

CREATE OR REPLACE VIEW analytics.aging AS
SELECT k.board_id, k.board_name, k.card_id, r.number, r.title, r.column_id, r.column_name, r.started_at, r.started_on, r.age_days
FROM flow_card_keys k CROSS JOIN LATERAL (SELECT * FROM report_aging WHERE board_id = k.board_id AND card_id = k.card_id ORDER BY board_id) r;

COMMENT ON VIEW analytics.aging IS 'A card in progress: in a doing column, with neither card nor column archived.';
COMMENT ON COLUMN analytics.aging.board_id IS 'The board. Filter by it, and only that board''s history is read.';
COMMENT ON COLUMN analytics.aging.board_name IS 'The board''s name.';
COMMENT ON COLUMN analytics.aging.card_id IS 'The card. Its id stays the same when it moves to another board.';
COMMENT ON COLUMN analytics.aging.number IS 'The card''s number.';
COMMENT ON COLUMN analytics.aging.title IS 'The card''s title.';
COMMENT ON COLUMN analytics.aging.column_id IS 'The column it is in.';
COMMENT ON COLUMN analytics.aging.column_name IS 'The column''s name.';
COMMENT ON COLUMN analytics.aging.started_at IS 'Its stage date for the first doing column. Null if an import lacked it.';
COMMENT ON COLUMN analytics.aging.started_on IS 'The day of started_at, in the board''s time zone.';
COMMENT ON COLUMN analytics.aging.age_days IS 'Today - started_on + 1, which is its cycle time if it finishes today.';
