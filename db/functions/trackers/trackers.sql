-- Connects the board, in place of any connection that it had. A sync in progress loses its lease.
CREATE OR REPLACE FUNCTION connect_tracker(
    _actor bigint, _board_id bigint, _repository_id bigint, _repository text, _sealed_token bytea,
    _open_column_id bigint, _closed_column_id bigint, _publish boolean
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    PERFORM check_tracker_columns(_board_id, _open_column_id, _closed_column_id);
    DELETE FROM trackers WHERE board_id = _board_id;
    INSERT INTO trackers (board_id, repository_id, repository, sealed_token, connected_by, open_column_id, closed_column_id, publish_after)
    SELECT id, _repository_id, _repository, _sealed_token, _actor, _open_column_id, _closed_column_id,
           CASE WHEN _publish THEN last_card_number END
    FROM boards WHERE id = _board_id;
END $$;

-- Null leaves a setting alone.
CREATE OR REPLACE FUNCTION edit_tracker(
    _actor bigint, _board_id bigint, _sealed_token bytea, _open_column_id bigint, _closed_column_id bigint, _publish boolean
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM request_tracker_sync(_actor, _board_id);
    PERFORM check_tracker_columns(board_id, coalesce(_open_column_id, open_column_id), coalesce(_closed_column_id, closed_column_id))
    FROM trackers WHERE board_id = _board_id;
    UPDATE trackers t SET
        sealed_token = coalesce(_sealed_token, sealed_token),
        connected_by = CASE WHEN _sealed_token IS NULL THEN connected_by ELSE _actor END,
        paused_until = CASE WHEN _sealed_token IS NULL THEN paused_until ELSE '-infinity' END,
        open_column_id = coalesce(_open_column_id, open_column_id),
        closed_column_id = coalesce(_closed_column_id, closed_column_id),
        publish_after = CASE WHEN coalesce(_publish, publish_after IS NOT NULL) THEN coalesce(publish_after, b.last_card_number) END
    FROM boards b WHERE t.board_id = _board_id AND b.id = _board_id;
END $$;

-- Asks for a sync run, which also retries the changes that GitHub refused.
CREATE OR REPLACE FUNCTION request_tracker_sync(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner');
    UPDATE trackers SET asked = true WHERE board_id = _board_id;
    IF NOT FOUND THEN
        RAISE 'The board is not connected to a repository.' USING ERRCODE = 'LW001';
    END IF;
    UPDATE issue_links SET settled_fingerprint = NULL, retry_at = 'epoch' WHERE board_id = _board_id AND problem <> '';
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION disconnect_tracker(_actor bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'owner', _even_if_archived => true);
    DELETE FROM trackers WHERE board_id = _board_id;
END $$;

-- A card's state is its column's kind. So a column of the wrong kind would undo each
-- change that arrives, and one whose kind is changed would close or reopen all its issues.
CREATE OR REPLACE FUNCTION check_tracker_columns(_board_id bigint, _open_column_id bigint, _closed_column_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, _open_column_id) AND archived_at IS NULL AND kind IN ('todo', 'doing')) THEN
        RAISE 'Open issues need a column of this board that is for unfinished work, and is not archived.' USING ERRCODE = 'LW003';
    ELSIF NOT EXISTS (SELECT FROM columns WHERE (board_id, id) = (_board_id, _closed_column_id) AND archived_at IS NULL AND kind IN ('done', 'dropped')) THEN
        RAISE 'Closed issues need a column of this board that is for done or dropped work, and is not archived.' USING ERRCODE = 'LW003';
    END IF;
END $$;

-- Every write of a sync run starts here. It renews the lease, and raises if the run has lost it or the
-- connection is no longer valid. The rest of the transaction's changes are attributed to GitHub.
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
    PERFORM check_tracker_columns(_board_id, _tracker.open_column_id, _tracker.closed_column_id);
    PERFORM set_config('laneway.actor', 'GitHub', true);
END $$;
