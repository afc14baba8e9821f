-- The links that are in use: those of cards on a board that syncs the issues of that repository.
-- The problem is the link's own or, failing that, one of its comments'.
CREATE OR REPLACE VIEW card_issues AS
SELECT c.id AS card_id, l.board_id, l.host, l.repository_id, l.issue_number, l.issue_url,
       (l.bases -> 'issue' -> 'closed')::boolean AS closed,
       coalesce(nullif(l.problem, ''), (
           SELECT min(m.problem) FROM comment_links m
           WHERE (m.card_id, m.host, m.repository_id) = (l.card_id, l.host, l.repository_id) AND m.problem <> '' AND t.comments_since IS NOT NULL
             AND (m.comment_id IS NOT NULL OR m.remote_id IS NOT NULL)
       ), '')::text AS problem
FROM trackers t
JOIN issue_links l ON (l.board_id, l.host, l.repository_id) = (t.board_id, t.host, t.repository_id)
JOIN cards c ON (c.board_id, c.id) = (l.board_id, l.card_id)
WHERE t.sync_issues;
