package inbox

import (
	"context"
	"math"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	itemsPerGroup     = 5
	mostGroupsCounted = 100
)

type InboxGroup struct {
	Subject string      `json:"subject" example:"card:7"`
	Items   []InboxItem `json:"items" doc:"Its latest five, and its latest unread mention; latest first"`
}

type InboxGroupPage struct {
	Unread     int64        `json:"unread" doc:"The groups in the whole inbox that have an unread item, counted up to 100"`
	Groups     []InboxGroup `json:"groups"`
	NextCursor *string      `json:"next_cursor"`
}

type groupsInput struct {
	api.Paging

	Unread  bool   `query:"unread" doc:"Leave out the items that have been read"`
	Subject string `query:"subject" pattern:"^(card|note|board):[0-9]{1,19}$" doc:"Only this group, such as card:7"`
}

func (h handlers) registerGroups(to *api.API) {
	api.Register(to, "GET /inbox/groups", api.Doc{
		ID: "listInboxGroups", Tag: tag, Summary: "List the caller's inbox by card, latest first",
	}, h.listGroups)
}

func (h handlers) listGroups(ctx context.Context, in *groupsInput) (*api.Reply[InboxGroupPage], error) {
	key := pageKey{Before: math.MaxInt64}
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page InboxGroupPage, err error) {
		subjects := []string{in.Subject}
		if in.Subject == "" {
			if subjects, page.NextCursor, err = readSubjects(ctx, q, in, key); err != nil {
				return page, err
			}
		}
		if page.Groups, err = readGroups(ctx, q, subjects, in.Unread); err != nil {
			return page, err
		}
		page.Unread, err = q.InboxCountUnreadGroups(ctx, dbgen.InboxCountUnreadGroupsParams{UserID: api.UserID(ctx), Most: mostGroupsCounted})
		return page, err
	}))
}

func readSubjects(ctx context.Context, q *dbgen.Queries, in *groupsInput, key pageKey) (subjects []string, next *string, err error) {
	rows, err := q.InboxListGroups(ctx, dbgen.InboxListGroupsParams{
		UserID: api.UserID(ctx), OnlyUnread: in.Unread, BeforeID: key.Before, PageSize: in.FetchLimit(),
	})
	rows, next = api.CutPage(rows, in.PageSize, func(row dbgen.InboxListGroupsRow) pageKey { return pageKey{row.LatestID} })
	return api.Map(rows, func(row dbgen.InboxListGroupsRow) string { return row.Subject }), next, err
}

// readGroups leaves out the subjects that have no items.
func readGroups(ctx context.Context, q *dbgen.Queries, subjects []string, onlyUnread bool) ([]InboxGroup, error) {
	rows, err := q.InboxListOfSubjects(ctx, dbgen.InboxListOfSubjectsParams{
		UserID: api.UserID(ctx), Subjects: subjects, OnlyUnread: onlyUnread, MostOfEach: itemsPerGroup,
	})
	items := map[string][]InboxItem{}
	for _, row := range rows {
		items[row.Subject] = append(items[row.Subject], newItem(row))
	}
	groups := []InboxGroup{}
	for _, subject := range subjects {
		if len(items[subject]) > 0 {
			groups = append(groups, InboxGroup{Subject: subject, Items: items[subject]})
		}
	}
	return groups, err
}
