package note

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

func (h handlers) registerArchive(to *api.API) {
	api.Register(to, "POST /notes/{id}/archive", api.Doc{ID: "archiveNote", Tag: tag, Summary: "Archive a note"}, h.setArchived(true))
	api.Register(to, "POST /notes/{id}/restore", api.Doc{ID: "restoreNote", Tag: tag, Summary: "Restore an archived note"}, h.setArchived(false))
	api.Register(to, "DELETE /notes/{id}", api.Doc{
		ID: "deleteNote", Tag: tag, Summary: "Delete an archived note", Description: "For owners. This cannot be undone.",
	}, h.delete)
}

func (h handlers) setArchived(archived bool) api.Handler[api.PathID, api.Reply[Note]] {
	return func(ctx context.Context, in *api.PathID) (*api.Reply[Note], error) {
		return h.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
			return q.NoteSetArchived(ctx, dbgen.NoteSetArchivedParams{Actor: api.UserID(ctx), NoteID: in.ID, Archived: archived})
		})
	}
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "notes", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.NoteDelete(ctx, dbgen.NoteDeleteParams{Actor: api.UserID(ctx), NoteID: in.ID})
	}))
}
