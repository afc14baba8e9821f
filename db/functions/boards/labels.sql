CREATE OR REPLACE FUNCTION create_label(_actor bigint, _board_id bigint, _name text, _color label_color DEFAULT 'gray')
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _label_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO labels (board_id, name, color) VALUES (_board_id, _name, _color) RETURNING id INTO _label_id;
    RETURN _label_id;
END $$;

-- Applies the fields present in _patch.
CREATE OR REPLACE FUNCTION edit_label(_actor bigint, _label_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM labels WHERE id = _label_id), 'editor', 'label');
    UPDATE labels l SET (name, color) = (SELECT name, color FROM jsonb_populate_record(l, _patch)) WHERE id = _label_id;
END $$;

CREATE OR REPLACE FUNCTION delete_label(_actor bigint, _label_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, (SELECT board_id FROM labels WHERE id = _label_id), 'editor', 'label');
    DELETE FROM labels WHERE id = _label_id;
END $$;
