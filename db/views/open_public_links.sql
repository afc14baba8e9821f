-- The links that work now. One rests while its board is archived, and only an archived board can be deleted.
CREATE OR REPLACE VIEW open_public_links AS
SELECT l.id, l.board_id, l.secret_hash FROM public_links l JOIN boards b ON b.id = l.board_id WHERE b.archived_at IS NULL;
