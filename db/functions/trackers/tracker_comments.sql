-- Takes in an issue's comment: {id, issue, marker, author, body, created_at, updated_at}.
-- A copy that we made only confirms its link. Whatever is done to it there never changes a member's words.
CREATE OR REPLACE FUNCTION merge_synced_comment(_board_id bigint, _comment jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _remote_id  bigint := _comment ->> 'id';
    _body       text := _comment ->> 'body';
    _written_at timestamptz := _comment ->> 'updated_at';
    _issue      record;
    _link       comment_links;
BEGIN
    SELECT card_id, host, repository_id INTO _issue FROM card_issues WHERE board_id = _board_id AND issue_number = (_comment ->> 'issue')::bigint;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO _link FROM comment_links
    WHERE (card_id, host, repository_id) = (_issue.card_id, _issue.host, _issue.repository_id)
      AND (remote_id = _remote_id OR remote_id IS NULL AND marker = _comment ->> 'marker')
    ORDER BY remote_id LIMIT 1;

    IF _link.outgoing THEN
        IF _link.remote_id IS NULL THEN
            PERFORM settle_comment_link(_link.id, _remote_id, _link.written_at, false);
        END IF;
    ELSIF _body !~ '\S' THEN
        RETURN;
    ELSIF _link.id IS NULL THEN
        WITH added AS (
            INSERT INTO comments (card_id, author_name, body, created_at)
            VALUES (_issue.card_id, _comment ->> 'author', _body, least((_comment ->> 'created_at')::timestamptz, clock_timestamp())) RETURNING id)
        INSERT INTO comment_links (card_id, host, repository_id, comment_id, remote_id, outgoing, written_at)
        SELECT _issue.card_id, _issue.host, _issue.repository_id, id, _remote_id, false, _written_at FROM added;
    ELSIF _written_at >= _link.written_at AND EXISTS (SELECT FROM comments WHERE id = _link.comment_id AND author_id IS NULL AND body <> _body) THEN
        UPDATE comments SET body = _body, edited_at = greatest(created_at, least(_written_at, clock_timestamp())) WHERE id = _link.comment_id;
        UPDATE comment_links SET written_at = _written_at WHERE id = _link.id;
    END IF;
END $$;

-- Notes that the copy has the text that was written at that time, or with _detached that it is gone.
CREATE OR REPLACE FUNCTION settle_comment_link(_id bigint, _remote_id bigint, _written_at timestamptz, _detached boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE comment_links SET remote_id = _remote_id, written_at = _written_at, detached = _detached,
        create_sent_at = NULL, problem = '', failed_text_at = NULL, retry_at = 'epoch'
    WHERE id = _id;
END $$;

-- Comments on an issue that had no card were passed over, so the next reading goes back that far.
CREATE OR REPLACE FUNCTION reread_comments(_board_id bigint, _since timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE trackers SET comment_bookmark = comment_bookmark - '{etag,next_page,pending}'::text[]
        || jsonb_build_object('latest', least(_since, coalesce((comment_bookmark ->> 'latest')::timestamptz, 'epoch')))
    WHERE board_id = _board_id AND comment_bookmark <> '{}'
      AND (comment_bookmark ? 'pending' OR (comment_bookmark ->> 'latest')::timestamptz > _since);
END $$;

CREATE OR REPLACE FUNCTION announce_comment_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, ARRAY[id]) FROM cards WHERE id = NEW.card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER UPDATE OF problem ON comment_links
    FOR EACH ROW WHEN (OLD.problem <> NEW.problem) EXECUTE FUNCTION announce_comment_link();
