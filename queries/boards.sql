-- name: BoardCreate :one
SELECT create_board(@actor, @name, @time_zone)::bigint;

-- Also the access check of every read that goes on to list a board's contents.
-- name: BoardGet :one
SELECT b.id, b.name, b.key, b.time_zone, b.rollup, today_in(b.time_zone)::date AS today, b.rev, b.archived_at, m.role,
       EXISTS (SELECT FROM public_links l WHERE l.board_id = b.id) AS has_public_link,
       coalesce((SELECT t.problem FROM trackers t WHERE t.board_id = b.id), '')::text AS sync_problem,
       EXISTS (SELECT FROM card_templates t WHERE t.board_id = b.id) AS has_card_templates, (p.is_template IS TRUE)::boolean AS is_template,
       coalesce(p.description, '')::text AS description, coalesce(p.color::text, '')::text AS color, coalesce(p.join_role::text, '')::text AS join_role
FROM boards b JOIN board_access m ON m.board_id = b.id LEFT JOIN board_profiles p ON p.board_id = b.id
WHERE b.id = @board_id AND m.user_id = @user_id;

-- The stamp differs whenever a view of the board may. xmin tells apart two states that were given one revision by hand,
-- and another board's new key can make the query name a card that came from there.
-- name: BoardGetStamps :many
SELECT (asked.n - 1)::integer AS index, b.role::text AS role, b.rev::bigint AS rev, concat_ws(' ', (SELECT current_epoch()), b.state,
           CASE WHEN (@queries::text[])[asked.n] <> '' THEN card_sought(ARRAY[asked.id], (@queries::text[])[asked.n]) END)::text AS stamp
FROM unnest(@board_ids::bigint[]) WITH ORDINALITY AS asked (id, n), LATERAL (
    SELECT m.role, boards.rev, concat_ws(' ', boards.rev, boards.xmin, today_in(boards.time_zone)) AS state
    FROM boards JOIN board_access m ON m.board_id = boards.id
    WHERE boards.id = asked.id AND m.user_id = (@user_ids::bigint[])[asked.n] OFFSET 0
) b;

-- name: BoardList :many
SELECT b.id, b.name, b.key, b.archived_at, m.role,
       (SELECT coalesce(sum(card_count), 0) FROM counted_columns c WHERE c.board_id = b.id AND c.archived_at IS NULL)::bigint AS card_count,
       b.member_count,
       coalesce(p.description, '')::text AS description, coalesce(p.color::text, '')::text AS color, coalesce(p.join_role::text, '')::text AS join_role,
       (mark.starred IS TRUE)::boolean AS starred, mark.opened_at
FROM boards b JOIN board_access m ON m.board_id = b.id
LEFT JOIN board_profiles p ON p.board_id = b.id
LEFT JOIN board_marks mark ON mark.board_id = b.id AND mark.user_id = m.user_id
WHERE m.user_id = @user_id
ORDER BY fold_text(b.name) COLLATE "C", b.id;

-- name: BoardListTeams :many
SELECT g.board_id, t.id, t.name, t.handle
FROM board_access m JOIN team_grants g ON g.board_id = m.board_id JOIN teams t ON t.id = g.team_id
WHERE m.user_id = @user_id
ORDER BY t.id;

-- name: BoardEdit :exec
SELECT edit_board(@actor, @board_id, @patch);

-- name: BoardSetArchived :exec
SELECT set_board_archived(@actor, @board_id, @archived);

-- name: BoardDelete :exec
SELECT delete_board(@actor, @board_id);

-- name: BoardSetStarred :exec
SELECT mark_board(@actor, @board_id, @starred, NULL);

-- name: BoardSetOpened :exec
SELECT mark_board(@actor, @board_id, NULL, now());
