-- The cards that a text names outside code and labelled links: WEB-12 for a key, and 3:WEB-12 or 3:21 for an address on board 3.
-- ui/markdown/card-marks.ts has the same rule. Only names are indexed, so saving a text touches no other card or board.
CREATE OR REPLACE FUNCTION card_names_in(_markdown text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
DECLARE
    _prose text;
BEGIN
    IF _markdown !~ '-[1-9]|card=' THEN
        RETURN NULL;
    END IF;
    -- Every other piece is inside a fence.
    SELECT string_agg(E'.\n\n' || piece, E'\n' ORDER BY n) INTO _prose
    FROM regexp_split_to_table(_markdown, '(?n)^[-*+>.0-9 \t]*(?:```+[^`]*|~~~.*)$') WITH ORDINALITY AS pieces (piece, n)
    WHERE n % 2 = 1;
    -- What is indented after a blank line is code, unless it continues a list.
    IF _prose ~ '\n\s*\n( {4}|\t)' THEN
        SELECT string_agg(CASE WHEN block ~ '^( |[-*+]\s|\d+[.)]\s)' THEN block ELSE regexp_replace(block, '\n[ \t\r]*\n(?: {4}|\t).*', '') END,
                          E'\n' ORDER BY n) INTO _prose
        FROM regexp_split_to_table(_prose, '\n(?= {0,3}\S)') WITH ORDINALITY AS blocks (block, n);
    END IF;
    _prose := regexp_replace(_prose, '`+[^`\n]+`+', ' ', 'g');
    _prose := regexp_replace(_prose, '\[(?!https?://)[^][\n]*\]\([^()\n]*\)', ' ', 'g');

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
            ELSE left(address[1], 20) || ':' || upper(address[2] COLLATE "C") COLLATE "default" || coalesce(address[3], '')
        END) named (name));
END $$;

CREATE OR REPLACE FUNCTION cards_named_by_values(_field_values jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT array_agg(name) FROM jsonb_each(_field_values), unnest(card_names_in(value #>> '{}')) AS name WHERE jsonb_typeof(value) = 'string'
$$;

-- This counts the values of removed fields and of selects too, so card_mentions looks again.
CREATE OR REPLACE FUNCTION cards_named_by(_title text, _description text, _blocked_reason text, _field_values jsonb)
RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT card_names_in(_title) || card_names_in(nullif(_description, '')) || card_names_in(nullif(_blocked_reason, ''))
        || cards_named_by_values(nullif(_field_values, '{}'))
$$;

-- These hold what the function returned, so they are made again whenever it changes.
UPDATE card_texts t SET named_cards = names FROM cards c, cards_named_by(c.title, c.description, c.blocked_reason, c.field_values) AS names
WHERE c.id = t.id AND t.named_cards IS DISTINCT FROM names;
DROP INDEX IF EXISTS comments_by_named_card, notes_by_named_card;
CREATE INDEX comments_by_named_card ON comments USING gin (card_names_in(body));
CREATE INDEX notes_by_named_card ON notes USING gin (card_names_in(body));

-- Else every ANALYZE would parse its whole sample of texts.
ALTER INDEX comments_by_named_card ALTER 1 SET STATISTICS 0;
ALTER INDEX notes_by_named_card ALTER 1 SET STATISTICS 0;
