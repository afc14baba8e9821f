-- Who may see a board, and in which role. Everything that asks this asks here, and not
-- in members, which also has those who have been deactivated.
CREATE OR REPLACE VIEW board_access AS
SELECT m.board_id, m.user_id, m.role FROM members m
WHERE (SELECT u.deactivated_at IS NULL FROM users u WHERE u.id = m.user_id)
  -- These are set while a request runs with an API token that is limited to some boards.
  AND (current_setting('laneway.scope_user', true) IS DISTINCT FROM m.user_id::text
       OR m.board_id = ANY (nullif(current_setting('laneway.scope_boards', true), '')::bigint[]));
