CREATE OR REPLACE FUNCTION create_field(
    _actor bigint, _board_id bigint, _name text, _type field_type, _options text[] DEFAULT NULL, _on_face boolean DEFAULT false
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _field_id bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    INSERT INTO custom_fields (board_id, name, type, on_face) VALUES (_board_id, _name, _type, _on_face) RETURNING id INTO _field_id;
    PERFORM add_field_option(_actor, _field_id, name) FROM unnest(_options) AS name;
    RETURN _field_id;
END $$;

-- Returns the field.
CREATE OR REPLACE FUNCTION authorize_field(_actor bigint, _field_id bigint, _even_if_removed boolean DEFAULT false)
RETURNS custom_fields LANGUAGE plpgsql AS $$
DECLARE
    _field custom_fields;
BEGIN
    SELECT * INTO _field FROM custom_fields WHERE id = _field_id AND (removed_at IS NULL OR _even_if_removed);
    PERFORM authorize(_actor, _field.board_id, 'editor', 'field');
    RETURN _field;
END $$;

-- Applies the keys present in _patch.
CREATE OR REPLACE FUNCTION edit_field(_actor bigint, _field_id bigint, _patch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field(_actor, _field_id);
    UPDATE custom_fields f SET (name, on_face) = (SELECT name, on_face FROM jsonb_populate_record(f, _patch)) WHERE id = _field_id;
END $$;

CREATE OR REPLACE FUNCTION set_field_removed(_actor bigint, _field_id bigint, _removed boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_field(_actor, _field_id, _even_if_removed => true);
    UPDATE custom_fields SET removed_at = CASE WHEN _removed THEN coalesce(removed_at, clock_timestamp()) END WHERE id = _field_id;
END $$;

-- How many cards have a value in the field, or have the option with this key. It stops at _most, so the board's size does not matter.
CREATE OR REPLACE FUNCTION count_field_use(_field_id bigint, _key text, _most integer) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _card_ids bigint[];
BEGIN
    IF _key IS NOT NULL THEN
        RETURN (SELECT count(*) FROM (SELECT FROM field_entries WHERE field_id = _field_id AND key = _key LIMIT _most) used);
    END IF;
    -- A card can have several options, so each option gives its first cards, and those are counted once.
    _card_ids := CASE WHEN (SELECT type FROM custom_fields WHERE id = _field_id) IN ('select', 'multi_select') THEN ARRAY(
        SELECT e.card_id FROM field_options o
        CROSS JOIN LATERAL (SELECT card_id FROM field_entries WHERE field_id = _field_id AND key = o.key COLLATE "C" LIMIT _most) e
        WHERE o.field_id = _field_id AND o.removed_at IS NULL
    ) ELSE ARRAY(SELECT card_id FROM field_entries WHERE field_id = _field_id LIMIT _most) END;
    RETURN (SELECT least(count(DISTINCT id), _most) FROM unnest(_card_ids) AS id);
END $$;
