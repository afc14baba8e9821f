-- name: GroupsFillAnyTeam :one
SELECT EXISTS (SELECT FROM teams WHERE provider_group IS NOT NULL);

-- name: GroupsPreview :one
SELECT (cardinality(teams) > 0)::boolean AS changes, boards_of_teams(teams)::bigint[] AS board_ids
FROM (SELECT ARRAY(SELECT team_id FROM teams_to_change(@user_id, @groups::text[])) AS teams) changed;

-- name: GroupsFollow :exec
SELECT follow_groups(@user_id, @groups::text[]);
