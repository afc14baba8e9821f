CREATE OR REPLACE VIEW api_tokens AS
SELECT id, user_id, name::text, kind::text AS scope, created_at, last_used_at, expires_at,
       (expires_at < '9999-01-01Z')::boolean AS expires, board_ids, paused
FROM credentials WHERE kind IN ('read', 'write');
