-- Rules, their runs and schedules are no revision of their board, so they have a signal of their own.
CREATE OR REPLACE FUNCTION signal_automation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'rule_runs' THEN
        PERFORM send_signal(jsonb_build_object('automation', board_id)) FROM board_rules WHERE id = NEW.rule_id;
    ELSE
        PERFORM send_signal(jsonb_build_object('automation', coalesce(NEW.board_id, OLD.board_id)));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal AFTER INSERT OR UPDATE OR DELETE ON board_rules FOR EACH ROW EXECUTE FUNCTION signal_automation();
CREATE OR REPLACE TRIGGER signal AFTER INSERT OR UPDATE OR DELETE ON schedules FOR EACH ROW EXECUTE FUNCTION signal_automation();
-- A run that changed something has raised the revision.
CREATE OR REPLACE TRIGGER signal AFTER INSERT ON rule_runs FOR EACH ROW WHEN (NEW.rev IS NULL) EXECUTE FUNCTION signal_automation();
