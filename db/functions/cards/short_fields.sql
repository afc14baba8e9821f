-- The tracked fields that an edit sets directly, as cardfield.Values has them in Go.
CREATE OR REPLACE FUNCTION short_fields(c cards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT tracked_fields(c) - '{number,version,title,open_blockers,parent_id,archived}'::text[]
$$;
