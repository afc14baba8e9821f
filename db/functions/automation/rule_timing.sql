-- A timed rule runs once for each card and occasion: a stay in a column, or a due date.

-- The cards that a timed rule would run on now. A null rule has answered no occasion yet, and null ids stand for any card.
CREATE OR REPLACE FUNCTION open_occasions(
    _board_id bigint, _author_id bigint, _rule_id bigint, _trigger jsonb, _condition jsonb, _card_ids bigint[] DEFAULT NULL, _most integer DEFAULT NULL
) RETURNS TABLE (card_id bigint, occasion text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _occasion text;
    _reached  text;
BEGIN
    CASE _trigger ->> 'type'
    WHEN 'card.stayed' THEN
        _occasion := 'm.id::text';
        _reached := format('m.column_id = %s AND m.entered_at <= %L',
            (_trigger ->> 'column_id')::bigint, now() - (_trigger ->> 'days')::integer * interval '24 hours');
    WHEN 'card.due' THEN
        _occasion := 'to_char(c.due_date, ''YYYY-MM-DD'')';
        _reached := format('c.archived_at IS NULL AND %s <= %L AND m.column_id = ANY (%L)', indexed_due_date(),
            (SELECT today_in(time_zone) FROM boards WHERE id = _board_id),
            ARRAY(SELECT id FROM columns WHERE board_id = _board_id AND kind IN ('todo', 'doing') AND archived_at IS NULL));
    ELSE
        RETURN;
    END CASE;
    RETURN QUERY EXECUTE format('
        SELECT c.id, %1$s FROM memberships m JOIN cards c ON c.id = m.card_id
        WHERE m.left_at IS NULL AND c.board_id = $1 AND ($3 IS NULL OR c.id = ANY ($3)) AND %2$s AND %3$s
          AND NOT EXISTS (SELECT FROM rule_occasions o WHERE o.card_id = c.id AND o.rule_id = $2 AND o.occasion = %1$s)
        LIMIT $4', _occasion, _reached, card_filter(_board_id, _author_id, _condition))
    USING _board_id, _rule_id, _card_ids, _most;
END $$;

-- A rule that cannot run waits, and has its cards once it is mended.
CREATE OR REPLACE FUNCTION occasions_of_rule(_rule_id bigint, _card_ids bigint[], _most integer)
RETURNS TABLE (card_id bigint, occasion text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    _rule board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
BEGIN
    IF NOT _rule.paused AND (SELECT archived_at IS NULL FROM boards WHERE id = _rule.board_id) AND rule_problem(_rule_id) IS NULL THEN
        RETURN QUERY SELECT * FROM open_occasions(_rule.board_id, _rule.author_id, _rule_id, _rule.trigger, _rule.condition, _card_ids, _most);
    END IF;
END $$;

-- A write for a few cards that were found without the board's lock, and so are judged again.
CREATE OR REPLACE FUNCTION run_timed_rule(_rule_id bigint, _card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _rule board_rules := (SELECT r FROM board_rules r WHERE id = _rule_id);
    _open record;
BEGIN
    FOR _open IN SELECT * FROM occasions_of_rule(_rule_id, _card_ids, NULL) ORDER BY card_id LOOP
        INSERT INTO rule_occasions (card_id, rule_id, occasion) VALUES (_open.card_id, _rule_id, _open.occasion);
        PERFORM run_rule(_rule, _open.card_id, NULL, 1, NULL);
    END LOOP;
END $$;

-- How many cards a rule would run on as soon as it was saved or resumed.
CREATE OR REPLACE FUNCTION preview_rule(_actor bigint, _board_id bigint, _rule_id bigint, _trigger jsonb, _condition jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    PERFORM check_rule_form(_trigger, '[]'), check_rule_fits(_board_id, _actor, _trigger, _condition, '[]');
    RETURN (SELECT count(*) FROM open_occasions(_board_id, _actor, _rule_id, _trigger, _condition));
END $$;
