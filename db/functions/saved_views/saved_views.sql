CREATE OR REPLACE FUNCTION create_saved_view(_actor bigint, _board_id bigint, _name text, _settings jsonb, _shared boolean, _team_id bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _view_id bigint;
BEGIN
    PERFORM authorize_view_audience(_actor, _board_id, _shared, _team_id);
    INSERT INTO saved_views (board_id, owner_id, name, settings, shared, team_id) VALUES (_board_id, _actor, _name, _settings, _shared, _team_id)
    RETURNING id INTO _view_id;
    RETURN _view_id;
END $$;

-- Applies the fields present in _patch. Whoever stops sharing a view keeps it as their own.
CREATE OR REPLACE FUNCTION edit_saved_view(_actor bigint, _view_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _old saved_views := authorize_view(_actor, _view_id);
    _new saved_views := jsonb_populate_record(_old, _patch);
BEGIN
    IF (_new.shared, _new.team_id) IS DISTINCT FROM (_old.shared, _old.team_id) THEN
        PERFORM authorize_view_audience(_actor, _old.board_id, _new.shared, _new.team_id);
        _new.owner_id := _actor;
    END IF;
    UPDATE saved_views SET name = _new.name, settings = _new.settings, shared = _new.shared, team_id = _new.team_id, owner_id = _new.owner_id
    WHERE id = _view_id AND _new IS DISTINCT FROM _old;
END $$;

CREATE OR REPLACE FUNCTION delete_saved_view(_actor bigint, _view_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_view(_actor, _view_id);
    DELETE FROM saved_views WHERE id = _view_id;
END $$;

-- Returns the view, if the actor may change it.
CREATE OR REPLACE FUNCTION authorize_view(_actor bigint, _view_id bigint) RETURNS saved_views LANGUAGE plpgsql AS $$
DECLARE
    _can_edit boolean := (SELECT can_edit FROM visible_views WHERE id = _view_id AND user_id = _actor);
    _view     saved_views;
BEGIN
    SELECT * INTO _view FROM saved_views WHERE id = _view_id AND _can_edit IS NOT NULL FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'There is no such view.' USING ERRCODE = 'LW001';
    END IF;
    PERFORM authorize_view_audience(_actor, _view.board_id, _view.shared, _view.team_id);
    IF NOT _can_edit THEN
        RAISE 'Only whoever shared this view, and the team''s maintainers, can change it.' USING ERRCODE = 'LW002';
    END IF;
    RETURN _view;
END $$;

-- Anyone keeps views of their own. Sharing one takes an editor of the board, or a member of the team.
CREATE OR REPLACE FUNCTION authorize_view_audience(_actor bigint, _board_id bigint, _shared boolean, _team_id bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF _board_id IS NOT NULL AND _shared THEN
        PERFORM authorize(_actor, _board_id, 'editor');
    ELSIF _board_id IS NOT NULL THEN
        PERFORM authorize(_actor, _board_id, 'viewer', _even_if_archived => true);
    ELSIF _team_id IS NOT NULL AND NOT EXISTS (SELECT FROM team_members WHERE team_id = _team_id AND user_id = _actor) THEN
        RAISE 'You can share a view only with a team that you are on.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM act_as(_actor);
END $$;

-- Views are listed whole, without paging.
CREATE OR REPLACE FUNCTION limit_saved_views() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.shared AND (SELECT count(*) FROM saved_views WHERE board_id = NEW.board_id AND shared) > 100 THEN
        RAISE 'A board can have at most 100 shared views.' USING ERRCODE = 'LW009';
    ELSIF (SELECT count(*) FROM saved_views WHERE team_id = NEW.team_id) > 100 THEN
        RAISE 'A team can have at most 100 views.' USING ERRCODE = 'LW009';
    ELSIF NOT NEW.shared AND NEW.team_id IS NULL AND pg_trigger_depth() = 1 AND ( -- deleting a team gives its views back, however many
        SELECT count(*) FROM saved_views
        WHERE owner_id = NEW.owner_id AND board_id IS NOT DISTINCT FROM NEW.board_id AND NOT shared AND team_id IS NULL
    ) > 100 THEN
        RAISE 'You can have at most 100 views of your own here.' USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_insert AFTER INSERT ON saved_views FOR EACH ROW EXECUTE FUNCTION limit_saved_views();
CREATE OR REPLACE TRIGGER limit_update AFTER UPDATE ON saved_views
    FOR EACH ROW WHEN ((OLD.shared, OLD.team_id) IS DISTINCT FROM (NEW.shared, NEW.team_id)) EXECUTE FUNCTION limit_saved_views();

-- Tells whoever saw the view, or sees it now. No card changes, so the board's revision stays.
CREATE OR REPLACE FUNCTION signal_saved_view() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(
        SELECT coalesce(NEW.owner_id, OLD.owner_id)
        UNION SELECT user_id FROM members WHERE board_id = coalesce(NEW.board_id, OLD.board_id) AND (OLD.shared OR NEW.shared)
        UNION SELECT user_id FROM team_members WHERE team_id IN (OLD.team_id, NEW.team_id)));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_users AFTER INSERT OR UPDATE OR DELETE ON saved_views FOR EACH ROW EXECUTE FUNCTION signal_saved_view();
