package card

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type MovePreview struct {
	Losses []MoveLoss `json:"losses"`
}

type MoveLoss struct {
	Kind string `json:"kind" enum:"assignee,field,issue,label,note" example:"label" doc:"Of a note or an issue, only the link is lost"`
	Name string `json:"name" example:"Bug" doc:"For a custom field, its name and what is lost of its value"`
}

type movePreviewInput struct {
	api.PathID

	BoardID int64 `query:"board_id" required:"true" example:"2" doc:"Where the card would go"`
}

func (h handlers) registerMovePreview(to *api.API) {
	api.Register(to, "GET /cards/{id}/move-preview", api.Doc{
		ID: "previewMove", Tag: tag, Summary: "List what a card would lose by a move to another board",
		Description: "For editors of both boards.", Errors: []int{http.StatusForbidden, http.StatusConflict},
	}, h.previewMove)
}

func (h handlers) previewMove(ctx context.Context, in *movePreviewInput) (*api.Reply[MovePreview], error) {
	rows, err := h.db.MoveLosses(ctx, dbgen.MoveLossesParams{Actor: api.UserID(ctx), CardID: in.ID, BoardID: in.BoardID})
	return api.Answer(MovePreview{Losses: api.Map(rows, func(row dbgen.MoveLossesRow) MoveLoss { return MoveLoss(row) })}, err)
}
