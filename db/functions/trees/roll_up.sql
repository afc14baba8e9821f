-- Brings these cards' links up to date, and climbs for as long as something changes.
-- It works a level at a time from the deepest, so each card is worked out once.
CREATE OR REPLACE FUNCTION roll_up(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _ids    bigint[];
    _depths integer[];
    _deepest integer;
    _due    bigint[] := '{}';
BEGIN
    IF _card_ids = '{}' THEN
        RETURN;
    END IF;

    WITH RECURSIVE upward (card_id, next_id) AS (
        SELECT card_id, parent_id FROM child_links WHERE card_id = ANY (_card_ids)
        UNION ALL
        SELECT u.card_id, l.parent_id FROM upward u JOIN child_links l ON l.card_id = u.next_id
    )
    SELECT array_agg(card_id), array_agg(depth), coalesce(max(depth), 0) INTO _ids, _depths, _deepest
    FROM (SELECT card_id, count(*) AS depth FROM upward GROUP BY card_id) linked;

    FOR _depth IN REVERSE _deepest..1 LOOP
        _due := _due || ARRAY(SELECT id FROM unnest(_ids, _depths) AS card (id, depth) WHERE depth = _depth);
        CONTINUE WHEN _due = '{}';
        _due := refresh_links(_due);
    END LOOP;
END $$;

-- Returns the parents of the links that changed.
CREATE OR REPLACE FUNCTION refresh_links(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH changed AS (
        UPDATE child_links l SET counted = f.counted, progress = f.progress, size = f.size
        FROM child_figures f
        WHERE f.id = ANY (_card_ids) AND l.card_id = f.id AND (l.counted, l.progress, l.size) <> (f.counted, f.progress, f.size)
        RETURNING l.parent_id
    )
    SELECT ARRAY(SELECT DISTINCT parent_id FROM changed) INTO _parent_ids;
    RETURN _parent_ids;
END $$;

-- Makes these cards' links follow their parent_id, and returns their old and new parents.
-- A new card adds nothing until it is in a column. The settings are for writers other than
-- the server, whose plans might scan child_links once for each parent while it fills.
CREATE OR REPLACE FUNCTION relink(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _old_parents bigint[] := unlink(_card_ids);
    _new_parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL);
    _growing     bigint[] := ARRAY(SELECT card_id FROM rollups WHERE card_id = ANY (_new_parents));
BEGIN
    UPDATE rollups r SET parent_id = (SELECT parent_id FROM cards WHERE id = r.card_id) WHERE card_id = ANY (_card_ids);
    INSERT INTO rollups (card_id, parent_id) SELECT id, parent_id FROM cards WHERE id = ANY (_new_parents) ON CONFLICT DO NOTHING;
    -- A parent's first children get their shares at once, so that an import need not visit each parent.
    INSERT INTO child_links (card_id, parent_id, counted, progress, size, share)
    SELECT id, parent_id, coalesce(f.counted, false), coalesce(f.progress, 0), coalesce(f.size, 0), CASE WHEN parent_id <> ALL (_growing) AND count(*) OVER siblings <= 10
        THEN even_share(100, count(*) OVER siblings, row_number() OVER (siblings ORDER BY id)) END
    FROM cards c LEFT JOIN LATERAL (SELECT counted, progress, size FROM child_figures WHERE id = c.id OFFSET 0) f ON true
    WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL
    WINDOW siblings AS (PARTITION BY parent_id);
    PERFORM rebalance_shares(id, _has_newcomer => true) FROM unnest(_growing) AS id;

    RETURN _old_parents || _new_parents;
END $$;

-- New siblings are equally deep, so one is checked for all.
CREATE OR REPLACE FUNCTION link_new_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_tree_shape(ARRAY(SELECT min(id) FROM cards WHERE id = ANY (_card_ids) GROUP BY parent_id));
    PERFORM roll_up(relink(_card_ids));
END $$;

-- Takes these cards out of their parents' sums and shares, and returns those parents.
CREATE OR REPLACE FUNCTION unlink(_card_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH removed AS (DELETE FROM child_links WHERE card_id = ANY (_card_ids) RETURNING parent_id)
    SELECT ARRAY(SELECT DISTINCT parent_id FROM removed) INTO _parent_ids;
    DELETE FROM rollups WHERE card_id = ANY (_parent_ids) AND children = 0;
    PERFORM rebalance_shares(id) FROM unnest(_parent_ids) AS id;
    RETURN _parent_ids;
END $$;
