-- Archiving a whole column goes in small steps, so that other writes pass between them.
-- The request takes the first step, and a job the rest.

CREATE OR REPLACE FUNCTION start_bulk_archive(_actor bigint, _column_id bigint, _filter jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _step_size constant integer := 50;
    _board_id  bigint := authorize_column(_actor, _column_id, 'editor');
    _ids       bigint[];
    _id        bigint;
BEGIN
    PERFORM refuse_second_bulk_archive(_board_id, _column_id, _except => 0);
    DELETE FROM bulk_archives WHERE board_id = _board_id AND created_at < now() - interval '7 days' AND state IN ('archived', 'restored');

    -- From the bottom up, so that screens need not load one page after another as the cards go.
    EXECUTE format(
        'SELECT ARRAY(
            SELECT m.id FROM memberships m LEFT JOIN cards c ON c.id = m.card_id
            WHERE m.column_id = %s AND m.left_at IS NULL AND %s ORDER BY m.position DESC, m.card_id DESC
        )', _column_id, card_filter(_board_id, _actor, _filter)
    ) INTO _ids;

    INSERT INTO bulk_archives (board_id, column_id, actor_id, total) VALUES (_board_id, _column_id, _actor, cardinality(_ids))
    RETURNING id INTO _id;
    INSERT INTO bulk_archive_steps
    SELECT _id, number, _ids[first:first + _step_size - 1]
    FROM generate_series(1, cardinality(_ids), _step_size) WITH ORDINALITY AS steps (first, number);
    PERFORM run_bulk_archive(_id);
    RETURN _id;
END $$;

-- Also while the cards are still being archived. Safe to repeat.
CREATE OR REPLACE FUNCTION undo_bulk_archive(_actor bigint, _id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bulk bulk_archives;
BEGIN
    SELECT * INTO _bulk FROM bulk_archives WHERE id = _id;
    PERFORM authorize(_actor, _bulk.board_id, 'editor', 'bulk archive');
    PERFORM authorize_column(_actor, _bulk.column_id, 'editor');
    IF _bulk.state IN ('archiving', 'archived') THEN
        PERFORM refuse_second_bulk_archive(_bulk.board_id, _bulk.column_id, _except => _id);
        UPDATE bulk_archives SET state = 'restoring', actor_id = _actor, refusal = NULL WHERE id = _id;
        PERFORM run_bulk_archive(_id);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION refuse_second_bulk_archive(_board_id bigint, _column_id bigint, _except bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM bulk_archives
        WHERE board_id = _board_id AND column_id = _column_id AND state IN ('archiving', 'restoring') AND id <> _except
    ) THEN
        RAISE 'This column''s cards are still being archived or restored.' USING ERRCODE = 'LW170';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION run_bulk_archive(_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM advance_bulk_archive(_id);
    IF (SELECT state IN ('archiving', 'restoring') FROM bulk_archives WHERE id = _id) THEN
        PERFORM enqueue_job('advance_bulk_archives', '{}');
    END IF;
END $$;

-- Takes one step, if any is left. A refusal ends the work, and what is archived by then can still be restored.
CREATE OR REPLACE FUNCTION advance_bulk_archive(_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bulk bulk_archives;
BEGIN
    SELECT * INTO _bulk FROM bulk_archives WHERE id = _id AND state IN ('archiving', 'restoring');
    IF NOT FOUND THEN
        RETURN;
    END IF;
    PERFORM authorize_column(_bulk.actor_id, _bulk.column_id, 'editor');
    IF _bulk.state = 'archiving' THEN
        PERFORM archive_next_step(_id, _bulk.actor_id, _bulk.steps_done + 1);
    ELSE
        PERFORM restore_last_step(_id, _bulk.actor_id, _bulk.steps_done);
    END IF;
EXCEPTION WHEN SQLSTATE 'LW001' OR SQLSTATE 'LW002' OR SQLSTATE 'LW004' OR SQLSTATE 'LW008' THEN -- gone, forbidden, archived, full
    UPDATE bulk_archives SET state = 'archived', refusal = SQLERRM WHERE id = _id;
END $$;

CREATE OR REPLACE FUNCTION archive_next_step(_id bigint, _actor bigint, _number integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _live  record;
    _ended bigint[] := '{}';
BEGIN
    FOR _live IN
        SELECT m.id, m.card_id
        FROM bulk_archive_steps s, unnest(s.membership_ids) WITH ORDINALITY AS listed (id, n),
             LATERAL (SELECT id, card_id, left_at FROM memberships WHERE id = listed.id OFFSET 0) m -- by its key, whatever the plan
        WHERE s.bulk_archive_id = _id AND s.number = _number AND m.left_at IS NULL ORDER BY listed.n
    LOOP
        PERFORM archive_card(_actor, _live.card_id);
        _ended := _ended || _live.id;
    END LOOP;

    UPDATE bulk_archive_steps SET membership_ids = _ended WHERE bulk_archive_id = _id AND number = _number;
    UPDATE bulk_archives SET steps_done = _number, archived = archived + cardinality(_ended),
        state = CASE WHEN EXISTS (SELECT FROM bulk_archive_steps WHERE bulk_archive_id = _id AND number = _number + 1) THEN state ELSE 'archived' END
    WHERE id = _id;
END $$;

-- The last to leave is the first back, so that each finds the neighbours that it left.
CREATE OR REPLACE FUNCTION restore_last_step(_id bigint, _actor bigint, _number integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id  bigint;
    _restored integer := 0;
BEGIN
    FOR _card_id IN
        SELECT latest.card_id
        FROM bulk_archive_steps s, unnest(s.membership_ids) WITH ORDINALITY AS listed (id, n),
             LATERAL (
                 SELECT id, card_id FROM memberships WHERE card_id = (SELECT card_id FROM memberships WHERE id = listed.id)
                 ORDER BY left_at DESC, id DESC LIMIT 1
             ) latest
        WHERE s.bulk_archive_id = _id AND s.number = _number AND latest.id = listed.id ORDER BY listed.n DESC
    LOOP
        PERFORM restore_card(_actor, _card_id);
        _restored := _restored + 1;
    END LOOP;

    UPDATE bulk_archives SET steps_done = greatest(_number - 1, 0), restored = restored + _restored,
        state = CASE WHEN _number > 1 THEN state ELSE 'restored' END
    WHERE id = _id;
END $$;
