-- name: ViewCreate :one
SELECT create_saved_view(@actor, sqlc.narg(board_id), @name, @settings, @shared, sqlc.narg(team_id))::bigint;

-- name: ViewEdit :exec
SELECT edit_saved_view(@actor, @view_id, @patch);

-- name: ViewDelete :exec
SELECT delete_saved_view(@actor, @view_id);

-- name: ViewGet :one
SELECT * FROM visible_views WHERE id = @id AND user_id = @user_id;

-- name: ViewListOfBoard :many
SELECT * FROM visible_views WHERE board_id = @board_id::bigint AND user_id = @user_id ORDER BY fold_text(name) COLLATE "C", id;

-- name: ViewListAcrossBoards :many
SELECT * FROM visible_views WHERE board_id IS NULL AND user_id = @user_id ORDER BY fold_text(name) COLLATE "C", id;

-- name: ViewListShared :many
SELECT name, settings FROM saved_views WHERE board_id = @board_id::bigint AND shared ORDER BY id;

-- What a view of this board can name, besides its fields.
-- name: ViewIDsOfBoard :one
SELECT ARRAY(SELECT l.id FROM labels l WHERE l.board_id = @board_id)::bigint[] AS label_ids,
       ARRAY(SELECT m.user_id FROM members m WHERE m.board_id = @board_id)::bigint[] AS user_ids,
       ARRAY(SELECT c.id FROM columns c WHERE c.board_id = @board_id AND c.deleted_at IS NULL)::bigint[] AS column_ids;

-- Those of the views that choose a board which is not the user's, or a team that has gone.
-- name: ViewListIncomplete :many
SELECT v.id FROM saved_views v
WHERE v.id = ANY (@ids::bigint[]) AND (
    EXISTS (SELECT FROM jsonb_array_elements_text(v.settings -> 'board') AS board (id)
            WHERE board.id::bigint NOT IN (SELECT unnest(chosen_board_ids(@user_id, '{}'))))
    OR EXISTS (SELECT FROM jsonb_array_elements_text(v.settings -> 'team') AS team (id)
               WHERE team.id <> 'mine' AND team.id NOT IN (SELECT t.id::text FROM teams t)));

-- Fails on a value that does not suit its field.
-- name: ViewCheckFilter :exec
SELECT card_filter(@board_id, @user_id, @filter);
