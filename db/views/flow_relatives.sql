-- The cards that the current role may see, for naming a parent or a linked card. Look one up by card_id.
CREATE OR REPLACE VIEW flow_relatives AS
SELECT c.id AS card_id, c.board_id, (b.key || '-' || c.number)::text AS key, (c.title || '')::text AS title
FROM cards c
CROSS JOIN LATERAL (SELECT key FROM boards WHERE id = c.board_id AND deleted_at IS NULL OFFSET 0) b
WHERE (SELECT true FROM flow_access WHERE id = c.board_id);
