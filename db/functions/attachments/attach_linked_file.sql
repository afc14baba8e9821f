-- Attaches a file that a card's description links to, and points the link at it. An archived card is not refused,
-- since its file would be lost with the tool that holds it. Nothing happens if the link has gone meanwhile.
CREATE OR REPLACE FUNCTION attach_linked_file(
    _actor bigint, _card_id bigint, _link text, _file_id bigint, _name text, _media_type text, _width integer, _height integer
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'owner', _even_if_archived => true);
    _id       bigint;
BEGIN
    PERFORM FROM cards WHERE id = _card_id AND strpos(description, '](' || _link) > 0 FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    INSERT INTO attachments (board_id, card_id, file_id, name, media_type, size, width, height, created_by)
    VALUES (_board_id, _card_id, _file_id, _name, _media_type, (SELECT size FROM files WHERE id = _file_id), _width, _height, _actor)
    RETURNING id INTO _id;
    UPDATE cards SET description = replace(description, '](' || _link, '](attachment:' || _id) WHERE id = _card_id;
END $$;
