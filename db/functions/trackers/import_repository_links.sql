-- What an export says of its cards' issues, pull requests and synced comments. Each of _rows is {card_id, place, item}.

CREATE OR REPLACE FUNCTION import_issue_links(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO issue_links (board_id, host, repository_id, marker, card_id, issue_number, issue_url, bases)
    SELECT c.board_id, i.host, i.repository_id, gen_random_uuid(), c.id, i.number, i.url,
           jsonb_build_object('card', same || (i.agreed -> 'card'), 'issue', same || (i.agreed -> 'issue'))
    FROM jsonb_to_recordset(_rows) AS r (card_id bigint, item jsonb) JOIN cards c ON c.id = r.card_id,
         jsonb_to_record(r.item) AS i (host text, repository_id bigint, number bigint, url text, agreed jsonb),
         jsonb_build_object('body', c.description) AS same
    ON CONFLICT DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION import_pull_requests(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pull_requests
    SELECT p.* FROM jsonb_to_recordset(_rows) AS r (card_id bigint, item jsonb),
         jsonb_populate_record(NULL::pull_requests, jsonb_build_object('card_id', r.card_id, 'from_fork', false, 'problem', '') || r.item) AS p
    ON CONFLICT DO NOTHING;
END $$;

-- A file could claim anyone's comment as a copy of its own. So these links keep comments from coming back, and send nothing.
CREATE OR REPLACE FUNCTION import_comment_links(_rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO comment_links (card_id, host, repository_id, comment_id, remote_id, outgoing, detached)
    SELECT r.card_id, i.host, i.repository_id, (SELECT id FROM comments WHERE card_id = r.card_id ORDER BY id OFFSET r.place - 1 LIMIT 1),
           i.id, i.outgoing IS TRUE, true
    FROM jsonb_to_recordset(_rows) AS r (card_id bigint, place integer, item jsonb),
         jsonb_to_record(r.item) AS i (host text, repository_id bigint, id bigint, outgoing boolean)
    ON CONFLICT DO NOTHING;
END $$;
