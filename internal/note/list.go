package note

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NoteList struct {
	Notes []NoteSummary `json:"notes"`
}

func (h handlers) registerLists(to *api.API) {
	api.Register(to, "GET /boards/{id}/notes", api.Doc{
		ID: "listNotes", Tag: tag, Summary: "List a board's notes by title, archived ones included",
	}, h.listByBoard)
	api.Register(to, "GET /cards/{id}/notes", api.Doc{ID: "listCardNotes", Tag: tag, Summary: "List the notes linked to a card"}, h.listByCard)
}

func (h handlers) listByBoard(ctx context.Context, in *api.PathID) (*api.Reply[NoteList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (NoteList, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return NoteList{}, err
		}
		return newList(q.NoteListByBoard(ctx, in.ID))
	}))
}

func (h handlers) listByCard(ctx context.Context, in *api.PathID) (*api.Reply[NoteList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (NoteList, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return NoteList{}, err
		}
		return newList(q.NoteListByCard(ctx, in.ID))
	}))
}

func newList(rows []dbgen.NoteSummary, err error) (NoteList, error) {
	return NoteList{Notes: api.Map(rows, func(row dbgen.NoteSummary) NoteSummary { return NoteSummary(row) })}, err
}
