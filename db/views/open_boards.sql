-- The boards that anyone but a guest may find and join, with all that is shown of them until then.
CREATE OR REPLACE VIEW open_boards AS
SELECT p.board_id AS id, b.name, p.description, coalesce(p.color::text, '')::text AS color, p.join_role::text AS join_role,
       b.member_count, p.name_key
FROM board_profiles p JOIN boards b ON b.id = p.board_id
WHERE p.join_role IS NOT NULL AND b.archived_at IS NULL; -- a deleted board is archived too
