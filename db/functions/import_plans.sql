-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    ANALYZE (SKIP_LOCKED) cards, memberships, card_labels, card_assignees, comments;
END $$;

-- Run once the cards are in. While that table is small, any index that starts with board_id
-- looks as good for checking a foreign key, and such a plan would now read the whole board for
-- every row. The new plans are generic, since the statistics take this board to be empty.
CREATE OR REPLACE FUNCTION import_replan() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL plan_cache_mode = force_generic_plan;
    DISCARD PLANS;
END $$;
