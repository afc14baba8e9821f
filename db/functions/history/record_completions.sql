-- Marks the moment when a card's last task is ticked, or its last child is done. Only a board's rules read these rows.
CREATE OR REPLACE FUNCTION record_completion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM record_changes(ARRAY[new_change(NEW.board_id, NEW.id, 'tasks_done')]);
    ELSE
        PERFORM record_changes(ARRAY(SELECT new_change(board_id, id, 'children_done') FROM cards WHERE id = NEW.card_id));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER record_completion AFTER UPDATE OF description ON cards FOR EACH ROW
    WHEN (NEW.tasks_total > 0 AND NEW.tasks_done = NEW.tasks_total AND (OLD.tasks_total = 0 OR OLD.tasks_done < OLD.tasks_total))
    EXECUTE FUNCTION record_completion();
CREATE OR REPLACE TRIGGER record_completion AFTER UPDATE ON rollups FOR EACH ROW
    WHEN (NEW.counted > 0 AND NEW.done = NEW.counted AND (OLD.counted = 0 OR OLD.done < OLD.counted))
    EXECUTE FUNCTION record_completion();
