-- A card as a tracker sees it. The fingerprint changes whenever one of those fields does, so
-- comparing fingerprints finds the changed cards, and no trigger has to watch for them.
CREATE OR REPLACE VIEW synced_cards AS
SELECT c.id, c.board_id, c.number, c.title, c.description, place.kind, tags.labels,
       (c.archived_at IS NOT NULL)::boolean AS archived,
       concat_ws(' ', c.version, place.kind IN ('done', 'dropped'), c.archived_at IS NULL, tags.labels)::text AS fingerprint
FROM cards c
CROSS JOIN LATERAL (
    SELECT col.kind, col.deleted_at FROM memberships m JOIN columns col ON col.id = m.column_id
    WHERE m.card_id = c.id ORDER BY m.left_at DESC, m.id DESC LIMIT 1
) place
CROSS JOIN LATERAL (
    SELECT ARRAY(SELECT l.name FROM card_labels cl JOIN labels l ON l.id = cl.label_id WHERE cl.card_id = c.id ORDER BY l.id)::text[] AS labels
) tags
WHERE place.deleted_at IS NULL OR c.archived_at IS NOT NULL;
