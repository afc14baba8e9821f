package api

import (
	"context"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Touches describes a write by the caller that starts from these rows of a table.
func Touches(ctx context.Context, table string, ids ...int64) postgres.Touches {
	return postgres.Touches{Actor: UserID(ctx)}.And(table, ids...)
}

// RequireBoard answers 404 unless the caller is a member, and returns the board's revision.
// A listing that takes no user calls it first, in the same snapshot.
func RequireBoard(ctx context.Context, q *dbgen.Queries, id int64) (rev int64, err error) {
	board, err := q.BoardGet(ctx, dbgen.BoardGetParams{BoardID: id, UserID: UserID(ctx)})
	return board.Rev, OrNotFound(err, "board")
}

// RequireCard answers 404 unless the caller is a member of the card's board.
func RequireCard(ctx context.Context, q *dbgen.Queries, id int64) error {
	visible, err := q.CardIsVisible(ctx, dbgen.CardIsVisibleParams{CardID: id, UserID: UserID(ctx)})
	if err == nil && !visible {
		return NotFound("card")
	}
	return err
}

// RefuseGuest answers 403 to a guest. The action completes the sentence "A guest cannot".
func RefuseGuest(ctx context.Context, q *dbgen.Queries, action string) error {
	return q.UserRefuseGuest(ctx, dbgen.UserRefuseGuestParams{Actor: UserID(ctx), Action: action})
}
