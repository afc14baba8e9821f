-- Finds Markdown's task list items, at any depth, outside code and HTML comments. It is here,
-- and not with the real parser in Go, so that the count holds for every writer.
CREATE OR REPLACE FUNCTION find_tasks(_markdown text) RETURNS TABLE (line_number integer, ticked boolean, words text) LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _line    text;
    _text    text;    -- the line, after its indent and quote marks
    _indent  integer;
    _in_list boolean := false;
    _closer  text;    -- the pattern that ends the fence or comment that is open
    _mark    text;
BEGIN
    line_number := 0;
    IF _markdown !~ '\[[ xX]\]' THEN
        RETURN;
    END IF;

    FOREACH _line IN ARRAY string_to_array(replace(replace(_markdown, E'\r', ''), E'\t', '    '), E'\n') LOOP
        line_number := line_number + 1;
        _text := ltrim(_line, ' >');
        CONTINUE WHEN _text = '';
        _indent := length(_line) - length(_text);

        IF _in_list AND _indent = 0 THEN
            _in_list := false;
            _closer := NULL; -- leaving a list item ends what was open in it
        END IF;
        IF _closer IS NOT NULL THEN
            _closer := CASE WHEN _text !~ _closer THEN _closer END;
            CONTINUE;
        END IF;
        CONTINUE WHEN NOT _in_list AND starts_with(_line, '    '); -- indented code

        _mark := substring(_text FROM '^(?:(?:[-*+]|\d{1,9}[.)]) +)+');
        IF _mark IS NOT NULL THEN
            _in_list := true;
            _text := substr(_text, length(_mark) + 1);
            IF rtrim(left(_text, 4)) IN ('[ ]', '[x]', '[X]') THEN
                ticked := NOT starts_with(_text, '[ ]');
                words := btrim(substr(_text, 4));
                RETURN NEXT;
            END IF;
        END IF;
        _closer := CASE
            WHEN starts_with(_text, '~~~') THEN '^~*' || left(substring(_text FROM '^~+'), 50) || ' *$'
            WHEN starts_with(_text, '```') THEN '^`*' || left(substring(_text FROM '^(`+)[^`]*$'), 50) || ' *$'
            WHEN starts_with(_text, '<!--') AND strpos(_text, '-->') = 0 THEN '-->'
        END;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION count_tasks(_markdown text, OUT done integer, OUT total integer) LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    SELECT count(*) FILTER (WHERE ticked), count(*) INTO done, total FROM find_tasks(_markdown);
END $$;
