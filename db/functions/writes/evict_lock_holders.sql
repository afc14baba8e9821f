-- Ends the sessions that keep these boards locked while they wait on an instance that
-- has fallen silent. PostgreSQL's idle timeouts would miss one that has been sent half a batch, or
-- cannot send its answer. Returns how many there were.
CREATE OR REPLACE FUNCTION evict_lock_holders(_board_ids bigint[], _silence interval) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _keys   bigint[] := ARRAY(SELECT hashtextextended(lock_salt, id) FROM secrets, unnest(_board_ids) AS id WHERE only_row);
    _silent integer[] := ARRAY(
        SELECT DISTINCT pid FROM pg_locks l JOIN pg_stat_activity a USING (pid)
        WHERE l.locktype = 'advisory' AND l.mode = 'ExclusiveLock' AND l.granted
          AND (l.classid::bigint << 32) | l.objid::bigint = ANY (_keys)
          AND a.datname = current_database() AND a.usename = session_user
          AND a.wait_event_type = 'Client' AND a.state_change < clock_timestamp() - _silence
    );
BEGIN
    RETURN (SELECT count(*) FROM unnest(_silent) AS pid WHERE pg_terminate_backend(pid));
END $$;
