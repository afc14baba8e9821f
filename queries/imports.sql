-- These fill a board that their own transaction has just created, so they check no role.

-- name: ImportColumn :one
INSERT INTO columns (board_id, name, kind, position, wip_limit, archived_at)
VALUES (@board_id, @name, @kind, @position, @wip_limit, @archived_at)
RETURNING id;

-- name: ImportLabel :one
INSERT INTO labels (board_id, name, color) VALUES (@board_id, @name, @color) RETURNING id;

-- name: ImportLastCardNumber :exec
UPDATE boards SET last_card_number = @last_card_number WHERE id = @board_id;

-- COPY returns nothing, so the ids that other rows need are drawn beforehand.
-- name: ImportDrawCardIDs :many
SELECT nextval((SELECT pg_get_serial_sequence('cards', 'id')::regclass))::bigint FROM generate_series(1, @cards::integer);

-- name: ImportCards :copyfrom
INSERT INTO cards (id, board_id, number, title, description, due_date, estimate, blocked, blocked_reason, created_at, created_at_estimated, archived_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);

-- name: ImportMemberships :copyfrom
INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9);

-- name: ImportCardLabels :copyfrom
INSERT INTO card_labels (board_id, card_id, label_id) VALUES ($1, $2, $3);

-- name: ImportCardAssignees :copyfrom
INSERT INTO card_assignees (board_id, card_id, user_id) VALUES ($1, $2, $3);

-- name: ImportComments :copyfrom
INSERT INTO comments (card_id, author_id, author_name, body, created_at) VALUES ($1, $2, $3, $4, $5);

-- name: ImportAnalyze :exec
SELECT import_analyze();

-- name: ImportReplan :exec
SELECT import_replan();
