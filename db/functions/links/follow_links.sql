-- Checks, records and counts a link that comes or goes. An import does this for all its links at once, and
-- those that go with a deleted board stopped blocking when it was archived.
CREATE OR REPLACE FUNCTION follow_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM record_link(OLD, _added => false);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        -- Recording locks both boards' rows, so the other card cannot finish unnoticed meanwhile.
        PERFORM record_link(NEW, _added => true);
        PERFORM check_link(NEW);
        UPDATE card_links SET blocking = kind = 'blocked_by' AND card_is_open(other_id)
        WHERE (card_id, kind, other_id) = (NEW.card_id, NEW.kind, NEW.other_id);
    END IF;
    PERFORM count_open_blockers(ARRAY[OLD.card_id, NEW.card_id]);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER follow_link AFTER INSERT OR DELETE OR UPDATE OF card_id, kind, other_id ON card_links
    FOR EACH ROW WHEN (NOT importing()) EXECUTE FUNCTION follow_link();

-- History gets the other card's id, since a reader may not see that card. It names only someone who
-- could edit the card; otherwise, and at the far end of a link, the card just reads differently.
CREATE OR REPLACE FUNCTION record_link(l card_links, _added boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_changes(ARRAY(
        SELECT CASE
            WHEN (c.id = l.card_id OR l.kind = 'related') AND EXISTS (SELECT FROM cards WHERE id = ends.other_id) AND (
                current_actor() IS NULL
                OR EXISTS (SELECT FROM board_access WHERE board_id = c.board_id AND user_id = current_actor() AND role >= 'editor'))
            THEN new_change(c.board_id, c.id, l.kind::text,
                            CASE WHEN NOT _added THEN ends.other_id::text END, CASE WHEN _added THEN ends.other_id::text END)
            ELSE new_change(c.board_id, c.id, 'derived')
        END
        FROM (VALUES (l.card_id, l.other_id), (l.other_id, l.card_id)) AS ends (card_id, other_id)
        JOIN cards c ON c.id = ends.card_id
        ORDER BY c.board_id));
END $$;
