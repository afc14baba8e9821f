-- Pins the shares of imported children all at once: one at a time, each would make the others give way.
CREATE OR REPLACE FUNCTION import_shares(_card_ids bigint[], _shares smallint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[] := ARRAY(SELECT DISTINCT parent_id FROM child_links WHERE card_id = ANY (_card_ids));
BEGIN
    UPDATE child_links l SET share = pinned.share, share_pinned = true
    FROM unnest(_card_ids, _shares) AS pinned (card_id, share) WHERE l.card_id = pinned.card_id;
    PERFORM rebalance_shares(id) FROM unnest(_parent_ids) AS id;
    PERFORM roll_up(_parent_ids);
END $$;
