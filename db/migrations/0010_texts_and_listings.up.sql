-- True for a version that was never current, such as the side of a clash that was not chosen.
ALTER TABLE revisions ADD COLUMN set_aside boolean NOT NULL DEFAULT false;

ALTER TABLE child_links ADD share_set_at timestamptz; -- when someone last set the share

-- Listings take the reader, for a filter that says "me".
DROP FUNCTION card_filter(bigint, jsonb);
DROP FUNCTION tag_condition(bigint, text, bigint[], boolean);
DROP FUNCTION count_cards(bigint, jsonb);
DROP FUNCTION count_lane_cards(bigint, jsonb, text);
DROP FUNCTION matching_card_ids(bigint, bigint[], jsonb);
DROP FUNCTION page_card_ids(bigint, bigint, jsonb, text, text, bigint, integer);

-- Not the reverse of cards_by_due_date, since cards with no date go last either way.
CREATE INDEX cards_by_latest_due_date ON cards (board_id, coalesce(due_date, '-infinity'), id) WHERE archived_at IS NULL;
