-- Keeps what derives from a card's text. Because a trigger raises the version, an edit
-- typed in psql makes open editors stale too, instead of being overwritten by them.
CREATE OR REPLACE FUNCTION derive_from_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF (NEW.title, NEW.description) = (OLD.title, OLD.description) THEN
            RETURN NEW;
        END IF;
        NEW.version := OLD.version + 1;
    END IF;
    NEW.title_key := left(btrim(fold_text(NEW.title)), 500); -- at most 2,000 bytes, to fit an index entry
    NEW.search_text := fold_text(NEW.title || E'\n' || NEW.description);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER derive_from_text BEFORE INSERT OR UPDATE OF title, description ON cards
    FOR EACH ROW EXECUTE FUNCTION derive_from_card_text();
