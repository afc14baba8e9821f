package note

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type linkInput struct {
	api.PathID

	CardID int64 `path:"card_id" example:"7"`
}

func (h handlers) registerLinks(to *api.API) {
	api.Register(to, "PUT /notes/{id}/cards/{card_id}", api.Doc{
		ID: "linkNote", Tag: tag, Summary: "Link a note to a card", Description: "They must be on the same board.",
	}, h.setLinked(true))
	api.Register(to, "DELETE /notes/{id}/cards/{card_id}", api.Doc{ID: "unlinkNote", Tag: tag, Summary: "Unlink a note"}, h.setLinked(false))
}

func (h handlers) setLinked(linked bool) api.Handler[linkInput, api.Reply[Note]] {
	return func(ctx context.Context, in *linkInput) (*api.Reply[Note], error) {
		return h.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
			return q.NoteSetLinked(ctx, dbgen.NoteSetLinkedParams{Actor: api.UserID(ctx), NoteID: in.ID, CardID: in.CardID, Linked: linked})
		})
	}
}
