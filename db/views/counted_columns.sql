-- Columns with the number of cards in them, this transaction's moves included.
CREATE OR REPLACE VIEW counted_columns AS
SELECT c.id, c.board_id, c.name, c.kind, c.position, c.progress, c.wip_limit, c.wip_mode, c.archived_at, c.deleted_at, c.deleted_by,
       ((SELECT cards FROM column_counts WHERE column_id = c.id) + pending_count(c.id))::integer AS card_count, c.waiting
FROM columns c;
