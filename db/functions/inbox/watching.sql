CREATE OR REPLACE FUNCTION set_card_watched(_actor bigint, _card_id bigint, _watching boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Not authorize_card, which refuses every write on an archived board. This one changes nothing of the board.
    PERFORM authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id AND NOT card_is_deleted(id)), 'viewer', 'card', true);
    INSERT INTO card_watches AS w (card_id, user_id, watching) VALUES (_card_id, _actor, _watching)
    ON CONFLICT (card_id, user_id) DO UPDATE SET watching = _watching, since = DEFAULT WHERE w.watching <> _watching;
    PERFORM signal_ids('users', ARRAY[_actor]);
END $$;

-- This leaves the person's choices about single cards as they are.
CREATE OR REPLACE FUNCTION set_board_watched(_actor bigint, _board_id bigint, _watching boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    IF _watching THEN
        INSERT INTO board_watches (board_id, user_id) VALUES (_board_id, _actor) ON CONFLICT DO NOTHING;
    ELSE
        DELETE FROM board_watches WHERE board_id = _board_id AND user_id = _actor;
    END IF;
    PERFORM signal_ids('users', ARRAY[_actor]);
END $$;

-- For people who have become involved with a card. Those who have stopped watching it stay so.
CREATE OR REPLACE FUNCTION start_watching_each(_card_ids bigint[], _user_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_watches (card_id, user_id)
    SELECT * FROM unnest(_card_ids, _user_ids) AS pair (card_id, user_id) WHERE user_id IS NOT NULL ON CONFLICT DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION start_watching(_card_id bigint, _user_ids bigint[]) RETURNS void LANGUAGE sql AS $$
    SELECT start_watching_each(array_fill(_card_id, ARRAY[coalesce(cardinality(_user_ids), 0)]), _user_ids)
$$;

CREATE OR REPLACE FUNCTION watch_created_card() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM start_watching_each(array_agg(id), array_agg(created_by)) FROM new_rows;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_created AFTER INSERT ON cards
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION watch_created_card();

-- A comment that a sync or a copy brings is not its author's doing.
CREATE OR REPLACE FUNCTION watch_commented_card() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM start_watching_each(array_agg(card_id), array_agg(author_id)) FROM new_rows WHERE author_id = actor_for(card_id);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER watch_commented AFTER INSERT ON comments
    REFERENCING NEW TABLE AS new_rows WHEN (NOT importing()) EXECUTE FUNCTION watch_commented_card();
