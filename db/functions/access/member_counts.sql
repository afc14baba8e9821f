-- The count is stored, since a change to a team would otherwise count every member of each of its boards.
CREATE OR REPLACE FUNCTION add_to_member_counts(_board_ids bigint[], _sign integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _most bigint;
BEGIN
    PERFORM FROM boards WHERE id = ANY (_board_ids) ORDER BY id FOR NO KEY UPDATE; -- in order, so that two changes cannot deadlock
    WITH counted AS (
        UPDATE boards b SET member_count = member_count + _sign * people
        FROM (SELECT id, count(*) AS people FROM unnest(_board_ids) AS id GROUP BY id) changed WHERE b.id = changed.id
        RETURNING member_count
    )
    SELECT max(member_count) INTO _most FROM counted;
    IF _sign > 0 AND _most > 5000 THEN
        RAISE 'A board can have at most 5000 members.' USING ERRCODE = 'LW009';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION count_members() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        PERFORM add_to_member_counts(ARRAY[OLD.board_id], -1), add_to_member_counts(ARRAY[NEW.board_id], 1);
    ELSE
        PERFORM add_to_member_counts(ARRAY(SELECT board_id FROM changed_rows), CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON members REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION count_members();
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON members REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION count_members();
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE OF board_id ON members FOR EACH ROW EXECUTE FUNCTION count_members();
