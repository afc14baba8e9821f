-- name: MemberList :many
SELECT u.id, u.name, u.handle, u.is_guest, m.role, (u.deactivated_at IS NOT NULL)::boolean AS deactivated
FROM members m JOIN users u ON u.id = m.user_id
WHERE m.board_id = @board_id
ORDER BY fold_text(u.name) COLLATE "C", u.id;

-- name: MemberSet :exec
SELECT set_member(@actor, @board_id, @user_id, @role);

-- name: MemberRemove :exec
SELECT remove_member(@actor, @board_id, @user_id, sqlc.narg(successor_id));

-- name: MemberCountCards :one
SELECT (SELECT count(*) FROM card_assignees a WHERE a.board_id = m.board_id AND a.user_id = m.user_id) AS total,
       cardinality(open_cards_of(m.board_id, m.user_id))::bigint AS open
FROM members m WHERE m.board_id = @board_id AND m.user_id = @user_id;
