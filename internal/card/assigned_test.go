package card_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/testkit"
)

func TestMyCardsDoesNotWalkPastFinishedOnes(t *testing.T) {
	const finished, open = 1500, 100
	app, owner, board := testkit.StartFreshWithBoard(t)
	app.SQL.Exec(`
		WITH added AS (
			INSERT INTO cards (board_id, number, title, due_date)
			SELECT $1, n, 'Card', CASE WHEN n % 10 > 0 THEN '2020-01-01'::date + n / 3 END FROM generate_series(1, $5::integer + $6) n RETURNING id, number
		), placed AS (
			INSERT INTO memberships (board_id, column_id, card_id, position)
			SELECT $1, CASE WHEN number <= $5 THEN $2::bigint ELSE $3 END, id, number FROM added
		)
		INSERT INTO card_assignees SELECT $1, id, $4 FROM added WHERE number % 7 > 0`, board.ID, board.Done, board.Todo, owner.ID, finished, open)
	app.SQL.Exec("ANALYZE cards, memberships, card_assignees")

	read := app.SQL.RowsReadBy(func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), "SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off") // as on a server
		if err == nil {
			_, err = dbgen.New(tx).CardListAssigned(t.Context(), dbgen.CardListAssignedParams{UserID: owner.ID, PageSize: 5})
		}
		return err
	}, "cards")
	if read > 4*open {
		t.Errorf("a page read %d cards, of which %d are open", read, open)
	}

	var listed []int64
	for cursor := new(""); cursor != nil && len(listed) < 2*open; {
		page := testkit.Call[card.AssignedPage](owner, "GET /me/cards?limit=20&cursor="+*cursor, nil)
		for _, c := range page.Cards {
			listed = append(listed, c.ID)
		}
		cursor = page.NextCursor
	}
	testkit.Equal(t, "the first pages", listed, testkit.Column[int64](app.SQL, `
		SELECT id FROM card_summaries WHERE assignee_ids <> '{}' ORDER BY column_kind = 'done', due_date, id LIMIT $1`, 2*open))
}
