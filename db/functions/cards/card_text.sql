-- Keeps what derives from a card's text.
CREATE OR REPLACE FUNCTION derive_from_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND (NEW.title, NEW.description) = (OLD.title, OLD.description) THEN
        RETURN NEW;
    END IF;
    NEW.title_key := left(btrim(fold_text(NEW.title)), 500); -- at most 2,000 bytes, to fit an index entry
    IF TG_OP = 'UPDATE' OR strpos(NEW.description, '[') > 0 THEN
        SELECT * INTO NEW.tasks_done, NEW.tasks_total FROM count_tasks(NEW.description);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_from_text BEFORE INSERT OR UPDATE OF title, description ON cards
    FOR EACH ROW EXECUTE FUNCTION derive_from_card_text();
