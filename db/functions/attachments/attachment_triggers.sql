-- Keeps what follows from attachments, whoever changes them.
CREATE OR REPLACE FUNCTION follow_attachments() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _old attachments[] := '{}';
    _new attachments[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        _old := ARRAY(SELECT o::attachments FROM old_rows o);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _new := ARRAY(SELECT n::attachments FROM new_rows n);
    END IF;
    IF cardinality(_old || _new) > 0 THEN
        PERFORM count_storage(_old, _new);
        PERFORM record_attachments(_old, _new);
        PERFORM summarize_attachments(ARRAY(SELECT DISTINCT card_id FROM unnest(_old || _new) WHERE shown));
        PERFORM announce(board_id, array_agg(DISTINCT note_id), 'notes')
        FROM unnest(_old || _new) WHERE shown AND note_id IS NOT NULL GROUP BY board_id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_insert AFTER INSERT ON attachments
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_attachments();
CREATE OR REPLACE TRIGGER follow_update AFTER UPDATE ON attachments
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION follow_attachments();
CREATE OR REPLACE TRIGGER follow_delete AFTER DELETE ON attachments
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION follow_attachments();

CREATE OR REPLACE FUNCTION summarize_attachments(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET attachment_count = found.count, cover_id = found.cover_id
    FROM unnest(_card_ids) AS changed (id)
    CROSS JOIN LATERAL (SELECT count(*), min(id) FILTER (WHERE is_cover) AS cover_id FROM attachments WHERE card_id = changed.id AND shown) found
    WHERE c.id = changed.id AND (c.attachment_count, c.cover_id) IS DISTINCT FROM (found.count, found.cover_id);
END $$;

-- Files are recorded by name. Those that come or go with a comment make no event beside the comment's own,
-- and nothing is recorded for those that go with their card.
CREATE OR REPLACE FUNCTION record_attachments(_old attachments[], _new attachments[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        WITH pairs AS (
            SELECT coalesce(n.card_id, o.card_id) AS card_id, id,
                   CASE WHEN o.shown THEN o.name END AS old_name, CASE WHEN n.shown THEN n.name END AS new_name,
                   o.shown AND o.is_cover AS was_cover, n.shown AND n.is_cover AS is_cover,
                   o.comment_id IS DISTINCT FROM n.comment_id AS with_comment
            FROM unnest(_old) o FULL JOIN unnest(_new) n USING (id)
        ), found (card_id, field, old_value, new_value, id) AS (
            SELECT card_id, 'attachment', old_name, new_name, id FROM pairs WHERE old_name IS DISTINCT FROM new_name AND NOT with_comment
            UNION ALL
            SELECT card_id, 'cover', max(old_name) FILTER (WHERE was_cover), max(new_name) FILTER (WHERE is_cover), NULL
            FROM pairs WHERE (was_cover IS TRUE) <> (is_cover IS TRUE) GROUP BY card_id
        )
        SELECT new_change(c.board_id, c.id, f.field, f.old_value, f.new_value)
        FROM found f JOIN cards c ON c.id = f.card_id ORDER BY c.id, f.id));
END $$;
