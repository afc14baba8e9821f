-- The cards that a text names outside code: WEB-12 for a key or an address with one, and 3:21 for /boards/3?card=21.
-- ui/markdown/card-marks.ts has the same rule. Only names are indexed, so saving a text touches no other card or board.
CREATE OR REPLACE FUNCTION card_names_in(_markdown text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
DECLARE
    _prose text;
BEGIN
    IF _markdown !~ '-[1-9]|card=' THEN
        RETURN NULL;
    END IF;
    -- Every other piece is inside a fence.
    SELECT string_agg(regexp_replace(piece, '`+[^`\n]+`+', ' ', 'g'), ' ' ORDER BY n) INTO _prose
    FROM regexp_split_to_table(_markdown, '(?n)^[-*+>.0-9 \t]*(?:```+[^`]*|~~~.*)$') WITH ORDINALITY AS pieces (piece, n)
    WHERE n % 2 = 1;

    RETURN (
        SELECT array_agg(DISTINCT name) FILTER (WHERE name IS NOT NULL)
        FROM (
            SELECT left(hit[1], 2000) AS word
            FROM regexp_matches(_prose, 'https?://\S+|(?<![A-Za-z0-9-])[A-Z][A-Z0-9]{1,9}-[1-9][0-9]{0,14}(?![A-Za-z0-9])', 'g') AS hit
            LIMIT 1000
        ) words
        CROSS JOIN regexp_match(word, '/boards/([0-9]+).*[?&]card=([A-Za-z0-9]{1,15})(-[0-9]{1,15})?') AS address
        CROSS JOIN LATERAL (SELECT CASE
            WHEN word !~ '^http' THEN word
            WHEN address[3] IS NULL THEN left(address[1], 20) || ':' || address[2]
            ELSE upper(address[2] COLLATE "C") COLLATE "default" || address[3]
        END) named (name));
END $$;

-- They hold what the function returned, so they are made again whenever it changes.
DROP INDEX IF EXISTS cards_by_named_card, comments_by_named_card, notes_by_named_card;
CREATE INDEX cards_by_named_card ON cards USING gin (card_names_in(description)) WHERE description <> '';
CREATE INDEX comments_by_named_card ON comments USING gin (card_names_in(body));
CREATE INDEX notes_by_named_card ON notes USING gin (card_names_in(body));

-- Else every ANALYZE would parse its whole sample of texts.
ALTER INDEX cards_by_named_card ALTER 1 SET STATISTICS 0;
ALTER INDEX comments_by_named_card ALTER 1 SET STATISTICS 0;
ALTER INDEX notes_by_named_card ALTER 1 SET STATISTICS 0;
