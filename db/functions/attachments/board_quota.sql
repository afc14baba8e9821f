-- Only growth is refused, so a board that is past a lowered quota can still shrink.
-- The row's lock keeps the sum right for writers that do not hold the board's.
CREATE OR REPLACE FUNCTION count_storage(_old attachments[], _new attachments[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _growth   bigint;
BEGIN
    FOR _board_id, _growth IN
        SELECT board_id, sum(size * sign)
        FROM (SELECT *, -1 AS sign FROM unnest(_old) UNION ALL SELECT *, 1 FROM unnest(_new)) changed
        WHERE removed_at IS NULL AND taken_card_id IS NULL GROUP BY board_id ORDER BY board_id
    LOOP
        IF _growth < 0 THEN
            UPDATE board_storage SET used = used + _growth WHERE board_id = _board_id;
        ELSIF _growth > 0 THEN
            INSERT INTO board_storage AS s VALUES (_board_id, _growth) ON CONFLICT (board_id) DO UPDATE SET used = s.used + _growth;
            PERFORM forget_removed_beyond(_board_id, require_storage(_board_id, 0));
        END IF;
    END LOOP;
END $$;

-- Refuses unless the board has room for this many more bytes. Returns all the room that it has.
CREATE OR REPLACE FUNCTION require_storage(_board_id bigint, _bytes bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _quota bigint := (SELECT board_quota FROM file_limits WHERE only_row);
    _room  bigint := _quota - coalesce((SELECT used FROM board_storage WHERE board_id = _board_id), 0);
BEGIN
    IF _room < _bytes THEN
        RAISE 'The board has no room for this: its files may take % in all. Remove some first.', pg_size_pretty(_quota) USING ERRCODE = 'LW040';
    END IF;
    RETURN _room;
END $$;

-- Removed files wait for an undo only in the room that is left, so that adding and removing cannot fill the disk.
CREATE OR REPLACE FUNCTION forget_removed_beyond(_board_id bigint, _room bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM attachments WHERE id = ANY (ARRAY(
        SELECT id FROM (
            SELECT id, sum(size) OVER (ORDER BY removed_at DESC, id) AS total
            FROM attachments WHERE board_id = _board_id AND NOT shown AND removed_at IS NOT NULL
        ) removed WHERE total > _room));
END $$;
