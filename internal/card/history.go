package card

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type HistoryEvent struct {
	ID             int64     `json:"id"`
	At             time.Time `json:"at"`
	Field          string    `json:"field" doc:"A clash is a text changed both here and on its issue: from is the side that lost, and to the side that won"`
	FieldName      string    `json:"field_name,omitempty" doc:"For custom: the name that the field had then"`
	From           *string   `json:"from" example:"To do" doc:"Null if there was no value, or it is a column on a board that the caller cannot see"`
	To             *string   `json:"to" example:"Doing" doc:"Columns, labels and assignees are given by name, and parents and linked cards by id"`
	ActorID        *int64    `json:"actor_id"`
	HistoryMissing bool      `json:"history_missing" doc:"The import lacked what came just before this"`
	ActorName      string    `json:"actor_name" doc:"Empty if not known, as for a change made directly in the database"`
	Via            string    `json:"via,omitempty" example:"API token “Release bot”" doc:"What the user acted through"`
}

// TransformSchema lists the values of Field, which a tag could only repeat.
func (HistoryEvent) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	names := append([]string{"created", "column", "custom"}, cardfield.InHistory...)
	schema.Properties["field"].Enum = api.Map(names, func(name string) any { return name })
	return schema
}

type HistoryPage struct {
	Events     []HistoryEvent `json:"events"`
	NextCursor *string        `json:"next_cursor"`
}

// endOfTime is later than anything that has happened.
var endOfTime = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

type historyKey struct {
	At time.Time
	ID int64
}

func (h handlers) registerHistory(to *api.API) {
	api.Register(to, "GET /cards/{id}/history", api.Doc{
		ID: "listCardHistory", Tag: tag, Summary: "List who changed what on a card, latest first",
	}, h.history)
}

func (h handlers) history(ctx context.Context, in *cardPageInput) (*api.Reply[HistoryPage], error) {
	before := historyKey{At: endOfTime}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (HistoryPage, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return HistoryPage{}, err
		}
		rows, err := q.HistoryList(ctx, dbgen.HistoryListParams{
			CardID: in.ID, UserID: api.UserID(ctx), BeforeAt: before.At, BeforeSeq: before.ID, PageSize: in.FetchLimit(),
		})
		events, next := api.CutPage(api.Map(rows, newHistoryEvent), in.PageSize, func(e HistoryEvent) historyKey { return historyKey{e.At, e.ID} })
		return HistoryPage{Events: events, NextCursor: next}, err
	}))
}

func newHistoryEvent(row dbgen.HistoryListRow) HistoryEvent {
	event := HistoryEvent{
		ID: row.Seq, At: row.At, Field: row.Field, From: api.OrNull(row.OldValue), To: api.OrNull(row.NewValue),
		ActorID: row.ActorID, ActorName: row.Actor, Via: row.Via, HistoryMissing: row.HistoryMissing,
	}
	event.FieldName = cardfield.WordChange(&event.Field, event.From, event.To)
	return event
}
