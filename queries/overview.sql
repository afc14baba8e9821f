-- Each board comes with those of the assignees that it can have. A board that has none of them is left out.
-- name: OverviewBoards :many
SELECT b.id, asked.assignees::text[] AS assignees
FROM boards b
CROSS JOIN LATERAL (
    SELECT ARRAY(
        SELECT v FROM unnest(@assignees::text[]) AS v
        WHERE CASE WHEN v ~ '^[0-9]+$' THEN EXISTS (SELECT FROM members m WHERE m.board_id = b.id AND m.user_id = v::bigint) ELSE true END
    ) AS assignees
) asked
WHERE b.id IN (SELECT unnest(chosen_board_ids(@user_id, @choice))) AND (coalesce(cardinality(@assignees::text[]), 0) = 0 OR asked.assignees <> '{}')
ORDER BY fold_text(b.name) COLLATE "C", b.id;

-- name: OverviewPeople :many
SELECT u.id, u.name FROM users u
WHERE u.id IN (SELECT m.user_id FROM members m WHERE m.board_id = ANY (@board_ids::bigint[]) AND m.user_id::text = ANY (@assignees::text[]))
ORDER BY u.id;

-- Unfinished cards with children, less those under another unfinished card of these boards. The soonest due come first.
-- name: OverviewEpics :many
WITH parents AS MATERIALIZED (
    SELECT c.id, c.parent_id, c.due_date
    FROM columns col
    CROSS JOIN LATERAL (
        SELECT m.card_id FROM memberships m
        WHERE m.column_id = col.id AND coalesce(m.left_at, 'infinity') = 'infinity' AND m.entered_at > '-infinity' -- as memberships_by_time has it
          AND (SELECT r.counted FROM rollups r WHERE r.card_id = m.card_id) > 0 OFFSET 0
    ) parent
    CROSS JOIN LATERAL (SELECT here.id, here.parent_id, here.due_date FROM cards here WHERE here.id = parent.card_id OFFSET 0) c
    WHERE col.board_id = ANY (@board_ids::bigint[]) AND col.kind IN ('todo', 'doing') AND col.archived_at IS NULL
)
SELECT s.id, s.board_id, s.key, s.title, s.due_date, s.progress, s.children_done, s.children_total, epics.total
FROM (
    SELECT p.id, p.due_date, count(*) OVER () AS total FROM parents p
    WHERE p.parent_id IS NULL OR p.parent_id NOT IN (SELECT id FROM parents)
    ORDER BY p.due_date, p.id LIMIT sqlc.arg(most)::integer
) epics
JOIN card_summaries s ON s.id = epics.id
ORDER BY epics.due_date, epics.id;
