-- name: ReimportAuthorize :exec
SELECT authorize(@actor, @board_id, 'owner');

-- The rest follow ReimportAuthorize, or fill a new board, so they check no role.

-- name: ReimportOrigin :one
SELECT b.time_zone, coalesce(i.format, '')::text AS format, coalesce(i.choices, '{}')::jsonb AS choices, coalesce(i.ids, '{}')::jsonb AS ids
FROM boards b LEFT JOIN board_imports i ON i.board_id = b.id WHERE b.id = @board_id;

-- name: ReimportSaveOrigin :exec
INSERT INTO board_imports (board_id, format, choices, ids) VALUES (@board_id, @format, @choices, @ids)
ON CONFLICT (board_id) DO UPDATE SET choices = excluded.choices, ids = excluded.ids;

-- name: ReimportFirstFacts :copyfrom
INSERT INTO imported_cards (board_id, key, card_id, facts) VALUES ($1, $2, $3, $4);

-- name: ReimportSaveFacts :exec
INSERT INTO imported_cards (board_id, key, card_id, facts)
SELECT @board_id, unnest(@keys::text[]), unnest(@card_ids::bigint[]), unnest(@facts::jsonb[])
ON CONFLICT (board_id, key) DO UPDATE SET facts = excluded.facts;

-- name: ReimportFacts :many
SELECT key, card_id, facts FROM imported_cards WHERE board_id = @board_id AND key = ANY (@keys::text[]);

-- name: ReimportKeys :many
SELECT i.key, i.card_id,
       coalesce((SELECT c.board_id = i.board_id FROM cards c WHERE c.id = i.card_id)
                AND NOT ((SELECT has_deleted_cards(@board_id)) AND card_is_deleted(i.card_id)), false)::boolean AS on_board
FROM imported_cards i WHERE i.board_id = @board_id;

-- Cards that were made here, or came from a file that is not remembered, as those of an earlier release did.
-- name: ReimportUnremembered :many
SELECT c.id, c.number, coalesce(c.old_key, '')::text AS old_key, c.created_at,
       coalesce((SELECT r.title FROM revisions r WHERE r.card_id = c.id AND r.version = 1), c.title)::text AS first_title,
       (c.old_key IS NOT NULL OR EXISTS (SELECT FROM memberships m WHERE m.card_id = c.id AND m.rev + 0 = 0))::boolean AS imported
FROM cards c
WHERE c.id = ANY (ARRAY(
        SELECT own.id FROM cards own WHERE own.board_id = @board_id EXCEPT SELECT i.card_id FROM imported_cards i WHERE i.board_id = @board_id))
ORDER BY c.number;

-- name: ReimportColumns :many
SELECT id, name, (archived_at IS NOT NULL)::boolean AS archived, (deleted_at IS NOT NULL)::boolean AS deleted,
       coalesce((SELECT max(m.position) FROM memberships m WHERE m.column_id = c.id AND m.left_at IS NULL), 0)::bigint AS last_position
FROM columns c WHERE c.board_id = @board_id ORDER BY c.position, c.id;

-- name: ReimportLabels :many
SELECT id, name FROM labels WHERE board_id = @board_id;

-- name: ReimportFields :many
SELECT id, name, type FROM custom_fields WHERE board_id = @board_id AND removed_at IS NULL;

-- name: ReimportOptions :many
SELECT field_id, key, name FROM field_options WHERE board_id = @board_id ORDER BY removed_at IS NULL, id;

-- name: ReimportPeople :many
SELECT name, coalesce(user_id, 0)::bigint AS user_id, coalesce(awaited_email, '')::text AS awaited_email
FROM imported_people WHERE board_id = @board_id;

-- name: ReimportCompare :many
SELECT cards_to_compare(@board_id, @card_ids::bigint[], @adopted_ids::bigint[])::jsonb;

-- name: ReimportPlaceColumn :exec
SELECT move_column(@actor, @column_id, nullif(@before_id::bigint, 0), nullif(@after_id::bigint, 0));

-- name: ReimportAddOptions :exec
SELECT add_field_option(@actor, @field_id, unnest(@names::text[]));

-- name: ReimportReserveNumbers :one
SELECT reserve_card_numbers(@board_id, @wanted::bigint[])::bigint[];

-- name: ReimportBegin :exec
SELECT begin_reimport(@board_id, @card_ids::bigint[], @column_ids::bigint[]);

-- name: ReimportEdits :exec
SELECT reimport_edits(@board_id, @edits);

-- name: ReimportLink :one
SELECT reimport_link(@card_id, @kind, @other_id, @wanted);

-- name: ReimportEnd :exec
SELECT end_reimport(@board_id, @added_ids::bigint[], @commented_ids::bigint[]);
