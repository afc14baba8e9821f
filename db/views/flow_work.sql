-- Spells of work: time spent unblocked in doing columns that are not marked as waiting. Flow efficiency
-- is the share of a card's cycle that these cover. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_work AS
SELECT active.board_id, active.card_id, lower(spell)::timestamptz AS began_at, upper(spell)::timestamptz AS ended_at
FROM (
    SELECT board_id, card_id, range_agg(tstzrange(entered_at, left_at)) AS during
    FROM flow_active_visits WHERE kind = 'doing' AND NOT waiting GROUP BY board_id, card_id
) active
CROSS JOIN LATERAL unnest(active.during - (
    SELECT coalesce(range_agg(during), '{}') FROM flow_held WHERE board_id = active.board_id AND card_id = active.card_id)) AS spell;
