-- A foreign key from memberships to their board's columns, with cascading deletes. PostgreSQL's own would
-- look a column up for every row, which is a tenth of an import's work. This looks each up once for a statement.
CREATE OR REPLACE FUNCTION check_columns_of_visits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM FROM (SELECT DISTINCT board_id, column_id FROM new_rows) m
        WHERE (SELECT board_id FROM columns WHERE id = m.column_id FOR KEY SHARE) IS DISTINCT FROM m.board_id;
    ELSIF TG_TABLE_NAME = 'memberships' THEN
        PERFORM WHERE (SELECT board_id FROM columns WHERE id = NEW.column_id FOR KEY SHARE) IS DISTINCT FROM NEW.board_id;
    ELSE
        PERFORM FROM memberships WHERE board_id = OLD.board_id AND column_id = OLD.id LIMIT 1;
    END IF;
    IF FOUND THEN
        RAISE 'a membership must be of a column on its board' USING ERRCODE = 'foreign_key_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER check_columns AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION check_columns_of_visits();
CREATE OR REPLACE TRIGGER check_column AFTER UPDATE OF board_id, column_id ON memberships
    FOR EACH ROW EXECUTE FUNCTION check_columns_of_visits();
CREATE OR REPLACE TRIGGER check_visits AFTER UPDATE OF board_id, id ON columns
    FOR EACH ROW WHEN ((OLD.board_id, OLD.id) <> (NEW.board_id, NEW.id)) EXECUTE FUNCTION check_columns_of_visits();

-- A move and a change to a column both update their board's row, so a delete with an older snapshot fails rather than miss a visit.
CREATE OR REPLACE FUNCTION delete_visits_of_column() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        DELETE FROM memberships;
    ELSE
        DELETE FROM memberships WHERE board_id = OLD.board_id AND column_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_visits AFTER DELETE ON columns FOR EACH ROW EXECUTE FUNCTION delete_visits_of_column();
CREATE OR REPLACE TRIGGER delete_all_visits AFTER TRUNCATE ON columns EXECUTE FUNCTION delete_visits_of_column();
