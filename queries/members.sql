-- name: MemberList :many
SELECT * FROM member_profiles WHERE board_id = @board_id ORDER BY name_key COLLATE "C", id;

-- name: MemberGet :one
SELECT * FROM member_profiles WHERE board_id = @board_id AND id = @user_id;

-- All the members, unless teams have brought so many that opening the board would be slow. Then it is those with a
-- direct grant, and those named.
-- name: MemberListForView :many
WITH crowd AS MATERIALIZED (
    SELECT EXISTS (SELECT FROM members WHERE members.board_id = @board_id AND direct_role IS NULL OFFSET 100) AS crowded
)
SELECT sqlc.embed(p), crowd.crowded
FROM member_profiles p, crowd
WHERE p.board_id = @board_id AND p.id = ANY (CASE WHEN (SELECT crowded FROM crowd)
    THEN ARRAY(SELECT user_id FROM members WHERE members.board_id = @board_id AND direct_role IS NOT NULL) || @user_ids::bigint[]
    ELSE ARRAY(SELECT user_id FROM members WHERE members.board_id = @board_id) END)
ORDER BY p.name_key COLLATE "C", p.id;

-- name: MemberListWithGrants :many
SELECT sqlc.embed(p), m.direct_role,
       ARRAY(
           SELECT g.team_id FROM team_grants g JOIN team_members t ON t.team_id = g.team_id AND t.user_id = m.user_id
           WHERE g.board_id = m.board_id ORDER BY g.role DESC, g.team_id
       )::bigint[] AS team_ids
FROM unnest(member_page_ids(@board_id, @query, @after_team_only, @after_name, @after_id, @row_limit)) WITH ORDINALITY AS page (id, n)
JOIN member_profiles p ON p.board_id = @board_id AND p.id = page.id
JOIN members m ON m.board_id = p.board_id AND m.user_id = p.id
ORDER BY page.n;

-- name: MemberSet :exec
SELECT set_member(@actor, @board_id, @user_id, @role);

-- name: MemberRemove :exec
SELECT remove_member(@actor, @board_id, @user_id, sqlc.narg(successor_id));

-- name: MemberCountCards :one
SELECT (SELECT count(*) FROM card_assignees a WHERE a.board_id = m.board_id AND a.user_id = m.user_id) AS total,
       cardinality(open_cards_of(m.board_id, m.user_id))::bigint AS open
FROM members m WHERE m.board_id = @board_id AND m.user_id = @user_id;
