-- A rule keeps its meaning when what it names comes to be called something else.

-- A rule names options as the API does, so it must follow when one is renamed.
CREATE OR REPLACE FUNCTION rename_option_in_rules() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_rules SET
        trigger = with_option_renamed(trigger, OLD, NEW.name),
        actions = (SELECT jsonb_agg(with_option_renamed(a, OLD, NEW.name) ORDER BY n) FROM jsonb_array_elements(actions) WITH ORDINALITY AS e (a, n))
    WHERE board_id = NEW.board_id AND (trigger || actions) @> jsonb_build_array(jsonb_build_object('field_id', NEW.field_id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER rename_in_rules AFTER UPDATE OF name ON field_options FOR EACH ROW EXECUTE FUNCTION rename_option_in_rules();

CREATE OR REPLACE FUNCTION with_option_renamed(_part jsonb, _option field_options, _name text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (_part ->> 'field_id')::bigint IS DISTINCT FROM _option.field_id OR NOT _part ? 'value' THEN
        RETURN _part;
    END IF;
    RETURN _part || jsonb_build_object('value', options_as_value((SELECT type FROM custom_fields WHERE id = _option.field_id), ARRAY(
        SELECT CASE lower(name COLLATE "und-x-icu") WHEN lower(_option.name COLLATE "und-x-icu") THEN _name ELSE name END
        FROM options_in(_part -> 'value') AS name)));
END $$;

-- "me" would come to mean the rule's next author, so it becomes the actor. An imported name that has been matched
-- is joined by its member, who takes over its cards.
CREATE OR REPLACE FUNCTION with_people_by_id(_board_id bigint, _actor bigint, _condition jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    _people text[] := array_replace(ARRAY(SELECT jsonb_array_elements_text(_condition -> 'assignee')), 'me', _actor::text);
BEGIN
    IF _people = '{}' THEN
        RETURN _condition;
    END IF;
    RETURN _condition || jsonb_build_object('assignee', _people || ARRAY(
        SELECT DISTINCT user_id::text FROM imported_people JOIN members USING (board_id, user_id)
        WHERE board_id = _board_id AND user_id::text <> ALL (_people)
          AND 'name:' || loose_name(name) IN (SELECT loose_name(person) FROM unnest(_people) AS person)));
END $$;

CREATE OR REPLACE FUNCTION match_person_in_rules() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE board_rules SET condition = with_people_by_id(board_id, author_id, condition)
    WHERE board_id = NEW.board_id AND condition <> with_people_by_id(board_id, author_id, condition);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER match_in_rules AFTER UPDATE OF user_id ON imported_people
    FOR EACH ROW WHEN (NEW.user_id IS NOT NULL) EXECUTE FUNCTION match_person_in_rules();
