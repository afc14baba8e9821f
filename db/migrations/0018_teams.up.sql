-- People and teams are mentioned alike, so no two of either kind may share a handle.
CREATE TABLE handles (
    handle text CONSTRAINT handles_taken PRIMARY KEY
);
INSERT INTO handles SELECT handle FROM users;

CREATE TABLE teams (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name           short_name NOT NULL,
    handle         text NOT NULL UNIQUE,
    description    text NOT NULL DEFAULT '' CHECK (length(description) <= 500),
    provider_group short_name, -- the single sign-on group that fills the team
    rev            bigint NOT NULL DEFAULT 0, -- raised by each change to its people or boards, so that those take turns
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE team_members (
    team_id       bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id       bigint NOT NULL CONSTRAINT team_members_user_exists REFERENCES users,
    maintainer    boolean NOT NULL DEFAULT false,
    from_provider boolean NOT NULL DEFAULT false, -- put there by the team's provider_group, and taken off with it
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX team_members_by_user ON team_members (user_id, team_id);

CREATE TABLE team_grants (
    board_id bigint NOT NULL CONSTRAINT team_grants_board_exists REFERENCES boards ON DELETE CASCADE,
    team_id  bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    role     board_role NOT NULL CONSTRAINT team_grants_role_valid CHECK (role <= 'editor'),
    PRIMARY KEY (board_id, team_id)
);
CREATE INDEX team_grants_by_team ON team_grants (team_id, board_id);

-- role becomes the stronger of these two.
ALTER TABLE members
    ADD direct_role board_role, -- given to the person
    ADD team_role   board_role; -- the strongest that any of their teams has
ALTER TABLE members ALTER direct_role TYPE board_role USING role; -- fills it without firing triggers
CREATE INDEX members_with_direct_grant ON members (board_id, user_id) WHERE direct_role IS NOT NULL;

ALTER TABLE boards ADD member_count bigint NOT NULL DEFAULT 0;
UPDATE boards b SET member_count = (SELECT count(*) FROM members WHERE board_id = b.id);

DROP TRIGGER announce ON members;
DROP TRIGGER limit_per_board ON members;
