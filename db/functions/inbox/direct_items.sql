-- Assignments and mentions reach a person whether or not they watch. They are made in the write,
-- which alone knows a text as it was before.

-- An import's assignees watch their cards too, and are told nothing.
CREATE OR REPLACE FUNCTION notify_assignees() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM new_rows) THEN
        PERFORM start_watching_each(array_agg(card_id), array_agg(user_id)) FROM new_rows;
        PERFORM add_to_inboxes(merge_batches(ARRAY(SELECT new_inbox_item(user_id, board_id, 'assignment', card_id) FROM new_rows)))
        WHERE acting_for_member() AND NOT importing();
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify_insert AFTER INSERT ON card_assignees
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION notify_assignees();

CREATE OR REPLACE FUNCTION notify_of_comment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.author_id = current_actor() OR current_automation() IS NOT NULL THEN
        PERFORM notify_mentioned((SELECT board_id FROM cards WHERE id = NEW.card_id), OLD.body, NEW.body, NEW.card_id, _comment_id => NEW.id);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF body ON comments
    FOR EACH ROW WHEN (strpos(NEW.body, '@') > 0 AND NOT importing()) EXECUTE FUNCTION notify_of_comment();

CREATE OR REPLACE FUNCTION notify_of_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM notify_mentioned(NEW.board_id, OLD.description, NEW.description, NEW.id);
    ELSE
        PERFORM notify_mentioned(NEW.board_id, OLD.body, NEW.body, _note_id => NEW.id);
    END IF;
    RETURN NULL;
END $$;

-- A sync has no actor, and the handles in its texts are another system's. A taken card's copy begins as an archived card.
CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF description ON cards
    FOR EACH ROW WHEN (strpos(NEW.description, '@') > 0 AND acting_for_member() AND NOT importing() AND NEW.archived_at IS NULL)
    EXECUTE FUNCTION notify_of_text();
CREATE OR REPLACE TRIGGER notify AFTER INSERT OR UPDATE OF body ON notes
    FOR EACH ROW WHEN (current_actor() IS NOT NULL AND NOT importing()) EXECUTE FUNCTION notify_of_text();

-- Tells those whom a text mentions now and did not before.
CREATE OR REPLACE FUNCTION notify_mentioned(
    _board_id bigint, _old text, _new text, _card_id bigint DEFAULT NULL, _note_id bigint DEFAULT NULL, _comment_id bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _user_ids bigint[];
    _lines    text[];
BEGIN
    IF strpos(_new, '@') = 0 OR _new = _old THEN
        RETURN;
    END IF;
    _user_ids := ARRAY(SELECT mentioned_user_ids(_board_id, _new) EXCEPT SELECT mentioned_user_ids(_board_id, coalesce(_old, '')));
    IF _user_ids = '{}' THEN
        RETURN;
    ELSIF _card_id IS NOT NULL THEN
        PERFORM start_watching(_card_id, _user_ids);
    END IF;

    -- A comment is shown as it is now. Of a longer text, an item keeps the new line that names the person, or else the first with an @.
    IF _comment_id IS NULL THEN
        _lines := ARRAY(
            SELECT left(line, 1000) FROM string_to_table(_new, E'\n') AS line
            WHERE strpos(line, '@') > 0 AND line NOT IN (SELECT string_to_table(_old, E'\n')) LIMIT 50);
    END IF;
    PERFORM add_to_inboxes(ARRAY(
        SELECT new_inbox_item(u.id, _board_id, 'mention', _card_id, _note_id, _comment_id, coalesce(
            (SELECT text_from_near(line, place) FROM unnest(_lines) AS line, strpos(lower(line), '@' || u.handle) AS place WHERE place > 0 LIMIT 1),
            _lines[1], ''))
        FROM users u WHERE u.id = ANY (_user_ids)));
END $$;

-- Only the start of an item is shown, so a long line begins a few words before the mention.
CREATE OR REPLACE FUNCTION text_from_near(_line text, _place integer) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN _place <= 60 THEN _line
                ELSE '…' || regexp_replace(substr(_line, _place - 30, 30), '^\S*\s', '') || substr(_line, _place) END
$$;
