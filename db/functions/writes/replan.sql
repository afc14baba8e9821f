-- A plan made while a table was nearly empty may read all of it, and is kept until the next
-- ANALYZE, by when the table can be a thousand times larger. This drops the connection's
-- plans whenever one of the tables that writes join has doubled. It looks at most once a second.
CREATE OR REPLACE FUNCTION replan_if_grown() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _second text := date_trunc('second', now());
    _sizes  text;
BEGIN
    IF _second = current_setting('laneway.measured_at', true) THEN
        RETURN;
    END IF;
    PERFORM set_config('laneway.measured_at', _second, false);

    _sizes := ARRAY(
        SELECT floor(ln(1 + pg_relation_size(name) / 8192) / ln(2))
        FROM unnest('{columns, cards, memberships, child_links, rollups, card_labels, card_assignees, field_entries, card_links}'::regclass[]) AS name
    );
    IF _sizes IS DISTINCT FROM current_setting('laneway.planned_at', true) THEN
        DISCARD PLANS;
        PERFORM set_config('laneway.planned_at', _sizes, false);
    END IF;
END $$;
