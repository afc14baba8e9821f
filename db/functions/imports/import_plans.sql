-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Else every search would read these lists, and the next edit of a card would have to empty them.
    PERFORM gin_clean_pending_list(i.indexrelid) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
    WHERE i.indrelid IN ('cards'::regclass, 'comments'::regclass) AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'gin');
    ANALYZE (SKIP_LOCKED) cards, memberships, card_labels, card_assignees, field_entries, comments, changes, child_links, rollups;
END $$;

-- Run after each batch of cards. While that table is small, any index that starts with board_id
-- looks as good for checking a foreign key, and such a plan would now read the whole board for
-- every row. The new plans are generic, since the statistics take this board to be empty.
CREATE OR REPLACE FUNCTION import_replan() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL plan_cache_mode = force_generic_plan;
    DISCARD PLANS;
END $$;
