CREATE OR REPLACE FUNCTION most_links_of_card() RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT 500 $$;

-- Refuses a new link that gives either card too many, or closes a cycle.
CREATE OR REPLACE FUNCTION check_link(l card_links) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM unnest(ARRAY[l.card_id, l.other_id]) AS id
        WHERE (SELECT count(*) FROM card_links WHERE card_id = id OR other_id = id) > most_links_of_card()
    ) THEN
        RAISE 'A card can have at most % links.', most_links_of_card() USING ERRCODE = 'LW009';
    ELSIF l.kind = 'related' THEN
        RETURN;
    ELSIF l.card_id = ANY (lock_chain(l.other_id, l.kind)) THEN
        RAISE 'That would make a cycle: a card cannot be % itself, even through other cards.',
            CASE l.kind WHEN 'blocked_by' THEN 'blocked by' ELSE 'a duplicate of' END USING ERRCODE = 'LW011';
    END IF;
END $$;

-- Returns a card and all that its links of one kind lead to, with their boards locked. Two new links that would close a
-- cycle together may share no board, but each leads to the other's card, so they take turns at any isolation level.
CREATE OR REPLACE FUNCTION lock_chain(_card_id bigint, _kind link_kind) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _card_ids  bigint[];
    _board_ids bigint[];
    _locked    bigint[] := '{}';
BEGIN
    LOOP -- the chain may have grown during the wait
        WITH RECURSIVE chain (id) AS (
            SELECT _card_id
            UNION
            SELECT l.other_id FROM chain JOIN card_links l ON l.card_id = chain.id AND l.kind = _kind
        )
        SELECT array_agg(id), array_agg(DISTINCT (SELECT board_id FROM cards c WHERE c.id = chain.id)) INTO _card_ids, _board_ids FROM chain;
        IF _board_ids <@ _locked THEN
            RETURN _card_ids;
        END IF;
        PERFORM check_locked(id) FROM unnest(_board_ids) AS id;
        PERFORM FROM boards WHERE id = ANY (_board_ids) ORDER BY id FOR SHARE; -- for writers that take no locks, such as psql
        _locked := _locked || _board_ids;
    END LOOP;
END $$;
