-- name: TrackerCommentBookmark :one
SELECT comment_bookmark FROM trackers WHERE board_id = @board_id;

-- name: TrackerMergeComments :exec
SELECT merge_synced_comment(@board_id, comment) FROM jsonb_array_elements(@comments::jsonb) AS comment;

-- name: TrackerSaveCommentBookmark :exec
UPDATE trackers SET comment_bookmark = @bookmark WHERE board_id = @board_id;

-- name: CommentLinkListUnsent :many
-- Members' comments that have no link yet. What was written while the card was on another board is not sent.
SELECT m.id FROM trackers t
JOIN card_issues i ON i.board_id = t.board_id AND i.issue_number IS NOT NULL
JOIN comments m ON m.card_id = i.card_id AND m.created_at >= t.comments_since AND m.author_id IS NOT NULL
WHERE t.board_id = @board_id
  AND NOT EXISTS (SELECT FROM comment_links l WHERE (l.comment_id, l.host, l.repository_id) = (m.id, t.host, t.repository_id))
  AND NOT EXISTS (SELECT FROM memberships v WHERE v.card_id = m.card_id AND v.board_id <> t.board_id AND m.created_at BETWEEN v.entered_at AND v.left_at)
ORDER BY m.id LIMIT @most;

-- name: CommentLinkAdd :exec
INSERT INTO comment_links (card_id, host, repository_id, comment_id, outgoing, marker)
SELECT m.card_id, @host, @repository_id, m.id, true, @marker FROM comments m WHERE m.id = @comment_id
ON CONFLICT DO NOTHING;

-- name: CommentLinkListDue :many
-- Copies to create, edit or delete. An unanswered create is repeated only if the copy was missing from a list read well after it was sent.
SELECT l.id FROM card_issues i
JOIN comment_links l ON (l.card_id, l.host, l.repository_id) = (i.card_id, i.host, i.repository_id)
LEFT JOIN comments m ON m.id = l.comment_id
WHERE i.board_id = @board_id AND i.issue_number IS NOT NULL AND l.outgoing AND NOT l.detached
  AND (l.retry_at <= now() OR m.edited_at > l.failed_text_at)
  AND CASE WHEN l.remote_id IS NULL THEN m.id IS NOT NULL AND (l.create_sent_at IS NULL OR l.create_sent_at <= @missing_since::timestamptz)
           ELSE m.id IS NULL OR coalesce(m.edited_at, m.created_at) <> l.written_at END
ORDER BY l.id LIMIT @most;

-- name: CommentLinkGet :one
SELECT l.remote_id, l.marker, i.issue_number::bigint AS issue_number, (m.id IS NULL)::boolean AS deleted,
       coalesce(m.body, '')::text AS body, coalesce(u.name, '')::text AS author, coalesce(m.edited_at, m.created_at, l.written_at)::timestamptz AS written_at
FROM comment_links l JOIN card_issues i ON (i.card_id, i.host, i.repository_id) = (l.card_id, l.host, l.repository_id)
LEFT JOIN comments m ON m.id = l.comment_id LEFT JOIN users u ON u.id = m.author_id
WHERE l.id = @id AND i.board_id = @board_id AND i.issue_number IS NOT NULL;

-- name: CommentLinkBeginCreate :exec
UPDATE comment_links SET create_sent_at = clock_timestamp(), written_at = @written_at WHERE id = @id;

-- name: CommentLinkSettle :exec
SELECT settle_comment_link(@id, @remote_id, @written_at, @detached);

-- name: CommentLinkFail :exec
-- After a refusal the comment waits until it is edited, or an owner asks.
UPDATE comment_links SET problem = @problem, failed_text_at = @failed_text_at,
    retry_at = CASE WHEN @refused::boolean THEN 'infinity' ELSE now() + @wait::interval END,
    create_sent_at = CASE WHEN NOT @refused::boolean THEN create_sent_at END
WHERE id = @id;
