package board

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type ColumnCopy struct {
	Name      string `json:"name,omitempty" maxLength:"200" example:"Next sprint" doc:"The column's own, if left out"`
	WithCards bool   `json:"with_cards,omitempty"`
}

type copyColumnInput struct {
	api.PathID
	api.Idempotent

	Body ColumnCopy
}

func (h handlers) copyColumn(ctx context.Context, in *copyColumnInput) (*api.Reply[api.Column], error) {
	duplicate := func(ctx context.Context, q *dbgen.Queries) (api.Column, error) {
		id, err := q.ColumnCopy(ctx, dbgen.ColumnCopyParams{Actor: api.UserID(ctx), ColumnID: in.ID, Name: api.OrNull(in.Body.Name), WithCards: in.Body.WithCards})
		if err != nil {
			return api.Column{}, err
		}
		return readColumn(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "columns", in.ID), duplicate))
}
