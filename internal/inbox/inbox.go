// Package inbox tells people what concerns them: watching, reminders, and the inbox that these fill.
// The rules are in db/functions/inbox.
package inbox

import (
	"context"
	"math"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	tag              = "Inbox"
	mostItemsCounted = 1000
)

type InboxPage struct {
	Unread     int64       `json:"unread" doc:"In the whole inbox, counted up to 1,000"`
	Items      []InboxItem `json:"items"`
	NextCursor *string     `json:"next_cursor"`
}

type pageKey struct{ Before int64 }

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "GET /inbox", api.Doc{ID: "listInbox", Tag: tag, Summary: "List the caller's inbox items, latest first"}, h.list)
	h.registerGroups(to)
	h.registerMarks(to)
	h.registerWatches(to)
}

func (h handlers) list(ctx context.Context, in *api.Paging) (*api.Reply[InboxPage], error) {
	key := pageKey{Before: math.MaxInt64}
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (InboxPage, error) {
		unread, err := q.InboxCountUnread(ctx, dbgen.InboxCountUnreadParams{UserID: api.UserID(ctx), Most: mostItemsCounted})
		if err != nil {
			return InboxPage{}, err
		}
		rows, err := q.InboxList(ctx, dbgen.InboxListParams{UserID: api.UserID(ctx), BeforeID: key.Before, PageSize: in.FetchLimit()})
		items, next := api.CutPage(api.Map(rows, newItem), in.PageSize, func(item InboxItem) pageKey { return pageKey{item.ID} })
		return InboxPage{Unread: unread, Items: items, NextCursor: next}, err
	}))
}
