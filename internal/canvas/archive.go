package canvas

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

func (h handlers) registerArchive(to *api.API) {
	api.Register(to, "POST /canvases/{id}/archive", api.Doc{ID: "archiveCanvas", Tag: tag, Summary: "Archive a canvas"}, h.setArchived(true))
	api.Register(to, "POST /canvases/{id}/restore", api.Doc{ID: "restoreCanvas", Tag: tag, Summary: "Restore an archived canvas"}, h.setArchived(false))
	api.Register(to, "DELETE /canvases/{id}", api.Doc{
		ID: "deleteCanvas", Tag: tag, Summary: "Delete an archived canvas", Description: "For owners. This cannot be undone.",
	}, h.delete)
}

func (h handlers) setArchived(archived bool) api.Handler[api.PathID, api.Reply[Canvas]] {
	return func(ctx context.Context, in *api.PathID) (*api.Reply[Canvas], error) {
		return h.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
			return q.CanvasSetArchived(ctx, dbgen.CanvasSetArchivedParams{Actor: api.UserID(ctx), CanvasID: in.ID, Archived: archived})
		})
	}
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "canvases", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.CanvasDelete(ctx, dbgen.CanvasDeleteParams{Actor: api.UserID(ctx), CanvasID: in.ID})
	}))
}
