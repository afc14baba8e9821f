-- The card's fields whose changes are recorded, named as in the API. A line here brings a column
-- to history, activity, webhooks and the list of changed cards.
CREATE OR REPLACE FUNCTION tracked_fields(c cards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'number', c.number,
        'version', c.version,
        'title', c.title,
        'priority', c.priority,
        'start_date', c.start_date,
        'due_date', c.due_date,
        'estimate', trim_scale(c.estimate),
        'blocked', c.blocked,
        'blocked_reason', c.blocked_reason,
        'open_blockers', c.open_blockers,
        'parent_id', c.parent_id, -- an id, since a reader may not see the parent
        'archived', c.archived_at IS NOT NULL
    )
$$;
