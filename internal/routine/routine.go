// Package routine is card templates, and the schedules that make recurring cards from them.
package routine

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	h.registerTemplates(to)
	h.registerSchedules(to)
}

// listOfBoard reads one of a board's lists, for a member.
func listOfBoard[Row any](ctx context.Context, db *postgres.DB, boardID int64, list func(*dbgen.Queries, context.Context, int64) ([]Row, error)) ([]Row, error) {
	return postgres.Read(ctx, db, func(ctx context.Context, q *dbgen.Queries) ([]Row, error) {
		if _, err := api.RequireBoard(ctx, q, boardID); err != nil {
			return nil, err
		}
		return list(q, ctx, boardID)
	})
}
