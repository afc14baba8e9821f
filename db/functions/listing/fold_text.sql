-- The form in which text is searched and sorted: one letter case, no accents, and
-- plain forms of ligatures and full-width letters. ICU does the case folding, so the
-- result does not depend on the database's locale.
-- Cards, comments, notes, files and boards' profiles store the result, and users and teams are indexed by it: a migration that changes this must refresh them.
CREATE OR REPLACE FUNCTION fold_text(_text text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    IF octet_length(_text) = length(_text) THEN
        RETURN lower(_text COLLATE "C");
    END IF;

    -- In pieces, because normalize takes the square of the length of a run of combining marks.
    -- A piece keeps the kana voicing mark that follows it.
    SELECT string_agg(
        normalize(regexp_replace(lower(normalize(piece[1], NFKD) COLLATE "und-x-icu"), '[\u0300-\u036f]', '', 'g'), NFC), '' ORDER BY n
    ) INTO _text
    FROM regexp_matches(_text, '.{1,100}[\u3099\u309a\uff9e\uff9f]?', 'g') WITH ORDINALITY AS pieces (piece, n);
    RETURN replace(replace(replace(translate(_text, 'ςıøłđ', 'σiold'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
END $$;
