-- A board keeps the visits of a card that left it, even once that card is deleted elsewhere.
-- The triggers in visits_of_cards.sql take the place of this key.
ALTER TABLE memberships DROP CONSTRAINT memberships_card_id_fkey;

-- What a board knew of a card when it left for another. The row goes if the card comes back.
-- The ids in these tables may name what has since been deleted.
CREATE TABLE departures (
    board_id             bigint NOT NULL REFERENCES boards ON DELETE CASCADE,
    card_id              bigint NOT NULL,
    created_at           timestamptz NOT NULL,
    created_at_estimated boolean NOT NULL,
    label_ids            bigint[] NOT NULL DEFAULT '{}',
    assignee_ids         bigint[] NOT NULL DEFAULT '{}',
    old_assignees        text[] NOT NULL DEFAULT '{}',
    replaced             boolean NOT NULL DEFAULT false, -- by a restored copy, whose visits count in place of this card's
    PRIMARY KEY (board_id, card_id)
);
CREATE INDEX departures_replaced ON departures (board_id, card_id) WHERE replaced;

INSERT INTO departures (board_id, card_id, created_at, created_at_estimated)
SELECT DISTINCT m.board_id, c.id, c.created_at, c.created_at_estimated
FROM memberships m JOIN cards c ON c.id = m.card_id WHERE m.board_id <> c.board_id;

-- What short_fields gives. The name lets sqlc read and write it as cardfield.Values.
CREATE DOMAIN card_fields AS jsonb;

-- The rest of a card that someone other than an owner moved away, for the owners to restore.
CREATE TABLE taken_cards (
    board_id       bigint NOT NULL,
    card_id        bigint NOT NULL,
    taken_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    taken_by       bigint REFERENCES users,
    taken_by_name  text, -- for an import, of someone with no account
    created_by     bigint REFERENCES users,
    number         bigint NOT NULL,
    old_key        text,
    title          text NOT NULL,
    description    text NOT NULL,
    fields         card_fields NOT NULL,
    parent_id      bigint,
    child_ids      bigint[] NOT NULL,
    note_ids       bigint[] NOT NULL,
    PRIMARY KEY (board_id, card_id),
    FOREIGN KEY (board_id, card_id) REFERENCES departures ON DELETE CASCADE
);
CREATE INDEX taken_cards_latest_first ON taken_cards (board_id, taken_at, card_id);

CREATE TABLE taken_comments (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_id    bigint NOT NULL,
    card_id     bigint NOT NULL,
    author_id   bigint REFERENCES users,
    author_name text,
    body        text NOT NULL,
    created_at  timestamptz NOT NULL,
    edited_at   timestamptz,
    FOREIGN KEY (board_id, card_id) REFERENCES taken_cards ON DELETE CASCADE
);
CREATE INDEX taken_comments_by_card ON taken_comments (board_id, card_id);

DROP FUNCTION remove_member(bigint, bigint, bigint);
