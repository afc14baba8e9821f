-- These are connection-level locks, so take them before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.
--
-- The wait is long enough for an ordinary batch on another instance to commit. For anything
-- longer, the caller gives up its connection and its other locks, and comes back.
CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql SET lock_timeout = '40ms' AS $$
DECLARE
    _salt     text := (SELECT lock_salt FROM secrets WHERE only_row);
    _board_id bigint;
BEGIN
    PERFORM replan_if_grown(), set_config('laneway.locked', _board_ids::text, false);
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(_salt, _board_id));
    END LOOP;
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
