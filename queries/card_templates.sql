-- name: CardTemplateCreate :one
SELECT create_card_template(@actor, @board_id, @patch)::bigint;

-- name: CardTemplateGet :one
SELECT * FROM card_template_summaries WHERE id = @id;

-- name: CardTemplateList :many
SELECT * FROM card_template_summaries WHERE board_id = @board_id ORDER BY id;

-- name: CardTemplateEdit :exec
SELECT edit_card_template(@actor, @template_id, @patch);

-- name: CardTemplateDelete :exec
SELECT delete_card_template(@actor, @template_id);
