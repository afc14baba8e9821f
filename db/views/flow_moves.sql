-- Each visit, judged by what the card did afterwards on the same board. internal/flow/history.go does the same for the app.
--   recency  1 for the card's latest visit.
--   reached  The stage that the visit gives a date to. Null once a move back has erased it, and in a
--            dropped column. A move between done columns, either way, erases no finish.
--   begun    The card has not been back to a todo column since.
--   state    The card's, today. Withdrawn is unfinished and out of sight: archived, in an
--            archived column, or gone to another board.
CREATE OR REPLACE VIEW flow_moves AS
SELECT b.board_id, v.card_id, v.column_id, v.entered_at, v.history_missing, v.recency, v.stage,
       CASE WHEN v.stage = v.lowest_since OR (v.stage IS NOT NULL AND v.lowest_since >= b.first_done) THEN v.lowest_since END AS reached,
       (v.lowest_since >= b.first_doing)::boolean AS begun,
       CASE WHEN v.latest_stage IS NULL THEN 'dropped'
            WHEN v.latest_stage >= b.first_done THEN 'finished'
            WHEN v.latest_left_at IS NOT NULL OR b.stage_ids[v.latest_stage] = ANY (b.archived_ids) THEN 'withdrawn'
            WHEN v.latest_stage >= b.first_doing THEN 'in_progress'
            ELSE 'waiting'
       END AS state,
       v.entry_unknown, b.first_doing, b.first_done
FROM flow_board_stages b
CROSS JOIN LATERAL (
    SELECT card_id, column_id, entered_at, history_missing, entry_unknown, stage,
           row_number() OVER since AS recency, min(stage) OVER since AS lowest_since,
           first_value(stage) OVER since AS latest_stage, first_value(left_at) OVER since AS latest_left_at
    FROM (
        SELECT id, card_id, column_id, entered_at, left_at, history_missing, entry_unknown, array_position(b.stage_ids, column_id) AS stage
        FROM memberships m WHERE board_id = b.board_id AND card_id <> ALL (b.replaced_ids)
          AND (b.purging_ids IS NULL OR
               (SELECT column_id = ANY (b.purging_ids) FROM memberships WHERE card_id = m.card_id AND left_at IS NULL) IS NOT TRUE)
    ) visits
    WINDOW since AS (PARTITION BY card_id ORDER BY entered_at DESC, id DESC ROWS UNBOUNDED PRECEDING)
) v;
