-- name: ImportPeople :copyfrom
INSERT INTO imported_people (board_id, name, email, username, comments, actions) VALUES ($1, $2, $3, $4, $5, $6);

-- Those with the most cards come first, after the reader. A board that was not imported reads no card.
-- name: ImportedPeopleList :many
WITH named AS (
    SELECT unnest(c.old_assignees) AS name, c.id FROM cards c
    WHERE c.board_id = @board_id AND c.old_assignees <> '{}' AND EXISTS (SELECT FROM imported_people i WHERE i.board_id = @board_id)
), counted AS (
    SELECT name, count(DISTINCT id) AS cards FROM named GROUP BY name
)
SELECT sqlc.embed(p), coalesce(counted.cards, 0)::integer AS cards
FROM imported_people p LEFT JOIN counted ON counted.name = p.name
WHERE p.board_id = @board_id
ORDER BY p.user_id IS DISTINCT FROM @user_id::bigint, counted.cards DESC NULLS LAST, p.comments + p.actions DESC, p.name
LIMIT @row_limit;

-- name: ImportedPeopleSuggest :many
SELECT s.place::integer AS place, u.id, u.name, u.handle, u.is_guest, u.picture_id
FROM suggest_accounts(@actor, sqlc.narg(board_id), @names::text[], @emails::text[], @usernames::text[]) AS s (place, user_id)
JOIN users u ON u.id = s.user_id;

-- name: ImportedPersonMatch :one
SELECT coalesce(match_imported_person(@actor, @board_id, @name, sqlc.narg(user_id), sqlc.narg(email)), 0)::bigint;

-- name: ImportedPersonAssign :one
SELECT assign_imported_cards(@actor, @board_id, @name)::boolean;

-- name: ImportedPersonClaim :one
SELECT claim_authorship(@actor, @board_id, @name, @after_id)::bigint;
