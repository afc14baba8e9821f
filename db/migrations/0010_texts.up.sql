-- Tables for merged texts.

ALTER TABLE child_links ADD share_set_at timestamptz; -- when someone last set the share
