-- An archived card's neighbours when it left, to restore it between them. They may since have been deleted.
ALTER TABLE memberships ADD above_id bigint, ADD below_id bigint;

-- Several operations can take the same input, so a key names its own. Null matches any.
ALTER TABLE idempotency_keys ADD operation text;

DROP FUNCTION move_card(bigint, bigint, bigint, bigint, bigint);
