-- Outcomes, with the card's text where the card is still on the board. Of one that left, nothing
-- is read but what the board knew then.
CREATE OR REPLACE VIEW flow_titled AS
SELECT o.board_id, o.board_name, o.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       o.started_on, o.finished_on, o.cycle_days, o.age_days,
       coalesce(c.created_at, (SELECT created_at FROM departures WHERE board_id = o.board_id AND card_id = o.card_id))::timestamptz(3) AS created_at,
       coalesce(c.created_at_estimated,
                (SELECT created_at_estimated FROM departures WHERE board_id = o.board_id AND card_id = o.card_id))::boolean AS created_at_estimated,
       (c.number IS NOT NULL)::boolean AS here, c.number, c.title, c.estimate, o.never_started
FROM flow_outcomes o
LEFT JOIN LATERAL (
    SELECT created_at, created_at_estimated, number, title || '' AS title, estimate
    FROM cards WHERE id = o.card_id AND board_id + 0 = o.board_id OFFSET 0 -- + 0 keeps to the card's index
) c ON true;
