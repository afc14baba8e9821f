-- name: TrackerAuthorize :exec
SELECT authorize(@actor, @board_id, 'owner', 'board', @even_if_archived);

-- name: TrackerGet :one
SELECT t.provider, t.server_url, t.repository, t.repository_id, t.sealed_token, t.webhook_secret, t.synced_at, t.problem,
       t.sync_issues, t.open_column_id, t.closed_column_id, t.review_column_id, t.merged_column_id,
       (t.publish_after IS NOT NULL)::boolean AS publishes,
       (t.comments_since IS NOT NULL)::boolean AS sync_comments,
       (t.pull_requests_since IS NOT NULL)::boolean AS pull_requests,
       (t.leased_until > now() OR t.asked AND t.paused_until <= now())::boolean AS syncing,
       greatest(t.poll_at, t.paused_until)::timestamptz AS poll_at,
       (SELECT count(*) FROM card_issues i WHERE i.board_id = t.board_id AND i.issue_number IS NOT NULL) AS linked
FROM trackers t WHERE t.board_id = @board_id;

-- name: TrackerListProblems :many
SELECT c.id, c.number, c.title, i.problem FROM card_issues i JOIN cards c ON c.id = i.card_id
WHERE i.board_id = @board_id AND i.problem <> '' ORDER BY c.number LIMIT 20;

-- name: TrackerConnect :exec
SELECT connect_tracker(@actor, @board_id, @repository, @sealed_token, @settings);

-- name: TrackerEdit :exec
SELECT edit_tracker(@actor, @board_id, sqlc.narg(sealed_token), @settings);

-- name: TrackerRequestSync :exec
SELECT request_tracker_sync(@actor, @board_id);

-- name: TrackerDisconnect :exec
SELECT disconnect_tracker(@actor, @board_id);

-- name: TrackerWebhookSecret :one
SELECT webhook_secret FROM trackers WHERE board_id = @board_id;

-- name: TrackerRequestPoll :exec
UPDATE trackers SET asked = true WHERE board_id = @board_id AND NOT asked;

-- name: TrackerClaimDue :many
-- A board that has changed is due at once, unless its tracker is backing off.
UPDATE trackers SET lease = gen_random_uuid()::text, leased_until = now() + @ttl::interval
WHERE board_id IN (
    SELECT t.board_id FROM trackers t JOIN boards b ON b.id = t.board_id
    WHERE b.archived_at IS NULL AND t.leased_until <= now() AND t.paused_until <= now()
      AND (t.asked OR t.poll_at <= now() OR t.sync_issues AND t.failures = 0 AND t.synced_rev <> b.rev)
    FOR NO KEY UPDATE OF t SKIP LOCKED
)
RETURNING board_id, lease::text AS lease;

-- name: TrackerBegin :one
WITH before AS (
    SELECT t.board_id, t.asked OR t.poll_at <= now() AS polls FROM trackers t WHERE t.board_id = @board_id FOR NO KEY UPDATE
)
UPDATE trackers t SET asked = false, poll_at = CASE WHEN before.polls THEN now() + @poll_every::interval ELSE t.poll_at END
FROM before WHERE t.board_id = before.board_id AND t.lease = @lease::text
RETURNING t.provider, t.server_url, t.host, t.repository_id, t.repository, t.sealed_token, t.connected_by, t.failures, t.problem,
          t.sync_issues, (t.comments_since IS NOT NULL)::boolean AS sync_comments, (t.pull_requests_since IS NOT NULL)::boolean AS pull_requests,
          t.bookmark, t.comment_bookmark, t.pull_bookmark, t.branches_etag, before.polls::boolean AS polls, now()::timestamptz AS started_at;

-- name: TrackerRenewLease :exec
SELECT renew_tracker_lease(@board_id, @lease, @ttl::interval);

-- name: TrackerSaveBookmark :exec
UPDATE trackers SET bookmark = @bookmark WHERE board_id = @board_id;

-- name: TrackerRename :exec
-- Everything is read again, since it all has a new address.
UPDATE trackers SET repository = @repository, bookmark = '{}', pull_bookmark = '{}', branches_etag = '' WHERE board_id = @board_id;

-- name: TrackerSucceed :exec
UPDATE trackers SET lease = NULL, leased_until = '-infinity', problem = '', failures = 0, synced_rev = @synced_rev,
    synced_at = CASE WHEN @polled::boolean THEN now() ELSE synced_at END,
    paused_until = CASE WHEN @pause::interval > '0' THEN now() + @pause::interval ELSE paused_until END
WHERE board_id = @board_id AND lease = @lease::text;

-- name: TrackerFail :exec
UPDATE trackers SET lease = NULL, leased_until = '-infinity', problem = @problem, failures = failures + 1,
    poll_at = now() + @wait::interval, paused_until = CASE WHEN @limited::boolean THEN now() + @wait::interval ELSE paused_until END
WHERE board_id = @board_id AND lease = @lease::text;

-- name: TrackerRelease :exec
UPDATE trackers SET lease = NULL, leased_until = '-infinity', asked = true WHERE board_id = @board_id AND lease = @lease::text;

-- name: TrackerBoardRev :one
SELECT rev FROM boards WHERE id = @board_id;

-- name: TrackerListUnsettled :many
-- Linked cards that have changed, then those that should become issues. An unanswered
-- create is repeated only if the issue was missing from a list read well after it was sent.
SELECT c.id FROM issue_links l JOIN synced_cards c ON (c.board_id, c.id) = (l.board_id, l.card_id)
WHERE l.board_id = @board_id AND l.host = @host AND l.repository_id = @repository_id AND l.issue_number IS NOT NULL
  AND l.settled_fingerprint IS DISTINCT FROM c.fingerprint AND l.retry_at <= now()
UNION ALL
(SELECT c.id FROM trackers t JOIN synced_cards c ON c.board_id = t.board_id AND c.number > t.publish_after
 WHERE t.board_id = @board_id AND NOT c.archived AND NOT EXISTS (
    SELECT FROM issue_links l
    WHERE l.card_id = c.id AND l.host = t.host AND l.repository_id = t.repository_id
      AND (l.issue_number IS NOT NULL OR l.superseded OR l.board_id <> t.board_id OR l.settled_fingerprint = c.fingerprint OR l.create_sent_at > @missing_since::timestamptz
           OR l.retry_at > now() OR l.marker IN (SELECT w.marker FROM waiting_issues w WHERE w.board_id = @board_id))
 ) ORDER BY c.number)
LIMIT @most;

-- name: TrackerGetCard :one
SELECT c.title, c.description, c.kind, c.labels, c.archived,
       coalesce(edits.title_at, 'epoch')::timestamptz AS title_at, coalesce(edits.description_at, 'epoch')::timestamptz AS description_at
FROM synced_cards c CROSS JOIN LATERAL (
    SELECT max(at) FILTER (WHERE field = 'title') AS title_at, max(at) FILTER (WHERE field = 'description') AS description_at
    FROM changes WHERE card_id = c.id AND actor_name IS DISTINCT FROM current_actor_name()
) edits
WHERE c.id = @card_id AND c.board_id = @board_id;

-- name: TrackerAddCard :one
SELECT add_synced_card(@board_id, @fields, @colors, sqlc.narg(created_at), sqlc.narg(closed_at))::bigint;

-- name: TrackerEditCard :exec
SELECT edit_synced_card(@board_id, @card_id, @fields, @colors, @clashes);

-- name: IssueLinkFind :one
-- By the issue's number or, while that is not known, by the marker in its body.
SELECT * FROM issue_links l WHERE l.board_id = @board_id AND l.host = @host AND l.repository_id = @repository_id AND l.issue_number = @issue_number::bigint
UNION ALL
SELECT * FROM issue_links l WHERE l.board_id = @board_id AND l.host = @host AND l.repository_id = @repository_id AND l.marker = @marker AND l.issue_number IS NULL AND NOT l.superseded
LIMIT 1;

-- name: IssueLinkOfCard :one
SELECT * FROM issue_links WHERE card_id = @card_id::bigint AND host = @host AND repository_id = @repository_id AND board_id = @board_id;

-- name: IssueLinkSave :exec
INSERT INTO issue_links (board_id, host, repository_id, marker, card_id, issue_number, issue_url, updated_at, bases, unread,
                         problem, create_sent_at, settled_fingerprint)
VALUES (@board_id, @host, @repository_id, @marker, (SELECT id FROM cards WHERE cards.id = sqlc.narg(card_id)), @issue_number, @issue_url, @updated_at, @bases, @unread,
        @problem, CASE WHEN @creating::boolean THEN clock_timestamp() END,
        (SELECT fingerprint FROM synced_cards WHERE synced_cards.id = sqlc.narg(card_id) AND @settled::boolean))
ON CONFLICT (board_id, host, repository_id, marker) DO UPDATE
SET (issue_number, issue_url, updated_at, bases, unread, problem, create_sent_at, settled_fingerprint) =
    (excluded.issue_number, excluded.issue_url, excluded.updated_at, excluded.bases, excluded.unread,
     excluded.problem, excluded.create_sent_at, excluded.settled_fingerprint),
    failures = CASE WHEN excluded.settled_fingerprint IS NULL THEN issue_links.failures ELSE 0 END;

-- name: IssueLinkPostpone :exec
UPDATE issue_links SET problem = @problem, failures = failures + 1,
    retry_at = now() + least(sqlc.arg(shortest_wait)::interval * 2 ^ least(failures, 10), sqlc.arg(longest_wait)::interval)
WHERE card_id = @card_id::bigint AND host = @host AND repository_id = @repository_id AND board_id = @board_id;

-- name: IssueLinkShow :one
SELECT t.provider, t.repository, t.problem AS sync_problem, i.issue_number, i.issue_url, i.closed, coalesce(w.problem, i.problem)::text AS problem
FROM card_issues i JOIN trackers t ON t.board_id = i.board_id
LEFT JOIN waiting_issues w ON (w.board_id, w.issue_number) = (i.board_id, i.issue_number)
WHERE i.card_id = @card_id;

-- name: IssueLinkListArrivals :many
-- The board's cards that have an issue of its repository, but only from another board.
-- OFFSET 0 keeps to the card's index. A plan from before the first sync could read all the board's links for each card.
SELECT c.id FROM trackers t JOIN cards c ON c.board_id = t.board_id
WHERE t.board_id = @board_id AND c.archived_at IS NULL AND (
    SELECT bool_or(l.issue_number IS NOT NULL) AND bool_and(l.board_id <> t.board_id)
    FROM (SELECT * FROM issue_links WHERE card_id = c.id OFFSET 0) l WHERE (l.host, l.repository_id) = (t.host, t.repository_id))
ORDER BY c.id;

-- name: IssueLinkAdopt :exec
SELECT adopt_issue_link(@board_id, @card_id, @marker);

-- name: TokenPaceDebt :one
-- In seconds.
SELECT coalesce((SELECT extract(epoch FROM paid_until - now()) FROM token_paces WHERE token_hash = @token_hash), 0)::float8;

-- name: TokenPaceSpend :exec
WITH forgotten AS (DELETE FROM token_paces p WHERE p.paid_until < now() - interval '1 day' AND p.token_hash <> @token_hash)
INSERT INTO token_paces (token_hash, paid_until) VALUES (@token_hash, now() + @cost::interval)
ON CONFLICT (token_hash) DO UPDATE SET paid_until = greatest(token_paces.paid_until, now()) + @cost::interval;

-- name: WaitingIssueKeep :exec
INSERT INTO waiting_issues (board_id, issue_number, marker, title, listed, problem)
VALUES (@board_id, @issue_number, @marker, @title, @listed, @problem)
ON CONFLICT (board_id, issue_number) DO UPDATE
SET (marker, title, listed, problem, tried_at) = (excluded.marker, excluded.title, excluded.listed, excluded.problem, excluded.tried_at);

-- name: WaitingIssueNext :one
SELECT listed FROM waiting_issues WHERE board_id = @board_id AND tried_at < @tried_before ORDER BY tried_at LIMIT 1;

-- name: WaitingIssueDrop :exec
DELETE FROM waiting_issues WHERE board_id = @board_id AND issue_number = ANY (@issue_numbers::bigint[]);

-- name: WaitingIssueList :many
SELECT issue_number AS number, title, problem FROM waiting_issues WHERE board_id = @board_id ORDER BY issue_number LIMIT 20;
