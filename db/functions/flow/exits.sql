-- A card that was finished and then archived, or moved to another board, still counts in cumulative flow. Exits let
-- Flow count years of those without reading them. They name a column and not a stage, so they hold when columns change
-- kind or order. A move within a board fires none of these triggers.
CREATE OR REPLACE FUNCTION note_exit(_board_id bigint, _card_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _noted  bigint := (SELECT column_id FROM exits WHERE board_id = _board_id AND card_id = _card_id);
    _actual bigint;
BEGIN
    SELECT CASE WHEN left_at IS NOT NULL THEN column_id END INTO _actual FROM memberships
    WHERE board_id = _board_id AND card_id = _card_id
      AND (SELECT replaced FROM departures WHERE board_id = _board_id AND card_id = _card_id) IS NOT TRUE
    ORDER BY entered_at DESC, id DESC LIMIT 1;
    IF _noted IS NOT DISTINCT FROM _actual THEN
        RETURN;
    END IF;
    IF _noted IS NOT NULL THEN
        PERFORM add_to_exit_count(_noted, -1);
        DELETE FROM exits WHERE board_id = _board_id AND card_id = _card_id;
    END IF;
    IF _actual IS NOT NULL THEN
        PERFORM add_to_exit_count(_actual, 1);
        INSERT INTO exits (board_id, card_id, column_id) VALUES (_board_id, _card_id, _actual);
    END IF;
END $$;

-- It runs at the commit, since an import adds a card before its visits.
CREATE OR REPLACE FUNCTION follow_exit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint;
BEGIN
    IF TG_TABLE_NAME = 'cards' THEN
        _card_id := NEW.id;
    ELSE
        _card_id := coalesce(NEW.card_id, OLD.card_id);
    END IF;
    PERFORM note_exit(coalesce(NEW.board_id, OLD.board_id), _card_id);
    IF OLD.board_id <> NEW.board_id THEN
        PERFORM note_exit(OLD.board_id, _card_id);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS follow_first_exit ON cards;
CREATE CONSTRAINT TRIGGER follow_first_exit AFTER INSERT ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.archived_at IS NOT NULL) EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON cards;
CREATE CONSTRAINT TRIGGER follow_exit AFTER UPDATE OF board_id, archived_at ON cards
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON departures;
CREATE CONSTRAINT TRIGGER follow_exit AFTER INSERT OR DELETE OR UPDATE OF replaced ON departures
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION follow_exit();

DROP TRIGGER IF EXISTS follow_exit ON memberships;
CREATE CONSTRAINT TRIGGER follow_exit AFTER DELETE OR UPDATE OF column_id ON memberships
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (OLD.left_at IS NOT NULL) EXECUTE FUNCTION follow_exit();

-- Changes are summed in a setting and stored once, because each update of a row in one transaction is slower than the last.
CREATE OR REPLACE FUNCTION pending_exits() RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('laneway.exits', true), ''), '{}')::jsonb
$$;

CREATE OR REPLACE FUNCTION add_to_exit_count(_column_id bigint, _change integer) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('laneway.exits', (so_far || jsonb_build_object(_column_id, coalesce((so_far ->> _column_id::text)::integer, 0) + _change))::text, true)
    FROM pending_exits() AS so_far
$$;

CREATE OR REPLACE FUNCTION store_exit_counts() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _column_id bigint;
    _change    integer;
BEGIN
    IF pending_exits() <> '{}' THEN
        FOR _column_id, _change IN SELECT key, value FROM jsonb_each_text(pending_exits()) LOOP
            UPDATE column_counts SET exits = exits + _change WHERE column_id = _column_id;
        END LOOP;
        PERFORM set_config('laneway.exits', '', true);
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS store_counts ON exits;
CREATE CONSTRAINT TRIGGER store_counts AFTER INSERT OR DELETE ON exits
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION store_exit_counts();
