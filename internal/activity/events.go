package activity

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
	"example.com/laneway/internal/postgres"
)

const excerptLength = 300

type ActivityEvent struct {
	ID         int64            `json:"id" example:"83"`
	Type       string           `json:"type" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented"`
	At         time.Time        `json:"at" example:"2027-03-12T09:30:00Z"`
	Rev        int64            `json:"rev" example:"41" doc:"The revision that it made. 0 for imported history, and for what happened before revisions were recorded."`
	ActorID    *int64           `json:"actor_id" example:"1"`
	ActorName  string           `json:"actor_name" example:"Owner" doc:"Empty if not known, as for a change made directly in the database"`
	Via        string           `json:"via,omitempty" example:"API token “Release bot”" doc:"What the user acted through"`
	CardID     int64            `json:"card_id" example:"7"`
	CardNumber int64            `json:"card_number" example:"12" doc:"0 if not known"`
	CardKey    string           `json:"card_key" example:"WEB-12" doc:"On this board. Empty if not known."`
	CardTitle  string           `json:"card_title" example:"Renew the certificate" doc:"As it is now, or was when the card left the board. Empty for a deleted card."`
	OnBoard    bool             `json:"on_board" doc:"False once the card has been deleted, or is on another board"`
	Changes    []ActivityChange `json:"changes"`
}

type ActivityChange struct {
	Field     string  `json:"field" example:"column" doc:"As in a card's history; also position, for a move within a column, comment, and copy, for a restored copy of a taken card"`
	FieldName string  `json:"field_name,omitempty" doc:"For custom: the name that the field had then"`
	From      *string `json:"from" example:"To do" doc:"Null if there was no value, or it is a column on another board"`
	To        *string `json:"to" example:"Doing" doc:"For a comment, how it begins now, as plain text; null once it is gone"`
}

type ActivityPage struct {
	Events     []ActivityEvent `json:"events"`
	Rev        int64           `json:"rev" example:"41" doc:"The board's revision when this was read"`
	SeenRev    *int64          `json:"seen_rev" example:"38" doc:"How far the caller has read. Null if they have never marked any as seen."`
	NextCursor *string         `json:"next_cursor"`
}

type ActivitySeen struct {
	Rev int64 `json:"rev" minimum:"0" example:"41"`
}

type eventsInput struct {
	api.PathID
	api.Paging

	Actor int64    `query:"actor" minimum:"1" doc:"Only what this user did"`
	Types []string `query:"type" maxItems:"7" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented" doc:"Only these types"`

	Only    string `query:"only" enum:"unseen,seen" doc:"unseen is what others have done after seen_rev, and seen is all the rest"`
	SeenRev int64  `query:"seen_rev" minimum:"-1" default:"-1" doc:"For only. By default it is the caller's mark, and with no mark nothing is unseen."`
}

type seenInput struct {
	api.PathID

	Body ActivitySeen
}

// eventKey adds the event's ordinal among those of one command and card.
type eventKey struct {
	Place   place
	Ordinal int64
}

func (h handlers) registerEvents(to *api.API) {
	api.Register(to, "GET /boards/{id}/activity", api.Doc{
		ID: "listActivity", Tag: tag, Summary: "List what happened to a board's cards, latest first",
	}, h.events)
	api.Register(to, "PUT /boards/{id}/activity/seen", api.Doc{
		ID: "markActivitySeen", Tag: tag, Summary: "Note how far the caller has read a board's activity",
		Description: "The mark only moves forward.",
	}, h.markSeen)
}

func (h handlers) events(ctx context.Context, in *eventsInput) (*api.Reply[ActivityPage], error) {
	before := eventKey{Place: place{Rev: math.MaxInt64}}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	params := dbgen.ActivityListParams{
		BoardID: in.ID, Types: in.Types, Reader: api.UserID(ctx), SeenRev: math.MaxInt64, PageSize: in.FetchLimit(),
		Rev: before.Place.Rev, Command: before.Place.Command, CardID: before.Place.Card, Ordinal: before.Ordinal,
	}
	if in.Actor != 0 {
		params.ActorID = &in.Actor
	}
	if in.Only != "" {
		params.Unseen = new(in.Only == "unseen")
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page ActivityPage, err error) {
		if page.Rev, err = api.RequireBoard(ctx, q, in.ID); err != nil {
			return page, err
		}
		seen, err := q.ActivityGetSeen(ctx, dbgen.ActivityGetSeenParams{BoardID: in.ID, UserID: api.UserID(ctx)})
		if err != nil {
			return page, err
		}
		if len(seen) > 0 {
			page.SeenRev, params.SeenRev = &seen[0], seen[0]
		}
		if in.SeenRev >= 0 {
			params.SeenRev = in.SeenRev
		}
		rows, err := q.ActivityList(ctx, params)
		if err != nil {
			return page, err
		}
		rows, page.NextCursor = api.CutPage(rows, in.PageSize, func(row dbgen.ActivityListRow) eventKey {
			return eventKey{place{row.Rev, row.Command, row.CardID}, row.Ordinal}
		})
		page.Events = make([]ActivityEvent, len(rows))
		for i, row := range rows {
			if page.Events[i], err = newEvent(row); err != nil {
				return page, err
			}
		}
		return page, nil
	}))
}

func (h handlers) markSeen(ctx context.Context, in *seenInput) (*api.Reply[ActivitySeen], error) {
	rev, err := h.db.ActivityMarkSeen(ctx, dbgen.ActivityMarkSeenParams{BoardID: in.ID, UserID: api.UserID(ctx), Rev: in.Body.Rev})
	return api.Answer(ActivitySeen{Rev: rev}, api.OrNotFound(err, "board"))
}

func newEvent(row dbgen.ActivityListRow) (ActivityEvent, error) {
	event := ActivityEvent{
		ID: row.Seq, Type: row.Type, At: row.At, Rev: row.Rev, ActorID: row.ActorID, ActorName: row.ActorName, Via: row.Via,
		CardID: row.CardID, CardNumber: row.CardNumber, CardKey: row.CardKey, CardTitle: row.CardTitle, OnBoard: row.OnBoard,
	}
	err := json.Unmarshal(row.Changes, &event.Changes)
	for i, change := range event.Changes {
		event.Changes[i].FieldName = cardfield.WordChange(&event.Changes[i].Field, change.From, change.To)
		if change.Field == "comment" && change.To != nil {
			event.Changes[i].To = new(markdown.Excerpt(*change.To, excerptLength))
		}
	}
	return event, err
}
