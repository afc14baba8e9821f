-- What a card adds to its parent. A dropped child is left out, and so is one that was archived unfinished.
CREATE OR REPLACE VIEW child_figures AS
SELECT s.id, verdict.counted,
       CASE WHEN verdict.counted THEN s.progress ELSE 0 END AS progress,
       CASE WHEN verdict.counted THEN coalesce(s.estimate, s.estimate_total) ELSE 0 END AS size
FROM card_summaries s
CROSS JOIN LATERAL (
    SELECT s.column_kind <> 'dropped' AND (s.archived_at IS NULL OR s.column_kind = 'done' OR s.progress = 100) AS counted
) verdict;
