-- A batch is addressed to one board, and every card in it must be there.
CREATE OR REPLACE FUNCTION authorize_batch(_actor bigint, _board_id bigint, _card_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _stranger bigint;
BEGIN
    PERFORM authorize(_actor, _board_id, 'editor');
    SELECT asked INTO _stranger FROM unnest(_card_ids) AS asked
    WHERE NOT EXISTS (SELECT FROM cards WHERE id = asked AND board_id = _board_id) LIMIT 1;
    IF FOUND THEN
        RAISE 'One of the cards is not on this board.' USING ERRCODE = 'LW001', DETAIL = jsonb_build_object('id', _stranger);
    END IF;
END $$;
