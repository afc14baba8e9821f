-- Each webhook follows its board's record after the commit, with a cursor. A write does nothing for it.

-- Makes the next deliveries. Returns false if there was nothing to read, or another job is reading it.
CREATE OR REPLACE FUNCTION advance_webhook(_webhook_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _places record_place[];
BEGIN
    PERFORM FROM webhooks WHERE id = _webhook_id FOR KEY SHARE; -- before its cursor, which is the order in which a deletion locks them
    SELECT advance_cursor(c.id, coalesce(w.paused_rev, b.rev), 100) INTO _places
    FROM webhooks w JOIN boards b ON b.id = w.board_id JOIN record_cursors c ON c.webhook_id = w.id WHERE w.id = _webhook_id;
    PERFORM make_deliveries(_webhook_id, rev, command, card_id) FROM unnest(_places);
    RETURN _places IS NOT NULL;
END $$;

-- Makes every delivery that is outstanding.
CREATE OR REPLACE FUNCTION catch_up_webhook(_webhook_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM webhooks WHERE id = _webhook_id FOR NO KEY UPDATE;
    PERFORM FROM record_cursors WHERE webhook_id = _webhook_id FOR NO KEY UPDATE;
    LOOP
        EXIT WHEN NOT advance_webhook(_webhook_id);
    END LOOP;
END $$;

-- Safe to repeat.
CREATE OR REPLACE FUNCTION make_deliveries(_webhook_id bigint, _rev bigint, _command bigint, _card_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _hook webhooks;
BEGIN
    -- The lock passes over a webhook that is just being deleted.
    SELECT * INTO _hook FROM webhooks WHERE id = _webhook_id FOR KEY SHARE;
    IF FOUND THEN
        INSERT INTO webhook_deliveries (webhook_id, event_seq, event, next_attempt_at)
        SELECT _webhook_id, e.seq, e.body, least(e.at, now())
        -- Putting a column in order would flood a chat.
        FROM webhook_events(_hook.board_id, _rev, _command, _card_id, _hook.events, _with_reordering => _hook.format = 'json') e
        ON CONFLICT DO NOTHING;
    END IF;
END $$;

-- An event shows its card and its comment as they were committed, and the record keeps neither once they
-- are deleted. So that first makes the card's deliveries that a cursor has not reached.
CREATE OR REPLACE FUNCTION make_deliveries_for_card(_card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _hook record;
BEGIN
    FOR _hook IN
        SELECT w.paused_rev, c.* FROM webhooks w JOIN record_cursors c ON c.webhook_id = w.id
        WHERE w.board_id = ANY (ARRAY(SELECT board_id FROM cards WHERE id = _card_id UNION SELECT board_id FROM memberships WHERE card_id = _card_id))
    LOOP
        PERFORM make_deliveries(_hook.webhook_id, rev, command, _card_id)
        FROM (
            SELECT DISTINCT rev, command FROM card_events
            WHERE board_id = _hook.board_id AND card_id = _card_id AND (rev, command, card_id) > (_hook.rev, _hook.command, _hook.card_id)
              AND (rev > _hook.paused_rev) IS NOT TRUE
            ORDER BY rev, command
        ) unread;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION make_deliveries_for_comment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM cards WHERE id = OLD.card_id) THEN
        PERFORM make_deliveries_for_card(OLD.card_id);
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;

CREATE OR REPLACE TRIGGER make_deliveries BEFORE UPDATE OF body OR DELETE ON comments
    FOR EACH ROW EXECUTE FUNCTION make_deliveries_for_comment();

-- A new webhook starts from now. A paused one stops here, and on resuming passes over what came between.
CREATE OR REPLACE FUNCTION place_webhook_cursor() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO record_cursors (reader, board_id, webhook_id, rev)
        VALUES ('webhook', NEW.board_id, NEW.id, committed_revision(NEW.board_id) + 1);
    END IF;
    IF NEW.paused THEN
        UPDATE webhooks SET paused_rev = committed_revision(NEW.board_id) WHERE id = NEW.id;
    ELSIF OLD.paused THEN
        PERFORM catch_up_webhook(NEW.id);
        UPDATE record_cursors SET (rev, command, card_id) = (committed_revision(NEW.board_id) + 1, 0, 0) WHERE webhook_id = NEW.id;
        UPDATE webhooks SET paused_rev = NULL WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER place_cursor AFTER INSERT ON webhooks FOR EACH ROW EXECUTE FUNCTION place_webhook_cursor();
CREATE OR REPLACE TRIGGER move_cursor AFTER UPDATE OF paused ON webhooks
    FOR EACH ROW WHEN (OLD.paused <> NEW.paused) EXECUTE FUNCTION place_webhook_cursor();
