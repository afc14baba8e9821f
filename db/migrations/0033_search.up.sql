-- Stored, since checking a match must not fold the text again.
ALTER TABLE comments ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(body)) STORED;
ALTER TABLE attachments ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(name)) STORED;
ALTER TABLE notes
    ADD title_key text COLLATE "C" NOT NULL GENERATED ALWAYS AS (btrim(fold_text(title))) STORED,
    ADD search_text text COLLATE "C" NOT NULL GENERATED ALWAYS AS (fold_text(title || E'\n' || body)) STORED;

CREATE INDEX comments_text_trigrams ON comments USING gin (search_text gin_trgm_ops);
CREATE INDEX attachments_name_trigrams ON attachments USING gin (search_text gin_trgm_ops);
CREATE INDEX notes_text_trigrams ON notes USING gin (search_text gin_trgm_ops);
ALTER TABLE comments ALTER search_text SET STATISTICS 400;

DROP FUNCTION IF EXISTS search_card_ids;
