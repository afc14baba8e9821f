-- name: MoveLosses :many
SELECT kind::text, name::text FROM losses_of_move(@actor, @card_id, @board_id);

-- name: TakenCardList :many
SELECT t.card_id::bigint AS card_id, t.number::bigint AS number, t.title::text AS title, t.taken_at::timestamptz AS taken_at,
       coalesce((SELECT name FROM users WHERE id = t.taken_by), t.taken_by_name, '')::text AS taken_by_name
FROM list_taken_cards(@actor, @board_id, @query, sqlc.narg(before_at), @before_id, @page_size) t;

-- name: TakenCardRestore :one
SELECT restore_taken_card(@actor, @board_id, @card_id)::bigint;

-- name: TakenCardDelete :exec
SELECT delete_taken_card(@actor, @board_id, @card_id);

-- The rest are for exports and imports, and check no role. Only an owner's export has the copies.

-- name: ExportListDepartures :many
SELECT d.card_id AS id, coalesce(octet_length(t.description), 0)::integer AS size
FROM departures d LEFT JOIN taken_cards t USING (board_id, card_id)
WHERE d.board_id = @board_id AND NOT d.replaced ORDER BY d.card_id;

-- name: ExportDepartures :many
SELECT d.card_id, d.created_at, d.created_at_estimated, d.old_assignees,
       ARRAY(SELECT l.id FROM labels l WHERE l.id = ANY (d.label_ids) ORDER BY 1)::bigint[] AS label_ids,
       ARRAY(SELECT m.user_id FROM members m WHERE m.board_id = d.board_id AND m.user_id = ANY (d.assignee_ids))::bigint[] AS assignee_ids
FROM departures d WHERE d.board_id = @board_id AND d.card_id = ANY (@ids::bigint[]) ORDER BY d.card_id;

-- name: ExportTakenCards :many
SELECT t.card_id, t.taken_by, coalesce(u.name, t.taken_by_name, '')::text AS taken_by_name, t.number, coalesce(t.old_key, '')::text AS old_key,
       t.title, t.description, t.fields, t.parent_id, t.child_ids, t.note_ids, shown_on_board(t.field_values, t.board_id)::jsonb AS field_values
FROM taken_cards t LEFT JOIN users u ON u.id = t.taken_by
WHERE t.board_id = @board_id AND t.card_id = ANY (@ids::bigint[]) AND is_active_owner(@exporter, @board_id);

-- name: ExportListTakenComments :many
SELECT id, octet_length(body)::integer AS size FROM taken_comments
WHERE board_id = @board_id AND is_active_owner(@exporter, @board_id) ORDER BY card_id, id;

-- name: ExportTakenComments :many
SELECT t.number, m.body, m.created_at, m.edited_at, m.author_id, coalesce(u.name, m.author_name, '')::text AS author_name
FROM taken_comments m JOIN taken_cards t USING (board_id, card_id) LEFT JOIN users u ON u.id = m.author_id
WHERE m.id = ANY (@ids::bigint[]) ORDER BY m.card_id, m.id;

-- name: ImportDepartures :copyfrom
INSERT INTO departures (board_id, card_id, created_at, created_at_estimated, label_ids, assignee_ids, old_assignees)
VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: ImportTakenCards :copyfrom
INSERT INTO taken_cards (
    board_id, card_id, taken_at, taken_by, taken_by_name, number, old_key, title, description, fields,
    parent_id, child_ids, note_ids, created_by, field_values
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: ImportTakenComments :copyfrom
INSERT INTO taken_comments (board_id, card_id, author_id, author_name, body, created_at, edited_at) VALUES ($1, $2, $3, $4, $5, $6, $7);
