package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Destination struct {
	api.Anchor

	ColumnID int64 `json:"column_id" example:"2"`
}

type moveInput struct {
	api.PathID

	Body Destination
}

func (h handlers) registerMove(to *api.API) {
	api.Register(to, "POST /cards/{id}/move", api.Doc{
		ID: "moveCard", Tag: tag, Conditional: true, Summary: "Move a card",
		Description: "The last move wins, and no move makes an edit stale. The column may be on another board where the caller " +
			"is an editor: the card then takes a new number, and keeps only the labels and assignees that are there too: previewMove names the rest.",
	}, h.move)
}

func (h handlers) move(ctx context.Context, in *moveInput) (*cardOutput, error) {
	return h.change(ctx, api.Touches(ctx, "cards", in.ID).And("columns", in.Body.ColumnID), moveCard(ctx, in.ID, in.Body))
}

func moveCard(ctx context.Context, id int64, to Destination) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardMove, dbgen.CardMoveParams{
		Actor: api.UserID(ctx), CardID: id, ColumnID: to.ColumnID, BeforeID: to.BeforeID, AfterID: to.AfterID,
	})
}
