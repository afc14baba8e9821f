-- Plainer names for the sync with GitHub. The rules migration creates the two functions under their new names.
ALTER TABLE issue_links RENAME COLUMN settled_print TO settled_fingerprint;
ALTER VIEW synced_cards RENAME COLUMN print TO fingerprint;
DROP FUNCTION prompt_tracker(bigint, bigint);
DROP FUNCTION hold_tracker(bigint, text, interval);

-- These are now lock_user and lock_user_by_password.
DROP FUNCTION hold_user(bigint);
DROP FUNCTION hold_password(bigint, bytea);
