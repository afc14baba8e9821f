-- A blocker holds other cards up while it is unfinished, and neither it nor its column nor its board is archived.
CREATE OR REPLACE FUNCTION card_is_open(_card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM columns col
        WHERE id = (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL)
          AND kind IN ('todo', 'doing') AND archived_at IS NULL AND (SELECT archived_at IS NULL FROM boards WHERE id = col.board_id));
END $$;

-- Announcing first locks the boards' rows, so that writers outside SERIALIZABLE count in turn.
CREATE OR REPLACE FUNCTION count_open_blockers(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce(board_id, array_agg(id)) FROM cards WHERE id = ANY (_card_ids) GROUP BY board_id ORDER BY board_id;
    UPDATE cards c SET open_blockers = counted.links
    FROM (
        SELECT id, (SELECT count(*) FROM card_links WHERE card_id = id AND kind = 'blocked_by' AND blocking) AS links
        FROM unnest(_card_ids) AS id
    ) counted
    WHERE c.id = counted.id AND c.open_blockers <> counted.links;
END $$;

-- Passes on to the cards that they block whether these cards, all of one board, are open now.
CREATE OR REPLACE FUNCTION refresh_blockers(_board_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _actor     text := current_setting('laneway.actor', true);
    _here      bigint[];
    _elsewhere bigint[];
BEGIN
    WITH changed AS (
        UPDATE card_links SET blocking = NOT blocking
        WHERE other_id = ANY (_card_ids) AND kind = 'blocked_by' AND blocking <> card_is_open(other_id)
        RETURNING card_id
    )
    SELECT array_agg(id) FILTER (WHERE board_id = _board_id), array_agg(id) FILTER (WHERE board_id <> _board_id) INTO _here, _elsewhere
    FROM cards WHERE id = ANY (ARRAY(SELECT card_id FROM changed));

    IF _here IS NOT NULL THEN
        PERFORM count_open_blockers(_here);
    END IF;
    IF _elsewhere IS NOT NULL THEN -- another board is not told who works on this one
        PERFORM act_as(NULL);
        PERFORM count_open_blockers(_elsewhere);
        PERFORM set_config('laneway.actor', coalesce(_actor, ''), true);
    END IF;
END $$;

-- Every move comes here, and one of a card that blocks nothing costs one index probe. record_membership has locked the board's row.
CREATE OR REPLACE FUNCTION follow_moved_blocker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF importing() THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        PERFORM refresh_blockers(board_id, ARRAY[card_id]) FROM new_rows n
        WHERE left_at IS NULL AND (SELECT true FROM card_links WHERE other_id = n.card_id AND kind = 'blocked_by' LIMIT 1);
    ELSE
        PERFORM refresh_blockers(NEW.board_id, ARRAY[NEW.card_id]);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_blocker_insert AFTER INSERT ON memberships
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION follow_moved_blocker();
CREATE OR REPLACE TRIGGER follow_blocker AFTER UPDATE OF card_id, column_id ON memberships
    FOR EACH ROW WHEN (NEW.left_at IS NULL) EXECUTE FUNCTION follow_moved_blocker();

-- For a card, a column or a board that is archived or restored, and a column that changes its kind.
CREATE OR REPLACE FUNCTION follow_blockers_within() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        PERFORM announce(NEW.board_id, ARRAY[NEW.id]);
        PERFORM refresh_blockers(NEW.board_id, ARRAY[NEW.id]);
    ELSIF TG_TABLE_NAME = 'columns' THEN
        PERFORM announce(NEW.board_id, NULL);
        PERFORM refresh_blockers(NEW.board_id, ARRAY(SELECT card_id FROM memberships WHERE column_id = NEW.id AND left_at IS NULL));
    ELSE
        PERFORM refresh_blockers(NEW.id, ARRAY(SELECT id FROM cards WHERE board_id = NEW.id AND archived_at IS NULL));
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF archived_at ON cards
    FOR EACH ROW WHEN (OLD.archived_at IS DISTINCT FROM NEW.archived_at) EXECUTE FUNCTION follow_blockers_within();
CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF kind, archived_at ON columns
    FOR EACH ROW WHEN ((OLD.kind, OLD.archived_at) IS DISTINCT FROM (NEW.kind, NEW.archived_at)) EXECUTE FUNCTION follow_blockers_within();
CREATE OR REPLACE TRIGGER follow_blockers AFTER UPDATE OF archived_at ON boards
    FOR EACH ROW WHEN (OLD.archived_at IS DISTINCT FROM NEW.archived_at) EXECUTE FUNCTION follow_blockers_within();
