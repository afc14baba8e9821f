-- True for a version that was never current, such as the side of a clash that was not chosen.
ALTER TABLE revisions ADD COLUMN set_aside boolean NOT NULL DEFAULT false;
