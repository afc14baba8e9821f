-- These fill a board that their own transaction has just created, so they check no role.

-- name: ImportColumn :one
INSERT INTO columns (board_id, name, kind, position, progress, wip_limit, wip_mode, waiting, archived_at, deleted_at)
VALUES (@board_id, @name, @kind, (SELECT coalesce(max(c.position), 0) + 1 FROM columns c WHERE c.board_id = @board_id),
        @progress, @wip_limit, @wip_mode, @waiting, @archived_at, @deleted_at)
RETURNING id;

-- name: ImportLabel :one
INSERT INTO labels (board_id, name, color) VALUES (@board_id, @name, @color) RETURNING id;

-- name: ImportBoardSettings :exec
WITH profile AS (
    INSERT INTO board_profiles (board_id, description, color) VALUES (@board_id, @description, nullif(@color::text, '')::label_color)
)
UPDATE boards SET last_card_number = @last_card_number, rollup = @rollup WHERE id = @board_id;

-- COPY returns nothing, so the ids that other rows need are drawn beforehand.
-- name: ImportDrawCardIDs :many
SELECT nextval((SELECT pg_get_serial_sequence('cards', 'id')::regclass))::bigint FROM generate_series(1, @cards::integer);

-- name: ImportCards :copyfrom
INSERT INTO cards (
    id, board_id, number, old_key, parent_id, title, description, version, saved_by, saved_by_name, saved_at,
    old_assignees, comment_count, created_at, created_at_estimated, archived_at, created_by,
    due_date, estimate, blocked, blocked_reason, priority, start_date, field_values
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24);

-- name: ImportMemberships :copyfrom
INSERT INTO memberships (
    board_id, column_id, card_id, position, entered_at, left_at, moved_by, moved_by_name, history_missing, entry_unknown, command, updated_at
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);

-- name: ImportCardLabels :copyfrom
INSERT INTO card_labels (board_id, card_id, label_id) VALUES ($1, $2, $3);

-- name: ImportCardAssignees :copyfrom
INSERT INTO card_assignees (board_id, card_id, user_id) VALUES ($1, $2, $3);

-- name: ImportComments :copyfrom
INSERT INTO comments (card_id, author_id, author_name, body, created_at, edited_at) VALUES ($1, $2, $3, $4, $5, $6);

-- name: ImportChanges :copyfrom
INSERT INTO changes (card_id, board_id, field, old_value, new_value, actor_id, actor_name, at, command)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9);

-- name: ImportCommentHistory :exec
SELECT import_comment_history(@board_id);

-- name: ImportRevisions :copyfrom
INSERT INTO revisions (card_id, note_id, canvas_id, version, title, body, saved_by, saved_by_name, saved_at, set_aside)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: ImportNote :one
INSERT INTO notes (board_id, title, body, version, saved_by, saved_by_name, saved_at, archived_at)
VALUES (@board_id, @title, @body, @version, @saved_by, @saved_by_name, @saved_at, @archived_at)
RETURNING id;

-- name: ImportCardNotes :copyfrom
INSERT INTO card_notes (board_id, card_id, note_id) VALUES ($1, $2, $3);

-- name: ImportCanvas :one
INSERT INTO canvases (board_id, title, scene, version, saved_by, saved_by_name, saved_at, archived_at)
VALUES (@board_id, @title, @scene, @version, @saved_by, @saved_by_name, @saved_at, @archived_at)
RETURNING id;

-- name: ImportKeys :one
SELECT import_keys(@board_id, @own::text[], @others::text[])::text;

-- name: ImportKeyIsTaken :one
SELECT EXISTS (SELECT FROM board_keys WHERE key = @key);

-- name: ImportShares :exec
SELECT import_shares(@card_ids::bigint[], @shares::smallint[]);

-- name: ImportPerson :one
SELECT name, email, handle FROM users WHERE id = @user_id;

-- name: ImportAnalyze :exec
SELECT import_analyze();

-- name: ImportReplan :exec
SELECT import_replan();

-- name: ImportPlacedCards :exec
SELECT import_placed_cards(@card_ids::bigint[]);
