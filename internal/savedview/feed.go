package savedview

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const feedTag = "Calendar feeds"

type CalendarFeed struct {
	ID         int64      `json:"id" example:"14"`
	ViewID     int64      `json:"view_id" example:"5"`
	Name       string     `json:"name" example:"Urgent bugs" doc:"Its view's"`
	BoardName  *string    `json:"board_name" example:"Platform"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"To within an hour"`
	Paused     bool       `json:"paused" doc:"Its user cannot see the view now, or must sign on again"`
}

type CalendarFeedList struct {
	Feeds []CalendarFeed `json:"feeds"`
}

type CreatedCalendarFeed struct {
	ID  int64  `json:"id" example:"14"`
	URL string `json:"url" example:"https://example.com/api/v1/calendar.ics?token=N3EXAMPLE7ONLY4Q2ZKD6WBT5H" doc:"Shown only now"`
}

func (h handlers) registerFeeds(to *api.API) {
	api.Register(to, "POST /views/{id}/calendar-feed", api.Doc{
		ID: "createCalendarFeed", Tag: feedTag, Summary: "Make a private calendar feed of a view", Status: http.StatusCreated, NoKey: true,
		Description: "It replaces the caller's earlier feed of that view. The caller must have signed in: an API token cannot make one.",
	}, h.createFeed)
	api.Register(to, "GET /calendar-feeds", api.Doc{ID: "listCalendarFeeds", Tag: feedTag, Summary: "List the caller's calendar feeds"}, h.listFeeds)
	api.Register(to, "DELETE /calendar-feeds/{id}", api.Doc{ID: "revokeCalendarFeed", Tag: feedTag, Summary: "Revoke a calendar feed"}, h.revokeFeed)
}

func (h handlers) createFeed(ctx context.Context, in *api.PathID) (*api.Reply[CreatedCalendarFeed], error) {
	link := api.NewCalendarLink(h.publicURL)
	id, err := postgres.Write(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (int64, error) {
		return q.FeedCreate(ctx, dbgen.FeedCreateParams{CredentialID: api.CallerOf(ctx).CredentialID, ViewID: in.ID, SecretHash: link.Hash})
	})
	return api.Answer(CreatedCalendarFeed{ID: id, URL: link.URL}, err)
}

func (h handlers) listFeeds(ctx context.Context, _ *api.Nothing) (*api.Reply[CalendarFeedList], error) {
	rows, err := h.db.FeedList(ctx, api.UserID(ctx))
	return api.Answer(CalendarFeedList{api.Map(rows, func(row dbgen.FeedListRow) CalendarFeed { return CalendarFeed(row) })}, err)
}

func (h handlers) revokeFeed(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.FeedRevoke(ctx, dbgen.FeedRevokeParams{CredentialID: api.CallerOf(ctx).CredentialID, FeedID: in.ID})
	}))
}
