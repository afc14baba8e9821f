-- Refuses a cycle, or a tree more than 8 levels deep, through these newly linked cards.
CREATE OR REPLACE FUNCTION check_tree_shape(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    _max_levels constant integer := 8;
    _above      bigint[] := _card_ids;
    _cycle      boolean;
    _levels     integer;
BEGIN
    -- Holding the ancestors still makes two links that race take turns, even outside SERIALIZABLE.
    FOR _ IN 0.._max_levels LOOP
        _above := array_remove(ARRAY(SELECT parent_id FROM cards WHERE id = ANY (_above) FOR SHARE), NULL);
        EXIT WHEN _above = '{}';
    END LOOP;

    WITH RECURSIVE upward (card_id, next_id, level) AS (
        SELECT id, parent_id, 1 FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL
        UNION ALL
        SELECT u.card_id, c.parent_id, u.level + 1 FROM upward u JOIN cards c ON c.id = u.next_id WHERE u.level <= _max_levels
    ), downward (card_id, level) AS (
        SELECT card_id, max(level) FROM upward GROUP BY card_id
        UNION ALL -- UNION would make a hash table for as many rows as the planner fears
        SELECT c.id, d.level + 1 FROM downward d JOIN cards c ON c.parent_id = d.card_id WHERE d.level <= _max_levels
    )
    SELECT EXISTS (SELECT FROM upward WHERE next_id = card_id), (SELECT max(level) FROM downward) INTO _cycle, _levels;

    IF _cycle THEN
        RAISE 'That would make a cycle: a card cannot go under itself or one of its descendants.' USING ERRCODE = 'LW011';
    ELSIF _levels > _max_levels THEN
        RAISE 'That would make the tree too deep: it can have at most % levels.', _max_levels USING ERRCODE = 'LW012';
    END IF;
END $$;
