-- The only boards that an API token reaches, or null for all of its user's.
ALTER TABLE credentials ADD board_ids bigint[] CHECK (board_ids IS NULL OR kind <> 'session');

DROP FUNCTION create_api_token(bigint, bytea, text, text, timestamptz);
