-- Trigrams cannot find a word of one or two characters, so texts are also indexed by each pair of characters in them.
-- A single character is found as the start of a pair. A very long text gets the one entry "long" instead, and is
-- read by every such search, so that saving it stays quick.
CREATE OR REPLACE FUNCTION letter_pairs(_text text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT COST 1000 AS $$
DECLARE
    _letters text[];
BEGIN
    IF octet_length(_text) > 20000 THEN
        RETURN 'long';
    END IF;
    _letters := string_to_array(_text, NULL);
    RETURN array_to_tsvector(ARRAY(
        SELECT letter || coalesce(following, '') FROM unnest(_letters, _letters[2:]) AS pairs (letter, following) WHERE letter <> ' '));
END $$;

-- A condition that narrows c down to the rows that may hold the query's words. Null if a trigram index can do that.
CREATE OR REPLACE FUNCTION letter_pairs_condition(_query text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'letter_pairs(c.search_text) @@ ' || quote_literal(string_agg(
        format('''%s''%s', regexp_replace(left(word, 2), '[\\'']', '\\\&', 'g'), CASE length(word) WHEN 1 THEN ':*' END), ' & '
    ) || ' | long') || '::tsquery'
    FROM regexp_split_to_table(fold_text(_query), '\s+') AS word
    WHERE word <> '' AND fold_text(_query) !~ '[[:alnum:]]{3}'
$$;

-- They hold what the function returned, so they are made again whenever it changes.
DROP INDEX IF EXISTS card_texts_by_letter_pair, comments_by_letter_pair, notes_by_letter_pair, attachments_by_letter_pair;
CREATE INDEX card_texts_by_letter_pair ON card_texts USING gin (letter_pairs(search_text)) WHERE indexed;
CREATE INDEX comments_by_letter_pair ON comments USING gin (letter_pairs(search_text));
CREATE INDEX notes_by_letter_pair ON notes USING gin (letter_pairs(search_text));
CREATE INDEX attachments_by_letter_pair ON attachments USING gin (letter_pairs(search_text));

-- Else every ANALYZE would split its whole sample of texts.
ALTER INDEX card_texts_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX comments_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX notes_by_letter_pair ALTER 1 SET STATISTICS 0;
ALTER INDEX attachments_by_letter_pair ALTER 1 SET STATISTICS 0;
