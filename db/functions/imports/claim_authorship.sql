-- Makes the actor the author of what was imported under a name. It takes two people's word: an owner's, who matched
-- the name, and their own. Each call does the next chunk of cards, and returns where to go on from, or 0 at the end.
CREATE OR REPLACE FUNCTION claim_authorship(_actor bigint, _board_id bigint, _name text, _after_id bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _most     constant integer := 500;
    _card_ids bigint[];
BEGIN
    PERFORM authorize(_actor, _board_id, 'commenter');
    IF NOT EXISTS (SELECT FROM imported_people WHERE board_id = _board_id AND name = _name AND user_id = _actor) THEN
        RAISE 'You can claim only a name that an owner has matched to you.' USING ERRCODE = 'LW002';
    END IF;

    _card_ids := ARRAY(SELECT id FROM cards WHERE board_id = _board_id AND id > _after_id ORDER BY id LIMIT _most);
    PERFORM claim_on_cards(_actor, _card_ids, _name);
    IF cardinality(_card_ids) = _most THEN
        RETURN _card_ids[_most];
    END IF;

    PERFORM claim_on_documents(_actor, _board_id, _name);
    UPDATE imported_people SET comments = 0, actions = 0 WHERE board_id = _board_id AND name = _name;
    PERFORM announce(_board_id, NULL);
    RETURN 0;
END $$;

-- Imported history is revision 0, or a newer export's. What a sync or a rule has signed since is not.
CREATE OR REPLACE FUNCTION claim_on_cards(_user_id bigint, _card_ids bigint[], _name text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET created_by = _user_id
    WHERE id = ANY (_card_ids) AND created_by IS NULL AND (
        SELECT moved_by_name = _name AND (rev = 0 OR is_reimport(board_id, rev)) AND NOT history_missing
        FROM memberships WHERE card_id = c.id ORDER BY entered_at, id LIMIT 1);
    UPDATE cards SET saved_by = _user_id, saved_by_name = NULL WHERE id = ANY (_card_ids) AND saved_by_name = _name;
    UPDATE memberships SET moved_by = _user_id, moved_by_name = NULL
    WHERE card_id = ANY (_card_ids) AND moved_by_name = _name AND (rev = 0 OR is_reimport(board_id, rev));
    UPDATE changes SET actor_id = _user_id, actor_name = NULL
    WHERE card_id = ANY (_card_ids) AND actor_name = _name AND (rev = 0 OR field = 'comment' AND is_reimport(board_id, rev));
    UPDATE comments SET author_id = _user_id, author_name = NULL WHERE card_id = ANY (_card_ids) AND author_name = _name;
    UPDATE revisions SET saved_by = _user_id, saved_by_name = NULL WHERE card_id = ANY (_card_ids) AND saved_by_name = _name;
    UPDATE attachments SET created_by = _user_id, created_by_name = NULL WHERE card_id = ANY (_card_ids) AND created_by_name = _name;
END $$;

CREATE OR REPLACE FUNCTION claim_on_documents(_user_id bigint, _board_id bigint, _name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _note_ids   bigint[] := ARRAY(SELECT id FROM notes WHERE board_id = _board_id);
    _canvas_ids bigint[] := ARRAY(SELECT id FROM canvases WHERE board_id = _board_id);
BEGIN
    UPDATE notes SET saved_by = _user_id, saved_by_name = NULL WHERE board_id = _board_id AND saved_by_name = _name;
    UPDATE canvases SET saved_by = _user_id, saved_by_name = NULL WHERE board_id = _board_id AND saved_by_name = _name;
    UPDATE revisions SET saved_by = _user_id, saved_by_name = NULL
    WHERE (note_id = ANY (_note_ids) OR canvas_id = ANY (_canvas_ids)) AND saved_by_name = _name;
    UPDATE attachments SET created_by = _user_id, created_by_name = NULL WHERE note_id = ANY (_note_ids) AND created_by_name = _name;
END $$;
