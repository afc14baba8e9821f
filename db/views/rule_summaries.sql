-- A board's rule as the API shows it.
CREATE OR REPLACE VIEW rule_summaries AS
SELECT r.id, r.board_id, r.name, r.trigger, r.condition, r.actions, r.author_id, u.name AS author_name, r.paused, r.pause_reason, r.created_at,
       coalesce(rule_problem(r.id), '')::text AS problem,
       coalesce((
           SELECT CASE run.outcome WHEN 'refused' THEN run.reason END FROM rule_runs run WHERE run.rule_id = r.id ORDER BY run.id DESC LIMIT 1
       ), '')::text AS last_refusal
FROM board_rules r JOIN users u ON u.id = r.author_id;
