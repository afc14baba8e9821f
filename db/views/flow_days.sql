-- Every day from a board's first card to today, whether or not anything happened on it.
CREATE OR REPLACE VIEW flow_days AS
SELECT b.board_id, (b.today - days_ago)::date AS day
FROM flow_boards b
CROSS JOIN LATERAL (SELECT min(entered_at) AS at FROM memberships WHERE board_id = b.board_id) earliest
CROSS JOIN LATERAL generate_series(0, greatest(0, b.today - (earliest.at AT TIME ZONE b.time_zone)::date)) AS days_ago;
