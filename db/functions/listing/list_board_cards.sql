-- The ids of a board's next cards after (_after_key, _after_id), in order, whichever columns they are in.
CREATE OR REPLACE FUNCTION board_card_ids(
    _board_id bigint, _user_id bigint, _filter jsonb, _sort text, _after_key text, _after_id bigint, _limit integer
) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _columns   bigint[] := open_column_ids(_board_id);
    _condition text := format('m.column_id = ANY (%L) AND %s', _columns, card_filter(_board_id, _user_id, _filter));
BEGIN
    -- This sort's index is by column, so each column's next cards are found first, and then merged.
    IF ltrim(_sort, '-') = 'updated' THEN
        _condition := format('m.card_id = ANY (%L)', ARRAY(
            SELECT unnest(page_card_ids(_board_id, id, _user_id, _filter, _sort, _after_key, _after_id, _limit))
            FROM unnest(_columns) AS id));
    END IF;
    RETURN sorted_card_ids(_board_id, _condition, _sort, _after_key, _after_id, _limit);
END $$;
