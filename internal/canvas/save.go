package canvas

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type CanvasSave struct {
	LeaseToken

	Version int64   `json:"version" example:"1" doc:"The version that the edit started from"`
	Title   *string `json:"title,omitempty" minLength:"1" maxLength:"200" doc:"Left alone if omitted"`
	Scene   Scene   `json:"scene"`
}

type saveInput struct {
	api.PathID

	Body CanvasSave
}

func (h handlers) registerSave(to *api.API) {
	api.Register(to, "PUT /canvases/{id}", api.Doc{
		ID: "saveCanvas", Tag: tag, Summary: "Save a canvas",
		Description: "Needs the live lease, which it renews, and the current version. Otherwise it answers 409, with the " +
			"code `leased`, `no_lease` or `stale_version`. The body can be up to 1 MiB.",
	}, h.save)
}

func (h handlers) save(ctx context.Context, in *saveInput) (*api.Reply[Canvas], error) {
	scene, err := in.Body.Scene.encode()
	if err != nil {
		return nil, err
	}
	return h.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.CanvasSave(ctx, dbgen.CanvasSaveParams{
			Actor: api.UserID(ctx), CanvasID: in.ID, Token: in.Body.Lease, Version: in.Body.Version, Title: in.Body.Title, Scene: scene,
		})
	})
}
