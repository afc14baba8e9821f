-- One command changes several tables, and is still one event. So these triggers only note facts, in a
-- transaction-local setting, and record_webhook_events sums them up at commit.
--
-- They sort by name after the triggers that announce the same change, which raise the board's
-- revision and so run watch_board. Until that has found a webhook, they return at once.

CREATE OR REPLACE FUNCTION watched_boards() RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT nullif(current_setting('laneway.watched', true), '')::bigint[]
$$;

CREATE OR REPLACE FUNCTION watch_board() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM webhooks WHERE board_id = NEW.id AND NOT paused) THEN
        PERFORM set_config('laneway.watched', (watched_boards() || NEW.id)::text, true);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_board AFTER UPDATE OF rev ON boards FOR EACH ROW EXECUTE FUNCTION watch_board();

CREATE OR REPLACE FUNCTION card_fact(_board_id bigint, _card_id bigint, _kind text, _detail jsonb DEFAULT '{}')
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', _board_id, 'card_id', _card_id, 'kind', _kind, 'detail', _detail, 'actor_id', current_actor())
    WHERE _board_id = ANY (watched_boards())
$$;

-- The setting is a JSON list without its brackets, so that adding to it parses nothing.
CREATE OR REPLACE FUNCTION note_facts(_facts jsonb[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    _facts := array_remove(_facts, NULL);
    IF cardinality(_facts) > 0 THEN
        PERFORM set_config('laneway.facts',
            concat_ws(',', nullif(current_setting('laneway.facts', true), ''), array_to_string(_facts, ',')), true);
        -- This does nothing, except under SET CONSTRAINTS IMMEDIATE, where the summing up has already run.
        PERFORM announce((fact ->> 'board_id')::bigint, array_agg(DISTINCT (fact ->> 'card_id')::bigint))
        FROM unnest(_facts) AS fact GROUP BY fact ->> 'board_id';
    END IF;
END $$;

-- The join is a full one because the write pool would run any other as a nested loop, in quadratic time.
CREATE OR REPLACE FUNCTION note_card_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NULL THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        PERFORM note_facts(ARRAY(SELECT card_fact(board_id, id, 'created') FROM new_rows));
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact(board_id, id, 'deleted', jsonb_build_object('number', number, 'title', title)) FROM old_rows));
    ELSE
        PERFORM note_facts(ARRAY(
            SELECT unnest(ARRAY[
                CASE WHEN o.board_id <> n.board_id THEN
                    card_fact(o.board_id, id, 'left', jsonb_build_object('number', o.number, 'title', o.title)) END,
                CASE WHEN o.board_id <> n.board_id THEN card_fact(n.board_id, id, 'arrived') END,
                CASE WHEN o.archived_at IS NULL AND n.archived_at IS NOT NULL THEN card_fact(n.board_id, id, 'archived') END,
                CASE WHEN o.archived_at IS NOT NULL AND n.archived_at IS NULL THEN card_fact(n.board_id, id, 'restored') END
            ] || ARRAY(
                SELECT card_fact(n.board_id, id, 'updated', to_jsonb(field))
                FROM (VALUES
                    ('title', o.title <> n.title),
                    ('description', o.version <> n.version AND o.description <> n.description),
                    ('due_date', o.due_date IS DISTINCT FROM n.due_date),
                    ('estimate', o.estimate IS DISTINCT FROM n.estimate),
                    ('blocked', o.blocked <> n.blocked),
                    ('blocked_reason', o.blocked_reason <> n.blocked_reason),
                    ('parent_id', o.parent_id IS DISTINCT FROM n.parent_id)
                ) AS comparison (field, changed)
                WHERE changed
            ))
            FROM old_rows o FULL JOIN new_rows n USING (id)));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION note_card_facts();
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON cards
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION note_card_facts();
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON cards
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_card_facts();

-- Notes where a card was. Whether it ended up anywhere else is seen at commit.
CREATE OR REPLACE FUNCTION note_place_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL AND current_setting('laneway.making_room', true) IS DISTINCT FROM 'on' THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact(board_id, card_id, 'moved', jsonb_build_object('column_id', column_id, 'position', position))
            FROM old_rows WHERE left_at IS NULL));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_place_facts();
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON memberships
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION note_place_facts();

CREATE OR REPLACE FUNCTION note_tag_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL THEN
        PERFORM note_facts(ARRAY(SELECT card_fact(board_id, card_id, 'updated', to_jsonb(TG_ARGV[0])) FROM changed_rows));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON card_labels
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON card_labels
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('label_ids');
CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');
CREATE OR REPLACE TRIGGER webhook_update AFTER UPDATE ON card_assignees
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');
CREATE OR REPLACE TRIGGER webhook_delete AFTER DELETE ON card_assignees
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION note_tag_facts('assignee_ids');

-- The fact carries the comment. Finding it again by id would read the index page that all boards add to.
CREATE OR REPLACE FUNCTION note_comment_facts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF watched_boards() IS NOT NULL THEN
        PERFORM note_facts(ARRAY(
            SELECT card_fact((SELECT board_id FROM cards WHERE id = n.card_id), card_id, 'commented', jsonb_build_object('id', id, 'body', body))
            FROM new_rows n));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER webhook_insert AFTER INSERT ON comments
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION note_comment_facts();
