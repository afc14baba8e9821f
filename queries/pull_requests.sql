-- name: TrackerMergePullRequests :exec
SELECT merge_pull_request(@board_id, pull) FROM jsonb_array_elements(@pulls::jsonb) AS pull;

-- name: TrackerSavePullBookmark :exec
UPDATE trackers SET pull_bookmark = @bookmark WHERE board_id = @board_id;

-- name: TrackerReplaceBranches :exec
SELECT replace_branches(@board_id, @branches, @etag);

-- name: PullRequestCardGet :one
SELECT card_key(c.board_id, c.number)::text AS key, c.title,
       coalesce((SELECT t.problem FROM trackers t WHERE t.board_id = c.board_id AND t.pull_requests_since IS NOT NULL), '')::text AS sync_problem
FROM cards c WHERE c.id = @card_id;

-- name: PullRequestList :many
SELECT repository, number, title, url, branch, state, from_fork, updated_at, problem FROM pull_requests
WHERE card_id = @card_id ORDER BY number DESC LIMIT 50;

-- name: BranchList :many
SELECT b.name, b.url FROM branches b JOIN cards c ON (c.id, c.board_id) = (b.card_id, b.board_id)
WHERE b.card_id = @card_id ORDER BY b.name LIMIT 50;
