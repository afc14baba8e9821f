-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A small sample will do until autovacuum comes.
-- A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql SET default_statistics_target = 20 AS $$
BEGIN
    PERFORM settle_text_indexes('cards'), settle_text_indexes('comments');
    ANALYZE (SKIP_LOCKED) memberships, card_labels, card_assignees, field_entries, changes, child_links, rollups;
    ANALYZE (SKIP_LOCKED) card_texts (id, board_id, indexed);
END $$;

-- Run after each batch of cards. While that table is small, any index that starts with board_id
-- looks as good for checking a foreign key, and such a plan would now read the whole board for
-- every row. The new plans are generic, since the statistics take this board to be empty.
CREATE OR REPLACE FUNCTION import_replan() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL plan_cache_mode = force_generic_plan;
    DISCARD PLANS;
END $$;
