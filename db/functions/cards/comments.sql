CREATE OR REPLACE FUNCTION add_comment(_actor bigint, _card_id bigint, _body text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _comment_id bigint;
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'commenter');
    INSERT INTO comments (card_id, author_id, author_name, body) VALUES (_card_id, current_actor(), current_actor_name(), _body)
    RETURNING id INTO _comment_id;
    RETURN _comment_id;
END $$;

-- Adds several people's comments, each on another card and with no mention. Returns their ids in that order.
CREATE OR REPLACE FUNCTION comment_together(_actors bigint[], _card_ids bigint[], _bodies text[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _ids bigint[];
BEGIN
    PERFORM authorize_each_card(_actors, _card_ids, 'commenter'), begin_together(_card_ids, _actors);
    WITH added AS (INSERT INTO comments (card_id, author_id, body) SELECT * FROM unnest(_card_ids, _actors, _bodies) RETURNING id)
    SELECT array_agg(id) INTO _ids FROM added;
    PERFORM end_together();
    RETURN _ids;
END $$;

CREATE OR REPLACE FUNCTION edit_comment(_actor bigint, _comment_id bigint, _body text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := (SELECT card_id FROM comments WHERE id = _comment_id);
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id), 'commenter', 'comment');
    PERFORM authorize_card(_actor, _card_id, 'commenter'); -- refuses an archived card
    UPDATE comments SET body = _body, edited_at = clock_timestamp() WHERE id = _comment_id AND author_id = _actor;
    IF NOT FOUND THEN
        RAISE 'Only its author can edit a comment.' USING ERRCODE = 'LW002';
    END IF;
END $$;

-- Authors delete their own comments, and owners anyone's.
CREATE OR REPLACE FUNCTION delete_comment(_actor bigint, _comment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _needs    board_role;
BEGIN
    SELECT c.board_id, CASE WHEN author_id = _actor THEN 'commenter' ELSE 'owner' END INTO _board_id, _needs
    FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    PERFORM authorize(_actor, _board_id, _needs, 'comment');
    DELETE FROM comments WHERE id = _comment_id;
END $$;

-- Also for edits, which leave the count alone: touching the card is what announces them.
CREATE OR REPLACE FUNCTION count_comments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET comment_count = comment_count + changed.comments * TG_ARGV[0]::integer
    FROM (SELECT card_id, count(*) AS comments FROM changed_rows GROUP BY card_id) changed
    WHERE c.id = changed.card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON comments
    REFERENCING NEW TABLE AS changed_rows
    WHEN (NOT importing()) -- which writes the counts with the cards, so as not to index each card twice
    EXECUTE FUNCTION count_comments('1');
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION count_comments('0');
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON comments
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION count_comments('-1');
