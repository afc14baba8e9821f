// Package canvas is a board's diagrams. Drawings do not merge, so one person edits at a time, under a lease.
package canvas

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Canvases"

type CanvasSummary struct {
	ID          int64      `json:"id" example:"6"`
	BoardID     int64      `json:"board_id" example:"1"`
	Title       string     `json:"title" example:"Architecture"`
	Version     int64      `json:"version" example:"1" doc:"Rises when the title or scene changes"`
	SavedByName string     `json:"saved_by_name"`
	SavedAt     time.Time  `json:"saved_at"`
	ArchivedAt  *time.Time `json:"archived_at"`
}

type Canvas struct {
	CanvasSummary

	Scene Scene `json:"scene"`
}

type CanvasList struct {
	Canvases []CanvasSummary `json:"canvases"`
}

type NewCanvas struct {
	Title string `json:"title" minLength:"1" maxLength:"200" example:"Architecture"`
	Scene Scene  `json:"scene,omitzero" doc:"Empty if left out"`
}

type createInput struct {
	api.PathID
	api.Idempotent

	Body NewCanvas
}

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "POST /boards/{id}/canvases", api.Doc{
		ID: "createCanvas", Tag: tag, Summary: "Create a canvas", Status: http.StatusCreated,
	}, h.create)
	api.Register(to, "GET /boards/{id}/canvases", api.Doc{
		ID: "listCanvases", Tag: tag, Summary: "List a board's canvases by title, archived ones included",
	}, h.list)
	api.Register(to, "GET /canvases/{id}", api.Doc{ID: "getCanvas", Tag: tag, Summary: "Get a canvas"}, h.get)
	h.registerSave(to)
	h.registerLease(to)
	h.registerArchive(to)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[Canvas], error) {
	scene, err := in.Body.Scene.encode()
	if err != nil {
		return nil, err
	}
	create := func(ctx context.Context, q *dbgen.Queries) (Canvas, error) {
		id, err := q.CanvasCreate(ctx, dbgen.CanvasCreateParams{Actor: api.UserID(ctx), BoardID: in.ID, Title: in.Body.Title, Scene: scene})
		if err != nil {
			return Canvas{}, err
		}
		return readCanvas(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create))
}

func (h handlers) list(ctx context.Context, in *api.PathID) (*api.Reply[CanvasList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CanvasList, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return CanvasList{}, err
		}
		rows, err := q.CanvasList(ctx, in.ID)
		return CanvasList{Canvases: api.Map(rows, func(row dbgen.CanvasSummary) CanvasSummary { return CanvasSummary(row) })}, err
	}))
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*api.Reply[Canvas], error) {
	return api.Answer(readCanvas(ctx, h.db.Queries, in.ID))
}

// change answers with the canvas as the command left it.
func (h handlers) change(ctx context.Context, id int64, command postgres.Command) (*api.Reply[Canvas], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "canvases", id), postgres.Then(command, id, readCanvas)))
}

func readCanvas(ctx context.Context, q *dbgen.Queries, id int64) (Canvas, error) {
	row, err := q.CanvasGet(ctx, dbgen.CanvasGetParams{CanvasID: id, UserID: api.UserID(ctx)})
	if err != nil {
		return Canvas{}, api.OrNotFound(err, "canvas")
	}
	canvas := Canvas{CanvasSummary: CanvasSummary(row.CanvasSummary)}
	err = json.Unmarshal(row.Scene, &canvas.Scene)
	return canvas, err
}
