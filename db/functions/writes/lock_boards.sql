-- These are connection-level locks, so take them before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.

CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _salt     text := (SELECT lock_salt FROM secrets WHERE only_row);
    _board_id bigint;
BEGIN
    PERFORM replan_if_grown();
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(_salt, _board_id));
    END LOOP;
    -- Every writer shares this one, last, so that none waits for a board while holding it.
    PERFORM pg_advisory_lock_shared(hashtextextended(_salt, 0)), set_config('laneway.locked', _board_ids::text, false);
END $$;

-- Unrelated boards can abort each other, since they share index pages. After lock_boards,
-- this waits for all other writers to finish, so that one who keeps losing gets a turn alone.
-- New writers queue behind that wait, so it gives up quickly, and returns false.
CREATE OR REPLACE FUNCTION lock_out_other_writers() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _key bigint := (SELECT hashtextextended(lock_salt, 0) FROM secrets WHERE only_row);
BEGIN
    PERFORM pg_advisory_unlock_shared(_key);
    BEGIN
        SET LOCAL lock_timeout = '250ms';
        PERFORM pg_advisory_lock(_key);
        RETURN true;
    EXCEPTION WHEN lock_not_available THEN
        PERFORM pg_advisory_lock_shared(_key);
        RETURN false;
    END;
END $$;

-- A card can change boards or parents while a write waits for its locks. This stops a write
-- that reaches further than it locked, naming the board, so that it can start again.
-- Writers that take no locks, such as psql, are let through, as is a new board, which nobody else can see.
CREATE OR REPLACE FUNCTION check_locked(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _locked bigint[] := nullif(current_setting('laneway.locked', true), '');
BEGIN
    IF _locked IS NULL OR _board_id = ANY (_locked) THEN
        RETURN;
    ELSIF (SELECT rev > 0 FROM boards WHERE id = _board_id) THEN
        RAISE '%', _board_id USING ERRCODE = 'LW000';
    END IF;
END $$;
