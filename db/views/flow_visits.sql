-- A gap in imported history blurs the end of the visit before it, and the start of the one after.
CREATE OR REPLACE VIEW flow_visits AS
SELECT b.board_id, (SELECT name FROM boards WHERE id = b.board_id)::text AS board_name, v.card_id, v.column_id, v.entered_at, v.left_at,
       v.estimated, greatest(0, date_part('epoch', coalesce(v.left_at, now()) - v.entered_at))::double precision AS seconds
FROM flow_board_stages b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, left_at,
           history_missing OR lag(history_missing, 1, false) OVER (PARTITION BY card_id ORDER BY entered_at DESC, id DESC) AS estimated
    FROM memberships m WHERE board_id = b.board_id AND card_id <> ALL (b.replaced_ids)
      AND (b.purging_ids IS NULL OR
           (SELECT column_id = ANY (b.purging_ids) FROM memberships WHERE card_id = m.card_id AND left_at IS NULL) IS NOT TRUE)
) v;
