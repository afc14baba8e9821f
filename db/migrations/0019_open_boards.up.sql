-- How a board presents itself. It is apart from boards, whose row every write copies. A board need not have one.
CREATE TABLE board_profiles (
    board_id    bigint PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    description text NOT NULL DEFAULT '' CHECK (length(description) <= 500),
    color       label_color,
    join_role   board_role CHECK (join_role <= 'editor') -- in which colleagues may join; null while the board is private
);

-- A member's own marks on a board, which are no change to the board.
CREATE TABLE board_marks (
    board_id  bigint NOT NULL,
    user_id   bigint NOT NULL,
    starred   boolean NOT NULL DEFAULT false,
    opened_at timestamptz,
    PRIMARY KEY (board_id, user_id),
    FOREIGN KEY (board_id, user_id) REFERENCES members ON DELETE CASCADE
);
