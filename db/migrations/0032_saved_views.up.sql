-- A view is of one board, or with none it is of All cards.
CREATE TABLE saved_views (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id bigint REFERENCES boards ON DELETE CASCADE,
    owner_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    name     short_name NOT NULL,
    settings jsonb NOT NULL CHECK (jsonb_typeof(settings) = 'object'), -- api.ViewSettings
    shared   boolean NOT NULL DEFAULT false, -- with the board's members
    team_id  bigint REFERENCES teams ON DELETE SET NULL, -- the team that a view across boards is shared with
    CONSTRAINT saved_views_sharing_valid CHECK (CASE WHEN board_id IS NULL THEN NOT shared ELSE team_id IS NULL END)
);
CREATE INDEX saved_views_by_board ON saved_views (board_id);
CREATE INDEX saved_views_by_owner ON saved_views (owner_id);
CREATE INDEX saved_views_by_team ON saved_views (team_id) WHERE team_id IS NOT NULL;

-- A calendar feed is a credential that reads one view, so it is audited, paused and ended as API tokens are.
ALTER TABLE credentials
    ADD view_id bigint REFERENCES saved_views ON DELETE CASCADE,
    DROP CONSTRAINT credentials_kind_check,
    ADD CONSTRAINT credentials_kind_check CHECK (kind IN ('session', 'read', 'write', 'calendar')),
    ADD CONSTRAINT credentials_view_valid CHECK ((kind = 'calendar') = (view_id IS NOT NULL));
CREATE UNIQUE INDEX credentials_one_feed_per_view ON credentials (view_id, user_id) WHERE view_id IS NOT NULL;
