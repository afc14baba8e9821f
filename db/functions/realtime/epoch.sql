-- An id that changes whenever commits may have been lost. Within one epoch, revisions only rise. A failover brings
-- another server, a crash resets the statistics, and a restore writes the tables to new files. A plain restart
-- counts too, since it cannot be told from a return to an earlier copy of the disk.
CREATE OR REPLACE FUNCTION current_epoch() RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN to_hex(hashtextextended(concat_ws(' ',
        extract(epoch FROM pg_postmaster_start_time()),
        extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()),
        pg_relation_filenode('secrets')), 0));
END $$;
