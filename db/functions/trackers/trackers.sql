-- Connects the board, in place of any connection that it had. A sync in progress loses its lease.
-- _repository is {provider, server_url, host, id, name}, and _settings is as for set_tracker_settings.
CREATE OR REPLACE FUNCTION connect_tracker(_actor bigint, _board_id bigint, _repository jsonb, _sealed_token bytea, _settings jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    DELETE FROM trackers WHERE board_id = _board_id;
    INSERT INTO trackers (board_id, provider, server_url, host, repository_id, repository, sealed_token, connected_by)
    SELECT _board_id, provider, server_url, host, id, name, _sealed_token, _actor
    FROM jsonb_to_record(_repository) AS given (provider text, server_url text, host text, id bigint, name text);
    PERFORM set_tracker_settings(_board_id, _settings);
    PERFORM request_tracker_sync(_actor, _board_id); -- this token may be allowed what the last was not
END $$;

-- A null token leaves the one in use.
CREATE OR REPLACE FUNCTION edit_tracker(_actor bigint, _board_id bigint, _sealed_token bytea, _settings jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM request_tracker_sync(_actor, _board_id);
    UPDATE trackers SET sealed_token = _sealed_token, connected_by = _actor, paused_until = '-infinity'
    WHERE board_id = _board_id AND _sealed_token IS NOT NULL;
    PERFORM set_tracker_settings(_board_id, _settings);
END $$;

-- Applies the settings that are present, named as in the API. Turning one on covers what happens from then on.
CREATE OR REPLACE FUNCTION set_tracker_settings(_board_id bigint, _settings jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker trackers;
BEGIN
    IF EXISTS (
        SELECT FROM unnest(ARRAY['open_column_id', 'closed_column_id', 'review_column_id', 'merged_column_id']) AS setting
        WHERE _settings ->> setting IS NOT NULL
          AND NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, (_settings ->> setting)::bigint) AND archived_at IS NULL)
    ) THEN
        RAISE 'Choose columns of this board that are not archived.' USING ERRCODE = 'LW003';
    END IF;

    UPDATE trackers t SET
        (sync_issues, open_column_id, closed_column_id, review_column_id, merged_column_id) = (
            SELECT sync_issues, open_column_id, closed_column_id, review_column_id, merged_column_id FROM jsonb_populate_record(t, _settings)),
        publish_after = CASE WHEN coalesce((_settings ->> 'sync_issues')::boolean, sync_issues)
                              AND coalesce((_settings ->> 'create_issues')::boolean, publish_after IS NOT NULL)
            THEN coalesce(publish_after, (SELECT last_card_number FROM boards WHERE id = _board_id)) END,
        comments_since = CASE WHEN coalesce((_settings ->> 'sync_issues')::boolean, sync_issues)
                               AND coalesce((_settings ->> 'sync_comments')::boolean, comments_since IS NOT NULL)
            THEN coalesce(comments_since, clock_timestamp()) END,
        pull_requests_since = CASE WHEN coalesce((_settings ->> 'pull_requests')::boolean, pull_requests_since IS NOT NULL)
            THEN coalesce(pull_requests_since, clock_timestamp()) END
    WHERE board_id = _board_id RETURNING * INTO _tracker;

    IF NOT _tracker.sync_issues AND _tracker.pull_requests_since IS NULL THEN
        RAISE 'Choose issues, pull requests or both.' USING ERRCODE = 'LW003';
    ELSIF NOT _tracker.sync_issues AND 'true' IN (_settings ->> 'create_issues', _settings ->> 'sync_comments') THEN
        RAISE 'Creating issues and syncing comments need issues to sync.' USING ERRCODE = 'LW003';
    END IF;
    PERFORM check_tracker_columns(_tracker);

    IF _tracker.pull_requests_since IS NULL THEN
        DELETE FROM branches WHERE board_id = _board_id;
        UPDATE trackers SET branches_etag = '' WHERE board_id = _board_id;
    END IF;
END $$;

-- Asks for a sync run, which also retries the changes that the provider refused.
CREATE OR REPLACE FUNCTION request_tracker_sync(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE trackers SET asked = true WHERE board_id = _board_id;
    IF NOT FOUND THEN
        RAISE 'The board is not connected to a repository.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE issue_links SET settled_fingerprint = NULL, retry_at = 'epoch' WHERE board_id = _board_id AND problem <> '';
    UPDATE comment_links SET retry_at = 'epoch' WHERE problem <> '' AND card_id IN (SELECT card_id FROM issue_links WHERE board_id = _board_id);
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION disconnect_tracker(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM trackers WHERE board_id = _board_id;
END $$;

-- A card's state is its column's kind. So a column of the wrong kind would undo each
-- change that arrives, and one whose kind is changed would close or reopen all its issues.
CREATE OR REPLACE FUNCTION check_tracker_columns(_tracker trackers) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT _tracker.sync_issues THEN
        RETURN;
    ELSIF NOT EXISTS (SELECT FROM columns WHERE id = _tracker.open_column_id AND archived_at IS NULL AND kind IN ('todo', 'doing')) THEN
        RAISE 'Open issues need a column of this board that is for unfinished work, and is not archived.' USING ERRCODE = 'LW003';
    ELSIF NOT EXISTS (SELECT FROM columns WHERE id = _tracker.closed_column_id AND archived_at IS NULL AND kind IN ('done', 'dropped')) THEN
        RAISE 'Closed issues need a column of this board that is for done or dropped work, and is not archived.' USING ERRCODE = 'LW003';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION provider_name(_provider text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE _provider WHEN 'github' THEN 'GitHub' ELSE initcap(_provider) END
$$;

-- Every write of a sync run starts here. It renews the lease, and raises if the run has lost it or the
-- connection is no longer valid. The rest of the transaction's changes are attributed to the provider.
CREATE OR REPLACE FUNCTION renew_tracker_lease(_board_id bigint, _lease text, _ttl interval) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _tracker trackers;
BEGIN
    UPDATE trackers SET leased_until = clock_timestamp() + _ttl WHERE board_id = _board_id AND lease = _lease RETURNING * INTO _tracker;
    IF NOT FOUND THEN
        RAISE 'Another sync has taken over.' USING ERRCODE = 'LW014';
    ELSIF NOT is_active_owner(_tracker.connected_by, _board_id) THEN
        RAISE 'Whoever gave the token is no longer an owner of the board. Enter a new token.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM authorize(_tracker.connected_by, _board_id, 'owner');
    PERFORM check_tracker_columns(_tracker);
    PERFORM set_config('laneway.actor', provider_name(_tracker.provider), true);
END $$;

-- A board shows its members that syncing has stopped.
CREATE OR REPLACE FUNCTION announce_tracker_problem() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(OLD.board_id, NULL);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_update AFTER UPDATE OF problem ON trackers
    FOR EACH ROW WHEN (OLD.problem <> NEW.problem) EXECUTE FUNCTION announce_tracker_problem();
CREATE OR REPLACE TRIGGER announce_delete AFTER DELETE ON trackers
    FOR EACH ROW WHEN (OLD.problem <> '') EXECUTE FUNCTION announce_tracker_problem();
