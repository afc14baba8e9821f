-- Keeps a row of card_texts for each card.

CREATE OR REPLACE FUNCTION card_search_text(_title text, _description text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT fold_text(_title || E'\n' || _description)
$$;

-- Indexing its text is most of the cost of a card. So when hundreds come at once, that is left to index_card_texts.
CREATE OR REPLACE FUNCTION add_card_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO card_texts (id, board_id, indexed, title_key, search_text, named_cards)
    SELECT id, board_id, (SELECT count(*) < 500 FROM new_rows), title_key,
           card_search_text(title, description), cards_named_by(title, description, blocked_reason, field_values)
    FROM new_rows;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER add_texts AFTER INSERT ON cards REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION add_card_texts();

CREATE OR REPLACE FUNCTION update_card_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (NEW.title, NEW.description, NEW.blocked_reason, NEW.board_id) <> (OLD.title, OLD.description, OLD.blocked_reason, OLD.board_id)
        OR NEW.field_values <> OLD.field_values AND cards_named_by_values(NEW.field_values) IS DISTINCT FROM cards_named_by_values(OLD.field_values)
    THEN
        UPDATE card_texts SET board_id = NEW.board_id, title_key = NEW.title_key,
            search_text = card_search_text(NEW.title, NEW.description),
            named_cards = cards_named_by(NEW.title, NEW.description, NEW.blocked_reason, NEW.field_values)
        WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER update_text AFTER UPDATE OF title, description, blocked_reason, field_values, board_id ON cards
    FOR EACH ROW EXECUTE FUNCTION update_card_text();

CREATE OR REPLACE FUNCTION delete_card_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_texts WHERE id = ANY (ARRAY(SELECT id FROM old_rows));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_texts AFTER DELETE ON cards REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION delete_card_texts();

-- Indexes a few texts that are waiting, and returns whether there were any. It is quick, since an edit of one of them waits for it.
-- The indexes take new entries far faster in large, sorted chunks than a few at a time.
CREATE OR REPLACE FUNCTION index_card_texts() RETURNS boolean LANGUAGE plpgsql SET gin_pending_list_limit = '16MB' SET work_mem = '64MB' AS $$
BEGIN
    WITH waiting AS (
        SELECT id, octet_length(search_text) AS bytes FROM card_texts WHERE NOT indexed ORDER BY board_id LIMIT 500 FOR UPDATE SKIP LOCKED
    )
    UPDATE card_texts SET indexed = true
    WHERE id = ANY (ARRAY(
        SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS before FROM waiting) running WHERE before < 200000));
    RETURN FOUND;
END $$;

-- Else every search would read the indexes' pending lists, and the next edit would have to empty them.
CREATE OR REPLACE FUNCTION settle_text_indexes(_table regclass) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM gin_clean_pending_list(i.indexrelid) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
    WHERE i.indrelid = _table AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'gin');
    EXECUTE format('ANALYZE (SKIP_LOCKED) %s', _table);
END $$;
