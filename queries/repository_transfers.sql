-- name: ExportIssueLinks :many
SELECT card_id::bigint AS card_id, host, repository_id, issue_number::bigint AS number, issue_url, bases FROM issue_links
WHERE card_id = ANY (@ids::bigint[]) AND board_id = @board_id AND issue_number IS NOT NULL ORDER BY host, repository_id;

-- name: ExportPullRequests :many
SELECT * FROM pull_requests WHERE card_id = ANY (@ids::bigint[]) ORDER BY host, repository_id, number;

-- name: ExportCommentLinks :many
SELECT comment_id::bigint AS comment_id, host, repository_id, remote_id::bigint AS remote_id, outgoing FROM comment_links
WHERE comment_id = ANY (@ids::bigint[]) AND remote_id IS NOT NULL ORDER BY host, repository_id;

-- name: ImportIssueLinks :exec
SELECT import_issue_links(@rows);

-- name: ImportPullRequests :exec
SELECT import_pull_requests(@rows);

-- name: ImportCommentLinks :exec
SELECT import_comment_links(@rows);
