-- Migrations share a transaction, in which a new label cannot be used: only function bodies may name it.
ALTER TYPE board_role ADD VALUE 'commenter' AFTER 'viewer';

ALTER TABLE users ADD is_guest boolean NOT NULL DEFAULT false;
