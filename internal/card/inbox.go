package card

import (
	"context"
	"math"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
	"example.com/laneway/internal/postgres"
)

const (
	inboxTag      = "Inbox"
	excerptLength = 300
)

type InboxItem struct {
	ID         int64      `json:"id"`
	Kind       string     `json:"kind" enum:"mention,assignment"`
	ActorName  string     `json:"actor_name" example:"Release Manager"`
	BoardID    int64      `json:"board_id"`
	BoardName  string     `json:"board_name" example:"Platform"`
	CardID     int64      `json:"card_id"`
	CardNumber int64      `json:"card_number"`
	CardTitle  string     `json:"card_title"`
	Excerpt    string     `json:"excerpt" doc:"For a mention, how the comment begins now, as plain text"`
	CreatedAt  time.Time  `json:"created_at"`
	ReadAt     *time.Time `json:"read_at"`
}

type InboxPage struct {
	Unread     int64       `json:"unread" doc:"In the whole inbox"`
	Items      []InboxItem `json:"items"`
	NextCursor *string     `json:"next_cursor"`
}

type InboxSelection struct {
	IDs    []int64 `json:"ids,omitempty" maxItems:"200"`
	UpToID int64   `json:"up_to_id,omitempty" doc:"This item and all older ones"`
}

type inboxKey struct{ Before int64 }

func (h handlers) registerInbox(to *api.API) {
	api.Register(to, "GET /inbox", api.Doc{
		ID: "listInbox", Tag: inboxTag, Summary: "List the caller's mentions and assignments, latest first",
	}, h.inbox)
	api.Register(to, "POST /inbox/read", api.Doc{ID: "markInboxRead", Tag: inboxTag, Summary: "Mark items as read"}, h.markRead)
}

func (h handlers) inbox(ctx context.Context, in *api.Paging) (*api.Reply[InboxPage], error) {
	key := inboxKey{Before: math.MaxInt64}
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (InboxPage, error) {
		unread, err := q.InboxCountUnread(ctx, api.UserID(ctx))
		if err != nil {
			return InboxPage{}, err
		}
		rows, err := q.InboxList(ctx, dbgen.InboxListParams{UserID: api.UserID(ctx), BeforeID: key.Before, PageSize: in.FetchLimit()})
		items, next := api.CutPage(api.Map(rows, newInboxItem), in.PageSize, func(item InboxItem) inboxKey { return inboxKey{item.ID} })
		return InboxPage{Unread: unread, Items: items, NextCursor: next}, err
	}))
}

func (h handlers) markRead(ctx context.Context, in *struct{ Body InboxSelection }) (*api.Nothing, error) {
	return api.Done(h.db.InboxMarkRead(ctx, dbgen.InboxMarkReadParams{UserID: api.UserID(ctx), IDs: in.Body.IDs, UpToID: in.Body.UpToID}))
}

func newInboxItem(row dbgen.InboxListRow) InboxItem {
	item := InboxItem{
		ID: row.ID, Kind: "assignment", ActorName: row.Actor, BoardID: row.BoardID, BoardName: row.BoardName,
		CardID: row.CardID, CardNumber: row.Number, CardTitle: row.Title, Excerpt: markdown.Excerpt(row.CommentStart, excerptLength),
		CreatedAt: row.CreatedAt, ReadAt: row.ReadAt,
	}
	if row.CommentID != nil {
		item.Kind = "mention"
	}
	return item
}
