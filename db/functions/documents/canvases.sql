-- Returns the canvas's board.
CREATE OR REPLACE FUNCTION authorize_canvas(
    _actor bigint, _canvas_id bigint, _needs board_role, _even_if_archived boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _archived boolean;
BEGIN
    SELECT board_id, archived_at IS NOT NULL INTO _board_id, _archived FROM canvases WHERE id = _canvas_id;
    RETURN authorize_item(_actor, _board_id, _needs, 'canvas', _archived AND NOT _even_if_archived);
END $$;

CREATE OR REPLACE FUNCTION create_canvas(_actor bigint, _board_id bigint, _title text, _scene jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _canvas_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO canvases (board_id, title, scene, saved_by) VALUES (_board_id, _title, _scene, _actor) RETURNING id INTO _canvas_id;
    RETURN _canvas_id;
END $$;

-- Needs both the live lease and the current version, so that a holder who slept cannot
-- overwrite the next one, even after taking the lease again. Saving renews the lease.
CREATE OR REPLACE FUNCTION save_canvas(_actor bigint, _canvas_id bigint, _token text, _version bigint, _title text, _scene jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'editor');
    IF NOT renew_lease(_actor, _canvas_id, _token) THEN
        PERFORM refuse_if_leased(_canvas_id);
        RAISE 'Take the lease before saving. One lasts 30 seconds unless it is renewed.' USING ERRCODE = 'LW014';
    END IF;
    UPDATE canvases SET title = coalesce(_title, title), scene = _scene WHERE id = _canvas_id AND version = _version;
    IF NOT FOUND THEN
        RAISE 'Someone else saved this canvas first.' USING ERRCODE = 'LW015';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION set_canvas_archived(_actor bigint, _canvas_id bigint, _archived boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'editor', _even_if_archived => true);
    UPDATE canvases SET archived_at = CASE WHEN _archived THEN clock_timestamp() END
    WHERE id = _canvas_id AND (archived_at IS NOT NULL) <> _archived;
END $$;

CREATE OR REPLACE FUNCTION delete_canvas(_actor bigint, _canvas_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_canvas(_actor, _canvas_id, 'owner', _even_if_archived => true);
    DELETE FROM canvases WHERE id = _canvas_id AND archived_at IS NOT NULL;
    IF NOT FOUND THEN
        RAISE 'Archive the canvas before deleting it.' USING ERRCODE = 'LW005';
    END IF;
END $$;
