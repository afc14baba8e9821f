package card

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type CardCopy struct {
	Title        string `json:"title,omitempty" maxLength:"1000" example:"Renew the other certificate" doc:"The card's own, if left out"`
	ColumnID     *int64 `json:"column_id,omitempty" doc:"On the same board. Without it, the copy comes right below the card."`
	WithChildren bool   `json:"with_children,omitempty" doc:"Also its descendants, on the boards where the caller is an editor. At most 200 cards in all."`
}

type copyInput struct {
	api.PathID
	api.Idempotent

	Body CardCopy
}

func (h handlers) registerCopy(to *api.API) {
	api.Register(to, "POST /cards/{id}/copy", api.Doc{
		ID: "copyCard", Tag: tag, Summary: "Duplicate a card", Status: http.StatusCreated,
		Description: "The copy has the card's text, fields, labels, assignees and files, but not its comments or its history.",
	}, h.duplicate)
}

func (h handlers) duplicate(ctx context.Context, in *copyInput) (*cardOutput, error) {
	duplicate := func(ctx context.Context, q *dbgen.Queries) (api.CardDetail, error) {
		id, err := q.CardCopy(ctx, dbgen.CardCopyParams{
			Actor: api.UserID(ctx), CardID: in.ID, ColumnID: in.Body.ColumnID, Title: api.OrNull(in.Body.Title), WithChildren: in.Body.WithChildren,
		})
		if err != nil {
			return api.CardDetail{}, err
		}
		return readCard(ctx, q, id)
	}
	return answer(postgres.Write(ctx, h.db, api.Touches(ctx, "cards", in.ID).WithTrees(true), duplicate))
}
