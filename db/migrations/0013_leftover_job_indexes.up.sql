-- River's reindexer left these behind whenever a long transaction was open at midnight.
DO $$
DECLARE
    _index regclass;
BEGIN
    FOR _index IN
        SELECT c.oid FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
        WHERE i.indrelid = to_regclass('river.river_job') AND NOT i.indisvalid AND c.relname ~ '_cc(new|old)\d*$'
    LOOP
        EXECUTE format('DROP INDEX %s', _index);
    END LOOP;
END $$;
