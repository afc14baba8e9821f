-- Run in the import's own transaction, so that the statistics commit with the rows and the
-- first reader gets good plans. A table that is locked is being analysed or vacuumed already.
CREATE OR REPLACE FUNCTION import_analyze() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    ANALYZE (SKIP_LOCKED) cards, memberships, card_labels, card_assignees, comments;
END $$;
