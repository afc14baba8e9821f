-- The type of event that a row of changes belongs to. It is null for bookkeeping that nobody is told of.
CREATE OR REPLACE FUNCTION change_type(c changes) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN c.field IN ('position', 'left') THEN 'card.moved'
        WHEN c.field = 'copy' THEN 'card.created' -- of a taken card
        WHEN c.field = 'deleted' THEN 'card.deleted'
        WHEN c.field = 'archived' THEN CASE c.new_value WHEN 'true' THEN 'card.archived' ELSE 'card.restored' END
        WHEN c.field = 'comment' THEN CASE WHEN c.old_id IS NULL THEN 'card.commented' END
        WHEN c.field = 'open_blockers' AND '0' NOT IN (c.old_value, c.new_value) THEN NULL -- it was blocked, and still is
        WHEN c.field IN ('number', 'version', 'spacing', 'derived', 'title_clash', 'description_clash') OR c.old_id = c.new_id THEN NULL
        WHEN c.field IN ('tasks_done', 'children_done') THEN NULL
        ELSE 'card.updated'
    END
$$;

-- A card's history and its export leave out comments, which stand by themselves, and reordering.
CREATE OR REPLACE FUNCTION in_history(_field text, _type text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _type IS NOT NULL AND _field NOT IN ('comment', 'position', 'left', 'deleted', 'copy') OR _field IN ('title_clash', 'description_clash')
$$;

-- What history and exports call a field.
CREATE OR REPLACE FUNCTION history_field(_field text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE _field WHEN 'parent_id' THEN 'parent' WHEN 'label_ids' THEN 'label' WHEN 'assignee_ids' THEN 'assignee' ELSE _field END
$$;

-- Whether a row of the record names something of its board's, and so is seen only through that board.
CREATE OR REPLACE FUNCTION belongs_to_board(_field text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _field IN ('column', 'label_ids', 'assignee_ids') OR _field LIKE 'field:%'
$$;
