-- Markdown links to a file as attachment:ID, which holds at any address and on any board.

CREATE OR REPLACE FUNCTION linked_attachments(_text text) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT found[1]::bigint FROM regexp_matches(_text, 'attachment:([0-9]{1,18})\M', 'g') found)
$$;

-- _new_ids is an object from old ids to new ones. Other links stay as they are.
CREATE OR REPLACE FUNCTION relink_attachments(_text text, _new_ids jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(string_agg(coalesce(_new_ids ->> id || substr(piece, length(id) + 1), piece), 'attachment:' ORDER BY place), '')
    FROM string_to_table(_text, 'attachment:') WITH ORDINALITY AS pieces (piece, place)
    LEFT JOIN substring(piece FROM '^[0-9]+') AS id ON place > 1
$$;

-- A comment takes those of its author's drafts that it links to. A file that is edited out of it is a draft again.
CREATE OR REPLACE FUNCTION claim_attachments() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _linked bigint[] := linked_attachments(NEW.body);
BEGIN
    UPDATE attachments SET comment_id = NULL, drafted_at = clock_timestamp(), is_cover = false WHERE comment_id = NEW.id AND id <> ALL (_linked);
    UPDATE attachments SET comment_id = NEW.id, drafted_at = NULL
    WHERE card_id = NEW.card_id AND id = ANY (_linked) AND drafted_at IS NOT NULL AND created_by IS NOT DISTINCT FROM NEW.author_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER claim_insert AFTER INSERT ON comments
    FOR EACH ROW WHEN (strpos(NEW.body, 'attachment:') > 0) EXECUTE FUNCTION claim_attachments();
CREATE OR REPLACE TRIGGER claim_update AFTER UPDATE OF body ON comments
    FOR EACH ROW WHEN (strpos(OLD.body || NEW.body, 'attachment:') > 0) EXECUTE FUNCTION claim_attachments();
