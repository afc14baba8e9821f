-- Keeps what derives from a card's text.
CREATE OR REPLACE FUNCTION derive_from_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND (NEW.title, NEW.description) = (OLD.title, OLD.description) THEN
        RETURN NEW;
    END IF;
    NEW.title_key := left(btrim(fold_text(NEW.title)), 500); -- at most 2,000 bytes, to fit an index entry
    NEW.search_text := fold_text(NEW.title || E'\n' || NEW.description);
    IF TG_OP = 'UPDATE' OR strpos(NEW.description, '[') > 0 THEN
        SELECT * INTO NEW.tasks_done, NEW.tasks_total FROM count_tasks(NEW.description);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_from_text BEFORE INSERT OR UPDATE OF title, description ON cards
    FOR EACH ROW EXECUTE FUNCTION derive_from_card_text();

-- Counts Markdown's task list items, at any depth, outside fenced code.
CREATE OR REPLACE FUNCTION count_tasks(_markdown text, OUT done integer, OUT total integer) LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    _line  text;
    _fence text; -- the one that is open
    _found text;
BEGIN
    done := 0;
    total := 0;
    FOR _line IN SELECT line FROM string_to_table(_markdown, E'\n') AS line WHERE line ~ '\[[ xX]\]|```|~~~' LOOP
        IF _fence IS NOT NULL THEN
            _found := substring(_line FROM '^[\s>]*(`+|~+)\s*$');
            _fence := CASE WHEN starts_with(_found, _fence) THEN NULL ELSE _fence END;
            CONTINUE;
        END IF;
        _fence := substring(_line FROM '^[-*+>0-9.)\s]*(`{3,}|~{3,})[^`]*$');
        _found := substring(_line FROM '^(?:[\s>]*(?:[-*+]|\d{1,9}[.)])\s)+\s*\[([ xX])\](?:\s|$)');
        total := total + (_found IS NOT NULL)::integer;
        done := done + coalesce(_found <> ' ', false)::integer;
    END LOOP;
END $$;
