-- A sync run's writes about pull requests and branches. Keys are looked up on the tracker's own board only.

-- Shows a pull request on the cards that it names, and on no others. _pull has the columns of pull_requests, and
-- changed_at, keys and branch_keys.
CREATE OR REPLACE FUNCTION merge_pull_request(_board_id bigint, _pull jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker  trackers := (SELECT t FROM trackers t WHERE board_id = _board_id);
    _new      pull_requests := jsonb_populate_record(NULL::pull_requests, _pull);
    _old      pull_requests;
    _card_ids bigint[] := array_remove(ARRAY(
        SELECT card_with_key(ARRAY[_board_id], key) FROM jsonb_array_elements_text(_pull -> 'keys') AS key
        UNION SELECT card_of_branch(_board_id, _pull -> 'branch_keys')), NULL);
    _card_id  bigint;
    _edited_since_merge boolean;
BEGIN
    _new.host := _tracker.host;
    _new.repository_id := _tracker.repository_id;
    _new.repository := _tracker.repository;
    -- Merging itself can update a pull request for a few seconds.
    _edited_since_merge := _new.state = 'merged' AND (
        _new.updated_at > (_pull ->> 'changed_at')::timestamptz + interval '5 seconds' OR EXISTS (
            SELECT FROM pull_requests p JOIN cards c ON c.id = p.card_id
            WHERE (p.host, p.repository_id, p.number, p.state, c.board_id) = (_new.host, _new.repository_id, _new.number, 'merged', _board_id)));

    FOR _old IN
        DELETE FROM pull_requests p
        WHERE (host, repository_id, number) = (_new.host, _new.repository_id, _new.number) AND updated_at <= _new.updated_at
          AND card_id <> ALL (_card_ids) AND (SELECT board_id FROM cards WHERE id = p.card_id) = _board_id
        RETURNING *
    LOOP
        PERFORM record_changes(ARRAY[new_change(_board_id, _old.card_id, 'pull_request', pull_request_words(_old))]);
    END LOOP;

    FOREACH _card_id IN ARRAY _card_ids LOOP
        SELECT * INTO _old FROM pull_requests WHERE (card_id, host, repository_id, number) = (_card_id, _new.host, _new.repository_id, _new.number);
        _new.card_id := _card_id;
        _new.problem := CASE WHEN _old.state = _new.state THEN _old.problem ELSE '' END;
        CONTINUE WHEN _old.updated_at > _new.updated_at OR _old IS NOT DISTINCT FROM _new;

        DELETE FROM pull_requests WHERE (card_id, host, repository_id, number) = (_card_id, _new.host, _new.repository_id, _new.number);
        INSERT INTO pull_requests SELECT (_new).*;
        CONTINUE WHEN _old.state = _new.state;
        PERFORM record_changes(ARRAY[new_change(_board_id, _card_id, 'pull_request', pull_request_words(_old), pull_request_words(_new))]);
        -- A fork's author can still edit a merged pull request, to name a card that whoever merged it never saw.
        CONTINUE WHEN _new.from_fork AND _edited_since_merge AND _old.card_id IS NULL;
        IF (_pull ->> 'changed_at')::timestamptz >= date_trunc('second', _tracker.pull_requests_since) THEN
            PERFORM move_for_pull_request(_tracker, _new);
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION announce_pull_request() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, ARRAY[id]) FROM cards WHERE id IN (OLD.card_id, NEW.card_id) ORDER BY board_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON pull_requests
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION announce_pull_request();

-- As history has it: "acme/website#12 merged".
CREATE OR REPLACE FUNCTION pull_request_words(_pull pull_requests) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT (_pull).repository || '#' || (_pull).number || ' ' || (_pull).state
$$;

-- Only unfinished cards move. Anyone can open a pull request from a fork, so until it is merged, that moves and holds back nothing.
CREATE OR REPLACE FUNCTION move_for_pull_request(_tracker trackers, _pull pull_requests) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint := CASE
        WHEN _pull.state = 'open' AND NOT _pull.from_fork THEN _tracker.review_column_id
        WHEN _pull.state = 'merged' AND NOT EXISTS (
            SELECT FROM pull_requests
            WHERE (card_id, host, repository_id) = (_pull.card_id, _pull.host, _pull.repository_id) AND state IN ('open', 'draft') AND NOT from_fork
        ) THEN _tracker.merged_column_id
    END;
BEGIN
    IF _column_id IS NULL OR NOT card_is_open(_pull.card_id) THEN
        RETURN;
    ELSIF EXISTS (SELECT FROM columns WHERE id = _column_id AND archived_at IS NOT NULL) THEN
        RAISE 'The column that was chosen for this is archived.' USING ERRCODE = 'LW004';
    END IF;
    PERFORM move_synced_card(_pull.card_id, _column_id);
EXCEPTION WHEN OTHERS THEN
    IF NOT is_refusal(SQLSTATE) THEN
        RAISE;
    END IF;
    UPDATE pull_requests SET problem = 'The card was not moved. ' || SQLERRM
    WHERE (card_id, host, repository_id, number) = (_pull.card_id, _pull.host, _pull.repository_id, _pull.number);
END $$;

-- A branch names one card. Later words, as in web-12-web-3-launch, are taken to be its title.
CREATE OR REPLACE FUNCTION card_of_branch(_board_id bigint, _keys jsonb) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT card_id FROM jsonb_array_elements_text(_keys) WITH ORDINALITY AS keys (key, n), card_with_key(ARRAY[_board_id], key) AS card_id
    WHERE card_id IS NOT NULL ORDER BY n LIMIT 1
$$;

-- _branches is all that the repository has with something like a key in their names, as {name, url, keys}.
CREATE OR REPLACE FUNCTION replace_branches(_board_id bigint, _branches jsonb, _etag text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_ids bigint[];
BEGIN
    WITH named AS MATERIALIZED (
        SELECT DISTINCT ON (name) name, url, card_id
        FROM jsonb_to_recordset(_branches) AS listed (name text, url text, keys jsonb), card_of_branch(_board_id, keys) AS card_id
        WHERE card_id IS NOT NULL
    ), gone AS (
        DELETE FROM branches WHERE board_id = _board_id AND name NOT IN (SELECT name FROM named) RETURNING card_id
    ), added AS (
        INSERT INTO branches (board_id, name, url, card_id)
        SELECT _board_id, * FROM (SELECT * FROM named EXCEPT SELECT name, url, card_id FROM branches WHERE board_id = _board_id) changed
        ON CONFLICT (board_id, name) DO UPDATE SET url = excluded.url, card_id = excluded.card_id
        RETURNING card_id
    )
    SELECT array_agg(card_id) INTO _card_ids FROM (TABLE gone UNION TABLE added) changed;
    PERFORM announce(_board_id, _card_ids) WHERE _card_ids IS NOT NULL;
    UPDATE trackers SET branches_etag = _etag WHERE board_id = _board_id;
END $$;
