-- Outcomes, with the card's text where the card is still on the board.
CREATE OR REPLACE VIEW flow_titled AS
SELECT o.board_id, o.board_name, o.time_zone, o.card_id, o.column_id, o.state, o.started_at, o.finished_at,
       o.started_on, o.finished_on, o.cycle_days, o.age_days, c.created_at, c.created_at_estimated,
       c.here, c.number, c.title, c.estimate
FROM flow_outcomes o
CROSS JOIN LATERAL (
    SELECT created_at, created_at_estimated, board_id = o.board_id AS here,
           CASE board_id WHEN o.board_id THEN number END AS number,
           CASE board_id WHEN o.board_id THEN title END AS title,
           CASE board_id WHEN o.board_id THEN estimate END AS estimate
    FROM cards WHERE id = o.card_id OFFSET 0
) c;
