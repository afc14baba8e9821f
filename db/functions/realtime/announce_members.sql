-- A change to a board's members has its screens reload. Unlike a change to the board itself, it does not tell every member
-- that their list of boards changed: one person joining a team would cost its people times its boards.
CREATE OR REPLACE FUNCTION announce_members(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(id, '{}', 'members') FROM (SELECT DISTINCT unnest(_board_ids) AS id ORDER BY 1) boards;
END $$;

CREATE OR REPLACE FUNCTION announce_changed_members() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        PERFORM announce_members(ARRAY(
            SELECT board_id FROM ((TABLE old_rows EXCEPT TABLE changed_rows) UNION (TABLE changed_rows EXCEPT TABLE old_rows)) differing));
    ELSE
        PERFORM announce_members(ARRAY(SELECT board_id FROM changed_rows));
        PERFORM announce(board_id, NULL) FROM changed_rows WHERE direct_role IS NOT NULL GROUP BY board_id; -- for the count in lists
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_insert AFTER INSERT ON members
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();
CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE ON members
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON members
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION announce_changed_members();
