// Package revision serves the earlier versions of cards, notes and canvases.
// To restore one, save its content again: that keeps what it replaces too.
package revision

import (
	"context"
	"math"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Revisions"

type RevisionSummary struct {
	Version     int64     `json:"version" example:"3"`
	Title       string    `json:"title"`
	SavedBy     *int64    `json:"saved_by"`
	SavedByName string    `json:"saved_by_name" doc:"Empty if not known"`
	SavedAt     time.Time `json:"saved_at"`
	SetAside    bool      `json:"set_aside" doc:"It was never the current text: a save kept it, as the side of a clash that was not chosen or as a draft that it replaced"`
}

type Revision struct {
	RevisionSummary

	Body string `json:"body" doc:"A card's description, a note's body, or a canvas's scene as JSON"`
}

type RevisionPage struct {
	Revisions  []RevisionSummary `json:"revisions"`
	NextCursor *string           `json:"next_cursor"`
}

type listInput struct {
	api.PathID
	api.Paging
}

type getInput struct {
	api.PathID

	Version int64 `path:"version" example:"3"`
}

type pageKey struct{ BeforeVersion int64 }

// A subject is a kind of thing that has revisions.
type subject struct {
	db               *postgres.DB
	kind, name, path string
}

func Register(to *api.API, db *postgres.DB) {
	for _, s := range []subject{{db, "card", "Card", "/cards"}, {db, "note", "Note", "/notes"}, {db, "canvas", "Canvas", "/canvases"}} {
		api.Register(to, "GET "+s.path+"/{id}/revisions", api.Doc{
			ID: "list" + s.name + "Revisions", Tag: tag, Summary: "List a " + s.kind + "'s versions, from the current one back",
		}, s.list)
		api.Register(to, "GET "+s.path+"/{id}/revisions/{version}", api.Doc{
			ID: "get" + s.name + "Revision", Tag: tag, Summary: "Get one version of a " + s.kind,
			Description: "To restore it, save its content again.",
		}, s.get)
	}
}

func (s subject) list(ctx context.Context, in *listInput) (*api.Reply[RevisionPage], error) {
	key := pageKey{BeforeVersion: math.MaxInt64}
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	rows, err := s.db.RevisionList(ctx, dbgen.RevisionListParams{
		UserID: api.UserID(ctx), Kind: s.kind, SubjectID: in.ID, BeforeVersion: key.BeforeVersion, PageSize: in.FetchLimit(),
	})
	if err == nil && len(rows) == 0 {
		return nil, api.NotFound(s.kind) // whatever exists has at least its current version
	}
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.RevisionListRow) pageKey { return pageKey{row.Version} })
	summaries := api.Map(rows, func(row dbgen.RevisionListRow) RevisionSummary { return RevisionSummary(row) })
	return api.Answer(RevisionPage{Revisions: summaries, NextCursor: next}, err)
}

func (s subject) get(ctx context.Context, in *getInput) (*api.Reply[Revision], error) {
	row, err := s.db.RevisionGet(ctx, dbgen.RevisionGetParams{UserID: api.UserID(ctx), Kind: s.kind, SubjectID: in.ID, Version: in.Version})
	summary := RevisionSummary{Version: row.Version, Title: row.Title, SavedBy: row.SavedBy, SavedByName: row.SavedByName, SavedAt: row.SavedAt, SetAside: row.SetAside}
	return api.Answer(Revision{RevisionSummary: summary, Body: row.Body}, api.OrNotFound(err, "revision"))
}
