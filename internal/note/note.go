// Package note is a board's notes: long texts that many people edit at once.
package note

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Notes"

type NoteSummary struct {
	ID          int64      `json:"id" example:"5"`
	BoardID     int64      `json:"board_id" example:"1"`
	Title       string     `json:"title" example:"Release checklist"`
	Version     int64      `json:"version" example:"1" doc:"Rises when the title or body changes"`
	CardIDs     []int64    `json:"card_ids" doc:"The cards that it is linked to"`
	SavedByName string     `json:"saved_by_name"`
	SavedAt     time.Time  `json:"saved_at"`
	ArchivedAt  *time.Time `json:"archived_at"`
}

type Note struct {
	NoteSummary

	Body string `json:"body" doc:"GitHub-flavoured Markdown"`
}

type NewNote struct {
	Title string `json:"title" minLength:"1" maxLength:"200" example:"Release checklist"`
	Body  string `json:"body,omitempty" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
}

type createInput struct {
	api.PathID
	api.Idempotent

	Body NewNote
}

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "POST /boards/{id}/notes", api.Doc{
		ID: "createNote", Tag: tag, Summary: "Create a note", Status: http.StatusCreated, MaxBodyBytes: api.MaxTextBody,
	}, h.create)
	api.Register(to, "GET /notes/{id}", api.Doc{ID: "getNote", Tag: tag, Summary: "Get a note"}, h.get)
	h.registerLists(to)
	h.registerSave(to)
	h.registerLinks(to)
	h.registerArchive(to)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[Note], error) {
	if err := api.CheckMarkdown(ctx, h.db, api.Touches(ctx, "boards", in.ID), &in.Body.Body); err != nil {
		return nil, err
	}
	create := func(ctx context.Context, q *dbgen.Queries) (Note, error) {
		id, err := q.NoteCreate(ctx, dbgen.NoteCreateParams{Actor: api.UserID(ctx), BoardID: in.ID, Title: in.Body.Title, Body: in.Body.Body})
		if err != nil {
			return Note{}, err
		}
		return readNote(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create))
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*api.Reply[Note], error) {
	return api.Answer(readNote(ctx, h.db.Queries, in.ID))
}

// change answers with the note as the command left it.
func (h handlers) change(ctx context.Context, id int64, command postgres.Command) (*api.Reply[Note], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "notes", id), postgres.Then(command, id, readNote)))
}

func readNote(ctx context.Context, q *dbgen.Queries, id int64) (Note, error) {
	row, err := q.NoteGet(ctx, dbgen.NoteGetParams{NoteID: id, UserID: api.UserID(ctx)})
	return Note{NoteSummary: NoteSummary(row.NoteSummary), Body: row.Body}, api.OrNotFound(err, "note")
}
