-- Copies a card to just below itself, or to the end of another column of its board. The copy has the same parent, if the actor may link to that.
-- Descendants are copied on the boards that the actor can edit. They start again: beside the copy, or in their own board's first column.
CREATE OR REPLACE FUNCTION copy_card(_actor bigint, _card_id bigint, _column_id bigint, _title text, _with_children boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_card(_actor, _card_id, 'editor');
    _home_id  bigint := (SELECT column_id FROM memberships WHERE card_id = _card_id AND left_at IS NULL);
    _top      card_copy := ROW(_card_id, nextval('cards_id_seq'), coalesce(_column_id, _home_id), NULL, _title, NULL);
    _below    card_copy[];
BEGIN
    IF authorize_column(_actor, _top.column_id, 'editor') <> _board_id THEN
        RAISE 'A copy is made on the card''s own board. Move it afterwards.' USING ERRCODE = 'LW003';
    END IF;
    _top.position := find_position(_top.column_id, NULL, NULL, CASE WHEN _top.column_id = _home_id THEN _card_id END);
    _top.parent_id := (SELECT parent_id FROM cards WHERE id = _card_id AND is_editable_card(_actor, parent_id));

    _below := ARRAY(
        WITH RECURSIVE family AS (
            SELECT _card_id AS id, _board_id AS board_id WHERE _with_children
            UNION ALL
            SELECT c.id, c.board_id FROM family f, LATERAL (SELECT id, board_id FROM cards WHERE parent_id = f.id OFFSET 0) c
            WHERE is_editable_card(_actor, c.id) -- as a join, this would be asked of every card that has a parent
        ), placed AS (
            SELECT f.id, CASE WHEN f.board_id = _board_id THEN _top.column_id ELSE (
                SELECT id FROM columns WHERE board_id = f.board_id AND archived_at IS NULL ORDER BY position, id LIMIT 1) END AS column_id
            FROM (SELECT * FROM family WHERE id <> _card_id LIMIT most_cards_copied()) f
        )
        SELECT ROW(id, nextval('cards_id_seq'), column_id,
                   find_position(column_id, NULL, NULL, NULL) + row_number() OVER (ORDER BY id) * position_gap(), NULL, NULL)::card_copy
        FROM placed ORDER BY id);
    PERFORM make_copies(_actor, _top || _below);
    RETURN _top.id;
END $$;

CREATE OR REPLACE FUNCTION is_editable_card(_actor bigint, _card_id bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM memberships m JOIN columns c ON c.id = m.column_id JOIN boards b ON b.id = m.board_id JOIN board_access a ON a.board_id = m.board_id
        WHERE m.card_id = _card_id AND m.left_at IS NULL AND c.archived_at IS NULL AND b.archived_at IS NULL AND a.user_id = _actor AND a.role >= 'editor');
END $$;

-- The copy comes right after the column.
CREATE OR REPLACE FUNCTION copy_column(_actor bigint, _column_id bigint, _name text, _with_cards boolean) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint := authorize_column(_actor, _column_id, 'editor');
    _column   columns := (SELECT c FROM columns c WHERE id = _column_id);
    _copy_id  bigint := create_column(_actor, _board_id, coalesce(_name, _column.name), _column.kind);
BEGIN
    PERFORM move_column(_actor, _copy_id, NULL, _column_id);
    PERFORM make_copies(_actor, ARRAY(
        SELECT ROW(card_id, nextval('cards_id_seq'), _copy_id, position, NULL, NULL)::card_copy FROM memberships
        WHERE _with_cards AND column_id = _column_id AND left_at IS NULL ORDER BY position, card_id LIMIT most_cards_copied() + 1));
    PERFORM edit_column(_actor, _copy_id, to_jsonb(_column) - 'name'); -- last, since the column may hold more than its hard limit
    RETURN _copy_id;
END $$;

-- Other writes wait while cards are copied, so there is a limit to how much can be.
CREATE OR REPLACE FUNCTION most_cards_copied() RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT 200';

CREATE OR REPLACE FUNCTION check_copy_size(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (SELECT count(*) > most_cards_copied() OR sum(octet_length(description)) > 1000000 OR sum(attachment_count) > 1000
        FROM cards WHERE id = ANY (_card_ids)) THEN
        RAISE 'At most % cards can be copied at once, with 1 MB of text and 1,000 files between them.', most_cards_copied() USING ERRCODE = 'LW009';
    END IF;
END $$;

-- Makes each copy on its source's board, with no past: no comments, and one visit. The caller authorizes.
CREATE OR REPLACE FUNCTION make_copies(_actor bigint, _copies card_copy[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _sources  bigint[] := ARRAY(SELECT source_id FROM unnest(_copies));
    _card_ids jsonb := (SELECT jsonb_object_agg(source_id, id) FROM unnest(_copies)); -- from old to new, like the next
    _file_ids jsonb;
BEGIN
    PERFORM check_copy_size(_sources);
    SELECT jsonb_object_agg(id, nextval('attachments_id_seq')) INTO _file_ids
    FROM (SELECT id FROM attachments WHERE card_id = ANY (_sources) AND shown AND comment_id IS NULL ORDER BY id) kept;

    INSERT INTO cards (
        id, board_id, number, parent_id, title, description, saved_by, created_by,
        priority, start_date, due_date, estimate, blocked, blocked_reason, field_values, old_assignees
    ) OVERRIDING SYSTEM VALUE
    SELECT copy.id, c.board_id, next_card_number(c.board_id), coalesce((_card_ids ->> c.parent_id::text)::bigint, copy.parent_id),
           coalesce(copy.title, c.title), relink_attachments(c.description, _file_ids), _actor, _actor,
           c.priority, c.start_date, c.due_date, c.estimate, c.blocked, c.blocked_reason, c.field_values, c.old_assignees
    FROM unnest(_copies) copy JOIN cards c ON c.id = copy.source_id ORDER BY copy.id;

    -- A copy in a done column was not finished today, so its finish belongs to no day.
    INSERT INTO memberships (board_id, column_id, card_id, position, moved_by, entry_unknown)
    SELECT c.board_id, c.id, copy.id, copy.position, _actor, c.kind = 'done'
    FROM unnest(_copies) copy JOIN columns c ON c.id = copy.column_id ORDER BY copy.id;

    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT board_id, (_card_ids ->> card_id::text)::bigint, label_id FROM card_labels WHERE card_id = ANY (_sources);
    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT board_id, (_card_ids ->> card_id::text)::bigint, user_id FROM card_assignees WHERE card_id = ANY (_sources);
    INSERT INTO attachments (id, board_id, card_id, file_id, name, media_type, size, width, height, is_cover, created_by) OVERRIDING SYSTEM VALUE
    SELECT (_file_ids ->> id::text)::bigint, board_id, (_card_ids ->> card_id::text)::bigint, file_id, name, media_type, size, width, height, is_cover, _actor
    FROM attachments WHERE card_id = ANY (_sources) AND _file_ids ? id::text;

    INSERT INTO card_links (card_id, kind, other_id)
    SELECT (_card_ids ->> card_id::text)::bigint, kind, (_card_ids ->> other_id::text)::bigint
    FROM card_links WHERE card_id = ANY (_sources) AND _card_ids ? other_id::text;
    PERFORM import_shares(array_agg((_card_ids ->> card_id::text)::bigint), array_agg(share))
    FROM child_links WHERE card_id = ANY (_sources) AND parent_id = ANY (_sources) AND share_pinned HAVING count(*) > 0;
END $$;
