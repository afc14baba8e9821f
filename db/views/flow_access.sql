-- The boards that the current role may see: all of them for an owner, and its user's for an analyst.
CREATE OR REPLACE VIEW flow_access AS
SELECT id FROM boards
WHERE deleted_at IS NULL AND (
    has_table_privilege('memberships'::regclass, 'SELECT') OR pg_has_role('pg_database_owner', 'USAGE')
    OR id IN (SELECT m.board_id FROM analysts a JOIN board_access m ON m.user_id = a.user_id WHERE a.login = current_user::text));
