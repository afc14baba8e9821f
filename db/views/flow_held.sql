-- When a card was marked as blocked, and when it had open blockers. The two may overlap. Look them up by board_id and card_id.
CREATE OR REPLACE VIEW flow_held AS
SELECT board_id, card_id, during, (field = 'blocked')::boolean AS marked
FROM flow_field_spans
WHERE field IN ('blocked', 'open_blockers') AND value NOT IN ('false', '0');
