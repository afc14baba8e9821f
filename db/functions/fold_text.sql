-- The form in which text is searched and sorted: one letter case, no accents, and
-- plain forms of ligatures and full-width letters. ICU does the case folding, so the
-- result does not depend on the database's locale.
-- Cards store the result: a migration that changes this must refresh them.
CREATE OR REPLACE FUNCTION fold_text(_text text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    IF octet_length(_text) = length(_text) THEN
        RETURN lower(_text COLLATE "C");
    END IF;
    _text := lower(normalize(_text, NFKD) COLLATE "und-x-icu");
    _text := normalize(regexp_replace(_text, '[\u0300-\u036f]', '', 'g'), NFC);
    RETURN replace(replace(replace(translate(_text, 'ςıøłđ', 'σiold'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
END $$;
